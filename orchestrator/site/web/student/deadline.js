// A team's deadline, in the reader's time zone and by the server's clock.

import { count, h } from '../dom.js';
import { note } from '../parts/elements.js';
import { timeWithCountdown, timeWithZone } from '../parts/time.js';
import { hasPassed } from '../server-clock.js';

const LOOK_INTERVAL_MS = 1000;

/** @typedef {Pick<HandIn, 'deadline' | 'closes' | 'open' | 'late'>} Terms */

/**
 * The deadline, and what being late costs.
 * @param {EventListing} event
 * @param {Terms} terms
 * @returns {Child}
 */
export function deadlineText({ grading }, { deadline, closes, open, late }) {
  if (!deadline || !closes) {
    return null;
  }
  if (!open) {
    return note('The deadline passed on ', timeWithZone(deadline), '.');
  }
  const when = late
    ? ['The deadline passed on ', timeWithZone(deadline), '.']
    : ['Deadline: ', timeWithCountdown(deadline, timeWithZone)];
  if (closes === deadline || !grading) {
    return h('p', {}, when);
  }
  const free =
    grading.late_days > 0
      ? `, after ${count(grading.late_days, 'free day')}`
      : '';
  const cost = `. Each day begun costs ${grading.late_penalty}% of the marks${free}.`;
  return [
    h('p', { class: late ? 'finding warning-finding' : null }, when),
    note('Late uploads are taken until ', timeWithZone(closes), cost),
  ];
}

/** @param {Terms} terms */
function isOutdated({ deadline, closes, open, late }) {
  return (!late && hasPassed(deadline)) || (open && hasPassed(closes));
}

/**
 * Calls `refresh` once a deadline on the page has passed, since the daemon sends no word of that.
 * @param {() => Terms[]} drawnTerms
 * @param {() => unknown} refresh
 */
export function watchDeadlines(drawnTerms, refresh) {
  setInterval(() => {
    if (drawnTerms().some(isOutdated)) {
      refresh();
    }
  }, LOOK_INTERVAL_MS);
}
