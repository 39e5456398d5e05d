// The time by the server's clock, since the reader's own may be wrong.

/** The `Date` header is in whole seconds, so it is behind by this much on average. */
const HALF_SECOND_MS = 500;

let serverAheadMs = 0;

/** @param {Response} response One that has just come. */
export function setClockBy(response) {
  const sent = Date.parse(response.headers.get('Date') ?? '');
  if (!Number.isNaN(sent)) {
    serverAheadMs = sent + HALF_SECOND_MS - Date.now();
  }
}

/** In milliseconds, as `Date.now` gives it. */
export function serverNow() {
  return Date.now() + serverAheadMs;
}

/** @param {string | null} time */
export function hasPassed(time) {
  return time !== null && Date.parse(time) <= serverNow();
}
