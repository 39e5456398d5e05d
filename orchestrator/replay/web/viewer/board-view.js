// The board on a canvas, at any moment between two steps. Effects follow from the frames, so
// seeking shows them too. How a figure looks and moves is all in its `drawing`.

import { h } from '../dom.js';
import { Animation, REDUCED_MOTION } from './animation.js';
import { SMALL_CELL, drawBackdrop } from './backdrop.js';
import { drawBurst, drawCones, drawFigure, drawText } from './shapes.js';

/** @import {FrameCache} from './frame-cache.js' */

/**
 * @typedef {object} Playback
 * @property {number} time The step to draw, with a fraction.
 * @property {number} pace Steps a second.
 */

/** How large a figure is on open ground, in the units of the board. */
const FIELD_FIGURE_SIZE = 18;
/** In CSS pixels. A figure this large stays visible on the largest board. */
const MIN_FIGURE_SIZE = 9;
/** In CSS pixels. */
const MARGIN = 6;
const TRAIL_SECONDS = 0.9;
const EFFECT_SECONDS = 0.7;
/** The most steps that a trail or an effect lasts. */
const MAX_HISTORY = 60;
/** How far figures in one cell stand from its centre, in cells. */
const APART_DISTANCE = 0.24;
/** The first seat stands to the upper left. In radians. */
const APART_FIRST_ANGLE = 3.9;

export class BoardView {
  #canvas = h('canvas', { role: 'img', 'aria-label': 'The board' });
  #context = /** @type {CanvasRenderingContext2D} */ (
    this.#canvas.getContext('2d')
  );
  #backdrop = h('canvas');
  #resizeObserver = new ResizeObserver(() => this.#resize());
  #board;
  #seatStyles;
  #frames;
  /** Pixels to a unit of the board. */
  #scale = 0;
  /** Pixels around the board. */
  #margin = 0;
  /** Names the picture that is on the canvas, so that it is not drawn twice. */
  #drawnKey = '';
  #animation = new Animation();

  /**
   * @param {BoardLayout} board
   * @param {SeatStyle[]} seatStyles
   * @param {FrameCache} frames
   */
  constructor(board, seatStyles, frames) {
    this.#board = board;
    this.#seatStyles = seatStyles;
    this.#frames = frames;
    this.isField = !board.rows;
    this.element = h(
      'div',
      { class: 'board-view', '--aspect-ratio': board.width / board.height },
      this.#canvas,
    );
    this.#resizeObserver.observe(this.element);
  }

  /**
   * Keeps the canvas up to date until `close`.
   * @param {(seconds: number) => Playback} advance It is given the time since it was last called.
   */
  animate(advance) {
    this.#animation.start((seconds) => this.#drawIfChanged(advance(seconds)));
  }

  close() {
    this.#animation.stop();
    this.#resizeObserver.disconnect();
  }

  #resize() {
    const { width, height } = this.#board;
    this.#margin = Math.round(MARGIN * devicePixelRatio);
    const margins = 2 * this.#margin;
    const freeWidth = this.element.clientWidth * devicePixelRatio - margins;
    const freeHeight = this.element.clientHeight * devicePixelRatio - margins;
    const fit = Math.max(0, Math.min(freeWidth / width, freeHeight / height));
    // Cells have sharp edges only if they are a whole number of pixels across.
    this.#scale = !this.isField && fit > SMALL_CELL ? Math.floor(fit) : fit;

    for (const canvas of [this.#canvas, this.#backdrop]) {
      canvas.width = Math.ceil(width * this.#scale) + margins;
      canvas.height = Math.ceil(height * this.#scale) + margins;
    }
    this.#canvas.style.width = `${this.#canvas.width / devicePixelRatio}px`;
    this.#drawnKey = '';
    drawBackdrop(this.#backdrop, this.#board, this.#scale, this.#margin);
  }

  /** @param {Playback} playback */
  #drawIfChanged({ time, pace }) {
    const step = Math.floor(time);
    const frame = this.#frames.at(step);
    if (this.#scale === 0 || !frame) return;
    // Trails come from earlier frames, which may arrive after this one.
    const hasHistory = this.#frames.has(step - 8);
    const key = `${time} ${hasHistory}`;
    if (key === this.#drawnKey) return;
    this.#drawnKey = key;

    const figures = figuresBetween(
      frame,
      this.#frames.at(step + 1),
      time - step,
    );
    this.#context.drawImage(this.#backdrop, 0, 0);
    for (const figure of figures) {
      if (figure.drawing.has_trail) this.#drawTrail(figure, step, pace);
      if (figure.drawing.has_cones) this.#drawCones(figure);
    }
    for (const figure of figures) {
      const placed = standApart(figure, figures, this.#seatStyles.length);
      this.#drawAt(placed, this.#figureSize, () =>
        drawFigure(this.#context, figure, this.#styleOf(figure)),
      );
    }
    if (!REDUCED_MOTION.matches) this.#drawRecentEffects(time, pace);
  }

  /** In pixels. */
  get #figureSize() {
    const units = this.isField ? FIELD_FIGURE_SIZE : 1;
    return Math.max(this.#scale * units, MIN_FIGURE_SIZE * devicePixelRatio);
  }

  /** @param {Figure} figure */
  #styleOf(figure) {
    return this.#seatStyles[figure.seat ?? 0];
  }

  /**
   * The pixel at a figure's centre.
   * @param {Figure} figure
   */
  #centreOf({ x, y }) {
    const across = this.isField ? x : x + 0.5;
    const down = this.isField ? this.#board.height - y : y + 0.5;
    return {
      x: this.#margin + across * this.#scale,
      y: this.#margin + down * this.#scale,
    };
  }

  /**
   * Calls `draw` with the origin at a figure's centre.
   * @param {Figure} figure
   * @param {number} unit The pixels to one of `draw`'s units.
   * @param {() => void} draw
   */
  #drawAt(figure, unit, draw) {
    const centre = this.#centreOf(figure);
    this.#context.save();
    this.#context.translate(centre.x, centre.y);
    this.#context.scale(unit, unit);
    draw();
    this.#context.restore();
  }

  /** @param {Figure} figure */
  #drawCones(figure) {
    const { pose } = figure;
    if (!pose) return;
    const { colour } = this.#styleOf(figure);
    this.#drawAt(figure, this.#scale, () =>
      drawCones(this.#context, pose, colour),
    );
  }

  /**
   * @param {Figure} figure
   * @param {number} step
   * @param {number} pace
   */
  #drawTrail(figure, step, pace) {
    const length = Math.min(
      MAX_HISTORY,
      Math.ceil(TRAIL_SECONDS * Math.max(pace, 12)),
    );
    const context = this.#context;
    context.save();
    context.strokeStyle = this.#styleOf(figure).colour;
    let from = this.#centreOf(figure);
    for (let back = 0; back < length; back += 1) {
      const earlier = this.#frames.at(step - back)?.figures.get(figure.id);
      if (!earlier) break;
      const to = this.#centreOf(earlier);
      const strength = 1 - back / length;
      context.globalAlpha = 0.6 * strength;
      context.lineWidth = this.#figureSize * (0.1 + 0.35 * strength);
      context.beginPath();
      context.moveTo(from.x, from.y);
      context.lineTo(to.x, to.y);
      context.stroke();
      from = to;
    }
    context.restore();
  }

  /**
   * @param {number} time
   * @param {number} pace
   */
  #drawRecentEffects(time, pace) {
    const duration = Math.min(MAX_HISTORY, Math.max(4, EFFECT_SECONDS * pace));
    for (let step = Math.floor(time); step > time - duration; step -= 1) {
      this.#drawEffects(step, (time - step) / duration);
    }
  }

  /**
   * Draws what happened in `step`.
   * @param {number} step
   * @param {number} age From 0 to 1.
   */
  #drawEffects(step, age) {
    const before = this.#frames.at(step - 1);
    const after = this.#frames.at(step);
    if (!before || !after) return;
    const context = this.#context;
    const scorer = after.scores.findIndex(
      (score, seat) => score > before.scores[seat],
    );
    for (const figure of before.figures.values()) {
      const { on_score: onScore, on_leaving: onLeaving } = figure.drawing;
      const style = this.#styleOf(figure);
      if (onScore && scorer >= 0) {
        this.#drawAt(figure, this.#figureSize, () => {
          drawBurst(context, onScore, age, style);
          context.translate(0, -0.8 - age);
          drawText(context, '+1', 1.1, this.#seatStyles[scorer].colour);
        });
      }
      if (onLeaving && hasLeft(figure, before, after)) {
        this.#drawAt(figure, this.#figureSize, () =>
          drawBurst(context, onLeaving, age, style),
        );
      }
    }
  }
}

