// The page that a student starts from: an event's game, its limits, its messages and a starter.

import { fetchJson, url } from '../api.js';
import { fill, h } from '../dom.js';
import { card, note } from '../parts/elements.js';
import { eventHeading } from '../parts/event-heading.js';
import { table } from '../parts/table.js';
import { patch } from '../patch.js';
import { hasPassed } from '../server-clock.js';
import { deadlineText, watchDeadlines } from '../student/deadline.js';
import { prose } from '../student/prose.js';
import { storedToken } from '../tokens.js';
import { loadAndDraw, subscribe } from '../updates.js';
import { Viewer } from '../viewer/viewer.js';

/** @import {Column} from '../parts/table.js' */
/** @import {Terms} from '../student/deadline.js' */

/** @type {Record<string, string>} */
const LANGUAGE_NAMES = {
  python: 'Python',
  javascript: 'JavaScript',
  java: 'Java',
  c: 'C',
  cpp: 'C++',
  rust: 'Rust',
};

/** @type {Column<Learning['limits'][number]>[]} */
const LIMIT_COLUMNS = [
  { heading: 'Rule', cell: ({ name }) => h('code', {}, name) },
  { heading: 'Here', cell: ({ value }) => h('b', {}, valueText(value)) },
  { heading: 'Meaning', cell: ({ meaning }) => prose(meaning) },
];

/**
 * @param {HTMLElement} main
 * @param {string} eventId
 */
export async function drawPage(main, eventId) {
  const base = url`/api/events/${eventId}`;
  /** @type {Learning} */
  const learning = await fetchJson(`${base}/learn`);
  const top = h('div');
  /** @type {Terms[]} */
  let drawnTerms = [];
  const refresh = await loadAndDraw(
    () => loadEvent(base),
    ({ event, terms }) => {
      drawnTerms = [terms];
      patch(top, eventHeading(event), startCard(event, terms, learning));
    },
  );
  const game = h('div', {}, gameCards(learning), limitsCard(learning));
  const talk = h('div', {}, exchangeCard(learning), protocolCard(learning));
  fill(
    main,
    top,
    exampleCard(base, learning),
    h('div', { class: 'columns' }, game, talk),
  );
  subscribe('', { changed: refresh });
  watchDeadlines(() => drawnTerms, refresh);
}

/**
 * A team that has signed in gets its own deadline, which may be an extension.
 * @param {string} base
 * @returns {Promise<{event: EventListing, terms: Terms}>}
 */
async function loadEvent(base) {
  /** @type {EventListing} */
  const event = await fetchJson(base);
  const deadline = event.uploads?.deadline ?? null;
  const late = hasPassed(deadline);
  const common = { deadline, closes: deadline, late, open: !late };
  const token = storedToken('team');
  if (!token) {
    return { event, terms: common };
  }
  const own = fetchJson(`${base}/hand-in`, { token });
  return { event, terms: await own.catch(() => common) };
}

/**
 * @param {EventListing} event
 * @param {Terms} terms
 * @param {Learning} learning
 */
function startCard(event, terms, { languages }) {
  const starters = languages.map((language, index) => {
    const href = url`/api/events/${event.id}/starter?lang=${language}`;
    const style = index === 0 ? 'button primary' : 'button';
    const name = LANGUAGE_NAMES[language] ?? language;
    return h('a', { class: style, href, download: true }, name);
  });
  const myBot = h('a', { href: url`/my-bot?event=${event.id}` }, 'My bot');
  const handIn = event.uploads
    ? [
        'Zip the folder again, and upload it on ',
        myBot,
        ". There you sign in with your team's token, and can watch it practise.",
      ]
    : 'Hand the folder in as your organiser has asked.';
  const steps = [
    [
      'Download a starter. It is a small bot that already plays.',
      h('p', { class: 'row' }, starters),
    ],
    [
      'Unzip it, and change the source file that is named ',
      h('code', {}, 'bot'),
      '. It picks each action.',
    ],
    handIn,
  ];
  const items = steps.map((step) => h('li', {}, step));
  return card(
    'Start here',
    h('ol', { class: 'steps' }, items),
    deadlineText(event, terms),
  );
}

/**
 * @param {string} base
 * @param {Learning} learning
 */
function exampleCard(base, { example }) {
  const title = 'A match to watch';
  if (!example) {
    return card(title, note("The server can't play one just now."));
  }
  const viewer = new Viewer(
    example,
    (from) => fetchJson(`${base}/learn/frames?from=${from}`),
    { isPartOfPage: true },
  );
  return card(title, viewer.element);
}

/**
 * @param {Learning} learning
 * @returns {Child}
 */
function gameCards({ rules, house_bots: houseBots }) {
  const missing = note('The game has no description. Ask the organiser.');
  return [
    card('The rules', rules.length > 0 ? prose(rules) : missing),
    houseBots.length > 0 && card('House bots', prose(houseBots)),
  ];
}

/** @param {unknown} value */
function valueText(value) {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** @param {Learning} learning */
function limitsCard({ limits }) {
  const title = "This event's limits";
  return card(title, table(title, LIMIT_COLUMNS, limits, 'limits'));
}

/** @param {Learning} learning */
function exchangeCard({ exchange, messages }) {
  const lines = exchange.map(({ from_bot: isFromBot, text }) =>
    h(
      'li',
      { class: isFromBot ? 'from-bot' : null },
      h('small', {}, isFromBot ? 'The bot answers' : 'The referee sends'),
      h('pre', { tabindex: 0 }, text),
    ),
  );
  return card(
    'Messages',
    lines.length > 0 && [
      note('The first lines that bot A had in the match above, and its last.'),
      h('ol', { class: 'exchange' }, lines),
    ],
    prose(messages),
  );
}

/** @param {Learning} learning */
function protocolCard({ protocol }) {
  return card(
    'The protocol',
    note('A starter does all of this for you.'),
    prose(protocol),
  );
}
