// Solves a map file in one run, and prints the answer: node bot.mjs MAP

import fs from 'node:fs';
import { MOVES } from './grid.mjs';

/** @type {Record<string, string>} */
const SYMBOLS = {
  '🟩': '.',
  '🟫': 'X',
  '#': 'X',
  '🏃': 'p',
  H: 'p',
  '🐉': 'D',
  '❎': '@',
  E: '@',
};

/** @param {(setup: any, view: any, you: number) => string} choose */
export function run(choose) {
  const lines = fs
    .readFileSync(process.argv[2], 'utf8')
    .split('\n')
    .map((line) => [...line].map((symbol) => SYMBOLS[symbol] ?? symbol));
  const rows = lines
    .map((line) => line.filter((symbol) => '.XpD@'.includes(symbol)))
    .filter((row) => row.length > 0);
  /** @param {string} wanted */
  const places = (wanted) =>
    rows.flatMap((row, y) =>
      row.flatMap((symbol, x) => (symbol === wanted ? [[y, x]] : [])),
    );
  const [goal] = places('@');
  const setup = {
    width: rows[0].length,
    height: rows.length,
    obstacles: places('X'),
    goal,
    exit: goal,
    k: null,
  };
  let [here, route] = [places('p')[0], ''];
  while (
    String(here) !== String(goal) &&
    route.length < setup.width * setup.height
  ) {
    // Nothing here moves the dragon: that is for you to add.
    const answer = choose(
      setup,
      { pos: here, hero: here, turrets: [here], dragon: places('D')[0] },
      0,
    );
    if (answer === 'impossible') return console.log('-1');
    if (!MOVES[answer]) {
      for (const [y, x] of JSON.parse(answer)) rows[y][x] = 'p';
      return console.log(rows.map((row) => row.join('')).join('\n'));
    }
    here = [here[0] + MOVES[answer][0], here[1] + MOVES[answer][1]];
    route += answer[0].toUpperCase();
  }
  console.log(`${route.length} ${route}`);
}
