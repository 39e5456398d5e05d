// An event's matches, a page at a time.

import { fetchJson, url } from '../api.js';
import { fill, h } from '../dom.js';
import { card, linkButton } from '../parts/elements.js';
import { eventHeading } from '../parts/event-heading.js';
import { field, form, select, submittedValues } from '../parts/forms.js';
import { matchTable } from '../parts/match-table.js';
import { keepDrawn } from '../updates.js';

const PAGE_SIZE = 50;

/** @typedef {Record<string, string>} Query The address's query, which is passed on to the API. */

/**
 * @param {HTMLElement} main
 * @param {string} eventId
 */
export async function drawPage(main, eventId) {
  const base = url`/api/events/${eventId}`;
  const query = Object.fromEntries(new URLSearchParams(location.search));
  /** @type {[EventListing, Standings]} */
  const [event, standings] = await Promise.all([
    fetchJson(base),
    fetchJson(`${base}/standings`),
  ]);

  const filters = filterForm(standings.standings, query);
  const list = h('div');
  fill(main, eventHeading(event), card('Matches', filters, list));
  await keepDrawn(
    () => loadMatches(eventId, query),
    (matches) => fill(list, pageOfMatches(matches, query)),
  );
}

/**
 * Loads one more than a page, to learn whether there is another page.
 * @param {string} eventId
 * @param {Query} query
 * @returns {Promise<Match[]>}
 */
function loadMatches(eventId, query) {
  const path = url`/api/events/${eventId}/matches`;
  const parameters = new URLSearchParams({
    ...query,
    reverse: 'true',
    all: 'true',
    limit: String(PAGE_SIZE + 1),
  });
  return fetchJson(`${path}?${parameters}`);
}

/**
 * @param {Match[]} matches
 * @param {Query} query
 */
function pageOfMatches(matches, query) {
  const content = [matchTable(matches.slice(0, PAGE_SIZE))];
  if (matches.length > PAGE_SIZE) {
    const lastShown = matches[PAGE_SIZE - 1];
    const nextQuery = new URLSearchParams({ ...query, after: lastShown.id });
    content.push(h('p', {}, linkButton(`?${nextQuery}`, 'Earlier matches')));
  }
  return content;
}

/**
 * @param {StandingsRow[]} teams
 * @param {Query} query
 */
function filterForm(teams, query) {
  return form(
    applyFilters,
    field('Team', teamFilter('team', teams, query)),
    field('Against', teamFilter('opponent', teams, query)),
    h('button', {}, 'Filter'),
  );
}

/**
 * @param {string} parameter Its name in the query.
 * @param {StandingsRow[]} teams
 * @param {Query} query
 */
function teamFilter(parameter, teams, query) {
  const anyTeam = { value: '', text: 'Any' };
  const choices = teams.map(({ id, name }) => ({ value: id, text: name }));
  const list = select([anyTeam, ...choices], query[parameter]);
  list.name = parameter;
  return list;
}

/** @param {Event} submission */
function applyFilters(submission) {
  submission.preventDefault();
  const query = new URLSearchParams(submittedValues(submission));
  location.assign(`?${query}`);
}
