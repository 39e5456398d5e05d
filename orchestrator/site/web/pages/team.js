// One team in one event.

import { Refusal, ask, keepDrawn, url } from '../api.js';
import { fill, h, halves, table } from '../dom.js';
import { card, heading, teamLink } from '../parts/common.js';
import { matchTable } from '../parts/matches.js';
import { ratingChart } from '../parts/ratings.js';
import { meeting } from '../parts/standings.js';

/** @type {(main: HTMLElement, id: string, team: string) => Promise<unknown>} */
export function show(main, id, team) {
  /** @type {() => Promise<[Listing, Standings, RatingPoint[], Match[]]>} */
  const load = () =>
    /** @type {any} */ (
      Promise.all(
        [
          '',
          '/standings',
          '/ratings',
          url`/matches?reverse=true&limit=12&team=${team}`,
        ].map((route) => ask(url`/api/events/${id}` + route)),
      )
    );
  return keepDrawn(
    load,
    ([event, { standings, cross_table: results }, ratings, latest]) => {
      const place = standings.findIndex((row) => row.id === team);
      if (place < 0)
        throw new Refusal(404, 'that team has not played in this event');
      const row = standings[place];
      const figures = [
        ['Rank', `${row.rank} of ${standings.length}`],
        ['Points', halves(row.points)],
        ['Won–drawn–lost', `${row.wins}–${row.draws}–${row.losses}`],
        [
          `Rating (${row.rating_low.toFixed(0)} to ${row.rating_high.toFixed(0)})`,
          row.rating.toFixed(0),
        ],
        ['Forfeits', row.forfeits],
      ];
      const rivals = standings.flatMap((rival, column) => {
        const met = results[place][column];
        return met
          ? [[rival.rank, teamLink(id, rival), meeting(id, row, rival, met)]]
          : [];
      });
      const own = ratings.filter((point) => point.ratings[team]);
      fill(
        main,
        heading(event, row.name),
        h(
          'dl',
          { class: 'figures' },
          figures.map(([name, value]) =>
            h('div', { class: 'card' }, h('dt', {}, name), h('dd', {}, value)),
          ),
        ),
        h(
          'div',
          { class: 'columns' },
          card(
            'Latest matches',
            matchTable(latest),
            h(
              'p',
              {},
              h(
                'a',
                { href: url`/events/${id}/matches?team=${team}` },
                'All its matches',
              ),
            ),
          ),
          h(
            'div',
            {},
            own.length > 1 && card('Rating by cycle', ratingChart(own, [row])),
            rivals.length > 0 &&
              card(
                'Head to head',
                table('Head to head', ['#', 'Rival', '>Points'], rivals),
              ),
          ),
        ),
      );
    },
  );
}
