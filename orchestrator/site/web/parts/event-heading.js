// The top of an event's pages: its name, its state and its tabs.

import { url } from '../api.js';
import { count, h } from '../dom.js';
import { capitalise, tag } from './elements.js';
import { timeWithCountdown } from './time.js';

/** @param {EventListing} event */
function stateTag(event) {
  if (event.playing) {
    const text = event.staged ? 'Results are kept for the show' : 'Playing now';
    return tag(
      event.held_round ? `Round ${event.held_round} is held` : text,
      'live',
    );
  }
  if (event.next_cycle) {
    return null;
  }
  return tag(event.cycles > 0 ? 'Finished' : 'Not started');
}

/** @param {EventListing} event */
function nextCycle(event) {
  if (!event.next_cycle) {
    return null;
  }
  const label = event.league ? 'Next cycle: ' : 'Starts: ';
  const time = timeWithCountdown(event.next_cycle);
  return h('span', { class: 'quiet' }, label, time);
}

/**
 * A line with an event's game, its format and how far it has got.
 * @param {EventListing} event
 */
export function eventFacts(event) {
  const format = event.format.replace('groups-', 'groups, then ');
  const tags = [tag(capitalise(event.game)), tag(capitalise(format))];
  if (event.league) {
    tags.push(tag(count(event.cycles, 'cycle')));
  }
  return h('p', { class: 'facts' }, tags, stateTag(event), nextCycle(event));
}

/**
 * @param {string} href
 * @param {string} text
 */
function tab(href, text) {
  const isCurrent = href === location.pathname;
  return h('a', { href, 'aria-current': isCurrent ? 'page' : null }, text);
}

/** @param {EventListing} event */
function eventTabs(event) {
  const tabs = [
    tab(url`/events/${event.id}`, 'Standings'),
    tab(url`/events/${event.id}/matches`, 'Matches'),
  ];
  if (event.served) {
    tabs.push(tab(url`/events/${event.id}/learn`, 'Learn'));
  }
  if (event.served && !event.private) {
    tabs.push(tab(url`/events/${event.id}/projector`, 'Projector'));
  }
  return h('nav', { class: 'tabs', 'aria-label': 'Event' }, tabs);
}

/**
 * Makes the heading, and gives the document the same title.
 * @param {EventListing} event
 * @param {string} [title] If it is not the event's name, a link to the event goes above it.
 */
export function eventHeading(event, title = event.name) {
  document.title = `${title} · mazearena`;
  const titles = h('div', {}, h('h1', {}, title), eventFacts(event));
  if (title !== event.name) {
    const href = url`/events/${event.id}`;
    titles.prepend(h('a', { class: 'quiet', href }, event.name));
  }
  return h(
    'div',
    { class: 'heading', 'data-key': 'heading' },
    titles,
    eventTabs(event),
  );
}
