// What the server is doing for a team just now.

import { h } from '../dom.js';
import { timeSince } from '../parts/time.js';

/** @type {Record<Job['kind'], Record<Job['stage'], string>>} */
const TEXTS = {
  upload: {
    waiting: 'Your upload is stored, and is waiting for its turn to be checked',
    building: 'Your upload is being built',
    playing: 'Your upload is playing its trial matches',
  },
  practice: {
    waiting: 'Your practice match is waiting for its turn',
    building: 'The bots are being built',
    playing: 'Your practice match is being played',
  },
};
const BUSY_WITH = {
  upload: 'You can practise once your upload has been checked.',
  practice: 'You can upload once your practice is over.',
};

/**
 * A line for the card that starts jobs of one `kind`. A team has only one job at a time.
 * @param {Job | null} job
 * @param {Job['kind']} kind
 * @returns {Child}
 */
export function jobProgress(job, kind) {
  if (!job) {
    return null;
  }
  if (job.kind !== kind) {
    return h('p', { class: 'quiet' }, BUSY_WITH[job.kind]);
  }
  return h(
    'p',
    { class: 'job' },
    h('span', { role: 'status' }, `${TEXTS[kind][job.stage]}…`),
    ' ',
    timeSince(job.since),
  );
}
