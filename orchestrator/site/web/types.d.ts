// The parts of the API's answers that the pages use. /api/openapi.json describes them all.

/** An event, as /api/events lists it. */
interface EventListing {
  id: string;
  name: string;
  game: string;
  format: string;
  seats: number;
  /** How many have started. */
  cycles: number;
  playing: boolean;
  next_cycle: string | null;
  /** Whether it has a schedule. */
  league: boolean;
  /** Whether results are public only once the show has reached them. */
  staged: boolean;
  /** Whether the daemon has its file, and so plays it and can show it. */
  served: boolean;
  uploads: {
    deadline: string | null;
    opponents: string[];
    staff_opponents: string[];
  } | null;
  house_bots: string[];
  waiting_for:
    | 'start'
    | 'deadline'
    | 'checks'
    | 'teams'
    | 'release'
    | 'workers'
    | 'matches'
    | 'show'
    | 'schedule'
    | null;
  held_round: number | null;
  /** Whether its results need a token. */
  private: boolean;
  /** Null unless it gives marks. */
  grading: {
    commitment: string;
    committed_at: string;
    earlier_commitments: number;
    late_penalty: number | null;
    late_days: number;
    graded: boolean;
    published: boolean;
  } | null;
}

/** How a team did in one tier of the rubric. */
interface TierMarks {
  /** Null for solo play, and so is `share`. */
  against: string | null;
  line: number;
  share: number | null;
  score: number | null;
  low: number;
  high: number;
  matches: number;
  met: boolean;
  settled: boolean;
  marks: number;
  out_of: number;
  reason: string;
}

interface TeamMarks {
  id: string;
  name: string;
  members: { name: string }[];
  marks: number;
  status: 'graded' | 'missing' | 'disqualified';
  late_days: number;
  late_without_time: boolean;
  penalty: number;
  adjustment: number;
  tiers: TierMarks[];
  rank: { marks: number; out_of: number; reason: string } | null;
  notes: string[];
}

/** Every team's marks for the organiser, and for a team its own. */
interface Marks {
  out_of: number;
  teams: TeamMarks[];
  graded_at: string;
  published: boolean;
  warnings: string[];
}

/** Where one team stands with handing in. */
interface HandIn {
  deadline: string | null;
  /** When its last chance ends, late uploads included. */
  closes: string | null;
  open: boolean;
  late: boolean;
  /** The upload that counts. */
  upload: number | null;
  status: 'active' | 'withdrawn' | 'disqualified';
  /** The version of the event's next cycle, or of its last if no other is to come. */
  playing: BotVersion | null;
  /** The version that would play in a cycle that began now. */
  current: BotVersion | null;
  /** The version that would be graded now, in an event that gives marks. */
  graded: BotVersion | null;
  /** Whether it is too late for any other version to play. */
  settled: boolean;
  explanation: string[];
  jobs: Job[];
}

/** One version of a team's bot, by where it came from. */
interface BotVersion {
  source: 'upload' | 'folder' | 'substitute';
  upload?: number;
}

/** A team's upload or practice that has not finished. */
interface Job {
  kind: 'upload' | 'practice';
  stage: 'waiting' | 'building' | 'playing';
  since: string;
}

/** A piece of text, or an element with its content. */
type Prose =
  | string
  | { tag: keyof HTMLElementTagNameMap; href?: string; children: Prose[] };

/** All that the page to learn from shows. */
interface Learning {
  rules: Prose[];
  protocol: Prose[];
  messages: Prose[];
  house_bots: Prose[];
  limits: { name: string; value: unknown; meaning: Prose[] }[];
  languages: string[];
  example: Synopsis | null;
  exchange: { from_bot: boolean; text: string }[];
}

/** What a bot printed in one step. */
interface Print {
  step: number;
  text: string;
  /** Whether it is a line that came where an answer belongs. */
  stray: boolean;
  /** How much came just before it, and is not kept. */
  cut_bytes: number;
}

/** One team's line in any table. It also has a field for each measure that ranks the table. */
interface GroupRow {
  id: string;
  name: string;
  rank: number;
  played: number;
  wins: number;
  draws: number;
  losses: number;
  points: number;
  status: string;
  /** The wins that it was given for byes. */
  byes: number;
  walkovers: number;
  /** The field that puts it above the next team. */
  ahead_on: string | null;
}

/** One team's line in the standings. */
interface StandingsRow extends GroupRow {
  rating: number;
  rating_low: number;
  rating_high: number;
  tied_with_next: boolean;
  forfeits: number;
  disqualified_for: string | null;
}

/** One of the measures that order a table. */
interface Criterion {
  field: string;
  name: string;
}

interface GroupTable {
  name: string;
  /** How many go on to the knockout. */
  places: number;
  ranked_by: Criterion[];
  ranking_rule: string;
  standings: GroupRow[];
}

/** A pairing in a bracket. */
interface Series {
  round: number;
  pairing: number;
  stage: string;
  section: 'main' | 'lower' | 'third-place';
  /** A team is null if it is not known yet, or if the other has a bye. */
  teams: (string | null)[];
  seeds: (number | null)[];
  sources: ({ round: number; pairing: number; is_loser: boolean } | null)[];
  points: number[];
  scores: number[];
  winner: string | null;
  decided_by: string | null;
}

/** One round of a knockout with three or more seats. */
interface TableRound {
  round: number;
  stage: string;
  /** How many go on from each table. */
  places: number;
  /** How many more go on, as the best of those that came next. */
  extra_places: number;
  byes: string[];
  tables: KnockoutTable[];
}