/**
 * The figures of `frame`, bottom first, each part of the way to its next place.
 * @param {FullFrame} frame
 * @param {FullFrame | undefined} next
 * @param {number} share From 0 to 1.
 */
function figuresBetween(frame, next, share) {
  const figures = [...frame.figures.values()];
  figures.sort((a, b) => a.drawing.layer - b.drawing.layer);
  return figures.map((figure) => {
    const target = next?.figures.get(figure.id);
    if (!target || figure.drawing.jumps) return figure;
    return {
      ...figure,
      x: figure.x + (target.x - figure.x) * share,
      y: figure.y + (target.y - figure.y) * share,
    };
  });
}

/**
 * Moves a figure aside as it nears another in a cell, so that neither is hidden.
 * @param {Figure} figure
 * @param {Figure[]} figures All that are on the board.
 * @param {number} seats
 */
function standApart(figure, figures, seats) {
  if (!figure.drawing.stands_apart) return figure;
  let nearest = 1;
  for (const other of figures) {
    if (other === figure || !other.drawing.stands_apart) continue;
    nearest = Math.min(
      nearest,
      Math.hypot(other.x - figure.x, other.y - figure.y),
    );
  }
  const distance = APART_DISTANCE * (1 - nearest);
  const angle = APART_FIRST_ANGLE + (2 * Math.PI * (figure.seat ?? 0)) / seats;
  return {
    ...figure,
    x: figure.x + distance * Math.cos(angle),
    y: figure.y + distance * Math.sin(angle),
  };
}

/**
 * Whether a figure left the board between two frames, or its seat went out of play.
 * @param {Figure} figure
 * @param {FullFrame} before
 * @param {FullFrame} after
 */
function hasLeft({ id, seat }, before, after) {
  if (!after.figures.has(id)) return true;
  return seat !== undefined && before.live[seat] && !after.live[seat];
}
