// The table of standings, and those of the groups.

import { count, h, halves } from '../dom.js';
import {
  capitalise,
  note,
  rankBadge,
  statusTag,
  teamLink,
} from './elements.js';
import { findTeams } from './names.js';
import { creditText, figureText, tieBreakText } from './ranking.js';
import { table } from './table.js';

/** @import {Column} from './table.js' */
/** @import {AnyRow} from './ranking.js' */

/**
 * The ratings that the width of an interval's cell stands for.
 * @typedef {{low: number, range: number}} RatingScale
 */

/**
 * The measures that have a column if a table is ranked by them. The others are given in words where
 * they decide.
 * @type {Record<string, string>}
 */
const MEASURE_HEADINGS = {
  reached: 'Reached',
  points: 'Points',
  points_per_match: 'Points a match',
  opponents_points: "Opponents' points",
  score: 'Score',
  tie_break: 'Tie-break',
  actions: 'Actions',
  time_ms: 'Time',
};

/** @type {Column<AnyRow>} */
const RESULTS_COLUMN = {
  heading: 'W–D–L',
  cell: wonDrawnLost,
  alignRight: true,
  hideOnPhone: true,
};

/**
 * The table's columns, from left to right.
 * @param {Standings} standings
 * @returns {Column<StandingsRow>[]}
 */
function standingsColumns(standings) {
  const scale = ratingScale(standings.standings);
  const measures = measureColumns(standings.ranked_by);
  /** @type {Column<StandingsRow>} */
  const played = {
    ...RESULTS_COLUMN,
    heading: 'Played',
    cell: (row) => row.played,
  };
  return [
    { heading: '#', cell: rankCell },
    teamColumn(standings.event, standings),
    ...measures,
    isSolo(standings) ? played : RESULTS_COLUMN,
    {
      heading: 'Rating',
      cell: ratingCell,
      alignRight: true,
      hideOnPhone: measures.length > 1,
    },
    {
      heading: '95% interval',
      cell: (row) => intervalBar(row, scale),
      hideOnPhone: true,
      className: 'interval-column',
    },
  ];
}

/** @param {Standings} standings */
export function isSolo({ format }) {
  return format === 'time-trial';
}

/**
 * @param {Criterion[]} criteria
 * @returns {Column<AnyRow>[]}
 */
function measureColumns(criteria) {
  const fields = criteria
    .map(({ field }) => field)
    .filter((field) => MEASURE_HEADINGS[field]);
  if (fields.includes('points_per_match')) {
    fields.push('points');
  }
  const tieBreak = criteria.find(({ field }) => field === 'tie_break');
  return fields.map((field, index) => ({
    heading:
      field === 'tie_break'
        ? capitalise(tieBreak?.name ?? '')
        : MEASURE_HEADINGS[field],
    cell: (row) =>
      h(index === 0 ? 'b' : 'span', {}, capitalise(figureText(row, field))),
    className: `${field}-column`,
    alignRight: field !== 'reached',
    hideOnPhone: index > 1,
  }));
}

/**
 * @param {Standings} standings
 * @param {string} query Only the teams that it finds are listed.
 * @returns {Child}
 */
export function standingsTable(standings, query) {
  if (standings.standings.length === 0) {
    return note('The teams appear when the first cycle starts.');
  }
  const rows = findTeams(standings.standings, query);
  if (rows.length === 0) {
    return note('No team has that name.');
  }
  return table('Standings', standingsColumns(standings), rows, 'standings');
}

/**
 * @param {string} eventId
 * @param {GroupTable} group
 */
export function groupTable(eventId, group) {
  const title = `Group ${group.name}`;
  /** @type {Column<GroupRow>[]} */
  const columns = [
    {
      heading: '#',
      cell: ({ rank }) =>
        h(
          'span',
          { class: rank <= group.places ? 'rank advances' : 'rank' },
          rank,
        ),
    },
    teamColumn(eventId, group),
    ...measureColumns(group.ranked_by),
    RESULTS_COLUMN,
  ];
  return h(
    'div',
    {},
    h('h3', {}, title),
    table(title, columns, group.standings),
  );
}

/** @param {AnyRow} row */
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
 * Each team's name, with what the other columns leave unexplained.
 * @param {string} eventId
 * @param {Standings | GroupTable} ranked
 * @returns {Column<AnyRow>}
 */
function teamColumn(eventId, ranked) {
  const hasResults = ranked.standings.some(({ played }) => played > 0);
  return {
    heading: 'Team',
    className: 'team-column',
    cell(row) {
      const credits = creditText(row);
      const reasons = [
        credits && `${wonDrawnLost(row)}, ${credits}`,
        hasResults && tieBreakText(ranked, row),
      ];
      return [
        teamLink(eventId, row),
        ' ',
        statusTag(row),
        reasons.map((text) => text && h('small', { class: 'why' }, text)),
      ];
    },
  };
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

/**
 * What the table is ranked by, and which matches it counts.
 * @param {Standings} standings
 */
export function rankingNote(standings) {
  const sentences = [standings.ranking_rule];
  if (!isSolo(standings)) {
    const [win, draw, loss] = standings.points_for.map(halves);
    sentences.push(`A win is worth ${win}, a draw ${draw} and a loss ${loss}.`);
  }
  if (standings.seats > 2) {
    const others = standings.seats - 1;
    sentences.push(
      `A match gives one of those against each of the ${others} other seats.`,
    );
  }
  if (standings.practice) {
    sentences.push('These are practice cycles, which will not count.');
  } else if (standings.cycles > 1) {
    sentences.push(`It adds up ${count(standings.cycles, 'cycle')}.`);
  } else if (standings.latest_cycle > 1) {
    sentences.push(`Only cycle ${standings.latest_cycle} counts.`);
  }
  return note(sentences.join(' '));
}

/**
 * @param {Standings} standings
 * @param {boolean} isOver
 */
export function ratingsNote({ seat_bias: bias, seats }, isOver) {
  const sentences = ['Ratings estimate strength, and do not affect the ranks.'];
  if (!isOver) {
    sentences.push(
      'Where intervals overlap, more matches could change the order.',
    );
  }
  if (bias) {
    const share = percent(bias.first_seat);
    const interval = `${percent(bias.low)} to ${percent(bias.high)}`;
    const points =
      seats > 2 ? 'the points between it and each other seat' : 'the points';
    sentences.push(
      `The first seat has taken ${share} of ${points} (${interval}).`,
    );
  }
  return h('p', { class: 'quiet optional' }, sentences.join(' '));
}
