// The card on which a team hands in its bot.

import { h } from '../dom.js';
import { card, note } from '../parts/elements.js';
import { actionHandler, announcedOutput, field, form } from '../parts/forms.js';
import { sendUpload } from '../parts/send-upload.js';
import { patch } from '../patch.js';
import { jobOf, jobProgress } from './job.js';

const INSTRUCTIONS =
  "Send a zip of your bot's folder, or its source file if it has only one.";

export class UploadCard {
  #input = h('input', { type: 'file', required: true });
  #button = h('button', { class: 'primary' }, 'Upload');
  #notice = h('div');
  #progress = h('div');
  #output = announcedOutput();
  #form;

  /**
   * @param {string} eventId
   * @param {string} token
   * @param {() => Promise<void>} refresh
   */
  constructor(eventId, token, refresh) {
    const send = () => sendUpload(eventId, token, this.#input).finally(refresh);
    const onsubmit = actionHandler(this.#output, send, 'Sending…');
    this.#form = form(onsubmit, field('Your bot', this.#input), this.#button);
    this.element = card(
      'Upload',
      this.#notice,
      this.#form,
      this.#progress,
      this.#output,
    );
  }

  /**
   * @param {EventListing} event
   * @param {HandIn} handIn
   */
  draw(event, handIn) {
    const job = jobOf(handIn, 'upload');
    patch(this.#notice, notice(event, handIn));
    patch(this.#progress, jobProgress(job));
    this.#form.hidden = !handIn.open;
    this.#button.disabled = job !== undefined;
    // Once the server has the file, its own progress says more.
    if (job) {
      this.#output.querySelector('.working')?.remove();
    }
  }
}

/**
 * @param {EventListing} event
 * @param {HandIn} handIn
 * @returns {Child}
 */
function notice({ name, grading }, { open, settled, status }) {
  if (!open) {
    return note(`${name} takes no more uploads.`);
  }
  if (status === 'active' && !settled) {
    return note(INSTRUCTIONS);
  }
  const cause =
    status === 'active' ? 'It has no cycle to come' : `Your team is ${status}`;
  const use =
    grading && status !== 'disqualified'
      ? 'It can still count for your marks.'
      : 'You can still practise with it.';
  const warning = `A new upload will not play in ${name}. ${cause}. ${use}`;
  return [
    h('p', { class: 'finding warning-finding' }, warning),
    note(INSTRUCTIONS),
  ];
}
