// The frames and the synopsis that the viewer draws. /api/openapi.json describes every field.

/** `#rrggbb`, or `seat` for the colour of the figure's seat. */
type Paint = string;

/** A part of a figure, which is at the origin and about one unit across. */
type Shape = {
  fill?: Paint;
  stroke?: Paint;
  follows?: 'direction' | 'health';
} & (
  | { rect: number[]; radius?: number }
  | { circle: number[] }
  | { line: number[] }
  | { text: string | null; at: number[]; height: number }
  | { polygon: number[][] }
  | { path: string }
  | { glow: number }
);
/** A shape of an outside game, in the units of its canvas. */
type CanvasShape = Shape & { width?: number; seat?: number; id?: string };
/** What an outside game shows at one step: lines of text, shapes on a canvas, or nothing. */
interface Picture {
  lines?: string[];
  size?: number[];
  shapes?: CanvasShape[];
}
/** A picture as a frame gives it. A pair of numbers stands for a part of the picture before. */
type PictureChange =
  | 'blank'
  | { text: (string | number[])[] }
  | { canvas: { size: number[]; shapes: (CanvasShape | number[])[] } };
interface Burst {
  radius: number;
  colour: Paint;
}
/** A figure's shapes, and how they are animated. */
interface Drawing {
  shapes: Shape[];
  layer: number;
  jumps?: boolean;
  has_trail?: boolean;
  stands_apart?: boolean;
  has_cones?: boolean;
  fades_with_health?: boolean;
  on_leaving?: Burst;
  on_score?: Burst;
}
interface Pose {
  dir: number;
  health: number;
  sight?: number[];
  attack?: number[];
}

/** A thing on the board. Its `kind` is left out, since nothing may be drawn from that. */
interface Figure {
  id: string;
  seat?: number;
  x: number;
  y: number;
  pose?: Pose;
  drawing: Drawing;
}
/** A figure as a frame gives it: with its drawing's number, and only if that has changed. */
interface FigureUpdate extends Omit<Figure, 'drawing'> {
  drawing?: number;
}
/** The measurements behind a time-out or an excuse. */
interface Evidence {
  limit_ms: number;
  charged_ms: number;
  wall_ms: number;
  cpu_ms: number | null;
  wait_ms: number | null;
  stall_ms?: number;
  doubt_ms?: number;
}
/** An answer that was accepted though it seemed late. */
interface Excuse {
  seat: number;
  kind: 'stall' | 'doubt';
  evidence: Evidence;
}
interface Fault {
  seat: number;
  kind: string;
  text?: string;
  evidence?: Evidence;
}
interface Frame {
  step: number;
  whole: boolean;
  drawings?: Drawing[];
  put: FigureUpdate[];
  gone: string[];
  picture?: PictureChange;
  played_for?: number[];
  scores: number[];
  live: boolean[];
  actions: (string | null)[];
  ms: (number | null)[];
  faults: Fault[];
  excused?: Excuse[];
  forfeits: { seat: number; reason: string }[];
}
/** A frame with all that is on the board, by id. */
interface FullFrame extends Frame {
  figures: Map<string, Figure>;
  fullPicture: Picture;
}

/** How a seat's figures are told from the others. */
interface SeatStyle {
  colour: string;
  /** One or two characters. */
  mark: string;
}
interface BoardLayout {
  width: number;
  height: number;
  rows: string[] | null;
  /** Whether it is an outside game's. */
  pictured?: boolean;
}
interface ChartSpan {
  step: number;
  scores: number[];
  ms: number[];
  faults: ({ step: number; kind: string } | null)[];
  forfeits?: { step: number; seat: number }[];
}
interface Synopsis {
  game: string;
  board: BoardLayout;
  pace: number;
  players: { id: string; name: string }[];
  steps: number;
  step_limit: number;
  result: Result | null;
  verdict: string | null;
  /** What the game's tie-break counts. */
  tie_break: string | null;
  chart: ChartSpan[];
  event?: string;
  event_name?: string;
  /** Why it does not count, if it does not. */
  void?: string | null;
  practice?: boolean;
  /** Changes if a live match starts again. */
  began?: string | null;
  live?: boolean;
  sealed?: boolean;
}

/** One seat's part of a result. */
interface Player {
  id: string;
  name: string;
  rank: number;
  score: number;
  tie_break?: number;
  status: string;
  /** Words for the reader. To learn why a seat forfeited, use `forfeit_code`. */
  reason: string | null;
  /** Absent from old logs. */
  forfeit_code?: string;
  actions: number;
  faults: Record<string, number>;
  time_ms: { median: number; p99: number; max: number };
}

/** How a match ended. */
interface Result {
  /** Null while it would give away a match that has not been shown. */
  seed: number | null;
  steps: number;
  players: Player[];
}

/** What an element can be given as content. `null`, `undefined` and `false` draw nothing. */
type Child = Node | string | number | null | undefined | false | Child[];
