// The organiser's rulings.

import { ask, url, watch } from '../api.js';
import { fill, h, table } from '../dom.js';
import { attempt, card, field, select, when } from './common.js';

/** Each ruling's words, and the fields that it needs. @type {Record<string, string[]>} */
const ACTS = {
  start: ['Start a cycle now'],
  release: ['Release the next held round'],
  replay: ['Play a match again', 'match', 'reason'],
  void: ['Void a match', 'match', 'reason'],
  withdraw: ['Withdraw a team', 'team', 'reason'],
  disqualify: ['Disqualify a team', 'team', 'reason'],
  reinstate: ['Reinstate a team', 'team', 'reason'],
  substitute: ["Substitute a team's bot", 'team', 'bot', 'reason'],
};

/** @type {(event: Listing, token: string) => Promise<[HTMLElement, () => unknown]>} */
export async function rulingsCard(event, token) {
  const base = url`/api/events/${event.id}`;
  const [history, output, fields, teams] = [
    h('div'),
    h('div', { 'aria-live': 'polite' }),
    h('div', { class: 'row' }),
    h('datalist', { id: 'teams' }),
  ];
  const act = select(
    Object.entries(ACTS).map(([name, [words]]) => [name, words]),
  );
  /** @type {Record<string, HTMLElement>} */
  const inputs = {
    match: field(
      "The match's id",
      h('input', {
        name: 'match',
        required: true,
        placeholder: `${event.id}-c1-r1-p1-m1`,
      }),
    ),
    team: field(
      "The team's id",
      h('input', { name: 'team', required: true, list: 'teams' }),
    ),
    bot: field(
      'The bot',
      h('input', { name: 'bot', required: true, placeholder: 'upload:12' }),
    ),
    reason: field('Reason', h('input', { name: 'reason', required: true })),
  };
  act.onchange = () =>
    fill(
      fields,
      ACTS[act.value].slice(1).map((name) => inputs[name]),
    );
  const onsubmit = attempt(output, async ({ target }) => {
    const { outcome } = await ask(`${base}/rulings`, {
      token,
      body: { act: act.value, ...Object.fromEntries(new FormData(target)) },
    });
    return h('p', { class: 'finding' }, outcome);
  });
  /** @type {() => Promise<[Entry[], string[]]>} */
  const load = async () => [
    await ask(`${base}/rulings`, { token }),
    (await ask(`${base}/standings`)).standings.map(
      (/** @type {Row} */ row) => row.id,
    ),
  ];
  const refresh = await watch(load, ([entries, ids]) => {
    const rows = entries
      .reverse()
      .map((entry) => [
        when(entry.at),
        [entry.act, entry.match, entry.team, entry.round]
          .filter(Boolean)
          .join(' '),
        entry.reason,
      ]);
    fill(
      history,
      rows.length > 0 && table('History', ['When?', 'What', 'Reason'], rows),
    );
    fill(
      teams,
      ids.map((value) => h('option', { value })),
    );
  });
  return [
    card(
      'Rulings',
      h(
        'form',
        { class: 'row', onsubmit },
        field('Ruling', act),
        fields,
        h('button', {}, 'Make the ruling'),
      ),
      teams,
      output,
      history,
    ),
    refresh,
  ];
}
