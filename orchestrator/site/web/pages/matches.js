// An event's matches, a page at a time.

import { ask, keepDrawn, url } from '../api.js';
import { fill, h } from '../dom.js';
import { card, field, heading, select } from '../parts/common.js';
import { matchTable } from '../parts/matches.js';

const PAGE = 50;

/** @type {(main: HTMLElement, id: string) => Promise<unknown>} */
export async function show(main, id) {
  const [base, query] = [
    url`/api/events/${id}`,
    Object.fromEntries(new URLSearchParams(location.search)),
  ];
  /** @type {[Listing, Standings]} */
  const [event, { standings }] = await Promise.all([
    ask(base),
    ask(`${base}/standings`),
  ]);
  /** @type {(label: string, key: string) => HTMLElement} */
  const filter = (label, key) => {
    const list = select(
      [['', 'Any'], ...standings.map((row) => [row.id, row.name])],
      query[key],
    );
    list.name = key;
    return field(label, list);
  };
  const onsubmit = (/** @type {SubmitEvent} */ submit) => {
    submit.preventDefault();
    location.assign(
      `?${new URLSearchParams(/** @type {any} */ (new FormData(/** @type {HTMLFormElement} */ (submit.target))))}`,
    );
  };
  const list = h('div');
  fill(
    main,
    heading(event),
    card(
      'Matches',
      h(
        'form',
        { class: 'row', onsubmit },
        filter('Team', 'team'),
        filter('Against', 'opponent'),
        h('button', {}, 'Filter'),
      ),
      list,
    ),
  );
  const load = () =>
    ask(
      `${base}/matches?${new URLSearchParams({ ...query, reverse: 'true', all: 'true', limit: String(PAGE + 1) })}`,
    );
  return keepDrawn(load, (/** @type {Match[]} */ matches) =>
    fill(
      list,
      matchTable(matches.slice(0, PAGE)),
      matches.length > PAGE &&
        h(
          'p',
          {},
          h(
            'a',
            {
              class: 'button',
              href: `?${new URLSearchParams({ ...query, after: matches[PAGE - 1].id })}`,
            },
            'Earlier matches',
          ),
        ),
    ),
  );
}
