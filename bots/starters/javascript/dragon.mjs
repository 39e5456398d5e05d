// A hero that keeps away from where the dragon is. A better one would think about where it will be.

import { exits, freeCells, towards } from './grid.mjs';
import { run } from './stdio_transport.mjs';

/**
 * Where the hero and the dragon were in each step so far.
 * @type {Set<string>}
 */
const history = new Set();

/**
 * Answers one step with up, down, left, right or impossible.
 * @type {(setup: any, view: any, you: number) => string}
 */
function choose(setup, view) {
  // The same places lead to the same moves, so the chase would go round for ever.
  const places = `${view.hero} ${view.dragon}`;
  if (history.has(places)) {
    return 'impossible';
  }
  history.add(places);

  const safe = freeCells(setup);
  for (const { near } of exits(safe, view.dragon)) {
    safe.delete(String(near));
  }
  safe.delete(String(view.dragon));

  const move = towards(safe, view.hero, setup.exit);
  if (move) {
    return move;
  }
  // The hero may not wait, so with no way to the exit, any safe move will do.
  const safeMoves = exits(safe, view.hero);
  return safeMoves.length > 0 ? safeMoves[0].word : 'impossible';
}

run(choose);
