// The standings, the cross table and the bracket.

import { url } from '../api.js';
import { h, halves, table } from '../dom.js';
import { capital, note, tag, teamLink } from './common.js';

/** A larger cross table can't be read. Each team's page has its own row. */
const MAX_CROSS = 40;

/** @type {(standings: Standings) => Child} */
export function standingsTable({
  event,
  format,
  standings,
  practice,
  seat_bias: bias,
}) {
  const low = Math.min(...standings.map((row) => row.rating_low));
  const range = Math.max(...standings.map((row) => row.rating_high)) - low || 1;
  /** @type {(rating: number) => string} */
  const at = (rating) => `${(100 * (rating - low)) / range}%`;
  const isTrial = format === 'time-trial';
  const rows = standings.map((row) => {
    const interval = `${row.rating_low.toFixed(0)} to ${row.rating_high.toFixed(0)}`;
    const bar = {
      class: 'interval',
      role: 'img',
      'aria-label': interval,
      title: interval,
      '--low': at(row.rating_low),
      '--at': at(row.rating),
      '--high': at(row.rating_high),
    };
    return [
      h(
        'span',
        { class: row.played ? `rank rank-${row.rank}` : 'rank' },
        row.rank,
      ),
      [
        teamLink(event, row),
        row.status !== 'active' && [' ', tag(row.status, 'bad')],
      ],
      h('b', {}, halves(row.points)),
      row.played,
      isTrial ? row.actions : `${row.wins}–${row.draws}–${row.losses}`,
      [
        row.rating.toFixed(0),
        h(
          'small',
          {},
          ` ±${((row.rating_high - row.rating_low) / 2).toFixed(0)}`,
        ),
      ],
      h('div', bar),
    ];
  });
  /** @type {(share: number) => string} */
  const percent = (share) => `${(100 * share).toFixed(0)}%`;
  return [
    table(
      'Standings',
      [
        '#',
        'Team',
        '>Points',
        '>Played?',
        isTrial ? '>Actions?' : '>W–D–L?',
        '>Rating',
        '95% interval?',
      ],
      rows,
      'standings',
    ),
    note(
      practice && 'These are practice cycles, which will not count. ',
      'Where intervals overlap, more matches could change the order. ',
      bias &&
        `The first seat has taken ${percent(bias.first_seat)} of the points (${percent(bias.low)} to ${percent(bias.high)}).`,
    ),
  ];
}

/** @type {(event: string, team: Row, rival: Row, results: number[]) => HTMLElement} */
export function meeting(event, team, rival, [wins, draws, losses]) {
  const lead = (wins - losses) / (wins + draws + losses);
  const title = `${team.name} against ${rival.name}: ${wins} won, ${draws} drawn, ${losses} lost`;
  const href = url`/events/${event}/matches?team=${team.id}&opponent=${rival.id}`;
  return h(
    'a',
    {
      class: `meeting ${lead < 0 ? 'behind' : ''}`,
      '--lead': `${Math.abs(lead) * 45}%`,
      href,
      title,
      'aria-label': title,
    },
    `${halves(wins + draws / 2)}–${halves(losses + draws / 2)}`,
  );
}

/** @type {(standings: Standings) => Child} */
export function crossTable({ event, standings, cross_table: results }) {
  const teams = standings.slice(0, MAX_CROSS);
  const rows = teams.map((team, row) => [
    [h('small', {}, `${row + 1} `), teamLink(event, team)],
    ...teams.map((rival, column) => {
      const met = results[row][column];
      return met
        ? meeting(event, team, rival, met)
        : h('span', { class: 'quiet' }, row === column ? '' : '·');
    }),
  ]);
  return [
    table(
      'Cross table',
      ['Team', ...teams.map((_, index) => String(index + 1))],
      rows,
      'cross',
    ),
    standings.length > MAX_CROSS &&
      note(
        `These are the top ${MAX_CROSS}. Each team's page has all its results.`,
      ),
  ];
}

/**
 * A column for each round.
 * @param {Standings} standings
 * @param {number} [lastRounds] How many of the rounds to draw, around the one in play.
 */
export function bracket(
  { event, standings, bracket: all },
  lastRounds = Infinity,
) {
  const teams = new Map(standings.map((row) => [row.id, row]));
  const next = all.find(
    (series) => !series.winner && series.teams.every(Boolean),
  );
  const rounds = [...new Set(all.map((series) => series.round))];
  const first = Math.max(
    0,
    Math.min(
      rounds.length - lastRounds,
      next ? rounds.indexOf(next.round) : Infinity,
    ),
  );
  /** @type {(series: Series) => HTMLElement} */
  const box = (series) =>
    h(
      'div',
      { class: `series ${series === next ? 'next' : ''}` },
      series.teams.map((id, side) => {
        const team = teams.get(id ?? '');
        const fate = !series.winner
          ? ''
          : series.winner === id
            ? 'through'
            : 'out';
        const isClose =
          fate === 'through' &&
          series.points[0] === series.points[1] &&
          series.teams.every(Boolean);
        return h(
          'div',
          { class: fate },
          team
            ? teamLink(event, team)
            : h('span', { class: 'quiet' }, series.winner ? 'bye' : '…'),
          isClose &&
            h(
              'small',
              {},
              series.decided_by === 'walkover'
                ? 'walkover'
                : `on ${series.decided_by}`,
            ),
          h(
            'b',
            {},
            series.teams.every(Boolean) &&
              (series.winner || series.points.some(Boolean))
              ? halves(series.points[side])
              : '',
          ),
        );
      }),
    );
  const columns = rounds
    .slice(first, first + lastRounds)
    .map((round) => all.filter((series) => series.round === round));
  // The match for third place is played before the final, but drawn below it.
  for (const column of columns)
    column.sort(
      (a, b) =>
        Number(a.stage === 'third place') - Number(b.stage === 'third place'),
    );
  const tallest = Math.max(...columns.map((column) => column.length));
  return h(
    'div',
    {
      class: 'bracket scroll',
      '--tallest': tallest,
      '--columns': columns.length,
    },
    columns.map((column) => {
      const stages = [...new Set(column.map((series) => series.stage))];
      return h(
        'div',
        { class: 'round' },
        h('h3', {}, capital(stages[0])),
        h(
          'div',
          {},
          column.map((series, index) =>
            h(
              'div',
              { class: 'slot' },
              index > 0 &&
                series.stage !== column[index - 1].stage &&
                h('h3', {}, capital(series.stage)),
              box(series),
            ),
          ),
        ),
      );
    }),
  );
}
