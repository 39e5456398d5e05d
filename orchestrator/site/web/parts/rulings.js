// The organiser's rulings: a form to make one, and those made so far.

import { fetchJson, url } from '../api.js';
import { fill, h } from '../dom.js';
import { loadAndDraw } from '../updates.js';
import { card } from './elements.js';
import {
  actionHandler,
  announcedOutput,
  field,
  form,
  select,
  submittedValues,
} from './forms.js';
import { table } from './table.js';
import { localTime } from './time.js';

/** @import {Column} from './table.js' */

/** The id of the list that suggests teams. */
const TEAM_SUGGESTIONS = 'teams';

/**
 * Each ruling's words and the fields that it needs, by the API's name for it. The form opens on the
 * first, with no fields.
 * @type {Record<string, {text: string, fields: string[]}>}
 */
const RULINGS = {
  start: { text: 'Start a cycle now', fields: [] },
  release: { text: 'Release the next held round', fields: [] },
  replay: { text: 'Play a match again', fields: ['match', 'reason'] },
  void: { text: 'Void a match', fields: ['match', 'reason'] },
  withdraw: { text: 'Withdraw a team', fields: ['team', 'reason'] },
  disqualify: { text: 'Disqualify a team', fields: ['team', 'reason'] },
  reinstate: { text: 'Reinstate a team', fields: ['team', 'reason'] },
  substitute: {
    text: "Substitute a team's bot",
    fields: ['team', 'bot', 'reason'],
  },
};

/** @type {Column<HistoryEntry>[]} */
const HISTORY_COLUMNS = [
  { heading: 'When', cell: (entry) => localTime(entry.at), hideOnPhone: true },
  { heading: 'What', cell: describeEntry },
  { heading: 'Reason', cell: (entry) => entry.reason },
];

/**
 * @param {EventListing} event
 * @param {string} token
 */
export async function rulingsCard(event, token) {
  const output = announcedOutput();
  const history = h('div');
  const suggestions = h('datalist', { id: TEAM_SUGGESTIONS });
  const refresh = await loadAndDraw(
    () => loadRulings(event.id, token),
    ({ entries, teamIds }) => {
      const options = teamIds.map((value) => h('option', { value }));
      fill(history, historyTable(entries));
      fill(suggestions, options);
    },
  );
  const element = card(
    'Rulings',
    rulingForm(event.id, token, output),
    suggestions,
    output,
    history,
  );
  return { element, refresh };
}

/**
 * @param {string} eventId
 * @param {string} token
 */
async function loadRulings(eventId, token) {
  const base = url`/api/events/${eventId}`;
  /** @type {HistoryEntry[]} */
  const entries = await fetchJson(`${base}/rulings`, { token });
  /** @type {Standings} */
  const { standings } = await fetchJson(`${base}/standings`);
  return { entries, teamIds: standings.map((row) => row.id) };
}

/** @param {HistoryEntry} entry */
function describeEntry({ act, match, team, round }) {
  return [act, match, team, round].filter(Boolean).join(' ');
}

/** @param {HistoryEntry[]} entries Oldest first. */
function historyTable(entries) {
  if (entries.length === 0) {
    return null;
  }
  const newestFirst = [...entries].reverse();
  return table('History', HISTORY_COLUMNS, newestFirst);
}

/**
 * @param {string} label
 * @param {string} name
 * @param {Record<string, string>} [attributes]
 */
function requiredField(label, name, attributes = {}) {
  return field(label, h('input', { name, required: true, ...attributes }));
}

/**
 * Every field that a ruling may need, by name.
 * @param {string} eventId
 * @returns {Record<string, HTMLElement>}
 */
function rulingFields(eventId) {
  const exampleMatch = `${eventId}-c1-r1-p1-m1`;
  return {
    match: requiredField("The match's id", 'match', {
      placeholder: exampleMatch,
    }),
    team: requiredField("The team's id", 'team', { list: TEAM_SUGGESTIONS }),
    bot: requiredField('The bot', 'bot', { placeholder: 'upload:12' }),
    reason: requiredField('Reason', 'reason'),
  };
}

/**
 * @param {string} eventId
 * @param {string} token
 * @param {HTMLElement} output
 */
function rulingForm(eventId, token, output) {
  const choices = Object.entries(RULINGS).map(([value, { text }]) => ({
    value,
    text,
  }));
  const ruling = select(choices);

  // The fields are made once, so that they keep their text when another ruling is chosen.
  const allFields = rulingFields(eventId);
  const shownFields = h('div', { class: 'row' });
  ruling.onchange = () => {
    const needed = RULINGS[ruling.value].fields.map((name) => allFields[name]);
    fill(shownFields, needed);
  };

  const onsubmit = actionHandler(output, async (submission) => {
    const path = url`/api/events/${eventId}/rulings`;
    const body = { act: ruling.value, ...submittedValues(submission) };
    const { outcome } = await fetchJson(path, { token, body });
    return h('p', { class: 'finding' }, outcome);
  });
  return form(
    onsubmit,
    field('Ruling', ruling),
    shownFields,
    h('button', {}, 'Make the ruling'),
  );
}
