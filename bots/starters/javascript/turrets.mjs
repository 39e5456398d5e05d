// Places a turret on each cell, in order, that no turret can see. A better bot would try other
// orders.

import { freeCells } from './grid.mjs';
import { run } from './stdio_transport.mjs';

/** The eight ways in which a turret looks, each as [down, right]. */
const DIRECTIONS = [
  [-1, -1],
  [-1, 0],
  [-1, 1],
  [0, -1],
  [0, 1],
  [1, -1],
  [1, 0],
  [1, 1],
];

/**
 * The cells that a turret can see, each as text such as "3,4".
 * @param {Set<string>} floor
 * @param {number[]} turret
 */
function cellsInSight(floor, [row, column]) {
  const cells = [];
  for (const [down, right] of DIRECTIONS) {
    let cell = [row + down, column + right];
    while (floor.has(String(cell))) {
      cells.push(String(cell));
      cell = [cell[0] + down, cell[1] + right];
    }
  }
  return cells;
}

/**
 * Answers with a JSON list of every turret's position.
 * @type {(setup: any, view: any, you: number) => string}
 */
function choose(setup, view) {
  const floor = freeCells(setup);
  floor.delete(String(setup.goal));
  const unseen = new Set(floor);
  const turrets = [];
  // The turrets that are on the map already come first.
  const candidates = [...view.turrets.map(String), ...floor];
  for (const cell of candidates) {
    if (!unseen.has(cell)) {
      continue;
    }
    const turret = cell.split(',').map(Number);
    turrets.push(turret);
    unseen.delete(cell);
    for (const seen of cellsInSight(floor, turret)) {
      unseen.delete(seen);
    }
  }
  return JSON.stringify(turrets.slice(0, setup.k ?? Infinity));
}

run(choose);
