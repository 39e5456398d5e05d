// One team in one event.

import { Refusal, fetchJson, url } from '../api.js';
import { count, h, halves } from '../dom.js';
import { headToHeadLink } from '../parts/cross-table.js';
import {
  capitalise,
  card,
  note,
  statusTag,
  teamLink,
} from '../parts/elements.js';
import { eventHeading } from '../parts/event-heading.js';
import { matchTable } from '../parts/match-table.js';
import { separateNamesakes } from '../parts/names.js';
import { creditText, figureText, tieBreakText } from '../parts/ranking.js';
import { ratingChart } from '../parts/rating-chart.js';
import {
  isSolo,
  ratingInterval,
  wonDrawnLost,
} from '../parts/standings-table.js';
import { table } from '../parts/table.js';
import { patch } from '../patch.js';
import { keepDrawn } from '../updates.js';

/** @import {Column} from '../parts/table.js' */

const LATEST_MATCHES = 12;

/**
 * @typedef {object} TeamPageData
 * @property {EventListing} event
 * @property {Standings} standings
 * @property {RatingPoint[]} ratingHistory
 * @property {Match[]} latestMatches
 */

/**
 * @param {HTMLElement} main
 * @param {string} eventId
 * @param {string} teamId
 */
export function drawPage(main, eventId, teamId) {
  return keepDrawn(
    () => load(eventId, teamId),
    (data) => draw(main, teamId, data),
  );
}

/**
 * @param {string} eventId
 * @param {string} teamId
 * @returns {Promise<TeamPageData>}
 */
async function load(eventId, teamId) {
  const base = url`/api/events/${eventId}`;
  const matchQuery = url`reverse=true&all=true&limit=${LATEST_MATCHES}&team=${teamId}`;
  const [event, standings, ratingHistory, latestMatches] = await Promise.all([
    fetchJson(base),
    fetchJson(`${base}/standings`),
    fetchJson(`${base}/ratings`),
    fetchJson(`${base}/matches?${matchQuery}`),
  ]);
  separateNamesakes(standings, latestMatches);
  return { event, standings, ratingHistory, latestMatches };
}

/**
 * @param {HTMLElement} main
 * @param {string} teamId
 * @param {TeamPageData} data
 */
function draw(
  main,
  teamId,
  { event, standings, ratingHistory, latestMatches },
) {
  const team = standings.standings.find((row) => row.id === teamId);
  if (!team) {
    throw new Refusal(404, 'that team has not played in this event');
  }
  const firstColumn = latestMatchesCard(event.id, team, latestMatches);
  const secondColumn = h(
    'div',
    {},
    ratingCard(team, ratingHistory),
    headToHeadCard(team, standings),
  );
  patch(
    main,
    eventHeading(event, team.name),
    statusNotice(team),
    keyFigures(team, standings),
    placeNote(team, standings),
    h('div', { class: 'columns' }, firstColumn, secondColumn),
  );
}

/** @param {StandingsRow} team */
function statusNotice(team) {
  if (team.status === 'active') {
    return null;
  }
  const text =
    team.status === 'withdrawn'
      ? 'It plays no more. Its earlier results stand.'
      : `Its results are struck. The reason: ${team.disqualified_for}`;
  return h('p', { class: 'finding error-finding' }, statusTag(team), ' ', text);
}

/**
 * @param {StandingsRow} team
 * @param {Standings} standings
 */
function placeNote(team, standings) {
  const credits = creditText(team);
  const tieBreak = tieBreakText(standings, team);
  return note(
    standings.ranking_rule,
    standings.seats > 2 &&
      ` It has played ${count(team.played, 'match', 'matches')}, each with a result against every other seat.`,
    credits && ` It has ${wonDrawnLost(team)}, ${credits}.`,
    tieBreak && ` It is level with the next team, and ${tieBreak}.`,
  );
}

/**
 * @param {StandingsRow} team
 * @param {Standings} standings
 */
function resultFigures(team, standings) {
  if (isSolo(standings)) {
    return standings.ranked_by.map(({ field, name }) => ({
      label: capitalise(name.replace(/^the (fewest|least) /, '')),
      value: figureText(team, field),
    }));
  }
  const figures = [
    { label: 'Points', value: halves(team.points) },
    { label: 'Won–drawn–lost', value: wonDrawnLost(team) },
  ];
  const [{ field, name }] = standings.ranked_by;
  if (field !== 'points') {
    const label = field === 'reached' ? 'Reached' : capitalise(name);
    figures.unshift({ label, value: capitalise(figureText(team, field)) });
  }
  return figures;
}

/**
 * @param {StandingsRow} team
 * @param {Standings} standings
 */
function keyFigures(team, standings) {
  const figures = [
    { label: 'Rank', value: `${team.rank} of ${standings.standings.length}` },
    ...resultFigures(team, standings),
    {
      label: `Rating (${ratingInterval(team)})`,
      value: team.rating.toFixed(0),
    },
    { label: 'Forfeits', value: team.forfeits },
  ];
  const cards = figures.map(({ label, value }) =>
    h('div', { class: 'card' }, h('dt', {}, label), h('dd', {}, value)),
  );
  return h('dl', { class: 'figures' }, cards);
}

/**
 * @param {string} eventId
 * @param {StandingsRow} team
 * @param {Match[]} matches
 */
function latestMatchesCard(eventId, team, matches) {
  const href = url`/events/${eventId}/matches?team=${team.id}`;
  const link = h('a', { href }, 'All its matches');
  return card('Latest matches', matchTable(matches), h('p', {}, link));
}

/**
 * @param {StandingsRow} team
 * @param {RatingPoint[]} history
 */
function ratingCard(team, history) {
  const ownHistory = history.filter(
    (point) => point.finished && point.cycle_ratings[team.id],
  );
  if (ownHistory.length < 2) {
    return null;
  }
  return card('Rating by cycle', ratingChart(ownHistory, [team]));
}

/**
 * @param {Standings} standings
 * @param {StandingsRow} team
 * @returns {Column<{rival: StandingsRow, results: HeadToHead}>[]}
 */
function headToHeadColumns(standings, team) {
  return [
    { heading: '#', cell: ({ rival }) => rival.rank },
    { heading: 'Rival', cell: ({ rival }) => teamLink(standings.event, rival) },
    {
      heading: 'Points',
      cell: ({ rival, results }) =>
        headToHeadLink(standings, team, rival, results),
      alignRight: true,
    },
  ];
}

/**
 * @param {StandingsRow} team
 * @param {Standings} standings
 */
function headToHeadCard(team, standings) {
  const teamIndex = standings.standings.indexOf(team);
  const rows = [];
  for (const [rivalIndex, rival] of standings.standings.entries()) {
    const results = standings.cross_table[teamIndex][rivalIndex];
    if (results) {
      rows.push({ id: rival.id, rival, results });
    }
  }
  if (rows.length === 0 || isSolo(standings)) {
    return null;
  }
  const columns = headToHeadColumns(standings, team);
  return card('Head to head', table('Head to head', columns, rows));
}
