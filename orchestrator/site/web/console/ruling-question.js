// Says what a ruling would do, and asks whether to make it.

import { fetchJson, newRequestId, url } from '../api.js';
import { fill, h } from '../dom.js';
import { errorMessage, note } from '../parts/elements.js';
import { actionHandler, field, select } from '../parts/forms.js';
import { oneAtATime } from '../updates.js';

/**
 * A ruling as the API takes it, without its reason and its detail.
 * @typedef {{act: string, match?: string, team?: string}} Order
 */

/**
 * Each ruling's words, and what becomes of its reason, by the API's name for it.
 * @type {Record<string, {verb: string, reason?: 'public' | 'private' | 'team'}>}
 */
const RULINGS = {
  start: { verb: 'Start a cycle' },
  release: { verb: 'Release the round' },
  void: { verb: 'Void', reason: 'public' },
  replay: { verb: 'Play again', reason: 'public' },
  unvoid: { verb: 'Take the void back', reason: 'public' },
  withdraw: { verb: 'Withdraw', reason: 'private' },
  disqualify: { verb: 'Disqualify', reason: 'public' },
  reinstate: { verb: 'Reinstate', reason: 'private' },
  substitute: { verb: 'Substitute', reason: 'private' },
  extend: { verb: 'Extend the deadline', reason: 'team' },
  adjust: { verb: 'Adjust the marks', reason: 'team' },
  regrade: { verb: 'Grade afresh', reason: 'team' },
  publish: { verb: 'Publish' },
};

const REASON_NOTES = {
  public: 'Everyone can read the reason.',
  private: 'Only you can read the reason.',
  team: 'You and the team can read the reason.',
};

/**
 * A button that asks about a ruling.
 * @param {ConsoleContext} context
 * @param {Order} order
 * @param {string} subject The name of its team, its match or its event.
 */
export function rulingButton(context, order, subject) {
  const onclick = context.dialog.handler(() =>
    askAboutRuling(context, order, subject),
  );
  return h('button', { onclick }, `${RULINGS[order.act].verb}…`);
}

/**
 * The bots that can be substituted for a team's, after an entry that chooses none.
 * @param {ConsoleContext} context
 * @param {string} teamId
 */
async function botChoices({ event, token }, teamId) {
  const choices = [{ value: '', text: 'Choose a bot' }];
  /** @type {RosterTeam[]} */
  const roster = await fetchJson(url`/api/teams`, { token });
  if (event.uploads && roster.some(({ id }) => id === teamId)) {
    const path = url`/api/events/${event.id}/uploads?team=${teamId}`;
    /** @type {Upload[]} */
    const uploads = await fetchJson(path, { token });
    for (const { id, at } of uploads.filter(({ accepted }) => accepted)) {
      const text = `Upload ${id}, of ${new Date(at).toLocaleString()}`;
      choices.push({ value: `upload:${id}`, text });
    }
  }
  for (const name of event.house_bots) {
    choices.push({ value: `house:${name}`, text: `house:${name}` });
  }
  return choices;
}

/**
 * What the organiser must fill in for a ruling, other than its reason.
 * @param {ConsoleContext} context
 * @param {Order} order
 * @returns {Promise<{label: string, control: HTMLInputElement | HTMLSelectElement, read: () => object} | null>}
 */
async function detailOf(context, { act, team }) {
  if (act === 'substitute') {
    const control = select(await botChoices(context, team ?? ''));
    return { label: 'The bot', control, read: () => ({ bot: control.value }) };
  }
  if (act === 'extend') {
    const control = h('input', { type: 'datetime-local' });
    const read = () => ({ until: new Date(control.value).toISOString() });
    return { label: 'Its new deadline, in your time zone', control, read };
  }
  if (act === 'adjust') {
    const control = h('input', { type: 'number', step: 'any' });
    const read = () => ({ marks: control.valueAsNumber });
    return {
      label: 'Marks to add, or with a minus to take off',
      control,
      read,
    };
  }
  return null;
}

/**
 * @param {ConsoleContext} context
 * @param {Order} order
 * @param {string} subject
 */
async function askAboutRuling(context, order, subject) {
  const { event, token, dialog } = context;
  const { verb, reason: privacy } = RULINGS[order.act];
  const path = url`/api/events/${event.id}/rulings`;
  const requestId = newRequestId();
  const reason = h('input', { required: Boolean(privacy), pattern: '.*\\S.*' });
  const detail = await detailOf(context, order);
  const effect = h('div', { 'aria-live': 'polite' });
  const output = h('div');
  const body = () => ({ ...order, ...detail?.read() });
  let isBeingMade = false;

  const confirmButton = h('button', { class: 'danger', disabled: true }, verb);
  confirmButton.onclick = actionHandler(output, async () => {
    if (!reason.reportValidity()) {
      return;
    }
    const request = {
      token,
      requestId,
      body: { ...body(), reason: reason.value },
    };
    isBeingMade = true;
    try {
      const { outcome } = await fetchJson(path, request);
      dialog.close();
      context.announce(outcome);
    } finally {
      isBeingMade = false;
    }
  });

  const preview = oneAtATime(async () => {
    if (isBeingMade) {
      return;
    }
    if (detail && !detail.control.value) {
      confirmButton.disabled = true;
      fill(effect);
      return;
    }
    try {
      const request = { token, body: { ...body(), dry_run: true } };
      const { outcome } = await fetchJson(path, request);
      fill(effect, h('p', { class: 'finding' }, outcome));
      confirmButton.disabled = false;
    } catch (error) {
      fill(effect, errorMessage(error));
      confirmButton.disabled = true;
    }
  });
  if (detail) {
    detail.control.oninput = preview;
  }
  await preview();
  dialog.show({
    title: `${verb}: ${subject}`,
    content: [
      detail && field(detail.label, detail.control),
      effect,
      privacy && [field('Reason', reason), note(REASON_NOTES[privacy])],
      output,
    ],
    buttons: confirmButton,
    closeText: 'Cancel',
    // The show may move on meanwhile.
    onChange: preview,
  });
}
