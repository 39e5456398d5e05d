// The home page, which lists every event.

import { fetchJson, url } from '../api.js';
import { count, fill, h, halves } from '../dom.js';
import {
  card,
  linkButton,
  note,
  rankBadge,
  teamLink,
} from '../parts/elements.js';
import { eventFacts } from '../parts/event-heading.js';
import { workersCard } from '../parts/workers.js';
import { loadAndDraw, subscribe } from '../updates.js';

const MAX_LEADERS = 5;

/**
 * @typedef {object} EventSummary
 * @property {EventListing} event
 * @property {StandingsRow[]} leaders Empty until a match has been played.
 * @property {number} matchCount
 */

/** @param {HTMLElement} main */
export async function drawPage(main) {
  const events = h('div', { class: 'columns' });
  const workers = h('div');
  fill(main, h('h1', {}, 'Events'), events, workers);

  const refreshWorkers = await loadAndDraw(
    () => fetchJson('/api/workers'),
    (fleet) => fill(workers, workersCard(fleet)),
  );
  const refreshEvents = await loadAndDraw(loadSummaries, (summaries) =>
    fill(events, summaries.map(eventCard)),
  );
  subscribe('', {
    changed() {
      refreshEvents();
      refreshWorkers();
    },
  });
}

async function loadSummaries() {
  /** @type {EventListing[]} */
  const events = await fetchJson('/api/events');
  return Promise.all(events.map(loadSummary));
}

/**
 * @param {EventListing} event
 * @returns {Promise<EventSummary>}
 */
async function loadSummary(event) {
  const path = url`/api/events/${event.id}/standings`;
  /** @type {Standings} */
  const { standings, matches: matchCount } = await fetchJson(path);
  const leaders = matchCount > 0 ? standings.slice(0, MAX_LEADERS) : [];
  return { event, leaders, matchCount };
}

/** @param {EventSummary} summary */
function eventCard({ event, leaders, matchCount }) {
  const title = h('a', { href: url`/events/${event.id}` }, event.name);
  return card(
    title,
    eventFacts(event),
    leaderList(event.id, leaders),
    matchCountNote(matchCount),
    eventLinks(event),
  );
}

/**
 * @param {string} eventId
 * @param {StandingsRow[]} leaders
 */
function leaderList(eventId, leaders) {
  const items = leaders.map((row) => {
    const points = h('b', {}, halves(row.points));
    return h('li', {}, rankBadge(row.rank), teamLink(eventId, row), points);
  });
  return h('ol', { class: 'leaders' }, items);
}

/** @param {number} matchCount */
function matchCountNote(matchCount) {
  if (matchCount === 0) {
    return note('No results yet.');
  }
  return note(`${count(matchCount, 'match', 'matches')} so far.`);
}

/** @param {EventListing} event */
function eventLinks(event) {
  const href = url`/events/${event.id}`;
  const links = [h('a', { class: 'button primary', href }, 'Standings')];
  if (event.staged && event.served) {
    links.push(linkButton(`${href}/projector`, 'Watch the show'));
  }
  return h('p', { class: 'row' }, links);
}
