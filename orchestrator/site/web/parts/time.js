// Dates and times. The API gives them as ISO 8601 text.

import { h } from '../dom.js';

/** @type {{name: Intl.RelativeTimeFormatUnit, seconds: number}[]} */
const LARGER_UNITS = [
  { name: 'day', seconds: 86400 },
  { name: 'hour', seconds: 3600 },
  { name: 'minute', seconds: 60 },
];

/**
 * A time in the reader's own zone and language.
 * @param {string} time
 */
export function localTime(time) {
  const text = new Date(time).toLocaleString([], {
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    hour: '2-digit',
    minute: '2-digit',
  });
  return h('time', { datetime: time }, text);
}

/**
 * Words such as "in 3 hours", in the largest unit of which at least two are left.
 * @param {string} time
 */
function timeLeft(time) {
  const seconds = Math.max(0, (Date.parse(time) - Date.now()) / 1000);
  const words = new Intl.RelativeTimeFormat('en');
  for (const unit of LARGER_UNITS) {
    if (seconds >= 2 * unit.seconds) {
      return words.format(Math.round(seconds / unit.seconds), unit.name);
    }
  }
  return words.format(Math.round(seconds), 'second');
}

/**
 * A time that is still to come, with the time left until it, which keeps itself up to date.
 * @param {string} time
 * @returns {Child}
 */
export function timeWithCountdown(time) {
  const countdown = h('span', { 'data-until': time }, timeLeft(time));
  return [localTime(time), ', ', countdown];
}

function updateCountdowns() {
  for (const countdown of document.querySelectorAll('[data-until]')) {
    const time = countdown.getAttribute('data-until') ?? '';
    countdown.textContent = timeLeft(time);
  }
}

setInterval(updateCountdowns, 1000);
