// One event's standings.

import { ask, keepDrawn, url } from '../api.js';
import { fill, h } from '../dom.js';
import { card, heading, note } from '../parts/common.js';
import { matchTable } from '../parts/matches.js';
import { ratingChart } from '../parts/ratings.js';
import { bracket, crossTable, standingsTable } from '../parts/standings.js';

/** @type {(main: HTMLElement, id: string) => Promise<unknown>} */
export function show(main, id) {
  /** @type {() => Promise<[Listing, Standings, RatingPoint[], Match[], {id: string, names: string[]}[]]>} */
  const load = () =>
    /** @type {any} */ (
      Promise.all(
        [
          '',
          '/standings',
          '/ratings',
          '/matches?reverse=true&limit=6',
          '/live',
        ].map((route) => ask(url`/api/events/${id}` + route)),
      )
    );
  return keepDrawn(load, ([event, standings, ratings, latest, live]) =>
    fill(
      main,
      heading(event),
      live.length > 0 &&
        h(
          'p',
          { class: 'row on-air' },
          live
            .slice(0, 8)
            .map((match) =>
              h(
                'a',
                { class: 'button', href: url`/matches/${match.id}` },
                h('span', { class: 'tag live' }, 'Live'),
                match.names.join(' v '),
              ),
            ),
        ),
      standings.bracket.length > 0 && card('Bracket', bracket(standings)),
      h(
        'div',
        { class: 'columns wide-first' },
        card(
          'Standings',
          standings.standings.length
            ? standingsTable(standings)
            : note('The teams appear when the first cycle starts.'),
        ),
        h(
          'div',
          {},
          ratings.length > 1 &&
            card(
              'Ratings by cycle',
              ratingChart(
                ratings,
                standings.standings
                  .filter((row) =>
                    ratings.some((point) => point.ratings[row.id]),
                  )
                  .slice(0, 8),
              ),
            ),
          card('Latest matches', matchTable(latest)),
        ),
      ),
      standings.matches > 0 &&
        !standings.format.match(/^(double-)?knockout$/) &&
        card('Cross table', crossTable(standings)),
    ),
  );
}
