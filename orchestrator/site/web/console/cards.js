// The organiser's view of an event: what it waits for, its bracket, its teams and its history.

import { h } from '../dom.js';
import { bracket } from '../parts/bracket.js';
import { capitalise, card, note, statusTag } from '../parts/elements.js';
import { findTeams } from '../parts/names.js';
import { table } from '../parts/table.js';
import { localTime, timeWithCountdown } from '../parts/time.js';
import { waitingText } from '../parts/waiting.js';
import { matchButton, pickPairing, teamButton } from './pickers.js';
import { rulingButton } from './ruling-question.js';

/** @import {Column} from '../parts/table.js' */

/**
 * What the event is waiting for, with the rulings that let it go on.
 * @param {ConsoleContext} context
 */
export function statusCard(context) {
  const { event } = context;
  const acts = event.held_round ? ['release', 'start'] : ['start'];
  const buttons = acts.map((act) => {
    const button = rulingButton(context, { act }, event.name);
    // One must not turn into the other under the pointer.
    button.dataset.key = act;
    return button;
  });
  return card(
    'Event',
    h('p', { role: 'status' }, h('b', {}, waitingText(event))),
    event.next_cycle &&
      note('Next cycle: ', timeWithCountdown(event.next_cycle)),
    h('p', { class: 'row' }, buttons),
  );
}

/**
 * @param {ConsoleContext} context
 * @param {Standings} standings
 * @param {ShowPairing | null} current
 */
export function pickableBracket(context, standings, current) {
  const cycle = standings.latest_cycle;
  return bracket(standings, {
    current,
    controls: {
      team: ({ id }, name) => teamButton(context, id, name, 'team'),
      series(series, label, points) {
        const title = capitalise(series.stage);
        const onclick = context.dialog.handler(() =>
          pickPairing(context, { ...series, cycle }, title),
        );
        const attributes = {
          class: 'points',
          title: label,
          'aria-label': label,
          onclick,
        };
        return h('button', attributes, points);
      },
    },
  });
}

/**
 * @param {ConsoleContext} context
 * @param {string} query
 */
export function teamList(context, query) {
  if (context.teams.size === 0) {
    return note('The teams appear when the first cycle starts.');
  }
  const teams = findTeams([...context.teams.values()], query);
  // An order by rank would move the buttons about.
  teams.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  const items = teams.map((team) =>
    h(
      'li',
      { 'data-key': team.id },
      teamButton(context, team.id, [team.name, statusTag(team)]),
    ),
  );
  return h('ol', { class: 'row', 'aria-label': 'Teams' }, items);
}

/**
 * @param {ConsoleContext} context
 * @param {HistoryEntry} entry
 * @returns {Child}
 */
function describeEntry(
  context,
  { act, match, team, round, upload, until, marks },
) {
  const entered = team && context.teams.get(team);
  return [
    `${act} `,
    match && matchButton(context, match),
    entered ? teamButton(context, entered.id, entered.name) : team,
    round ? ` round ${round}` : null,
    upload ? ` upload ${upload}` : null,
    until && [' until ', localTime(until)],
    marks === undefined ? null : ` by ${marks}`,
  ];
}

/**
 * @param {ConsoleContext} context
 * @param {HistoryEntry[]} entries Oldest first.
 */
export function historyCard(context, entries) {
  if (entries.length === 0) {
    return null;
  }
  /** @type {Column<HistoryEntry>[]} */
  const columns = [
    {
      heading: 'When',
      cell: (entry) => localTime(entry.at),
      hideOnPhone: true,
    },
    { heading: 'What', cell: (entry) => describeEntry(context, entry) },
    { heading: 'Reason', cell: (entry) => entry.reason },
  ];
  const numbered = entries.map((entry, index) => ({
    ...entry,
    id: String(index),
  }));
  return card('History', table('History', columns, numbered.reverse()));
}
