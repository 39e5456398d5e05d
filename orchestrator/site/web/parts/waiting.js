// What an event is waiting for, in words.

/** @type {Record<NonNullable<EventListing['waiting_for']>, string>} */
const TEXTS = {
  start: 'Waiting for the organiser to start the event',
  deadline: 'Waiting for the deadline for uploads',
  checks: 'Waiting for the last uploads to be checked',
  teams: 'Waiting for enough teams to play',
  release: 'Waiting for the organiser to release the next round',
  workers: 'Waiting for a worker to play the matches',
  matches: 'Waiting for matches to be played',
  show: 'Waiting for the show to reach its end',
  schedule: 'Waiting for the next cycle in the schedule',
};

/** @param {EventListing} event */
export function waitingText({ waiting_for: waitingFor, held_round: round }) {
  if (round) {
    return `Round ${round} is held until the organiser releases it`;
  }
  return waitingFor ? TEXTS[waitingFor] : 'Finished';
}
