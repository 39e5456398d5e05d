// A maze bot that walks the shortest way to the coin. To debug, use console.error.

import { freeCells, towards } from './grid.mjs';
import { run } from './stdio_transport.mjs';

/**
 * Answers one step with up, down, left, right or wait.
 * setup has width, height and obstacles. view has coin and bots, and this bot is bots[you].
 * @type {(setup: any, view: any, you: number) => string}
 */
function choose(setup, view, you) {
  return towards(freeCells(setup), view.bots[you].pos, view.coin) ?? 'wait';
}

run(choose);
