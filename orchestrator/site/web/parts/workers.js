// The workers, and what is waiting for them.

import { count, h, table } from '../dom.js';
import { card, note } from './common.js';

/** @param {Fleet} fleet */
export function workersCard({ queued, workers }) {
  const rows = workers.map(({ name, slots, busy, played }) => [
    h('span', { class: 'name' }, name),
    `${busy} of ${slots}`,
    played.toLocaleString('en'),
  ]);
  return card(
    'Workers',
    note(`${count(queued, 'match is', 'matches are')} in the queue.`),
    rows.length
      ? table('Workers', ['Worker', '>Playing', '>Played'], rows)
      : h('p', { class: queued ? 'error' : 'quiet' }, 'No worker is there.'),
  );
}
