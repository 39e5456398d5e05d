// Every event.

import { ask, follow, url, watch } from '../api.js';
import { count, fill, h, halves } from '../dom.js';
import { note, status, teamLink } from '../parts/common.js';
import { workersCard } from '../parts/workers.js';

/** @type {(event: Listing) => Promise<{event: Listing, leaders: Row[], matches: number}>} */
async function summarise(event) {
  /** @type {Standings} */
  const { standings, matches } = await ask(
    url`/api/events/${event.id}/standings`,
  );
  return { event, leaders: matches ? standings.slice(0, 5) : [], matches };
}

/** @param {HTMLElement} main */
export async function show(main) {
  const load = async () =>
    Promise.all(
      /** @type {Listing[]} */ (await ask('/api/events')).map(summarise),
    );
  const [list, fleet] = [h('div', { class: 'columns' }), h('div')];
  fill(main, h('h1', {}, 'Events'), list, fleet);
  const refreshWorkers = await watch(
    () => ask('/api/workers'),
    (workers) => fill(fleet, workers && workersCard(workers)),
  );
  const refreshEvents = await watch(load, (events) =>
    fill(
      list,
      events.map(({ event, leaders, matches }) =>
        h(
          'section',
          { class: 'card' },
          h('h2', {}, h('a', { href: url`/events/${event.id}` }, event.name)),
          status(event),
          h(
            'ol',
            { class: 'leaders' },
            leaders.map((row) =>
              h(
                'li',
                {},
                h('span', { class: `rank rank-${row.rank}` }, row.rank),
                teamLink(event.id, row),
                h('b', {}, halves(row.points)),
              ),
            ),
          ),
          note(
            matches
              ? `${count(matches, 'match', 'matches')} so far.`
              : 'No results yet.',
          ),
          h(
            'p',
            { class: 'row' },
            h(
              'a',
              { class: 'button primary', href: url`/events/${event.id}` },
              'Standings',
            ),
            event.staged &&
              event.served &&
              h(
                'a',
                { class: 'button', href: url`/events/${event.id}/projector` },
                'Watch the show',
              ),
          ),
        ),
      ),
    ),
  );
  follow('', { changed: () => [refreshEvents(), refreshWorkers()] });
}
