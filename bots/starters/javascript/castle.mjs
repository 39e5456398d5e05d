// A castle bot that walks the shortest way to the goal. To debug, use console.error.

import { freeCells, towards } from './grid.mjs';
import { run } from './stdio_transport.mjs';

/**
 * Answers one step with up, down, left, right or impossible.
 * @type {(setup: any, view: any, you: number) => string}
 */
function choose(setup, view) {
  return towards(freeCells(setup), view.pos, setup.goal) ?? 'impossible';
}

run(choose);
