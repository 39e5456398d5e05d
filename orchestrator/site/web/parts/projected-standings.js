// What the projector shows between matches: the bracket, the leaders or the winner.

import { colour, h, halves } from '../dom.js';
import { bracket } from './bracket.js';
import { nameLabel, rankBadge } from './elements.js';

const MAX_BRACKET_ROUNDS = 4;
const MAX_LEADERS = 16;
/** More leaders than this are split into two columns. */
const MAX_IN_ONE_COLUMN = 8;
const MAX_RUNNERS_UP = 3;
const CONFETTI_PIECES = 70;

/**
 * @param {Standings} standings
 * @param {boolean} isOver Whether the show has reached its end.
 */
export function projectedStandings(standings, isOver) {
  if (isOver) {
    return podium(standings.standings);
  }
  if (standings.standings.length === 0) {
    return h('div', { class: 'podium' }, h('h2', {}, 'Starting soon'));
  }
  const hasBracket = standings.bracket.some(({ teams }) => teams.some(Boolean));
  if (hasBracket) {
    return bracket(standings, MAX_BRACKET_ROUNDS);
  }
  return leaderList(standings);
}

/** @param {Standings} standings */
function leaderList(standings) {
  const leaders = standings.standings.slice(0, MAX_LEADERS);
  const hasResults = standings.matches > 0;
  const items = leaders.map((row, index) =>
    h(
      'li',
      { '--index': index },
      hasResults ? rankBadge(row.rank) : null,
      nameLabel(row.name),
      h('b', {}, halves(row.points)),
    ),
  );
  const columnCount = leaders.length > MAX_IN_ONE_COLUMN ? 2 : 1;
  const rowCount = Math.ceil(leaders.length / columnCount);
  return h('ol', { class: 'ladder', '--rows': rowCount }, items);
}

function confetti() {
  const pieces = Array.from({ length: CONFETTI_PIECES }, (_, index) =>
    h('i', {
      '--colour': colour(index),
      '--x': Math.random(),
      '--delay': Math.random(),
    }),
  );
  return h('div', { class: 'confetti' }, pieces);
}

/** @param {StandingsRow[]} rows */
function podium(rows) {
  const winners = rows.filter(({ rank }) => rank === 1);
  const runnersUp = rows
    .filter(({ rank }) => rank === 2 || rank === 3)
    .slice(0, MAX_RUNNERS_UP)
    .map((row) => h('li', {}, rankBadge(row.rank), nameLabel(row.name)));
  return h(
    'div',
    { class: 'podium' },
    confetti(),
    h('p', {}, winners.length > 1 ? 'The winners' : 'The winner'),
    h('h2', {}, winners.map(({ name }) => name).join(' & ')),
    h('ol', {}, runnersUp),
  );
}
