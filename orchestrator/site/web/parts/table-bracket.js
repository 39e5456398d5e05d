// A knockout with three or more seats: a column for each round, and a box for each table.

import { h, halves } from '../dom.js';
import { capitalise } from './elements.js';
import { shortNames } from './names.js';

/** @import {BracketOptions} from './bracket.js' */

/**
 * One round, or a part of it.
 * @typedef {object} TableColumn
 * @property {TableRound} round
 * @property {string} heading
 * @property {(KnockoutTable | 'byes')[]} boxes
 */

/** @type {Record<string, string>} */
const DECISIONS = {
  score: 'on score',
  seed: 'on seed',
  walkover: 'by walkover',
};

/**
 * Why a table was decided, unless its points say so.
 * @param {string | null} decidedBy
 */
export function tableDecisionText(decidedBy) {
  return DECISIONS[decidedBy ?? ''] ?? null;
}

/**
 * @param {TableRound} round
 * @returns {TableColumn}
 */
export function wholeColumn(round) {
  /** @type {TableColumn['boxes']} */
  const byes = round.byes.length > 0 ? ['byes'] : [];
  const boxes = [...round.tables, ...byes];
  const words = [capitalise(round.stage), placesText(round)];
  return { round, heading: words.filter(Boolean).join(' · '), boxes };
}

/**
 * Who goes on from a round.
 * @param {TableRound} round
 */
function placesText({ stage, places, extra_places: extra }) {
  if (stage === 'final') {
    return null;
  }
  return extra > 0 ? `top ${places}, and ${extra} more` : `top ${places}`;
}

/**
 * @param {TableColumn[]} columns
 * @param {Standings} standings
 * @param {BracketOptions} options
 */
export function drawTables(columns, standings, options) {
  const painter = new TablePainter(standings, options);
  const headings = columns.map(({ heading }) => h('span', {}, heading));
  const rounds = columns.map(({ round, boxes }) =>
    h(
      'div',
      { class: 'table-round' },
      boxes.map((box) =>
        box === 'byes' ? painter.byes(round) : painter.table(round, box),
      ),
    ),
  );
  const attributes = {
    class: 'bracket of-tables',
    '--columns': columns.length,
    '--rows': Math.max(...columns.map(({ boxes }) => boxes.length)),
    '--seats': standings.seats,
  };
  return h(
    'div',
    attributes,
    h('div', { class: 'stages' }, headings),
    h('div', { class: 'table-rounds' }, rounds),
  );
}

/** @param {TableTeam} team */
function outcomeClass({ through }) {
  if (through === null) {
    return '';
  }
  return through ? 'through' : 'out';
}

/** Draws the boxes of one knockout. */
class TablePainter {
  #options;
  #teams;
  #shortName;

  /**
   * @param {Standings} standings
   * @param {BracketOptions} options
   */
  constructor(standings, options) {
    this.#options = options;
    this.#teams = new Map(standings.standings.map((row) => [row.id, row]));
    this.#shortName = shortNames(standings.standings);
  }

  /** @param {TableRound} round */
  byes({ byes }) {
    // The byes go to the best seeds.
    const entries = byes.map((id, index) => this.#entry(id, index + 1, ''));
    const attributes = { class: 'series bye', '--seats': byes.length };
    return h('div', attributes, entries, h('small', {}, 'bye'));
  }

  /**
   * @param {TableRound} round
   * @param {KnockoutTable} table
   */
  table(round, table) {
    const { current } = this.#options;
    const isCurrent =
      current?.round === round.round && current.pairing === table.pairing;
    const attributes = {
      class: isCurrent ? 'series current' : 'series',
      'data-key': `${round.round} ${table.pairing}`,
    };
    if (table.teams.length === 0) {
      const unknown = h('div', { class: 'entry unknown' }, h('span', {}, '…'));
      return h('div', attributes, unknown);
    }
    const reason = tableDecisionText(table.decided_by);
    return h(
      'div',
      attributes,
      table.teams.map((team) =>
        this.#entry(team.id, team.seed, outcomeClass(team)),
      ),
      this.#points(round, table),
      reason && h('small', {}, reason),
    );
  }

  /**
   * @param {string} id
   * @param {number} seed
   * @param {string} outcome
   */
  #entry(id, seed, outcome) {
    const team = this.#teams.get(id);
    return h(
      'div',
      { class: `entry ${outcome}` },
      h('span', { class: 'seed', title: 'Seed' }, seed),
      team && this.#options.controls.team(team, this.#shortName(team.name)),
    );
  }

  /**
   * @param {TableRound} round
   * @param {KnockoutTable} table
   */
  #points({ round, stage }, { pairing, teams, decided_by: decidedBy }) {
    const hasBegun = Boolean(decidedBy) || teams.some(({ points }) => points);
    const texts = teams.map(({ points }) => (hasBegun ? halves(points) : '–'));
    const names = teams.map(({ id }) => this.#teams.get(id)?.name);
    const label = `${texts.join(' ')}: the matches of ${names.join(' v ')}`;
    const points = teams.map((team, index) => [
      index > 0 && ' ',
      h('b', { class: outcomeClass(team) }, texts[index]),
    ]);
    const place = { round, pairing, stage };
    return this.#options.controls.series(place, label, points);
  }
}
