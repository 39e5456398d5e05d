// An event's standings page. The columns of its table are in parts/standings-table.js.

import { fetchJson, url } from '../api.js';
import { fill, h } from '../dom.js';
import { bracket } from '../parts/bracket.js';
import { crossTable } from '../parts/cross-table.js';
import { card, linkButton, tag } from '../parts/elements.js';
import { eventHeading } from '../parts/event-heading.js';
import { matchTable } from '../parts/match-table.js';
import { ratingChart } from '../parts/rating-chart.js';
import { standingsTable } from '../parts/standings-table.js';
import { keepDrawn } from '../updates.js';

const LATEST_MATCHES = 6;
const MAX_LIVE_MATCHES = 8;
const MAX_CHARTED_TEAMS = 8;
/** Their bracket already shows who met whom. */
const FORMATS_WITHOUT_CROSS_TABLE = ['knockout', 'double-knockout'];

/**
 * @typedef {object} StandingsPageData
 * @property {EventListing} event
 * @property {Standings} standings
 * @property {RatingPoint[]} ratingHistory
 * @property {Match[]} latestMatches
 * @property {LiveMatch[]} liveMatches
 */

/**
 * @param {HTMLElement} main
 * @param {string} eventId
 */
export function drawPage(main, eventId) {
  return keepDrawn(
    () => load(eventId),
    (data) => draw(main, data),
  );
}

/**
 * @param {string} eventId
 * @returns {Promise<StandingsPageData>}
 */
async function load(eventId) {
  const base = url`/api/events/${eventId}`;
  const [event, standings, ratingHistory, latestMatches, liveMatches] =
    await Promise.all([
      fetchJson(base),
      fetchJson(`${base}/standings`),
      fetchJson(`${base}/ratings`),
      fetchJson(`${base}/matches?reverse=true&limit=${LATEST_MATCHES}`),
      fetchJson(`${base}/live`),
    ]);
  return { event, standings, ratingHistory, latestMatches, liveMatches };
}

/**
 * @param {HTMLElement} main
 * @param {StandingsPageData} data
 */
function draw(main, data) {
  const { standings } = data;
  const mainColumn = card('Standings', standingsTable(standings));
  const sideColumn = h(
    'div',
    {},
    ratingsCard(data.ratingHistory, standings.standings),
    card('Latest matches', matchTable(data.latestMatches)),
  );
  fill(
    main,
    eventHeading(data.event),
    liveMatchLinks(data.liveMatches),
    bracketCard(standings),
    h('div', { class: 'columns wide-first' }, mainColumn, sideColumn),
    crossTableCard(standings),
  );
}

/** @param {LiveMatch[]} matches */
function liveMatchLinks(matches) {
  if (matches.length === 0) {
    return null;
  }
  const links = matches.slice(0, MAX_LIVE_MATCHES).map((match) => {
    const href = url`/matches/${match.id}`;
    return linkButton(href, tag('Live', 'live'), match.names.join(' v '));
  });
  return h('p', { class: 'row on-air' }, links);
}

/** @param {Standings} standings */
function bracketCard(standings) {
  if (standings.bracket.length === 0) {
    return null;
  }
  return card('Bracket', bracket(standings));
}

/**
 * @param {RatingPoint[]} history
 * @param {StandingsRow[]} rows
 */
function ratingsCard(history, rows) {
  if (history.length < 2) {
    return null;
  }
  const teams = rows
    .filter((row) => history.some((point) => point.ratings[row.id]))
    .slice(0, MAX_CHARTED_TEAMS);
  return card('Ratings by cycle', ratingChart(history, teams));
}

/** @param {Standings} standings */
function crossTableCard(standings) {
  if (
    standings.matches === 0 ||
    FORMATS_WITHOUT_CROSS_TABLE.includes(standings.format)
  ) {
    return null;
  }
  return card('Cross table', crossTable(standings));
}
