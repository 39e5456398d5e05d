// Says what a ruling would do, and asks whether to make it.

import { fetchJson, newRequestId, url } from '../api.js';
import { fill, h } from '../dom.js';
import { errorMessage, note } from '../parts/elements.js';
import { actionHandler, field, select } from '../parts/forms.js';
import { oneAtATime } from '../updates.js';

/**
 * A ruling as the API takes it, without its reason.
 * @typedef {{act: string, match?: string, team?: string, bot?: string}} Order
 */

/**
 * Each ruling's words, and what becomes of its reason, by the API's name for it.
 * @type {Record<string, {verb: string, reason?: 'public' | 'private'}>}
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
};

const REASON_NOTES = {
  public: 'Everyone can read the reason.',
  private: 'Only you can read the reason.',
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
  const roster = await fetchJson('/api/teams', { token });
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
  const bot =
    order.act === 'substitute' &&
    select(await botChoices(context, order.team ?? ''));
  const effect = h('div', { 'aria-live': 'polite' });
  const output = h('div');
  const body = () => (bot ? { ...order, bot: bot.value } : order);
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
    if (bot && !bot.value) {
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
  if (bot) {
    bot.onchange = preview;
  }
  await preview();
  dialog.show({
    title: `${verb}: ${subject}`,
    content: [
      bot && field('The bot', bot),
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
