// An outside game's picture: how frames change it, how its shapes glide, and how they are drawn.

import { colourOf, drawText, outlineOf } from './shapes.js';

const FLOOR = '#151c30';
/** A stroke whose width is not given is this share of the canvas's longer side. */
const STROKE_SHARE = 1 / 150;
/** The keys of a shape that say where it is. */
const PLACES = ['rect', 'circle', 'line', 'at', 'polygon'];

/**
 * The picture that `change` makes of the one `before`.
 * @param {Picture} before
 * @param {PictureChange | undefined} change
 * @returns {Picture}
 */
export function changePicture(before, change) {
  if (change === undefined) return before;
  if (change === 'blank') return {};
  if ('text' in change) return { lines: join(change.text, before.lines) };
  const { size, shapes } = change.canvas;
  return { size, shapes: join(shapes, before.shapes) };
}

/**
 * @template T
 * @param {(T | number[])[]} pieces Each is new, or is the start and the length of a part to keep.
 * @param {T[]} before
 */
function join(pieces, before = []) {
  return pieces.flatMap((piece) =>
    Array.isArray(piece) ? before.slice(piece[0], piece[0] + piece[1]) : piece,
  );
}

/**
 * `shapes`, with each that `next` has under the same id moved part of the way there.
 * @param {CanvasShape[]} shapes
 * @param {CanvasShape[]} next
 * @param {number} share From 0 to 1.
 */
export function shapesBetween(shapes, next, share) {
  const targets = new Map(next.map((shape) => [shape.id, shape]));
  return shapes.map((shape) => {
    const target = shape.id !== undefined && targets.get(shape.id);
    if (!target || target === shape) return shape;
    const moved = { ...shape };
    for (const key of PLACES) {
      const from = Reflect.get(shape, key);
      const to = Reflect.get(target, key);
      if (from && from.length === to?.length)
        Reflect.set(moved, key, numbersBetween(from, to, share));
    }
    return moved;
  });
}

/**
 * @param {any} from A number, or a list of them, or of such lists.
 * @param {any} to Of the same form.
 * @param {number} share
 * @returns {any}
 */
function numbersBetween(from, to, share) {
  if (!Array.isArray(from)) return from + (to - from) * share;
  return from.map((item, index) => numbersBetween(item, to[index], share));
}

/**
 * Draws a whole canvas, in its own units.
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} size
 * @param {CanvasShape[]} shapes
 * @param {SeatStyle[]} seatStyles
 */
export function drawCanvas(context, [width, height], shapes, seatStyles) {
  context.fillStyle = FLOOR;
  context.fillRect(0, 0, width, height);
  context.lineCap = 'round';
  context.lineJoin = 'round';
  for (const shape of shapes) {
    context.lineWidth = shape.width || STROKE_SHARE * Math.max(width, height);
    drawShape(context, shape, seatStyles[shape.seat ?? 0]);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {CanvasShape} shape
 * @param {SeatStyle} style
 */
function drawShape(context, shape, style) {
  const fill = shape.fill && colourOf(shape.fill, style);
  if ('text' in shape) {
    context.save();
    context.translate(shape.at[0], shape.at[1]);
    if (fill) drawText(context, shape.text ?? '', shape.height, fill);
    context.restore();
    return;
  }
  const outline = outlineOf(shape, undefined);
  if (fill) {
    context.fillStyle = fill;
    context.fill(outline, 'evenodd');
  }
  if (shape.stroke) {
    context.strokeStyle = colourOf(shape.stroke, style);
    context.stroke(outline);
  }
}
