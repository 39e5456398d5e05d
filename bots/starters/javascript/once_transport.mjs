// Solves a map file in one run, and prints the answer: node bot.mjs MAP

import fs from 'node:fs';
import { MOVES, freeCells, towards } from './grid.mjs';

const FLOOR = '.';
const WALL = 'X';
/** The player, or a turret. */
const PLAYER = 'p';
const DRAGON = 'D';
const GOAL = '@';
const SYMBOLS = [FLOOR, WALL, PLAYER, DRAGON, GOAL];

/**
 * The other ways in which a map may write them.
 * @type {Record<string, string>}
 */
const OTHER_SPELLINGS = {
  '🟩': FLOOR,
  '🟫': WALL,
  '#': WALL,
  '🏃': PLAYER,
  H: PLAYER,
  '🐉': DRAGON,
  '❎': GOAL,
  E: GOAL,
};

/**
 * The map's rows, each as a list of symbols. Anything else in the file is left out.
 * @param {string} path
 */
function readMap(path) {
  const rows = [];
  for (const line of fs.readFileSync(path, 'utf8').split('\n')) {
    const row = [...line]
      .map((symbol) => OTHER_SPELLINGS[symbol] ?? symbol)
      .filter((symbol) => SYMBOLS.includes(symbol));
    if (row.length > 0) {
      rows.push(row);
    }
  }
  return rows;
}

/**
 * Each cell that has the symbol, as [row, column].
 * @param {string[][]} rows
 * @param {string} wanted
 */
function cellsWith(rows, wanted) {
  const cells = [];
  for (const [row, symbols] of rows.entries()) {
    for (const [column, symbol] of symbols.entries()) {
      if (symbol === wanted) {
        cells.push([row, column]);
      }
    }
  }
  return cells;
}

/**
 * The map as text, with turrets placed on it.
 * @param {string[][]} rows
 * @param {number[][]} turrets
 */
function drawTurrets(rows, turrets) {
  for (const [row, column] of turrets) {
    rows[row][column] = PLAYER;
  }
  return rows.map((row) => row.join('')).join('\n');
}

/**
 * @param {number[]} cell
 * @param {string} move
 */
function afterMove([row, column], move) {
  const [down, right] = MOVES[move];
  return [row + down, column + right];
}

/**
 * Where the dragon steps. A map does not say how it breaks ties, so this takes the usual order.
 * @param {Set<string>} floor
 * @param {number[]} dragon
 * @param {number[]} hero
 */
function afterChase(floor, dragon, hero) {
  const move = towards(floor, dragon, hero);
  return move ? afterMove(dragon, move) : dragon;
}

/**
 * Asks `choose` for one step after another, and gives the text to print.
 * @param {string[][]} rows
 * @param {(setup: any, view: any, you: number) => string} choose
 */
function solve(rows, choose) {
  const goal = cellsWith(rows, GOAL)[0];
  const setup = {
    width: rows[0].length,
    height: rows.length,
    obstacles: cellsWith(rows, WALL),
    goal,
    exit: goal,
    ties: Object.keys(MOVES),
    k: null,
  };
  const floor = freeCells(setup);
  // A strategy that goes round in circles must still end.
  const maxMoves = 10 * setup.width * setup.height;
  let dragon = cellsWith(rows, DRAGON)[0];
  let here = cellsWith(rows, PLAYER)[0];
  let route = '';
  while (String(here) !== String(goal) && route.length < maxMoves) {
    const view = { pos: here, hero: here, turrets: [here], dragon };
    const answer = choose(setup, view, 0);
    if (answer === 'impossible') {
      return '-1';
    }
    if (!MOVES[answer]) {
      return drawTurrets(rows, JSON.parse(answer));
    }
    here = afterMove(here, answer);
    if (dragon) {
      dragon = afterChase(floor, dragon, here);
    }
    route += answer[0].toUpperCase();
  }
  return `${route.length} ${route}`;
}

/** @param {(setup: any, view: any, you: number) => string} choose */
export function run(choose) {
  const rows = readMap(process.argv[2]);
  console.log(solve(rows, choose));
}
