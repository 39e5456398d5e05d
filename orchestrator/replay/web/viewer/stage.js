// The board on a canvas, at any moment between two steps. Effects follow from the frames, so seeking shows them too.

import { h } from '../dom.js';
import { FIGURES, GOLD, burst, cone, label } from './figures.js';

/** @import {Livery} from './figures.js' */
/** @import {Reel} from './reel.js' */

const [FLOOR, WALL, EDGE] = ['#11182b', '#34416b', '#4a5a92'];
const LAYERS = Object.keys(FIGURES);
/** How large a figure is on open ground. */
const FIELD_UNIT = 18;
/** In seconds. */
const [TRAIL, EFFECT] = [0.9, 0.7];
const CALM = matchMedia('(prefers-reduced-motion: reduce)');

export class Stage {
  #canvas = h('canvas', { role: 'img', 'aria-label': 'The board' });
  #pen = /** @type {CanvasRenderingContext2D} */ (
    this.#canvas.getContext('2d')
  );
  #backdrop = h('canvas');
  #sizer = new ResizeObserver(() => this.#resize());
  #board;
  #liveries;
  #reel;
  /** Pixels to a unit of the board, and around it. */
  #scale = 0;
  #margin = 0;
  #drawn = '';
  #request = 0;

  /** @param {Scenery} board @param {Livery[]} liveries By seat. @param {Reel} reel */
  constructor(board, liveries, reel) {
    this.#board = board;
    this.#liveries = liveries;
    this.#reel = reel;
    this.isField = !board.rows;
    this.element = h(
      'div',
      { class: 'stage', '--shape': board.width / board.height },
      this.#canvas,
    );
    this.#sizer.observe(this.element);
  }

  /** @param {(seconds: number) => {time: number, pace: number}} advance Gives the step to draw, and steps a second. */
  animate(advance) {
    let before = performance.now();
    /** @param {number} now */
    const paint = (now) => {
      const { time, pace } = advance(
        Math.max(0, Math.min(0.25, (now - before) / 1000)),
      );
      if (
        this.#scale &&
        this.#reel.has(Math.floor(time)) &&
        this.#drawn !==
          (this.#drawn = `${time} ${this.#reel.has(Math.floor(time) - 8)}`)
      )
        this.#draw(time, pace);
      [before, this.#request] = [now, requestAnimationFrame(paint)];
    };
    this.#request = requestAnimationFrame(paint);
  }

  close() {
    cancelAnimationFrame(this.#request);
    this.#sizer.disconnect();
  }

  #resize() {
    const { width, height, rows } = this.#board;
    const margin = (this.#margin = Math.round(6 * devicePixelRatio));
    const room = [this.element.clientWidth, this.element.clientHeight].map(
      (side) => side * devicePixelRatio - 2 * margin,
    );
    const fit = Math.max(0, Math.min(room[0] / width, room[1] / height));
    const scale = (this.#scale = rows && fit > 8 ? Math.floor(fit) : fit);
    for (const canvas of [this.#canvas, this.#backdrop])
      [canvas.width, canvas.height] = [width, height].map(
        (side) => Math.ceil(side * scale) + 2 * margin,
      );
    this.#canvas.style.width = `${this.#canvas.width / devicePixelRatio}px`;
    this.#drawn = '';

    const pen = /** @type {CanvasRenderingContext2D} */ (
      this.#backdrop.getContext('2d')
    );
    /** @type {(colour: string, ...box: [number, number, number, number]) => void} */
    const block = (colour, x, y, across, down) => {
      pen.fillStyle = colour;
      pen.fillRect(
        margin + x * scale,
        margin + y * scale,
        across * scale,
        down * scale,
      );
    };
    pen.fillStyle = WALL;
    pen.fillRect(0, 0, this.#backdrop.width, this.#backdrop.height);
    block(FLOOR, 0, 0, width, height);
    const spacing = rows ? 1 : 40;
    if (spacing * scale > 8) {
      for (let x = spacing; x < width; x += spacing)
        block('#1a2340', x, 0, 1 / scale, height);
      for (let y = spacing; y < height; y += spacing)
        block('#1a2340', 0, y, width, 1 / scale);
    }
    rows?.forEach((row, y) => {
      for (const run of row.matchAll(/#+/g))
        block(WALL, run.index, y, run[0].length, 1);
      for (let x = 0; scale > 8 && x < width; x += 1)
        if (row[x] === '#' && rows[y - 1]?.[x] === '.')
          block(EDGE, x, y, 1, 0.1);
    });
  }

  /** @param {{x: number, y: number}} figure */
  #pixel({ x, y }) {
    const [across, down] = this.isField
      ? [x, this.#board.height - y]
      : [x + 0.5, y + 0.5];
    return /** @type {const} */ ([
      this.#margin + across * this.#scale,
      this.#margin + down * this.#scale,
    ]);
  }

  /** Pixels across a figure, which stays visible on the largest board. */
  get #size() {
    return Math.max(
      this.#scale * (this.isField ? FIELD_UNIT : 1),
      9 * devicePixelRatio,
    );
  }

  /** @param {Figure} figure @param {number} size @param {() => void} draw */
  #at(figure, size, draw) {
    this.#pen.save();
    this.#pen.translate(...this.#pixel(figure));
    this.#pen.scale(size, size);
    draw();
    this.#pen.restore();
  }

  /** @param {number} time @param {number} pace */
  #draw(time, pace) {
    const [pen, step] = [this.#pen, Math.floor(time)];
    const [now, next] = [
      /** @type {Still} */ (this.#reel.at(step)),
      this.#reel.at(step + 1),
    ];
    const figures = [...now.figures.values()]
      .sort((a, b) => LAYERS.indexOf(a.kind) - LAYERS.indexOf(b.kind))
      .map((figure) => {
        const [to, share] = [
          figure.kind === 'coin'
            ? figure
            : (next?.figures.get(figure.id) ?? figure),
          time - step,
        ];
        return {
          ...figure,
          x: figure.x + (to.x - figure.x) * share,
          y: figure.y + (to.y - figure.y) * share,
        };
      });
    pen.drawImage(this.#backdrop, 0, 0);
    const bots = figures.filter(({ kind }) => kind === 'bot');
    for (const bot of bots) {
      const [{ pose }, { colour }] = [bot, this.#liveries[bot.seat ?? 0]];
      this.#trail(
        bot,
        step,
        Math.min(60, Math.ceil(TRAIL * Math.max(pace, 12))),
        colour,
      );
      this.#at(bot, this.#scale, () => {
        if (pose?.sight) cone(pen, pose, pose.sight, colour, '55');
        if (pose?.attack) cone(pen, pose, pose.attack, '#ffffff', 'cc');
      });
    }
    for (const figure of figures) {
      // Bots that share a cell stand a little apart, so that none is hidden.
      const near =
        this.isField || figure.kind !== 'bot'
          ? 1
          : Math.min(
              1,
              ...bots
                .filter((bot) => bot !== figure)
                .map((bot) => Math.hypot(bot.x - figure.x, bot.y - figure.y)),
            );
      const [shift, angle] = [
        0.24 * (1 - near),
        3.9 + (2 * Math.PI * (figure.seat ?? 0)) / this.#liveries.length,
      ];
      const placed = {
        ...figure,
        x: figure.x + shift * Math.cos(angle),
        y: figure.y + shift * Math.sin(angle),
      };
      this.#at(placed, this.#size, () =>
        FIGURES[figure.kind]?.(pen, figure, this.#liveries[figure.seat ?? 0]),
      );
    }
    const span = Math.min(60, Math.max(4, EFFECT * pace));
    for (let past = step; past > time - span && !CALM.matches; past -= 1)
      this.#effects(past, (time - past) / span);
  }

  /** @param {Figure} bot @param {number} step @param {number} length @param {string} colour */
  #trail(bot, step, length, colour) {
    const pen = this.#pen;
    pen.save();
    for (let [back, from] = [0, bot]; back < length; back += 1) {
      const [to, fade] = [
        this.#reel.at(step - back)?.figures.get(bot.id),
        1 - back / length,
      ];
      if (!to) break;
      Object.assign(pen, {
        strokeStyle: colour,
        globalAlpha: 0.6 * fade,
        lineWidth: this.#size * (0.1 + 0.35 * fade),
      });
      pen.beginPath();
      pen.moveTo(...this.#pixel(from));
      pen.lineTo(...this.#pixel(to));
      pen.stroke();
      from = to;
    }
    pen.restore();
  }

  /** Draws what happened in `step`. @param {number} step @param {number} age From 0 to 1. */
  #effects(step, age) {
    const [pen, before, after] = [
      this.#pen,
      this.#reel.at(step - 1),
      this.#reel.at(step),
    ];
    if (!before || !after) return;
    for (const figure of before.figures.values()) {
      const now = after.figures.get(figure.id);
      if (figure.kind === 'coin') {
        const taker = after.scores.findIndex(
          (score, seat) => score > before.scores[seat],
        );
        if (taker >= 0)
          this.#at(figure, this.#size, () => {
            burst(pen, age, 2.2, GOLD);
            pen.translate(0, -0.8 - age);
            label(pen, '+1', 1.1, this.#liveries[taker].colour);
          });
      } else if (
        figure.kind === 'bot' &&
        (!now ||
          (before.live[figure.seat ?? 0] && !after.live[figure.seat ?? 0]))
      ) {
        this.#at(figure, this.#size, () =>
          burst(pen, age, 3.5, this.#liveries[figure.seat ?? 0].colour),
        );
      } else if (figure.kind === 'zombie' && !now) {
        this.#at(figure, this.#size, () => burst(pen, age, 1.2, '#8fb36b'));
      }
    }
  }
}
