// Finding the way on a board. A cell is [row, column], counted from the top left.

/**
 * What each move adds to the row and to the column.
 * @type {Record<string, number[]>}
 */
export const MOVES = {
  up: [-1, 0],
  left: [0, -1],
  down: [1, 0],
  right: [0, 1],
};

/**
 * The cells that are not walls. Each is text such as "3,4", which is what `String(cell)` gives,
 * because a Set does not see that two arrays are equal.
 * @param {{width: number, height: number, obstacles: number[][]}} setup
 * @returns {Set<string>}
 */
export function freeCells({ width, height, obstacles }) {
  const floor = new Set();
  for (let row = 0; row < height; row += 1) {
    for (let column = 0; column < width; column += 1) {
      floor.add(`${row},${column}`);
    }
  }
  for (const wall of obstacles) {
    floor.delete(String(wall));
  }
  return floor;
}

/**
 * Each move that does not hit a wall, and where it leads.
 * @param {Set<string>} floor
 * @param {number[]} here
 */
export function exits(floor, [row, column]) {
  const found = [];
  for (const [word, [down, right]] of Object.entries(MOVES)) {
    const near = [row + down, column + right];
    if (floor.has(String(near))) {
      found.push({ word, near });
    }
  }
  return found;
}

/**
 * How many moves each cell is from `start`, by breadth-first search.
 * @param {Set<string>} floor
 * @param {number[]} start
 * @returns {Map<string, number>}
 */
export function distances(floor, start) {
  const found = new Map([[String(start), 0]]);
  const queue = [{ cell: start, distance: 0 }];
  // The loop also visits the cells that are added to the queue while it runs.
  for (const { cell, distance } of queue) {
    for (const { near } of exits(floor, cell)) {
      if (!found.has(String(near))) {
        found.set(String(near), distance + 1);
        queue.push({ cell: near, distance: distance + 1 });
      }
    }
  }
  return found;
}

/**
 * The first move of a shortest way, if there is one. Ties go in the order of MOVES.
 * @param {Set<string>} floor
 * @param {number[]} here
 * @param {number[]} goal
 * @returns {string | undefined}
 */
export function towards(floor, here, goal) {
  if (!floor.has(String(goal))) {
    return undefined;
  }
  const toGoal = distances(floor, goal);
  let best;
  let shortest = Infinity;
  for (const { word, near } of exits(floor, here)) {
    const distance = toGoal.get(String(near)) ?? Infinity;
    if (distance < shortest) {
      best = word;
      shortest = distance;
    }
  }
  return best;
}
