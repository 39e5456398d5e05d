// An event's matches, a page at a time.

import { fetchJson, url } from '../api.js';
import { h } from '../dom.js';
import { findSeries } from '../parts/bracket-layout.js';
import { capitalise, card, linkButton } from '../parts/elements.js';
import { eventHeading } from '../parts/event-heading.js';
import { field, form, select, submittedValues } from '../parts/forms.js';
import { matchTable } from '../parts/match-table.js';
import { separateNamesakes } from '../parts/names.js';
import { patch } from '../patch.js';
import { keepDrawn } from '../updates.js';

const PAGE_SIZE = 50;

/** @typedef {Record<string, string>} Query The address's query, which is passed on to the API. */

/**
 * @param {HTMLElement} main
 * @param {string} eventId
 */
export function drawPage(main, eventId) {
  const query = Object.fromEntries(new URLSearchParams(location.search));
  return keepDrawn(
    () => load(eventId, query),
    ({ event, standings, matches }) => {
      const filters = filterForm(standings.standings, query);
      const list = pageOfMatches(matches, query);
      patch(
        main,
        eventHeading(event),
        card(title(standings, query), filters, list),
      );
    },
  );
}

/**
 * Loads one match more than a page, to learn whether there is another page.
 * @param {string} eventId
 * @param {Query} query
 * @returns {Promise<{event: EventListing, standings: Standings, matches: Match[]}>}
 */
async function load(eventId, query) {
  const base = url`/api/events/${eventId}`;
  const parameters = new URLSearchParams({
    ...query,
    // One series is read from its first match.
    reverse: String(!query.pairing),
    all: 'true',
    limit: String(PAGE_SIZE + 1),
  });
  const [event, standings, matches] = await Promise.all([
    fetchJson(base),
    fetchJson(`${base}/standings`),
    fetchJson(`${base}/matches?${parameters}`),
  ]);
  separateNamesakes(standings, matches);
  return { event, standings, matches };
}

/**
 * @param {Standings} standings
 * @param {Query} query
 */
function title(standings, { round, pairing, team, lost }) {
  if (team && lost) {
    return 'Lost matches';
  }
  const place = { round: Number(round), pairing: Number(pairing) };
  const series = findSeries(standings.bracket, place);
  const tables = standings.table_rounds[place.round - 1];
  if (tables && pairing) {
    return `${capitalise(tables.stage)}: the matches of one table`;
  }
  return series
    ? `${capitalise(series.stage)}: the matches of one series`
    : 'Matches';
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
