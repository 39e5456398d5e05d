// Reversi, as a program that answers the referee's calls. docs/game-protocol.md describes them.

import { createInterface } from 'node:readline';

const ABOUT = `Reversi, which Lewis Waterman and John W. Mollett each claimed to have invented, with the opening \
position of Goro Hasegawa's Othello. Whoever has more discs at the end wins.

In turn, place a disc so that it and another of yours enclose a straight line of the other seat's discs. \
Every line so enclosed becomes yours. A seat with no such move is skipped, and the game ends when neither has one.

A bot sees {"board": [...]}, the rows from the top. In a row, "0" and "1" are the seats' discs and "." is empty. \
It answers with one of the step's \`actions\`, a square such as d3. The top left is a1.`;

const COLUMNS = 'abcdefghijklmnop';
const EMPTY = '.';
const DIRECTIONS = [
  { x: -1, y: -1 },
  { x: 0, y: -1 },
  { x: 1, y: -1 },
  { x: -1, y: 0 },
  { x: 1, y: 0 },
  { x: -1, y: 1 },
  { x: 0, y: 1 },
  { x: 1, y: 1 },
];

/** @typedef {{ x: number, y: number }} Square */

/** @param {Square} square */
function nameOf({ x, y }) {
  return `${COLUMNS[x]}${y + 1}`;
}

/**
 * The middle of a square in the picture, where squares are 10 across inside a frame of 6.
 * @param {Square} square
 */
function centreOf({ x, y }) {
  return [10 * x + 11, 10 * y + 11];
}

class Reversi {
  /** @param {number} size */
  constructor(size) {
    this.size = size;
    /** @type {(number | typeof EMPTY)[][]} */
    this.board = Array.from({ length: size }, () => Array(size).fill(EMPTY));
    this.squares = this.board.flatMap((row, y) =>
      row.map((_, x) => ({ x, y })),
    );
    const middle = size / 2;
    this.board[middle - 1][middle - 1] = 1;
    this.board[middle - 1][middle] = 0;
    this.board[middle][middle - 1] = 0;
    this.board[middle][middle] = 1;
    this.turn = 0;
    /** @type {Square | null} */
    this.lastMove = null;
    /** @type {Square[]} */
    this.lastFlips = [];
  }

  /**
   * The discs that the seat to move would win by playing on `square`.
   * @param {Square} square
   */
  flips(square) {
    if (this.board[square.y][square.x] !== EMPTY) {
      return [];
    }
    return DIRECTIONS.flatMap((direction) => {
      const line = [];
      let x = square.x + direction.x;
      let y = square.y + direction.y;
      while (this.board[y]?.[x] === 1 - this.turn) {
        line.push({ x, y });
        x += direction.x;
        y += direction.y;
      }
      return this.board[y]?.[x] === this.turn ? line : [];
    });
  }

  moves() {
    return this.squares.filter((square) => this.flips(square).length > 0);
  }

  /** @param {string} action One of the listed actions, since the referee sends no other. */
  play(action) {
    const square = {
      x: COLUMNS.indexOf(action[0]),
      y: Number(action.slice(1)) - 1,
    };
    this.lastMove = square;
    this.lastFlips = this.flips(square);
    for (const { x, y } of [square, ...this.lastFlips]) {
      this.board[y][x] = this.turn;
    }
    this.turn = 1 - this.turn;
    if (this.moves().length === 0) {
      this.turn = 1 - this.turn;
    }
  }

  scores() {
    return [0, 1].map(
      (seat) => this.board.flat().filter((disc) => disc === seat).length,
    );
  }

  /** The answer to `start` and to `play`. */
  state() {
    const actions = this.moves().map(nameOf);
    const view = { board: this.board.map((row) => row.join('')) };
    return {
      to_move: actions.length > 0 ? [{ seat: this.turn, view, actions }] : [],
      scores: this.scores(),
      scene: this.draw(),
    };
  }

  draw() {
    const side = 10 * this.size + 12;
    const frame = { rect: [0, 0, side, side + 3], fill: '#3b2412', radius: 3 };
    const shapes = [
      frame,
      ...this.drawBoard(),
      ...this.drawDiscs(),
      ...this.drawShares(),
    ];
    return { size: [side, side + 3], shapes };
  }

  drawBoard() {
    const shapes = [];
    for (const { x, y } of this.squares) {
      const fill = (x + y) % 2 === 0 ? '#14532d' : '#175f34';
      shapes.push({ rect: [10 * x + 6, 10 * y + 6, 10, 10], fill });
    }
    for (let index = 0; index < this.size; index += 1) {
      const label = { height: 3.5, fill: '#e7d3b0' };
      shapes.push({ text: COLUMNS[index], at: [10 * index + 11, 3], ...label });
      shapes.push({
        text: String(index + 1),
        at: [3, 10 * index + 11],
        ...label,
      });
    }
    return shapes;
  }

  /** The discs, with rings on those just won, and dots where the next may go. */
  drawDiscs() {
    const shapes = [];
    for (const square of this.squares) {
      const seat = this.board[square.y][square.x];
      if (seat !== EMPTY) {
        const [x, y] = centreOf(square);
        shapes.push({ circle: [x + 0.3, y + 0.5, 4.1], fill: '#00000060' });
        shapes.push({ circle: [x, y, 4.1], seat, id: nameOf(square) });
      }
    }
    for (const square of this.lastFlips) {
      const ring = { fill: 'none', stroke: '#ffffffb0', width: 0.4 };
      shapes.push({ circle: [...centreOf(square), 2.6], ...ring });
    }
    if (this.lastMove) {
      shapes.push({ circle: [...centreOf(this.lastMove), 1.5], fill: 'white' });
    }
    for (const square of this.moves()) {
      shapes.push({ circle: [...centreOf(square), 0.8], seat: this.turn });
    }
    return shapes;
  }

  /** A bar under the board, divided as the discs are. */
  drawShares() {
    const [first, second] = this.scores();
    const length = 10 * this.size;
    const divide = (length * first) / (first + second);
    const top = length + 9;
    return [
      { rect: [6, top, divide, 3], seat: 0, id: 'share-0' },
      { rect: [6 + divide, top, length - divide, 3], seat: 1, id: 'share-1' },
    ];
  }
}

let game = new Reversi(8);

/** @param {{ call: string, rules: { size: number }, actions: Record<string, string> }} message */
function answer(message) {
  switch (message.call) {
    case 'describe':
      return { seats: 2, rules: { size: 8 }, about: ABOUT, restarts: true };
    case 'start': {
      const size = message.rules.size;
      if (size % 2 !== 0 || size < 4 || size > COLUMNS.length) {
        return {
          error: `The rule \`size\` must be an even number from 4 to ${COLUMNS.length}.`,
        };
      }
      game = new Reversi(size);
      return game.state();
    }
    case 'play':
      game.play(message.actions[game.turn]);
      return game.state();
    default:
      return { error: `There is no call named ${message.call}.` };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(answer(JSON.parse(line))));
}
