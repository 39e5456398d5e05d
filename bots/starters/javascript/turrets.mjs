// Places a turret on each cell, in order, that no turret can see. A better bot would try other orders.

import { freeCells } from './grid.mjs';
import { run } from './stdio_transport.mjs';

/**
 * Answers with a JSON list of every turret's position.
 * @type {(setup: any, view: any, you: number) => string}
 */
function choose(setup, view) {
  const floor = freeCells(setup);
  floor.delete(String(setup.goal));
  const unseen = new Set(floor);
  const turrets = [];
  for (const cell of [...view.turrets.map(String), ...floor]) {
    if (!unseen.delete(cell)) continue;
    const [row, column] = cell.split(',').map(Number);
    turrets.push([row, column]);
    for (const [down, right] of [
      [-1, -1],
      [-1, 0],
      [-1, 1],
      [0, -1],
      [0, 1],
      [1, -1],
      [1, 0],
      [1, 1],
    ]) {
      for (
        let seen = [row + down, column + right];
        floor.has(String(seen));
        seen = [seen[0] + down, seen[1] + right]
      ) {
        unseen.delete(String(seen));
      }
    }
  }
  return JSON.stringify(turrets.slice(0, setup.k ?? Infinity));
}

run(choose);
