// The parts of the API's answers that the pages use. /api/openapi.json describes them all.

type Child = Node | string | number | null | undefined | false | Child[];

interface Listing {
  id: string;
  name: string;
  game: string;
  format: string;
  cycles: number;
  playing: boolean;
  next_cycle: string | null;
  league: boolean;
  staged: boolean;
  served: boolean;
  uploads: { deadline: string | null; opponents: string[] } | null;
}
interface Row {
  id: string;
  name: string;
  rank: number;
  played: number;
  wins: number;
  draws: number;
  losses: number;
  points: number;
  rating: number;
  rating_low: number;
  rating_high: number;
  tied_with_next: boolean;
  forfeits: number;
  status: string;
  actions?: number;
}
interface Series {
  round: number;
  stage: string;
  teams: (string | null)[];
  points: number[];
  winner: string | null;
  decided_by: string | null;
}
interface Standings {
  event: string;
  name: string;
  format: string;
  practice: boolean;
  finished: boolean;
  matches: number;
  standings: Row[];
  cross_table: (number[] | null)[][];
  bracket: Series[];
  seat_bias: { first_seat: number; low: number; high: number } | null;
}
interface RatingPoint {
  cycle: number;
  fired: string;
  ratings: Record<string, number[]>;
}
interface Player {
  id: string;
  name: string;
  rank: number;
  score: number;
  status: string;
  reason: string | null;
  actions: number;
  faults: Record<string, number>;
  time_ms: { median: number; p99: number; max: number };
}
interface Result {
  seed: number | null;
  steps: number;
  players: Player[];
}
interface Match extends Result {
  id: string;
  event: string;
  cycle: number;
  round: number;
  void?: string;
}

interface Side {
  id: string;
  name: string;
  points: number;
}
interface Bout {
  round: number;
  stage: string;
  number: number;
  sides: Side[];
  winner: string | null;
}
interface Scene {
  phase: string;
  running: boolean;
  speed: number;
  match: string | null;
  bout: Bout | null;
  step: number;
  pace: number;
  count: number | null;
  verdict: string | null;
}

interface Member {
  id: string;
  name: string;
  has_token: boolean;
  token: string | null;
}
interface Identity {
  organiser: boolean;
  team: Member | null;
}
interface Finding {
  severity: string;
  problem: string;
  advice: string;
  detail: string | null;
}
interface Upload {
  id: number;
  team: string;
  at: string;
  accepted: boolean;
  version: string | null;
  report: { findings: Finding[]; trials: unknown[]; stderr: string };
}
interface Practice {
  id: string;
  at: string;
  result: Result;
  stderr: string;
}
interface Entry {
  at: string;
  act: string;
  reason: string;
  match?: string;
  team?: string;
  round?: number;
}
interface Fleet {
  queued: number;
  workers: { name: string; slots: number; busy: number; played: number }[];
}
