// The form with which a team hands in its bot.

import { fetchJson, url } from '../api.js';
import { count, h } from '../dom.js';
import { codeBlock, note } from './elements.js';
import { actionHandler, announcedOutput, field, form } from './forms.js';
import { localTime, timeWithCountdown } from './time.js';

const MAX_UPLOAD_BYTES = 32 * 1024 * 1024;

const INSTRUCTIONS =
  'Send one source file, or a zip or tarball of its folder. ' +
  'If it passes its trial, it plays from the next cycle.';

/**
 * @param {string} eventId
 * @param {string} token
 * @param {File} file
 * @param {string} [moreQuery] Such as `&team=red`.
 */
export async function sendUpload(eventId, token, file, moreQuery = '') {
  if (file.size > MAX_UPLOAD_BYTES) {
    throw new Error('An upload may have at most 32 MiB.');
  }
  const path = url`/api/events/${eventId}/uploads?name=${file.name}`;
  await fetchJson(path + moreQuery, { token, body: file });
}

/** @param {string} eventId */
function curlExample(eventId) {
  const address = location.origin + url`/api/events/${eventId}/uploads/`;
  return codeBlock(
    `curl -T bot.zip -H "Authorization: Bearer $TOKEN" \\\n  ${address}`,
  );
}

/**
 * The team's own deadline, and what being late costs.
 * @param {EventListing} event
 * @param {HandIn} handIn
 * @returns {Child}
 */
export function deadlineText({ grading }, { deadline, closes, open, late }) {
  if (!deadline || !closes) {
    return null;
  }
  if (!open) {
    return note('The deadline passed on ', localTime(deadline), '.');
  }
  const when = late
    ? ['The deadline passed on ', localTime(deadline), '.']
    : ['Deadline: ', timeWithCountdown(deadline)];
  if (closes === deadline || !grading) {
    return h('p', {}, when);
  }
  const free =
    grading.late_days > 0
      ? `, after ${count(grading.late_days, 'free day')}`
      : '';
  const cost = `. Each day begun costs ${grading.late_penalty}% of the marks${free}.`;
  return [
    h('p', { class: late ? 'finding warning-finding' : null }, when),
    note('Late uploads are taken until ', localTime(closes), cost),
  ];
}

/**
 * @param {EventListing} event
 * @param {string} token
 * @param {() => Promise<void>} afterUpload
 * @returns {Child}
 */
export function uploadForm(event, token, afterUpload) {
  const input = h('input', { type: 'file', required: true });
  async function submit() {
    const files = /** @type {FileList} */ (input.files);
    await sendUpload(event.id, token, files[0]);
    input.value = '';
    await afterUpload();
  }

  const output = announcedOutput();
  const onsubmit = actionHandler(
    output,
    submit,
    'Building the bot and trying it…',
  );
  const button = h('button', { class: 'primary' }, 'Upload');
  return [
    note(INSTRUCTIONS),
    form(onsubmit, field('Your bot', input), button),
    output,
    curlExample(event.id),
  ];
}
