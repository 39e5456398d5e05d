// Finding the way on a board. A cell is [row, column], counted from the top left.

/** @type {Record<string, number[]>} */
export const MOVES = {
  up: [-1, 0],
  left: [0, -1],
  down: [1, 0],
  right: [0, 1],
};

/**
 * The cells that are not walls, each as text such as "3,4".
 * @param {{width: number, height: number, obstacles: number[][]}} setup
 * @returns {Set<string>}
 */
export function freeCells({ width, height, obstacles }) {
  const floor = new Set(
    Array.from(
      { length: width * height },
      (_, index) => `${Math.floor(index / width)},${index % width}`,
    ),
  );
  for (const wall of obstacles) floor.delete(String(wall));
  return floor;
}

/**
 * Each move that does not hit a wall, and where it leads.
 * @param {Set<string>} floor
 * @param {number[]} here
 */
export function exits(floor, [row, column]) {
  const beside = Object.entries(MOVES).map(([word, [down, right]]) => ({
    word,
    near: [row + down, column + right],
  }));
  return beside.filter(({ near }) => floor.has(String(near)));
}

/**
 * The first move of a shortest way, if there is one. It searches breadth first, from the goal.
 * @param {Set<string>} floor
 * @param {number[]} here
 * @param {number[]} goal
 */
export function towards(floor, here, goal) {
  const [queue, seen] = [[goal], new Set([String(goal)])];
  for (const cell of queue) {
    const way = exits(floor, here).find(
      ({ near }) => String(near) === String(cell),
    );
    if (way) return way.word;
    for (const { near } of exits(floor, cell)) {
      if (!seen.has(String(near))) queue.push(near);
      seen.add(String(near));
    }
  }
}
