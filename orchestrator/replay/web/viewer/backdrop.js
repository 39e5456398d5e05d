// Draws the part of a board that never changes: its floor, its grid lines and its walls.

const FLOOR = '#11182b';
const GRID_LINE = '#1a2340';
const WALL = '#34416b';
const WALL_TOP = '#4a5a92';
/** The distance between grid lines on open ground. */
const FIELD_SPACING = 40;
/** A cell of no more pixels than this is too small for grid lines and the tops of walls. */
export const SMALL_CELL = 8;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {BoardLayout} board
 * @param {number} scale Pixels to a unit of the board.
 * @param {number} margin Pixels around it.
 */
export function drawBackdrop(canvas, { width, height, rows }, scale, margin) {
  const context = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext('2d')
  );
  /** @type {(x: number, y: number, across: number, down: number) => void} */
  const fillUnits = (x, y, across, down) =>
    context.fillRect(
      margin + x * scale,
      margin + y * scale,
      across * scale,
      down * scale,
    );

  context.fillStyle = WALL;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = FLOOR;
  fillUnits(0, 0, width, height);

  const spacing = rows ? 1 : FIELD_SPACING;
  if (spacing * scale > SMALL_CELL) {
    const onePixel = 1 / scale;
    context.fillStyle = GRID_LINE;
    for (let x = spacing; x < width; x += spacing)
      fillUnits(x, 0, onePixel, height);
    for (let y = spacing; y < height; y += spacing)
      fillUnits(0, y, width, onePixel);
  }
  if (!rows) return;

  context.fillStyle = WALL;
  for (const [y, row] of rows.entries()) {
    for (const run of row.matchAll(/#+/g))
      fillUnits(run.index, y, run[0].length, 1);
  }
  if (scale <= SMALL_CELL) return;

  context.fillStyle = WALL_TOP;
  for (let y = 1; y < height; y += 1) {
    for (let x = 0; x < width; x += 1) {
      if (rows[y][x] === '#' && rows[y - 1][x] === '.') fillUnits(x, y, 1, 0.1);
    }
  }
}
