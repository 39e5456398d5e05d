// What the projector shows between matches: the bracket, the groups or the leaders.

import { h } from '../dom.js';
import { BracketTree, findSeries } from './bracket-layout.js';
import { drawTree, stageHeading } from './bracket.js';
import { capitalise, rankBadge } from './elements.js';
import { shortNames } from './names.js';
import { creditText, figureText, tieBreakText } from './ranking.js';
import { drawTables, wholeColumn } from './table-bracket.js';

/** @import {BracketControls} from './bracket.js' */
/** @import {AnyRow} from './ranking.js' */
/** @import {TableColumn} from './table-bracket.js' */

/** The smallest size of a name, as a share of the screen's height. The style sheet has the same. */
const NAME_SIZE = 0.0352;
/** As many series as fit one above the other, at that size. */
const BRACKET_ROWS = 8;
const MIN_BRACKET_COLUMNS = 2;
const MAX_BRACKET_COLUMNS = 4;
// What a column of the bracket needs, in em: for each letter of a name, and for all else.
const LETTER_WIDTH = 0.72;
const COLUMN_PADDING = 5.4;
// The height of a knockout's tables, in em: in all, for each team, and between two tables.
const TABLES_HEIGHT = 23;
const SEAT_HEIGHT = 1.2;
const TABLE_GAP = 0.9;
/** A longer name is cut, so that it does not take all the room. */
const MAX_LETTERS = 16;
const MAX_LEADERS = 16;
/** More leaders than this are split into two columns. */
const MAX_IN_ONE_COLUMN = 8;
/** How many lines of groups fit in one of the screen's two columns, with their headings. */
const GROUP_LINES = 10;

/** @type {BracketControls} */
const NO_CONTROLS = {
  team: (_team, name) => h('span', { class: 'team' }, name),
  series: (_series, _label, points) => h('span', { class: 'points' }, points),
};

/**
 * @param {Standings} standings
 * @param {ShowPairing | null} next
 */
export function projectedStandings(standings, next) {
  if (standings.standings.length === 0) {
    return h('div', { class: 'podium' }, h('h2', {}, standings.name));
  }
  if (standings.table_rounds.length > 0) {
    return tablesAround(standings, next);
  }
  const focus = next
    ? findSeries(standings.bracket, next)
    : standings.bracket.at(-1);
  if (focus) {
    return closeUp(standings, focus);
  }
  if (standings.groups.length > 0) {
    return groupsAround(standings, next?.sides[0].id);
  }
  return leaderList(standings);
}

/**
 * How many rounds fit side by side, and the width of each in em.
 * @param {Standings} standings
 */
function roomForColumns(standings) {
  const longest = Math.max(
    ...standings.standings.map(({ name }) => name.length),
  );
  const columnWidth =
    COLUMN_PADDING + LETTER_WIDTH * Math.min(longest, MAX_LETTERS);
  const fitting = Math.floor(
    innerWidth / (NAME_SIZE * innerHeight) / columnWidth,
  );
  const columns = Math.max(
    MIN_BRACKET_COLUMNS,
    Math.min(MAX_BRACKET_COLUMNS, fitting),
  );
  return { columns, columnWidth };
}

/**
 * The tables of a knockout that matter now: those around the next, and the rounds that fit beside.
 * @param {Standings} standings
 * @param {ShowPairing | null} next
 */
function tablesAround(standings, next) {
  const { columns: columnCount, columnWidth } = roomForColumns(standings);
  const tableHeight = standings.seats * SEAT_HEIGHT + TABLE_GAP;
  const rows = Math.max(1, Math.floor(TABLES_HEIGHT / tableHeight));
  const all = standings.table_rounds.map(wholeColumn);
  const focus = all[(next?.round ?? all.length) - 1];
  let columns = all.filter(({ boxes }) => boxes.length <= rows);
  if (columns.includes(focus)) {
    const latestStart = Math.max(0, columns.length - columnCount);
    columns = columns.slice(Math.min(columns.indexOf(focus), latestStart));
  } else {
    columns = partsOf(focus, rows, next?.pairing ?? 1, columnCount);
  }
  const options = { controls: NO_CONTROLS, current: next };
  return h(
    'div',
    { class: 'close-up', '--column-width': columnWidth },
    drawTables(columns.slice(0, columnCount), standings, options),
  );
}

