// An outside game's picture, at any moment between two steps: shapes on a canvas, or a monospaced
// board. A game that draws nothing gets its seats' actions.

import { h, write } from '../dom.js';
import { Animation, REDUCED_MOTION } from './animation.js';
import { drawCanvas, shapesBetween } from './picture.js';

/** @import {FrameCache} from './frame-cache.js' */
/** @import {Playback} from './board-view.js' */

/** Under this many steps a second, shapes rest for a while before they move. */
const RESTING_PACE = 4;
const RESTING_SHARE = 0.4;
/** How much larger than its font a board of text may be shown. */
const LARGEST_TEXT_SCALE = 4;

export class PictureView {
  #canvas = h('canvas', { role: 'img', 'aria-label': 'The board' });
  #text = h('pre', { hidden: true });
  #resizeObserver = new ResizeObserver(() => {
    this.#drawnKey = '';
  });
  #animation = new Animation();
  #seatStyles;
  #frames;
  /** Names the picture that is shown, so that it is not drawn twice. */
  #drawnKey = '';

  /**
   * @param {BoardLayout} board
   * @param {SeatStyle[]} seatStyles
   * @param {FrameCache} frames
   */
  constructor(board, seatStyles, frames) {
    this.#seatStyles = seatStyles;
    this.#frames = frames;
    this.isField = false;
    this.element = h(
      'div',
      { class: 'board-view', '--aspect-ratio': board.width / board.height },
      this.#canvas,
      this.#text,
    );
    this.#resizeObserver.observe(this.element);
  }

  /**
   * Keeps the picture up to date until `close`.
   * @param {(seconds: number) => Playback} advance It is given the time since it was last called.
   */
  animate(advance) {
    this.#animation.start((seconds) => this.#drawIfChanged(advance(seconds)));
  }

  close() {
    this.#animation.stop();
    this.#resizeObserver.disconnect();
  }

  /** @param {Playback} playback */
  #drawIfChanged({ time, pace }) {
    const step = Math.floor(time);
    const frame = this.#frames.at(step);
    if (!frame) return;
    const { size, shapes, lines } = frame.fullPicture;
    const next = this.#frames.at(step + 1)?.fullPicture.shapes;
    const share = next ? shareOfWay(time - step, pace) : 0;
    const key = `${step} ${share}`;
    if (key === this.#drawnKey) return;
    this.#drawnKey = key;

    this.#canvas.hidden = !shapes;
    this.#text.hidden = Boolean(shapes);
    if (size && shapes) {
      this.#drawShapes(size, shapesBetween(shapes, next ?? [], share));
    } else {
      this.#drawLines(lines ?? this.#actionLines(frame));
    }
  }

  /**
   * @param {number[]} size
   * @param {CanvasShape[]} shapes
   */
  #drawShapes(size, shapes) {
    const scale = this.#scaleToFit(size[0], size[1]) * devicePixelRatio;
    const canvas = this.#canvas;
    // Setting its size also clears it.
    canvas.width = Math.floor(size[0] * scale);
    canvas.height = Math.floor(size[1] * scale);
    canvas.style.width = `${canvas.width / devicePixelRatio}px`;
    const context = /** @type {CanvasRenderingContext2D} */ (
      canvas.getContext('2d')
    );
    context.scale(scale, scale);
    drawCanvas(context, size, shapes, this.#seatStyles);
  }

  /** @param {string[]} lines */
  #drawLines(lines) {
    const text = this.#text;
    write(text, lines.join('\n'));
    // It never shrinks, or it would change its scale and its place from step to step.
    const { offsetWidth, offsetHeight } = text;
    text.style.minWidth = `${offsetWidth}px`;
    text.style.minHeight = `${offsetHeight}px`;
    const scale = this.#scaleToFit(offsetWidth, offsetHeight);
    text.style.scale = String(Math.min(LARGEST_TEXT_SCALE, scale));
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #scaleToFit(width, height) {
    const { clientWidth, clientHeight } = this.element;
    return Math.min(clientWidth / width, clientHeight / height);
  }

  /** @param {Frame} frame */
  #actionLines(frame) {
    return this.#seatStyles.map(
      ({ mark }, seat) => `${mark}  ${frame.actions[seat] ?? ''}`,
    );
  }
}

/**
 * How far shapes have moved when this much of a step has passed.
 * @param {number} passed From 0 to 1.
 * @param {number} pace Steps a second.
 */
function shareOfWay(passed, pace) {
  if (REDUCED_MOTION.matches) return 0;
  if (pace >= RESTING_PACE) return passed;
  const moved = Math.max(0, passed - RESTING_SHARE) / (1 - RESTING_SHARE);
  return (1 - Math.cos(Math.PI * moved)) / 2;
}