interface KnockoutTable {
  pairing: number;
  /** Best first. It is empty until the round before is over. */
  teams: TableTeam[];
  decided_by: string | null;
}

interface TableTeam {
  id: string;
  seed: number;
  points: number;
  through: boolean | null;
}

/** One team's results against another. */
type HeadToHead = [wins: number, draws: number, losses: number];

/** An event's standings, with its cross table and its bracket. */
interface Standings {
  event: string;
  name: string;
  format: string;
  seats: number;
  practice: boolean;
  finished: boolean;
  matches: number;
  standings: StandingsRow[];
  /** Its rows and columns are in the order of `standings`. */
  cross_table: (HeadToHead | null)[][];
  bracket: Series[];
  byes: Series[];
  table_rounds: TableRound[];
  groups: GroupTable[];
  /** How many count. */
  cycles: number;
  latest_cycle: number;
  points_for: [win: number, draw: number, loss: number];
  ranked_by: Criterion[];
  ranking_rule: string;
  seat_bias: { first_seat: number; low: number; high: number } | null;
}

/** The ratings of one cycle. */
interface RatingPoint {
  cycle: number;
  fired: string;
  finished: boolean;
  /** From its own matches alone, by the team's id. */
  cycle_ratings: Record<string, [rating: number, low: number, high: number]>;
}

/** A finished match of an event. */
interface Match extends Result {
  id: string;
  event: string;
  cycle: number;
  round: number;
  /** Why the match does not count, if it does not. */
  void?: string;
  /** Whether its cycle is practice. */
  practice?: boolean;
}

/** A match that is being played. */
interface LiveMatch {
  id: string;
  names: string[];
}

/** A team in the pairing that is on the projector, with its points in the series. */
interface ShowSide {
  id: string;
  name: string;
  points: number;
  score: number;
  /** Whether it goes on from a knockout's table. */
  through: boolean | null;
}

/** The pairing that is on the projector. */
interface ShowPairing {
  cycle: number;
  round: number;
  pairing: number;
  stage: string;
  /** Which of its matches is on the screen. */
  number: number;
  sides: ShowSide[];
  winner: string | null;
  decided_by: string | null;
}

/** A show at one moment. */
interface ShowScene {
  phase:
    | 'waiting'
    | 'held'
    | 'countdown'
    | 'playing'
    | 'result'
    | 'table'
    | 'winner';
  running: boolean;
  speed: number;
  /** The id of the match on the screen. */
  match: string | null;
  bout: ShowPairing | null;
  step: number;
  /** Steps a second. */
  pace: number;
  /** Whole seconds left of a countdown. */
  count: number | null;
  verdict: string | null;
  /** Whether a ruling has made the match on the screen void, or has called it off. */
  void: boolean;
  next: ShowPairing | null;
  /** Whether any result has been shown. */
  begun: boolean;
}

/** What the parts of the organiser's page share. */
interface ConsoleContext {
  event: EventListing;
  token: string;
  /** By id. */
  teams: Map<string, StandingsRow>;
  dialog: import('./console/dialog.js').Dialog;
  /** Tells the organiser what a ruling has done. */
  announce: (text: string) => void;
}

/** A team on the roster. */
interface RosterTeam {
  id: string;
  name: string;
  members: { name: string }[];
  has_token: boolean;
  /** Only in the answer to the request that made it. */
  token: string | null;
}

/** The owner of a token. */
interface Identity {
  organiser: boolean;
  team: RosterTeam | null;
}

/** A problem that the check of an upload found. */
interface Finding {
  severity: string;
  problem: string;
  advice: string;
  detail: string | null;
}

/** A bot that a team sent, with the report of its check. */
interface Upload {
  id: number;
  team: string;
  /** Its file's. */
  name: string | null;
  at: string;
  accepted: boolean;
  checking: boolean;
  by_organiser: boolean;
  late: boolean;
  late_days: number;
  /** Whether it can't count in this event at all. */
  too_late: boolean;
  version: string | null;
  report: {
    findings: Finding[];
    trials: unknown[];
    stderr: string;
    /** How a bot with no bot.toml was run. An older report does not say. */
    inferred?: { manifest: string; tried: string[] } | null;
  };
}

/** A match that a team asked for, which counts for nothing. */
interface PracticeMatch {
  id: string;
  at: string;
  result: Result;
  /** The team's. */
  seat: number;
  /** The upload that played for the team, if it was one. */
  upload: number | null;
  /** The event's match whose map it was played on. */
  rematch: string | null;
  series: PracticeSeries | null;
}

/** A series of practice matches, as it stood after one of them. */
interface PracticeSeries {
  id: number;
  played: number;
  planned: number;
  score: SeriesScore | null;
}

interface SeriesScore {
  /** Otherwise `mean` is a score. */
  is_share: boolean;
  mean: number;
  low: number;
  high: number;
}

/** An entry in an event's history of rulings. */
interface HistoryEntry {
  at: string;
  act: string;
  reason: string;
  match?: string;
  team?: string;
  round?: number;
  upload?: number;
  until?: string;
  marks?: number;
}

/** A machine that plays matches for the daemon. */
interface FleetWorker {
  name: string;
  slots: number;
  busy: number;
  played: number;
}

/** The workers, and how many matches are waiting for them. */
interface Fleet {
  queued: number;
  workers: FleetWorker[];
}
