// An event's standings page. The columns of its table are in parts/standings-table.js.

import { fetchJson, url } from '../api.js';
import { h } from '../dom.js';
import { bracket, bracketLinks, hasBracket } from '../parts/bracket.js';
import { crossTable } from '../parts/cross-table.js';
import { card, linkButton, note, tag, teamLink } from '../parts/elements.js';
import { eventHeading } from '../parts/event-heading.js';
import { commitmentCard } from '../parts/marks.js';
import { matchTable } from '../parts/match-table.js';
import { separateNamesakes, teamSearchBox } from '../parts/names.js';
import { winningReason } from '../parts/podium.js';
import { winnersOf } from '../parts/ranking.js';
import { ratingChart } from '../parts/rating-chart.js';
import {
  groupTable,
  isSolo,
  rankingNote,
  ratingsNote,
  standingsTable,
} from '../parts/standings-table.js';
import { patch } from '../patch.js';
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
  separateNamesakes(standings, latestMatches);
  return { event, standings, ratingHistory, latestMatches, liveMatches };
}

/**
 * @param {HTMLElement} main
 * @param {StandingsPageData} data
 */
function draw(main, data) {
  const { event, standings } = data;
  const winners = winnersOf(standings, event);
  const query = new URLSearchParams(location.search).get('find') ?? '';
  const searchBox = teamSearchBox(query, (text) => {
    history.replaceState(
      null,
      '',
      text ? url`?find=${text}` : location.pathname,
    );
    draw(main, data);
  });
  const mainColumn = card(
    'Standings',
    rankingNote(standings),
    standings.standings.length > 0 && h('p', {}, searchBox),
    standingsTable(standings, query),
    ratingsNote(standings, winners.length > 0),
  );
  // What comes and goes is beside the table, so that it does not move the table about.
  const sideColumn = h(
    'div',
    {},
    liveMatchesCard(data.liveMatches, event),
    card('Latest matches', matchTable(data.latestMatches)),
    ratingsCard(data.ratingHistory, standings.standings),
    commitmentCard(event),
  );
  patch(
    main,
    eventHeading(event),
    winnerBanner(standings, winners),
    bracketCard(standings),
    groupsCard(standings),
    h('div', { class: 'columns wide-first' }, mainColumn, sideColumn),
    crossTableCard(standings),
  );
}

/**
 * @param {Standings} standings
 * @param {StandingsRow[]} winners
 */
function winnerBanner(standings, winners) {
  if (winners.length === 0) {
    return null;
  }
  const links = winners.map((team, index) => [
    index > 0 && ' and ',
    teamLink(standings.event, team),
  ]);
  return h(
    'p',
    { class: 'card winner' },
    winners.length > 1 ? 'The winners: ' : 'The winner: ',
    h('b', {}, links),
    h('small', { class: 'why' }, winningReason(standings, winners[0])),
  );
}

/**
 * @param {LiveMatch[]} matches
 * @param {EventListing} event
 */
function liveMatchesCard(matches, event) {
  if (!event.playing || event.staged) {
    return null;
  }
  const links = matches.slice(0, MAX_LIVE_MATCHES).map(({ id, names }) => {
    const link = linkButton(
      url`/matches/${id}`,
      tag('Live', 'live'),
      names.join(' v '),
    );
    link.dataset.key = id;
    return link;
  });
  return card('Being played', h('p', { class: 'row on-air' }, links));
}

/** @param {Standings} standings */
function bracketCard(standings) {
  if (!hasBracket(standings)) {
    return null;
  }
  const { latest_cycle: cycle, cycles } = standings;
  return card(
    cycle > 1 ? `Bracket of cycle ${cycle}` : 'Bracket',
    cycles > 1 &&
      note(
        'The standings add up every cycle, so they may have another leader.',
      ),
    bracket(standings, { controls: bracketLinks(standings) }),
  );
}

/** @param {Standings} standings */
function groupsCard({ event, groups }) {
  if (groups.length === 0) {
    return null;
  }
  const [{ ranking_rule: rule }] = groups;
  const tables = groups.map((group) => groupTable(event, group));
  return card(
    'Groups',
    note(`${rule} The teams with a ringed rank go on to the knockout.`),
    h('div', { class: 'columns group-tables' }, tables),
  );
}

/**
 * @param {RatingPoint[]} history
 * @param {StandingsRow[]} rows
 */
function ratingsCard(history, rows) {
  const finished = history.filter((point) => point.finished);
  if (finished.length < 2) {
    return null;
  }
  const teams = rows
    .filter((row) => finished.some((point) => point.cycle_ratings[row.id]))
    .slice(0, MAX_CHARTED_TEAMS);
  return card('Ratings by cycle', ratingChart(finished, teams));
}

/** @param {Standings} standings */
function crossTableCard(standings) {
  if (
    standings.matches === 0 ||
    isSolo(standings) ||
    FORMATS_WITHOUT_CROSS_TABLE.includes(standings.format)
  ) {
    return null;
  }
  return card('Cross table', crossTable(standings));
}
