// The frames and the synopsis that the viewer draws.

interface Pose {
  dir: number;
  health: number;
  sight?: number[];
  attack?: number[];
}
interface Figure {
  id: string;
  kind: string;
  seat?: number;
  x: number;
  y: number;
  pose?: Pose;
}
interface Frame {
  step: number;
  whole: boolean;
  put: Figure[];
  gone: string[];
  scores: number[];
  live: boolean[];
  actions: (string | null)[];
  ms: (number | null)[];
  faults: { seat: number; kind: string; text?: string }[];
  forfeits: { seat: number; reason: string }[];
}
/** A frame with all that is on the board. */
interface Still extends Frame {
  figures: Map<string, Figure>;
}
interface Scenery {
  width: number;
  height: number;
  rows: string[] | null;
}
interface Span {
  step: number;
  scores: number[];
  ms: number[];
  faults: ({ step: number; kind: string } | null)[];
}
interface Synopsis {
  game: string;
  board: Scenery;
  pace: number;
  players: { id: string; name: string }[];
  steps: number;
  step_limit: number;
  result: Result | null;
  verdict: string | null;
  chart: Span[];
  event?: string;
  live?: boolean;
  sealed?: boolean;
}
