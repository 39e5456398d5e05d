// Why a team has its points and its place.

import { count, halves } from '../dom.js';

/** @typedef {StandingsRow | GroupRow} AnyRow */

/**
 * A row's figure by one of the measures that rank it.
 * @param {AnyRow} row
 * @param {string} field
 */
export function figureText(row, field) {
  const figure = /** @type {Record<string, any>} */ (row)[field];
  if (typeof figure !== 'number') {
    return String(figure);
  }
  if (field === 'time_ms') {
    return `${figure.toFixed(3)} ms`;
  }
  return field === 'points_per_match' ? figure.toFixed(3) : halves(figure);
}

/**
 * The tie-break that puts a row above the next, if it took one.
 * @param {{standings: AnyRow[], ranked_by: Criterion[]}} table
 * @param {AnyRow} row
 */
export function tieBreakText({ standings: rows, ranked_by: criteria }, row) {
  const decider = criteria.slice(1).find(({ field }) => field === row.ahead_on);
  if (!decider) {
    return null;
  }
  const next = rows[rows.indexOf(row) + 1];
  const figures = [row, next].map((own) => figureText(own, decider.field));
  return `ahead ${figures.join(' to ')} on ${decider.name}`;
}

/**
 * The wins that a team was given without playing, if there are any.
 * @param {AnyRow} row
 */
export function creditText({ byes, walkovers }) {
  const parts = [];
  if (byes > 0) {
    parts.push(`${count(byes, 'win')} for a bye`);
  }
  if (walkovers > 0) {
    parts.push(`${count(walkovers, 'win')} by walkover`);
  }
  return parts.length > 0 ? `plus ${parts.join(' and ')}` : null;
}

/**
 * The teams that have won, or none if more is to come.
 * @param {Standings} standings
 * @param {EventListing} event
 */
export function winnersOf(standings, event) {
  const isOver = standings.finished && !(event.league && event.waiting_for);
  return isOver && !standings.practice ? leadersOf(standings) : [];
}

/** @param {Standings} standings */
export function leadersOf({ standings: rows }) {
  return rows.filter(
    ({ rank, status }) => rank === 1 && status !== 'disqualified',
  );
}
