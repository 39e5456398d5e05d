// The table of standings.

import { h, halves } from '../dom.js';
import { note, rankBadge, tag, teamLink } from './elements.js';
import { table } from './table.js';

/** @import {Column} from './table.js' */

/**
 * The ratings that the width of an interval's cell stands for.
 * @typedef {{low: number, range: number}} RatingScale
 */

/**
 * The table's columns, from left to right.
 * @param {Standings} standings
 * @returns {Column<StandingsRow>[]}
 */
function standingsColumns(standings) {
  const isTimeTrial = standings.format === 'time-trial';
  const scale = ratingScale(standings.standings);
  return [
    {
      heading: '#',
      cell: rankCell,
    },
    {
      heading: 'Team',
      cell: (row) => teamCell(standings.event, row),
    },
    {
      heading: 'Points',
      cell: (row) => h('b', {}, halves(row.points)),
      alignRight: true,
    },
    {
      heading: 'Played',
      cell: (row) => row.played,
      alignRight: true,
      hideOnPhone: true,
    },
    {
      heading: isTimeTrial ? 'Actions' : 'W–D–L',
      cell: isTimeTrial ? (row) => row.actions : wonDrawnLost,
      alignRight: true,
      hideOnPhone: true,
    },
    {
      heading: 'Rating',
      cell: ratingCell,
      alignRight: true,
    },
    {
      heading: '95% interval',
      cell: (row) => intervalBar(row, scale),
      hideOnPhone: true,
      className: 'interval-column',
    },
  ];
}

/**
 * @param {Standings} standings
 * @returns {Child}
 */
export function standingsTable(standings) {
  const rows = standings.standings;
  if (rows.length === 0) {
    return note('The teams appear when the first cycle starts.');
  }
  const columns = standingsColumns(standings);
  return [table('Standings', columns, rows, 'standings'), footnote(standings)];
}

/** @param {StandingsRow} row */
export function wonDrawnLost(row) {
  return `${row.wins}–${row.draws}–${row.losses}`;
}

/** @param {StandingsRow} row */
export function ratingInterval(row) {
  return `${row.rating_low.toFixed(0)} to ${row.rating_high.toFixed(0)}`;
}

/** @param {StandingsRow} row */
function rankCell(row) {
  // A team that has not played gets no medal.
  if (row.played === 0) {
    return h('span', { class: 'rank' }, row.rank);
  }
  return rankBadge(row.rank);
}

/**
 * @param {string} eventId
 * @param {StandingsRow} row
 */
function teamCell(eventId, row) {
  const link = teamLink(eventId, row);
  if (row.status === 'active') {
    return link;
  }
  return [link, ' ', tag(row.status, 'bad')];
}

/** @param {StandingsRow} row */
function ratingCell(row) {
  const margin = (row.rating_high - row.rating_low) / 2;
  return [row.rating.toFixed(0), h('small', {}, ` ±${margin.toFixed(0)}`)];
}

/**
 * @param {StandingsRow[]} rows
 * @returns {RatingScale}
 */
function ratingScale(rows) {
  const low = Math.min(...rows.map((row) => row.rating_low));
  const high = Math.max(...rows.map((row) => row.rating_high));
  return { low, range: high === low ? 1 : high - low };
}

/**
 * @param {number} rating
 * @param {RatingScale} scale
 */
function positionOnScale(rating, scale) {
  return `${(100 * (rating - scale.low)) / scale.range}%`;
}

/**
 * @param {StandingsRow} row
 * @param {RatingScale} scale
 */
function intervalBar(row, scale) {
  const description = ratingInterval(row);
  return h('div', {
    class: 'interval',
    role: 'img',
    'aria-label': description,
    title: description,
    '--low': positionOnScale(row.rating_low, scale),
    '--at': positionOnScale(row.rating, scale),
    '--high': positionOnScale(row.rating_high, scale),
  });
}

/** @param {number} share */
function percent(share) {
  return `${(100 * share).toFixed(0)}%`;
}

/** @param {Standings} standings */
function footnote({ practice, seat_bias: bias }) {
  const sentences = [];
  if (practice) {
    sentences.push('These are practice cycles, which will not count. ');
  }
  sentences.push(
    'Where intervals overlap, more matches could change the order. ',
  );
  if (bias) {
    const share = percent(bias.first_seat);
    const interval = `${percent(bias.low)} to ${percent(bias.high)}`;
    sentences.push(
      `The first seat has taken ${share} of the points (${interval}).`,
    );
  }
  return note(sentences);
}
