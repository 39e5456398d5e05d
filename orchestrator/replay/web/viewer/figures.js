// How each kind of thing looks. Each is drawn at the origin, about one unit across, and has a shape of its own.

export const GOLD = '#ffd93d';
const [DARK, FLAME, TURN] = ['#0d1220', '#ff6b4a', 2 * Math.PI];

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{colour: string, mark: string}} Livery */

/** @type {(pen: Pen, x: number, y: number, radius: number, colour: string) => void} */
export function disc(pen, x, y, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.fill();
}

/** @type {(pen: Pen, radius: number, colour: string) => void} */
function glow(pen, radius, colour) {
  const light = pen.createRadialGradient(0, 0, 0, 0, 0, radius);
  light.addColorStop(0, `${colour}88`);
  light.addColorStop(1, `${colour}00`);
  pen.fillStyle = light;
  pen.fillRect(-radius, -radius, 2 * radius, 2 * radius);
}

/** @type {(pen: Pen, path: string, colour: string) => void} */
function shape(pen, path, colour) {
  pen.fillStyle = colour;
  pen.fill(new Path2D(path));
}

/** @type {(pen: Pen, text: string, size: number, colour: string) => void} */
export function label(pen, text, size, colour) {
  // Some browsers will not draw a font under one pixel, however it is scaled.
  pen.save();
  pen.scale(size / 40, size / 40);
  Object.assign(pen, {
    fillStyle: colour,
    font: '800 40px system-ui, sans-serif',
    textAlign: 'center',
    textBaseline: 'middle',
  });
  pen.fillText(text, 0, 2);
  pen.restore();
}

/** @type {(pen: Pen, pose: Pose, draw: () => void) => void} */
function facing(pen, { dir }, draw) {
  pen.save();
  pen.rotate((dir * TURN) / 360);
  draw();
  pen.restore();
}

/**
 * Bottom first.
 * @type {Record<string, (pen: Pen, figure: Figure, livery: Livery) => void>}
 */
export const FIGURES = {
  corpse(pen) {
    shape(pen, 'M-.3-.2-.2-.3.3.2.2.3zM.3-.2.2-.3-.3.2-.2.3z', '#39425f');
  },
  goal(pen) {
    glow(pen, 1, GOLD);
    shape(
      pen,
      'M0-.46.13-.15.46-.13.2.08.29.41 0 .22-.29.41-.2.08-.46-.13-.13-.15z',
      GOLD,
    );
  },
  coin(pen) {
    glow(pen, 1.3, GOLD);
    disc(pen, 0, 0, 0.36, GOLD);
    shape(pen, 'M0-.22.15 0 0 .22-.15 0z', '#b8860b');
  },
  turret(pen, _, { colour }) {
    shape(pen, 'M-.08-.46h.16v.92h-.16zM-.46-.08h.92v.16h-.92z', colour);
    disc(pen, 0, 0, 0.28, colour);
    disc(pen, 0, 0, 0.12, DARK);
  },
  zombie(pen, { pose }) {
    if (!pose) return;
    const skin = pose.attack ? FLAME : '#8fb36b';
    pen.globalAlpha *= 0.45 + 0.55 * pose.health;
    facing(pen, pose, () =>
      shape(pen, 'M-.32.2v-.7h.14v.4h.36v-.4h.14v.7q-.32.3-.64 0z', skin),
    );
  },
  dragon(pen) {
    glow(pen, 1.1, FLAME);
    shape(pen, 'M-.44-.48-.16-.22h.32l.28-.26-.04.5-.4.46-.4-.46z', FLAME);
    shape(pen, 'M-.27-.06l.2.1-.15.08zM.27-.06l-.2.1.15.08z', DARK);
  },
  bot(pen, { pose }, { colour, mark }) {
    glow(pen, 1.1, colour);
    if (pose) {
      facing(pen, pose, () => shape(pen, 'M-.1 0v-.8h.2v.8z', colour));
      shape(pen, 'M-.6.66h1.2v.16h-1.2z', '#39425f');
      shape(pen, `M-.6.66h${1.2 * Math.max(0, pose.health)}v.16H-.6z`, colour);
    }
    disc(pen, 0, 0, 0.6, DARK);
    disc(pen, 0, 0, 0.54, colour);
    label(pen, mark, 0.72, DARK);
  },
};

/** @type {(pen: Pen, pose: Pose, reach: number[], colour: string, strength: string) => void} */
export function cone(pen, { dir }, [angle, range], colour, strength) {
  const light = pen.createRadialGradient(0, 0, 0, 0, 0, range);
  light.addColorStop(0, colour + strength);
  light.addColorStop(1, `${colour}14`);
  pen.fillStyle = light;
  pen.beginPath();
  pen.moveTo(0, 0);
  pen.arc(
    0,
    0,
    range,
    ((dir - 90 - angle) * TURN) / 360,
    ((dir - 90 + angle) * TURN) / 360,
  );
  pen.fill();
}

/**
 * A ring and sparks.
 * @type {(pen: Pen, age: number, radius: number, colour: string) => void} `age` goes from 0 to 1.
 */
export function burst(pen, age, radius, colour) {
  const reach = radius * (1 - (1 - age) ** 3);
  Object.assign(pen, {
    globalAlpha: 1 - age,
    strokeStyle: colour,
    lineWidth: 0.16 * (1 - age),
  });
  pen.beginPath();
  pen.arc(0, 0, 0.7 * reach, 0, TURN);
  pen.stroke();
  for (let spark = 0; spark < 10; spark += 1)
    disc(
      pen,
      reach * Math.cos(spark * 0.63),
      reach * Math.sin(spark * 0.63),
      0.13 * (1 - age),
      colour,
    );
}
