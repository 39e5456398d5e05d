// Where each series of a bracket goes in its tree. Places are in columns and rows, and a row is as
// high as one series with the space below it.

/** How far the series for third place is below the final, in rows. */
const THIRD_PLACE_DROP = 1.6;

/** @typedef {{series: Series, column: number, row: number}} PlacedSeries */

/**
 * @typedef {object} TreeLayout
 * @property {PlacedSeries[]} boxes
 * @property {{from: PlacedSeries, to: PlacedSeries}[]} links Each from a series to its winner's next.
 * @property {number[]} rounds By column.
 * @property {number} rowCount
 */

/**
 * @template {{round: number, pairing: number}} Item
 * @param {Item[]} items
 * @param {{round: number, pairing: number}} place
 */
export function findSeries(items, { round, pairing }) {
  return items.find((item) => item.round === round && item.pairing === pairing);
}

/** One section of a bracket, as a tree whose root is its last series. */
export class BracketTree {
  /** @type {Map<Series, Series[]>} */
  #feeders = new Map();
  /** @type {Map<Series, Series>} */
  #parents = new Map();
  #thirdPlace;

  /**
   * @param {Standings} standings
   * @param {'main' | 'lower'} section
   */
  constructor(standings, section) {
    const all = [...standings.byes, ...standings.bracket];
    this.series = all.filter((series) => series.section === section);
    this.series.sort((a, b) => a.round - b.round || a.pairing - b.pairing);
    this.rounds = [...new Set(this.series.map(({ round }) => round))];
    this.root = this.series.at(-1);
    this.#thirdPlace = all.find(
      (series) => section === 'main' && series.section === 'third-place',
    );
    for (const series of this.series) {
      const feeders = series.sources
        .map(
          (source) =>
            source && !source.is_loser && findSeries(this.series, source),
        )
        .filter((feeder) => !!feeder);
      this.#feeders.set(series, feeders);
      for (const feeder of feeders) {
        this.#parents.set(feeder, series);
      }
    }
  }

  /**
   * Lays out the series that lead to `root`, in the rounds from `firstRound` to `lastRound`.
   * @param {Series} root
   * @returns {TreeLayout}
   */
  layOut(root, firstRound = 0, lastRound = root.round) {
    const rounds = this.rounds.filter(
      (round) => round >= firstRound && round <= lastRound,
    );
    /** @type {TreeLayout} */
    const layout = { boxes: [], links: [], rounds, rowCount: 0 };
    const placedRoot = this.#place(root, layout);
    if (this.#thirdPlace?.round === lastRound) {
      const row = placedRoot.row + THIRD_PLACE_DROP;
      layout.boxes.push({ ...placedRoot, series: this.#thirdPlace, row });
      layout.rowCount = Math.max(layout.rowCount, row + 1);
    }
    return layout;
  }

  /**
   * Puts a series half way between those that lead to it, or else in the next free row.
   * @param {Series} series
   * @param {TreeLayout} layout
   * @returns {PlacedSeries}
   */
  #place(series, layout) {
    const feeders = (this.#feeders.get(series) ?? [])
      .filter((feeder) => feeder.round >= layout.rounds[0])
      .map((feeder) => this.#place(feeder, layout));
    const column = layout.rounds.indexOf(series.round);
    const placed = { series, column, row: layout.rowCount };
    if (feeders.length === 0) {
      layout.rowCount += 1;
    } else {
      placed.row = (feeders[0].row + feeders[feeders.length - 1].row) / 2;
    }
    if (column >= 0) {
      layout.boxes.push(placed);
      layout.links.push(...feeders.map((from) => ({ from, to: placed })));
    }
    return placed;
  }

  /**
   * Lays out as much of the tree around `focus` as fits, from its round on. `part` says which part
   * that is, if the rest of the round does not fit.
   * @param {Series} focus
   * @param {{columns: number, rows: number}} room
   */
  closeInOn(focus, room) {
    const firstRound = this.#firstRoundToShow(focus, room);
    let root = focus;
    for (;;) {
      const parent = this.#parents.get(root);
      if (!parent || this.layOut(parent, firstRound).rowCount > room.rows) {
        break;
      }
      root = parent;
    }
    const lastColumn = this.rounds.indexOf(firstRound) + room.columns - 1;
    const lastRound = Math.min(root.round, this.rounds[lastColumn] ?? Infinity);
    const parts = this.series.filter(({ round }) => round === root.round);
    const part =
      parts.length > 1
        ? `part ${parts.indexOf(root) + 1} of ${parts.length}`
        : null;
    return { layout: this.layOut(root, firstRound, lastRound), part };
  }

  /**
   * The round of `focus`, or an earlier one if there is room for it beside all that follow.
   * @param {Series} focus
   * @param {{columns: number, rows: number}} room
   */
  #firstRoundToShow(focus, room) {
    const root = this.root ?? focus;
    const fitting = this.rounds
      .slice(-room.columns)
      .find((round) => this.layOut(root, round).rowCount <= room.rows);
    return Math.min(focus.round, fitting ?? focus.round);
  }
}