/**
 * Splits a round that is too tall into columns, and gives the screenful that has `pairing`.
 * @param {TableColumn} whole
 * @param {number} rows
 * @param {number} pairing
 * @param {number} columnCount
 */
function partsOf(whole, rows, pairing, columnCount) {
  const count = Math.ceil(whole.boxes.length / rows);
  const parts = Array.from({ length: count }, (_, index) => ({
    round: whole.round,
    heading: `${capitalise(whole.round.stage)}, ${index + 1} of ${count}`,
    boxes: whole.boxes.slice(index * rows, (index + 1) * rows),
  }));
  const screen = Math.floor((pairing - 1) / rows / columnCount);
  return parts.slice(screen * columnCount);
}

/**
 * The part of the bracket that matters now.
 * @param {Standings} standings
 * @param {Series} current
 */
function closeUp(standings, current) {
  const isLower = current.section === 'lower';
  const tree = new BracketTree(standings, isLower ? 'lower' : 'main');
  // The series for third place is drawn with the final.
  const focus = tree.series.includes(current)
    ? current
    : (tree.root ?? current);
  const { columns, columnWidth } = roomForColumns(standings);
  const { layout, part } = tree.closeInOn(focus, {
    columns,
    rows: BRACKET_ROWS,
  });

  const first =
    tree.series.find(({ round }) => round === layout.rounds[0]) ?? focus;
  const heading = isLower
    ? `Lower bracket, round ${first.round}`
    : stageHeading(first);
  const firstHeading = part ? `${heading}, ${part}` : heading;
  const options = { controls: NO_CONTROLS, current, firstHeading };
  return h(
    'div',
    { class: 'close-up', '--column-width': columnWidth },
    drawTree(layout, standings, options),
  );
}

/**
 * @param {Standings | GroupTable} table
 * @param {AnyRow} row
 * @param {Child} rank
 * @param {Child} name
 */
function ladderLine(table, row, rank, name) {
  const [{ field }] = table.ranked_by;
  const status = row.status !== 'active' && row.status;
  const tieBreak = row.played > 0 && tieBreakText(table, row);
  const why = status || tieBreak || creditText(row);
  const team = h('div', {}, name, why && h('small', {}, why));
  return h('li', {}, rank, team, h('b', {}, figureText(row, field)));
}

/**
 * As many groups as fit, among them that of the team which plays next.
 * @param {Standings} standings
 * @param {string | undefined} teamId
 */
function groupsAround({ groups, standings: teams }, teamId) {
  const shortName = shortNames(teams);
  const largest = Math.max(...groups.map((group) => group.standings.length));
  const perScreen = 2 * Math.max(1, Math.floor(GROUP_LINES / (largest + 1)));
  const index = groups.findIndex((group) =>
    group.standings.some(({ id }) => id === teamId),
  );
  const first = Math.floor(Math.max(0, index) / perScreen) * perScreen;
  const tables = groups.slice(first, first + perScreen).map((group) => {
    const lines = group.standings.slice(0, GROUP_LINES - 1).map((row) => {
      const className = row.rank <= group.places ? 'rank advances' : 'rank';
      const rank = h('span', { class: className }, row.rank);
      return ladderLine(group, row, rank, shortName(row.name));
    });
    return h('div', {}, h('h2', {}, `Group ${group.name}`), h('ol', {}, lines));
  });
  return withRule(
    h('div', { class: 'ladder groups' }, tables),
    groups[0].ranking_rule,
  );
}

/** @param {Standings} standings */
function leaderList(standings) {
  const shortName = shortNames(standings.standings);
  const leaders = standings.standings.slice(0, MAX_LEADERS);
  const lines = leaders.map((row) => {
    const rank = standings.matches > 0 && rankBadge(row.rank);
    return ladderLine(standings, row, rank, shortName(row.name));
  });
  const columnCount = leaders.length > MAX_IN_ONE_COLUMN ? 2 : 1;
  const rowCount = Math.ceil(leaders.length / columnCount);
  const list = h('ol', { class: 'ladder leading', '--rows': rowCount }, lines);
  return withRule(list, standings.ranking_rule);
}

/**
 * @param {HTMLElement} ladder
 * @param {string} rule
 */
function withRule(ladder, rule) {
  return h(
    'div',
    { class: 'ranked' },
    ladder,
    h('p', { class: 'quiet' }, rule),
  );
}
