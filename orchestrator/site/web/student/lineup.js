// Which of a team's bots plays in each event, and why.

import { url } from '../api.js';
import { h } from '../dom.js';
import { card } from '../parts/elements.js';
import { deadlineText } from './deadline.js';

/** @typedef {{event: EventListing, handIn: HandIn}} Entry */

/**
 * @param {Entry[]} entries
 * @param {Entry} chosen The one that the rest of the page is about.
 */
export function lineupCard(entries, chosen) {
  const items = entries.map((entry) => lineupItem(entry, entry === chosen));
  return card('Which bot plays', h('ol', { class: 'lineup' }, items));
}

/**
 * @param {Entry} entry
 * @param {boolean} isChosen
 */
function lineupItem({ event, handIn }, isChosen) {
  const [first, ...others] = handIn.explanation;
  const name = isChosen
    ? event.name
    : h('a', { href: url`/my-bot?event=${event.id}` }, event.name);
  const learn = url`/events/${event.id}/learn`;
  return h(
    'li',
    { 'data-key': event.id, 'aria-current': isChosen ? 'true' : null },
    h('h3', {}, name),
    h('p', {}, h('b', {}, first), ' ', others.join(' ')),
    deadlineText(event, handIn),
    h(
      'p',
      { class: 'quiet' },
      `The game is ${event.game}. `,
      event.served && h('a', { href: learn }, 'Its rules, and a starter'),
    ),
  );
}
