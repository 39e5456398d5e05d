// Ratings over time.

import { colour, h, svg } from '../dom.js';

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [560, 280, 44, 12, 26];
const DASHES = ['', '8 5', '2 5'];

/**
 * @param {RatingPoint[]} points
 * @param {Row[]} teams One team alone gets its interval too.
 */
export function ratingChart(points, teams) {
  const columns = teams.length === 1 ? [0, 1, 2] : [0];
  const values = points.flatMap((point) =>
    teams.flatMap(({ id }) =>
      columns.flatMap((column) => point.ratings[id]?.[column] ?? []),
    ),
  );
  const tick =
    50 *
    Math.max(1, Math.ceil((Math.max(...values) - Math.min(...values)) / 250));
  const [low, high] = [
    Math.floor(Math.min(...values) / tick) * tick,
    (Math.floor(Math.max(...values) / tick) + 1) * tick,
  ];
  /** @type {(index: number) => number} */
  const x = (index) =>
    LEFT + ((WIDTH - LEFT - 14) * index) / (points.length - 1);
  /** @type {(rating: number) => number} */
  const y = (rating) =>
    TOP + ((HEIGHT - TOP - BOTTOM) * (high - rating)) / (high - low);
  /** @type {(id: string, column: number) => string[]} */
  const trace = (id, column) =>
    points.flatMap(({ ratings }, index) =>
      ratings[id] ? `${x(index)},${y(ratings[id][column])}` : [],
    );
  /** @type {(index: number) => Record<string, string>} */
  const pen = (index) => ({
    stroke: colour(index),
    'stroke-dasharray': DASHES[index % DASHES.length],
    class: 'line',
  });
  const levels = Array.from(
    { length: (high - low) / tick + 1 },
    (_, index) => low + index * tick,
  );
  return [
    svg(
      'svg',
      {
        class: 'plot',
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: 'img',
        'aria-label': 'Ratings after each cycle',
      },
      levels.map((level) => [
        svg('path', { class: 'rule', d: `M${LEFT} ${y(level)}H${WIDTH}` }),
        svg('text', { x: 0, y: y(level) + 4 }, level),
      ]),
      points.map(
        ({ cycle }, index) =>
          index % Math.ceil(points.length / 10) === 0 &&
          svg(
            'text',
            { x: x(index), y: HEIGHT - 4, 'text-anchor': 'middle' },
            cycle,
          ),
      ),
      teams.length === 1 &&
        svg('polygon', {
          fill: colour(0),
          opacity: 0.18,
          points: [
            ...trace(teams[0].id, 1),
            ...trace(teams[0].id, 2).reverse(),
          ].join(' '),
        }),
      teams.map(({ id, name }, index) =>
        svg(
          'polyline',
          { ...pen(index), points: trace(id, 0).join(' ') },
          svg('title', {}, name),
        ),
      ),
    ),
    teams.length > 1 &&
      h(
        'p',
        { class: 'legend' },
        teams.map(({ name }, index) =>
          h(
            'span',
            {},
            svg(
              'svg',
              { width: 28, height: 10 },
              svg('path', { ...pen(index), d: 'M2 5H26' }),
            ),
            name,
          ),
        ),
      ),
  ];
}
