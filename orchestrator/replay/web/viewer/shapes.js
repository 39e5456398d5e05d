// Draws shapes and effects on a canvas. Each is drawn about the origin, in the context's own units.

/** @typedef {CanvasRenderingContext2D} Context */

const FULL_TURN = 2 * Math.PI;
const OUTLINE_WIDTH = 0.06;
/** Some browsers will not draw a font under one pixel, however it is scaled. */
const FONT_PIXELS = 40;
/** How much smaller a mark of two characters is drawn. */
const LONG_MARK_SCALE = 0.8;
const SPARKS = 10;
const RADIANS_BETWEEN_SPARKS = 0.63;

/** @param {number} degrees */
function radians(degrees) {
  return (degrees * FULL_TURN) / 360;
}

/**
 * @param {Paint} paint
 * @param {SeatStyle} style
 */
export function colourOf(paint, style) {
  return paint === 'seat' ? style.colour : paint;
}

/**
 * Draws a figure's shapes, about one unit across.
 * @param {Context} context
 * @param {Figure} figure
 * @param {SeatStyle} style
 */
export function drawFigure(context, { drawing, pose }, style) {
  if (pose && drawing.fades_with_health) {
    context.globalAlpha *= 0.45 + 0.55 * pose.health;
  }
  for (const shape of drawing.shapes) {
    context.save();
    if (pose && shape.follows === 'direction')
      context.rotate(radians(pose.dir));
    drawShape(context, shape, pose, style);
    context.restore();
  }
}

/**
 * @param {Context} context
 * @param {Shape} shape
 * @param {Pose | undefined} pose
 * @param {SeatStyle} style
 */
function drawShape(context, shape, pose, style) {
  const fill = shape.fill && colourOf(shape.fill, style);
  if ('glow' in shape) {
    if (fill) drawGlow(context, shape.glow, fill);
    return;
  }
  if ('text' in shape) {
    const [x, y] = shape.at;
    context.translate(x, y);
    const isLongMark = shape.text === null && [...style.mark].length > 1;
    const height = isLongMark ? LONG_MARK_SCALE * shape.height : shape.height;
    if (fill) drawText(context, shape.text ?? style.mark, height, fill);
    return;
  }
  const outline = outlineOf(shape, pose);
  if (fill) {
    context.fillStyle = fill;
    context.fill(outline);
  }
  if (shape.stroke) {
    context.strokeStyle = colourOf(shape.stroke, style);
    context.lineWidth = OUTLINE_WIDTH;
    context.stroke(outline);
  }
}

/**
 * @param {Shape} shape
 * @param {Pose | undefined} pose
 */
export function outlineOf(shape, pose) {
  if ('path' in shape) return new Path2D(shape.path);
  const outline = new Path2D();
  if ('rect' in shape) {
    const [left, top, width, height] = shape.rect;
    const share =
      pose && shape.follows === 'health' ? Math.max(0, pose.health) : 1;
    outline.roundRect(left, top, width * share, height, shape.radius ?? 0);
  } else if ('circle' in shape) {
    const [x, y, radius] = shape.circle;
    outline.arc(x, y, radius, 0, FULL_TURN);
  } else if ('line' in shape) {
    const [fromX, fromY, toX, toY] = shape.line;
    outline.moveTo(fromX, fromY);
    outline.lineTo(toX, toY);
  } else if ('polygon' in shape) {
    for (const [x, y] of shape.polygon) outline.lineTo(x, y);
    outline.closePath();
  }
  return outline;
}

/**
 * @param {Context} context
 * @param {number} radius
 * @param {string} colour As `#rrggbb`.
 */
function drawGlow(context, radius, colour) {
  const gradient = context.createRadialGradient(0, 0, 0, 0, 0, radius);
  gradient.addColorStop(0, `${colour}88`);
  gradient.addColorStop(1, `${colour}00`);
  context.fillStyle = gradient;
  context.fillRect(-radius, -radius, 2 * radius, 2 * radius);
}

/**
 * @param {Context} context
 * @param {string} text
 * @param {number} height
 * @param {string} colour
 */
export function drawText(context, text, height, colour) {
  context.save();
  context.scale(height / FONT_PIXELS, height / FONT_PIXELS);
  context.fillStyle = colour;
  context.font = `800 ${FONT_PIXELS}px system-ui, sans-serif`;
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  context.fillText(text, 0, 2);
  context.restore();
}

/**
 * Draws what a pose sees and what it attacks, in the units of the board.
 * @param {Context} context
 * @param {Pose} pose
 * @param {string} colour That of its sight, as `#rrggbb`.
 */
export function drawCones(context, { dir, sight, attack }, colour) {
  if (sight) drawCone(context, dir, sight, colour, '55');
  if (attack) drawCone(context, dir, attack, '#ffffff', 'cc');
}

/**
 * @param {Context} context
 * @param {number} dir In degrees, with 0 upwards.
 * @param {number[]} cone The degrees to either side, and the range.
 * @param {string} colour As `#rrggbb`.
 * @param {string} alpha The opacity at its tip, as two hexadecimal digits.
 */
function drawCone(context, dir, [halfAngle, range], colour, alpha) {
  const gradient = context.createRadialGradient(0, 0, 0, 0, 0, range);
  gradient.addColorStop(0, `${colour}${alpha}`);
  gradient.addColorStop(1, `${colour}14`);
  // A canvas measures angles from the right.
  const middle = dir - 90;
  context.fillStyle = gradient;
  context.beginPath();
  context.moveTo(0, 0);
  context.arc(
    0,
    0,
    range,
    radians(middle - halfAngle),
    radians(middle + halfAngle),
  );
  context.fill();
}

/**
 * Draws a ring and sparks. It leaves the context as faint as they are.
 * @param {Context} context
 * @param {Burst} burst
 * @param {number} age From 0 to 1.
 * @param {SeatStyle} style
 */
export function drawBurst(context, burst, age, style) {
  const colour = colourOf(burst.colour, style);
  const strength = 1 - age;
  const reach = burst.radius * (1 - strength ** 3);
  context.globalAlpha = strength;
  context.strokeStyle = colour;
  context.lineWidth = 0.16 * strength;
  context.beginPath();
  context.arc(0, 0, 0.7 * reach, 0, FULL_TURN);
  context.stroke();

  context.fillStyle = colour;
  for (let spark = 0; spark < SPARKS; spark += 1) {
    const angle = spark * RADIANS_BETWEEN_SPARKS;
    const x = reach * Math.cos(angle);
    const y = reach * Math.sin(angle);
    context.beginPath();
    context.arc(x, y, 0.13 * strength, 0, FULL_TURN);
    context.fill();
  }
}
