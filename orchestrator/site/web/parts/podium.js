// The end of a show.

import { colour, h, halves } from '../dom.js';
import { decisionText } from './bracket.js';
import { rankBadge } from './elements.js';
import { shortNames } from './names.js';
import { figureText, leadersOf, tieBreakText } from './ranking.js';
import { tableDecisionText } from './table-bracket.js';

const MAX_RUNNERS_UP = 3;
const CONFETTI_PIECES = 70;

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

/**
 * What made a team the winner, in a few words.
 * @param {Standings} standings
 * @param {StandingsRow} winner
 */
export function winningReason(standings, winner) {
  const [{ field, name }] = standings.ranked_by;
  if (field !== 'reached') {
    return (
      tieBreakText(standings, winner) ?? `${name}: ${figureText(winner, field)}`
    );
  }
  const table = standings.table_rounds.at(-1)?.tables[0];
  if (table) {
    const points = table.teams.map((team) => halves(team.points)).join('–');
    return `won the final ${tableDecisionText(table.decided_by) ?? points}`;
  }
  const final = standings.bracket.findLast(({ section }) => section === 'main');
  const points = [...(final?.points ?? [])].sort((a, b) => b - a);
  const how = final && decisionText(final.decided_by, final.scores);
  return `won the ${final?.stage} ${how ?? points.map(halves).join('–')}`;
}

/** @param {StandingsRow} row */
function statusNote({ status }) {
  return status === 'withdrawn' && h('small', {}, '(withdrawn)');
}

/** @param {Standings} standings */
export function podium(standings) {
  const winners = leadersOf(standings);
  if (winners.length === 0) {
    return h('div', { class: 'podium' }, h('h2', {}, 'No winner'));
  }
  const shortName = shortNames(standings.standings);
  const runnersUp = standings.standings
    .filter(
      ({ rank, status }) => [2, 3].includes(rank) && status !== 'disqualified',
    )
    .slice(0, MAX_RUNNERS_UP)
    .map((row) =>
      h('li', {}, rankBadge(row.rank), shortName(row.name), statusNote(row)),
    );
  const names = winners.map(({ name }) => name).join(' & ');
  return h(
    'div',
    { class: 'podium' },
    confetti(),
    h(
      'p',
      { class: 'title' },
      winners.length > 1 ? 'The winners' : 'The winner',
    ),
    h('h2', { '--letters': names.length }, names),
    h(
      'p',
      { class: 'reason' },
      winningReason(standings, winners[0]),
      ' ',
      statusNote(winners[0]),
    ),
    h('ol', {}, runnersUp),
  );
}
