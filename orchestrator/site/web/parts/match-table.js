// A list of matches, with their results.

import { download, url } from '../api.js';
import { h, scoreText } from '../dom.js';
import { anyStoredToken } from '../tokens.js';
import { note, tag, teamLink } from './elements.js';
import { table } from './table.js';

/** @import {Column} from './table.js' */

/** @type {Column<Match>[]} */
const MATCH_COLUMNS = [
  { heading: 'Cycle', cell: (match) => match.cycle, hideOnPhone: true },
  { heading: 'Round', cell: (match) => match.round, hideOnPhone: true },
  { heading: 'Result', cell: resultCell, className: 'result-column' },
  {
    heading: 'Replay',
    cell: (match) => watchButton(match.id),
    alignRight: true,
  },
  { heading: 'Log', cell: logCell, alignRight: true },
];

/** @param {Match[]} matches */
export function matchTable(matches) {
  if (matches.length === 0) {
    return note('There are no matches yet.');
  }
  return table('Matches', MATCH_COLUMNS, matches, 'matches');
}

/**
 * A player's score, which is bold if it won.
 * @param {Player} player
 * @param {Result} result
 */
export function playerScore(player, result) {
  const hasLoser = result.players.some(({ rank }) => rank > 1);
  const hasWon = player.rank === 1 && hasLoser;
  const score = h(
    hasWon ? 'b' : 'span',
    { title: player.reason },
    scoreText(player.score),
  );
  const isLevel = result.players.every((other) => other.score === player.score);
  if (isLevel && player.tie_break !== undefined) {
    score.append(
      h('small', { title: 'The tie-break' }, ` (${player.tie_break})`),
    );
  }
  if (player.status === 'eliminated') {
    score.append(' ', tag('eliminated'));
  }
  if (player.status === 'forfeited') {
    score.append(
      ' ',
      tag(player.forfeit_code?.replaceAll('_', ' ') ?? 'forfeit', 'bad'),
    );
  }
  return score;
}

/** @param {string} matchId */
export function watchButton(matchId) {
  const href = url`/matches/${matchId}`;
  return h('a', { class: 'button small', href }, 'Watch');
}

/** @param {Match} match */
export function resultCell(match) {
  const isTable = match.players.length > 2;
  // A table is listed in its finishing order.
  const listed = isTable
    ? [...match.players].sort((a, b) => a.rank - b.rank)
    : match.players;
  const players = listed.map((player) =>
    h(
      'span',
      { class: player.rank === 1 ? '' : 'lost' },
      teamLink(match.event, player),
      playerScore(player, match),
    ),
  );
  return [
    h('div', { class: isTable ? 'versus of-table' : 'versus' }, players),
    match.void &&
      h('small', { class: 'why' }, tag('void', 'bad'), ' ', match.void),
    match.practice && h('small', { class: 'why' }, tag('practice')),
  ];
}

/** @param {Match} match */
function logCell(match) {
  // The log holds the seed, so it is withheld for as long as the seed is.
  if (match.seed === null) {
    return null;
  }
  const href = url`/api/matches/${match.id}/log`;
  /** @param {Event} click A link can't carry the token that a private event needs. */
  function onclick(click) {
    if (anyStoredToken()) {
      click.preventDefault();
      download(href, `${match.id}.jsonl.zst`, null);
    }
  }
  return h('a', { href, download: true, onclick }, 'Log');
}
