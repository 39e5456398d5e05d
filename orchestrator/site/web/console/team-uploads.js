// What opens when the organiser looks at one team's uploads: its deadline, and a form to upload for
// it.

import { fetchJson, url } from '../api.js';
import { h } from '../dom.js';
import { note } from '../parts/elements.js';
import { actionHandler, announcedOutput, field, form } from '../parts/forms.js';
import { localTime } from '../parts/time.js';
import { sendUpload } from '../parts/send-upload.js';
import { uploadList } from '../parts/uploads.js';
import { rulingButton } from './ruling-question.js';

/**
 * @param {RosterTeam} team
 * @param {ConsoleContext} context
 */
export async function showUploads(team, context) {
  const { event, token, dialog } = context;
  const base = url`/api/events/${event.id}`;
  const query = url`?team=${team.id}`;
  /** @type {[Upload[], HandIn]} */
  const [uploads, handIn] = await Promise.all([
    fetchJson(`${base}/uploads${query}`, { token }),
    fetchJson(`${base}/hand-in${query}`, { token }),
  ]);
  const extend = rulingButton(
    context,
    { act: 'extend', team: team.id },
    team.name,
  );
  const deadline = handIn.deadline && [
    h('span', {}, 'Its deadline: ', localTime(handIn.deadline)),
    extend,
  ];
  dialog.show({
    title: team.name,
    content: [
      h('p', { class: 'row centred' }, deadline),
      uploadForm(team, context),
      uploadList(uploads, token, { event, handIn }),
    ],
  });
}

/**
 * @param {RosterTeam} team
 * @param {ConsoleContext} context
 * @returns {Child}
 */
function uploadForm(team, context) {
  const input = h('input', { type: 'file', required: true });
  const reason = h('input', { required: true, pattern: '.*\\S.*' });
  const output = announcedOutput();
  async function submit() {
    const query = url`&team=${team.id}&reason=${reason.value}`;
    await sendUpload(context.event.id, context.token, input, query);
    await showUploads(team, context);
  }
  const onsubmit = actionHandler(
    output,
    submit,
    'Building the bot and trying it…',
  );
  const fields = [field('Its bot', input), field('Reason', reason)];
  return [
    form(onsubmit, fields, h('button', {}, 'Upload for the team')),
    note('Your upload is never late. The team can read the reason.'),
    output,
  ];
}
