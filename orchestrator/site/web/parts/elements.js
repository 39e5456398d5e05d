// Small elements that several pages share.

import { Refusal, url } from '../api.js';
import { h } from '../dom.js';

/**
 * @param {Child} title
 * @param {...Child} content
 */
export function card(title, ...content) {
  const key = typeof title === 'string' ? title : null;
  return h(
    'section',
    { class: 'card', 'data-key': key },
    h('h2', {}, title),
    content,
  );
}

/**
 * A paragraph in a quieter colour.
 * @param {...Child} content
 */
export function note(...content) {
  return h('p', { class: 'quiet' }, content);
}

/**
 * @param {string} text
 * @param {'' | 'good' | 'bad' | 'live'} [kind]
 */
export function tag(text, kind = '') {
  return h('span', { class: `tag ${kind}` }, text);
}

/** @param {{status: string}} team It gets no tag if it is active. */
export function statusTag({ status }) {
  return status === 'active' ? null : tag(status, 'bad');
}

/**
 * Our own errors are worded for the reader. A browser's, which have other classes, are not.
 * @param {unknown} error What was thrown.
 */
export function errorMessage(error) {
  const isOurs =
    error instanceof Refusal ||
    (error instanceof Error && error.constructor === Error);
  if (!isOurs) {
    console.error(error);
  }
  const message = isOurs
    ? error.message
    : 'Something went wrong. Reload the page, and try again.';
  return h('p', { class: 'error', role: 'alert' }, message);
}

/**
 * Preformatted text, which can be scrolled with the keyboard.
 * @param {string} text
 */
export function codeBlock(text) {
  return h('pre', { tabindex: 0 }, text);
}

/**
 * A link that looks like a button.
 * @param {string} href
 * @param {...Child} content
 */
export function linkButton(href, ...content) {
  return h('a', { class: 'button', href }, content);
}

/**
 * A rank in a circle, which has a medal's colour for the first three.
 * @param {number} rank
 */
export function rankBadge(rank) {
  return h('span', { class: `rank rank-${rank}` }, rank);
}

/** @param {string} name A team's or a worker's. */
export function nameLabel(name) {
  return h('span', { class: 'name' }, name);
}

/**
 * @param {string} eventId
 * @param {{id: string, name: string}} team
 */
export function teamLink(eventId, team) {
  const href = url`/events/${eventId}/teams/${team.id}`;
  return h('a', { class: 'name', href, title: team.id }, team.name);
}

/** @param {string} text */
export function capitalise(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
