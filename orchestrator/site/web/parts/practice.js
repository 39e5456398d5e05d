// A team's practice matches: a form to play one, and those played so far.

import { fetchJson, url } from '../api.js';
import { h } from '../dom.js';
import { note } from './elements.js';
import {
  actionHandler,
  announcedOutput,
  field,
  form,
  select,
} from './forms.js';
import { playerScore, watchButton } from './match-table.js';
import { table } from './table.js';
import { localTime } from './time.js';

/** @import {Column} from './table.js' */

const INSTRUCTIONS =
  'A match on a new map, which counts for nothing. ' +
  'Only your team and the organiser can see it.';

/** @type {Column<PracticeMatch>[]} */
const PRACTICE_COLUMNS = [
  { heading: 'When', cell: (match) => localTime(match.at), hideOnPhone: true },
  { heading: 'Against', cell: opponentCell },
  { heading: 'Score', cell: scoreCell, alignRight: true },
  {
    heading: 'Replay',
    cell: (match) => watchButton(match.id),
    alignRight: true,
  },
];

/** @param {PracticeMatch} match */
function opponentCell({ result }) {
  const opponent = result.players[1];
  return opponent?.name ?? 'nobody';
}

/** @param {PracticeMatch} match */
function scoreCell({ result }) {
  return result.players.map((player, seat) => {
    const separator = seat > 0 ? ' – ' : null;
    return [separator, playerScore(player, result)];
  });
}

/** @param {PracticeMatch[]} matches */
export function practiceTable(matches) {
  if (matches.length === 0) {
    return null;
  }
  return table('Practice matches', PRACTICE_COLUMNS, matches);
}

/**
 * @param {EventListing} event
 * @param {string} token
 * @returns {Child}
 */
export function practiceForm(event, token) {
  // The best house bot is the last. A game for one player has none.
  const houseBots = event.uploads?.opponents ?? [];
  const choices = houseBots.map((name) => ({
    value: name,
    text: `house:${name}`,
  }));
  const opponent = select(choices, houseBots.at(-1));

  async function playAndWatch() {
    const path = url`/api/events/${event.id}/practice`;
    const body = { opponent: opponent.value };
    const match = await fetchJson(path, { token, body });
    location.assign(url`/matches/${match.id}`);
  }

  const output = announcedOutput();
  const onsubmit = actionHandler(output, playAndWatch, 'Playing…');
  const opponentField =
    houseBots.length > 0 ? field('Opponent', opponent) : null;
  const button = h('button', { class: 'primary' }, 'Play and watch');
  return [note(INSTRUCTIONS), form(onsubmit, opponentField, button), output];
}
