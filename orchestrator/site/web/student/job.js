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

/**
 * @param {HandIn} handIn
 * @param {Job['kind']} kind
 */
export function jobOf({ jobs }, kind) {
  return jobs.find((job) => job.kind === kind);
}

/** @param {Job | undefined} job */
export function jobProgress(job) {
  if (!job) {
    return null;
  }
  return h(
    'p',
    { class: 'job' },
    h('span', { role: 'status' }, `${TEXTS[job.kind][job.stage]}…`),
    ' ',
    timeSince(job.since),
  );
}
