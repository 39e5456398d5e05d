// The home page, which lists every event.

import { fetchJson, url } from '../api.js';
import { count, fill, h } from '../dom.js';
import {
  capitalise,
  card,
  linkButton,
  note,
  rankBadge,
  tag,
  teamLink,
} from '../parts/elements.js';
import { eventFacts } from '../parts/event-heading.js';
import { separateNamesakes } from '../parts/names.js';
import { figureText, winnersOf } from '../parts/ranking.js';
import { workersCard } from '../parts/workers.js';
import { patch } from '../patch.js';
import { loadAndDraw, subscribe } from '../updates.js';

const MAX_LEADERS = 5;

/**
 * @typedef {object} EventSummary
 * @property {EventListing} event
 * @property {Standings | null} standings Null for a private event.
 */

/** @param {HTMLElement} main */
export async function drawPage(main) {
  const events = h('div', { class: 'columns' });
  const workers = h('div');
  fill(main, h('h1', {}, 'Events'), events, workers);

  const refreshWorkers = await loadAndDraw(
    () => fetchJson(url`/api/workers`),
    (fleet) => patch(workers, workersCard(fleet)),
  );
  const refreshEvents = await loadAndDraw(loadSummaries, (summaries) =>
    patch(events, summaries.map(eventCard)),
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
  const events = await fetchJson(url`/api/events`);
  return Promise.all(events.map(loadSummary));
}

/**
 * @param {EventListing} event
 * @returns {Promise<EventSummary>}
 */
async function loadSummary(event) {
  if (event.private) {
    return { event, standings: null };
  }
  const path = url`/api/events/${event.id}/standings`;
  /** @type {Standings} */
  const standings = await fetchJson(path);
  separateNamesakes(standings);
  return { event, standings };
}

/** @param {EventSummary} summary */
function eventCard({ event, standings }) {
  const title = h('a', { href: url`/events/${event.id}` }, event.name);
  return card(
    title,
    eventFacts(event),
    results({ event, standings }),
    eventLinks(event),
  );
}

/**
 * @param {EventSummary} summary
 * @returns {Child}
 */
function results({ event, standings }) {
  if (!standings) {
    return note('Its results are kept to its teams.');
  }
  if (standings.matches === 0) {
    return note('No results yet.');
  }
  return [leaderList(event, standings), matchCountNote(standings)];
}

/**
 * @param {EventListing} event
 * @param {Standings} standings
 */
function leaderList(event, standings) {
  const winners = winnersOf(standings, event);
  const [{ field }] = standings.ranked_by;
  const items = standings.standings
    .slice(0, MAX_LEADERS)
    .map((row) =>
      h(
        'li',
        { 'data-key': row.id },
        rankBadge(row.rank),
        teamLink(event.id, row),
        winners.includes(row) && field !== 'reached' && tag('winner', 'live'),
        h('b', {}, capitalise(figureText(row, field))),
      ),
    );
  return h('ol', { class: 'leaders' }, items);
}

/** @param {Standings} standings */
function matchCountNote({ matches, ranked_by: [first] }) {
  return note(`By ${first.name}, after ${count(matches, 'match', 'matches')}.`);
}

/** @param {EventListing} event */
function eventLinks(event) {
  const href = url`/events/${event.id}`;
  const links = [h('a', { class: 'button primary', href }, 'Standings')];
  if (event.served) {
    links.push(linkButton(`${href}/learn`, 'Rules and starters'));
  }
  if (event.staged && event.served) {
    links.push(linkButton(`${href}/projector`, 'Watch the show'));
  }
  return h('p', { class: 'row' }, links);
}
