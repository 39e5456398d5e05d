// The card on which a team asks for practice matches, and sees those that it has played.

import { fetchJson, url } from '../api.js';
import { h } from '../dom.js';
import { card, note } from '../parts/elements.js';
import {
  actionHandler,
  announcedOutput,
  field,
  form,
  select,
  submittedValues,
} from '../parts/forms.js';
import { uploadName } from '../parts/uploads.js';
import { patch } from '../patch.js';
import { jobOf, jobProgress } from './job.js';
import { practiceList } from './practice-list.js';

const SERIES_PAIRS = 10;
const INSTRUCTIONS =
  'Practice counts for nothing, and only your team and the organiser can see it. ' +
  'The same seed gives the same map. A series plays ten maps from every seat.';

/**
 * Plays one practice match, and opens its replay.
 * @param {string} eventId
 * @param {string} token
 * @param {object} request As the API takes it.
 */
export async function playAndWatch(eventId, token, request) {
  const path = url`/api/events/${eventId}/practice`;
  const match = await fetchJson(path, { token, body: request });
  location.assign(url`/matches/${match.id}`);
}

export class PracticeCard {
  #form = h('div');
  #progress = h('div');
  #output = announcedOutput();
  #list = h('div');
  #onsubmit;

  /**
   * @param {string} eventId
   * @param {string} token
   * @param {() => Promise<void>} refresh
   */
  constructor(eventId, token, refresh) {
    /** @param {Event} submission */
    async function play(submission) {
      const request = requestOf(submittedValues(submission));
      const { submitter } = /** @type {SubmitEvent} */ (submission);
      if (submitter?.dataset.key !== 'series') {
        return playAndWatch(eventId, token, request);
      }
      const body = { ...request, pairs: SERIES_PAIRS };
      await fetchJson(url`/api/events/${eventId}/practice`, { token, body });
      await refresh();
    }
    this.#onsubmit = actionHandler(this.#output, play, 'Playing…');
    this.element = card(
      'Practice',
      note(INSTRUCTIONS),
      this.#form,
      this.#progress,
      this.#output,
      this.#list,
    );
  }

  /**
   * @param {EventListing} event
   * @param {HandIn} handIn
   * @param {Upload[]} uploads
   * @param {PracticeMatch[]} matches
   */
  draw(event, handIn, uploads, matches) {
    const job = jobOf(handIn, 'practice');
    const accepted = uploads.filter((upload) => upload.accepted);
    patch(this.#form, this.#drawForm(event, handIn, accepted));
    patch(
      this.#progress,
      jobProgress(job),
      jobOf(handIn, 'upload') &&
        note('You can practise once your upload has been checked.'),
    );
    patch(this.#list, practiceList(matches, job !== undefined));
    if (job) {
      this.#output.querySelector('.working')?.remove();
    }
  }

  /**
   * @param {EventListing} event
   * @param {HandIn} handIn
   * @param {Upload[]} accepted
   */
  #drawForm(event, { current, jobs }, accepted) {
    if (!current && accepted.length === 0) {
      return h('p', {}, 'You can practise once an upload has been accepted.');
    }
    const seed = h('input', {
      name: 'seed',
      inputmode: 'numeric',
      pattern: ' *[0-9]* *',
      title: 'A whole number',
      placeholder: 'a new one',
      size: 10,
    });
    const disabled = jobs.length > 0;
    return form(
      this.#onsubmit,
      field('Version', versionList(current, accepted)),
      event.seats > 1 && field('Opponent', opponentList(event, accepted)),
      field('Seed', seed),
      h('button', { class: 'primary', disabled }, 'Play and watch'),
      h('button', { 'data-key': 'series', disabled }, 'Play a series'),
    );
  }
}

/** @param {Record<string, string>} values The form's. */
function requestOf({ upload, opponent, seed }) {
  if (!Number.isSafeInteger(Number(seed))) {
    throw new Error('That seed is too large.');
  }
  return {
    upload: upload ? Number(upload) : undefined,
    opponent,
    seed: seed.trim() ? Number(seed) : undefined,
  };
}

/** @param {BotVersion} version */
function currentName(version) {
  return version.source === 'upload'
    ? `upload ${version.upload}`
    : `the ${version.source}`;
}

/**
 * @param {BotVersion | null} current
 * @param {Upload[]} accepted
 */
function versionList(current, accepted) {
  const choices = accepted.map((upload) => ({
    value: String(upload.id),
    text: uploadName(upload),
  }));
  if (current) {
    choices.unshift({ value: '', text: `Current (${currentName(current)})` });
  }
  const list = select(choices, choices[0].value);
  list.name = 'upload';
  return list;
}

/**
 * @param {EventListing} event
 * @param {Upload[]} accepted
 */
function opponentList({ uploads: terms }, accepted) {
  const houseBots = terms?.opponents ?? [];
  const staffBots = terms?.staff_opponents ?? [];
  const choices = [
    ...houseBots.map((name) => ({ value: name, text: `house:${name}` })),
    ...staffBots.map((name) => ({ value: name, text: name })),
    ...accepted.map((upload) => ({
      value: `upload:${upload.id}`,
      text: uploadName(upload),
    })),
  ];
  // The best house bot is the last.
  const list = select(choices, houseBots.at(-1));
  list.name = 'opponent';
  return list;
}
