// Dates and times. The API gives them as ISO 8601 text.

import { h } from '../dom.js';
import { serverNow } from '../server-clock.js';

/** @type {{name: Intl.RelativeTimeFormatUnit, seconds: number}[]} */
const LARGER_UNITS = [
  { name: 'day', seconds: 86400 },
  { name: 'hour', seconds: 3600 },
  { name: 'minute', seconds: 60 },
];

/** @type {Intl.DateTimeFormatOptions} */
const TIME_PARTS = {
  weekday: 'short',
  day: 'numeric',
  month: 'short',
  hour: '2-digit',
  minute: '2-digit',
};

/**
 * A time in the reader's own zone and language.
 * @param {string} time
 */
export function localTime(time) {
  const text = new Date(time).toLocaleString([], TIME_PARTS);
  return h('time', { datetime: time }, text);
}

/**
 * The same with the zone's name, for a time that must not be mistaken.
 * @param {string} time
 */
export function zonedTimeText(time) {
  const date = new Date(time);
  return date.toLocaleString([], { ...TIME_PARTS, timeZoneName: 'short' });
}

/** @param {string} time */
export function timeWithZone(time) {
  return h('time', { datetime: time }, zonedTimeText(time));
}

/**
 * Words such as "in 3 hours", in the largest unit of which at least two are left.
 * @param {string} time
 */
function timeLeft(time) {
  const seconds = (Date.parse(time) - serverNow()) / 1000;
  if (seconds < 1) {
    return 'now';
  }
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
 * @param {(time: string) => Child} [show]
 * @returns {Child}
 */
export function timeWithCountdown(time, show = localTime) {
  const countdown = h('span', { 'data-until': time }, timeLeft(time));
  return [show(time), ', ', countdown];
}

/** @param {string} time */
function secondsSince(time) {
  const seconds = Math.max(0, (serverNow() - Date.parse(time)) / 1000);
  return `${Math.round(seconds)} s`;
}

/**
 * The seconds since a time, which keep themselves up to date.
 * @param {string} time
 */
export function timeSince(time) {
  return h('span', { 'data-since': time }, secondsSince(time));
}

function updateCountdowns() {
  for (const countdown of document.querySelectorAll('[data-until]')) {
    const time = countdown.getAttribute('data-until') ?? '';
    countdown.textContent = timeLeft(time);
  }
  for (const counter of document.querySelectorAll('[data-since]')) {
    counter.textContent = secondsSince(
      counter.getAttribute('data-since') ?? '',
    );
  }
}

setInterval(updateCountdowns, 1000);
