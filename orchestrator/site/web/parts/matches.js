// Lists of matches.

import { url } from '../api.js';
import { h, table } from '../dom.js';
import { note, tag, teamLink } from './common.js';

/** @type {(player: Player, result: Result) => Child} */
export const scoreOf = (player, { players }) =>
  h(
    player.rank === 1 && players.some(({ rank }) => rank > 1) ? 'b' : 'span',
    { title: player.reason },
    player.score,
    player.status === 'forfeited' && [' ', tag('forfeit', 'bad')],
  );

/** @type {(matches: Match[]) => HTMLElement} */
export function matchTable(matches) {
  if (matches.length === 0) return note('There are no matches yet.');
  const rows = matches.map((match) => [
    match.cycle,
    match.round,
    h(
      'div',
      { class: 'versus' },
      match.players.map((player) =>
        h(
          'span',
          { class: player.rank === 1 ? '' : 'lost' },
          teamLink(match.event, player),
          scoreOf(player, match),
        ),
      ),
    ),
    [
      match.void && [
        h('span', { class: 'tag bad', title: match.void }, 'void'),
        ' ',
      ],
      h(
        'a',
        { class: 'button small', href: url`/matches/${match.id}` },
        'Watch',
      ),
    ],
    match.seed !== null &&
      h(
        'a',
        { href: url`/api/matches/${match.id}/log`, download: true },
        'Log',
      ),
  ]);
  return table(
    'Matches',
    ['Cycle?', 'Round?', 'Result', '>Replay', '>Log'],
    rows,
    'matches',
  );
}
