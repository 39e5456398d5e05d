// Small pieces that several pages share.

import { url } from '../api.js';
import { count, fill, h } from '../dom.js';

/** @type {(title: string, ...content: Child[]) => HTMLElement} */
export const card = (title, ...content) =>
  h('section', { class: 'card' }, h('h2', {}, title), content);

/** @type {(...content: Child[]) => HTMLElement} */
export const note = (...content) => h('p', { class: 'quiet' }, content);

/** @type {(text: string, kind?: string) => HTMLElement} */
export const tag = (text, kind = '') =>
  h('span', { class: `tag ${kind}` }, text);

/** @type {(text: string) => string} */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(moment: string) => HTMLElement} */
export const when = (moment) =>
  h(
    'time',
    { datetime: moment },
    new Date(moment).toLocaleString([], {
      weekday: 'short',
      day: 'numeric',
      month: 'short',
      hour: '2-digit',
      minute: '2-digit',
    }),
  );

/** @type {(moment: string) => string} */
function fromNow(moment) {
  const seconds = Math.max(0, (Date.parse(moment) - Date.now()) / 1000);
  /** @type {[number, Intl.RelativeTimeFormatUnit][]} */
  const units = [
    [86400, 'day'],
    [3600, 'hour'],
    [60, 'minute'],
  ];
  const [size, unit] = units.find(([size]) => seconds >= 2 * size) ?? [
    1,
    'second',
  ];
  return new Intl.RelativeTimeFormat('en').format(
    Math.round(seconds / size),
    unit,
  );
}

/** @type {(moment: string) => Child} */
export const coming = (moment) => [
  when(moment),
  ', ',
  h('span', { 'data-until': moment }, fromNow(moment)),
];

setInterval(() => {
  for (const element of document.querySelectorAll('[data-until]'))
    element.textContent = fromNow(element.getAttribute('data-until') ?? '');
}, 1000);

/** @type {(event: Listing) => HTMLElement} */
export function status(event) {
  const state = event.playing
    ? tag(
        event.staged ? 'Results are kept for the show' : 'Playing now',
        'live',
      )
    : event.next_cycle
      ? null
      : tag(event.cycles ? 'Finished' : 'Not started');
  return h(
    'p',
    { class: 'facts' },
    tag(capital(event.game)),
    tag(capital(event.format.replace('groups-', 'groups, then '))),
    event.league && tag(count(event.cycles, 'cycle')),
    state,
    event.next_cycle &&
      h(
        'span',
        { class: 'quiet' },
        event.league ? 'Next cycle: ' : 'Starts: ',
        coming(event.next_cycle),
      ),
  );
}

/** @type {(event: string, team: {id: string, name: string}) => HTMLElement} */
export const teamLink = (event, team) =>
  h(
    'a',
    { class: 'name', href: url`/events/${event}/teams/${team.id}` },
    team.name,
  );

/** @type {(event: Listing, title?: string) => HTMLElement} */
export function heading(event, title = event.name) {
  document.title = `${title} · mazearena`;
  /** @type {(href: string, text: string) => HTMLElement} */
  const tab = (href, text) =>
    h(
      'a',
      { href, 'aria-current': href === location.pathname && 'page' },
      text,
    );
  const home = url`/events/${event.id}`;
  return h(
    'div',
    { class: 'heading' },
    h(
      'div',
      {},
      title !== event.name &&
        h('a', { class: 'quiet', href: home }, event.name),
      h('h1', {}, title),
      status(event),
    ),
    h(
      'nav',
      { class: 'tabs', 'aria-label': 'Event' },
      tab(home, 'Standings'),
      tab(`${home}/matches`, 'Matches'),
      event.served && tab(`${home}/projector`, 'Projector'),
    ),
  );
}

/**
 * A handler that runs `work` and shows in `output` what came of it.
 * @param {Element} output
 * @param {(event: any) => Promise<Child | void>} work
 * @param {string} [meanwhile]
 */
export const attempt =
  (output, work, meanwhile) => async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (meanwhile) fill(output, h('p', { class: 'working' }, meanwhile));
    try {
      fill(output, (await work(event)) ?? null);
    } catch (error) {
      fill(
        output,
        h(
          'p',
          { class: 'error', role: 'alert' },
          /** @type {Error} */ (error).message,
        ),
      );
    }
  };

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export const field = (label, control) =>
  h('label', { class: 'field' }, h('span', {}, label), control);

/** @type {(choices: string[][], chosen?: string | null) => HTMLSelectElement} */
export const select = (choices, chosen) =>
  h(
    'select',
    {},
    choices.map(([value, text]) =>
      h('option', { value, selected: value === chosen }, text),
    ),
  );

/**
 * The event that the address names, and a list to choose another.
 * @param {Listing[]} events
 */
export function chooseEvent(events) {
  const event =
    events.find(
      ({ id }) => id === new URLSearchParams(location.search).get('event'),
    ) ?? events[0];
  const list = select(
    events.map(({ id, name }) => [id, name]),
    event?.id,
  );
  list.onchange = () => location.assign(url`?event=${list.value}`);
  return { event, chooser: events.length > 1 && field('Event', list) };
}
