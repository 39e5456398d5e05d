// Keeps a page up to date with the daemon's stream of server-sent events.

import { url } from './api.js';

const RECONNECT_DELAY_MS = 2000;
/** How long a page holds still for a press that has not been released. */
const MAX_PRESS_MS = 2000;
/** A click comes this soon after its release, also on a touch screen. */
const CLICK_DELAY_MS = 100;

/** Settles once the reader is not in the middle of a click. */
let clickEnded = Promise.resolve();
addEventListener('pointerdown', () => {
  clickEnded = new Promise((resolve) => {
    const release = () => setTimeout(resolve, CLICK_DELAY_MS);
    addEventListener('pointerup', release, { once: true });
    setTimeout(resolve, MAX_PRESS_MS);
  });
});

/** @typedef {Record<string, (data: any) => unknown>} Handlers By the name of the message. */

/**
 * Wraps `work` so that it never runs twice at once. Calls that come while it runs are answered by
 * one more run.
 * @param {() => Promise<unknown>} work
 * @returns {() => Promise<void>}
 */
export function oneAtATime(work) {
  let isRunning = false;
  let isRequested = false;
  return async () => {
    isRequested = true;
    if (isRunning) {
      return;
    }
    isRunning = true;
    while (isRequested) {
      isRequested = false;
      // There is no need to retry, since the stream asks again when it reconnects.
      await work().catch((error) => console.warn(error));
    }
    isRunning = false;
  };
}

/** @param {boolean} isOffline */
function showOfflineTag(isOffline) {
  const tag = /** @type {HTMLElement} */ (document.getElementById('offline'));
  tag.hidden = !isOffline;
}

/**
 * @param {string} query
 * @param {Handlers} handlers
 * @param {() => void} reconnect Called if the browser gives up reconnecting by itself.
 */
function openStream(query, handlers, reconnect) {
  const stream = new EventSource(`${url`/api/stream`}?${query}`);
  for (const [name, handler] of Object.entries(handlers)) {
    stream.addEventListener(name, ({ data }) => handler(JSON.parse(data)));
  }
  stream.onopen = () => {
    showOfflineTag(false);
    handlers.changed?.({});
  };
  stream.onerror = () => {
    showOfflineTag(true);
    if (stream.readyState === EventSource.CLOSED) {
      setTimeout(reconnect, RECONNECT_DELAY_MS);
    }
  };
  return stream;
}

/**
 * Passes the stream's messages to `handlers`. The `changed` handler is also called on each
 * connection, since messages may have been missed.
 * @param {string} query Names a match or a show whose messages are wanted too. It may be empty.
 * @param {Handlers} handlers
 */
export function subscribe(query, handlers) {
  /** @type {EventSource | undefined} */
  let stream;
  function connect() {
    stream?.close();
    // A browser allows six connections to a site, so tabs in the background give theirs up.
    if (!document.hidden) {
      stream = openStream(query, handlers, connect);
    }
  }
  document.addEventListener('visibilitychange', connect);
  connect();
}

/**
 * Draws what `load` gives. Returns a function that loads it again, and draws it if it differs.
 * @template T
 * @param {() => Promise<T>} load
 * @param {(data: T) => void} draw
 */
export async function loadAndDraw(load, draw) {
  let drawnJson = '';
  async function refresh() {
    const data = await load();
    const json = JSON.stringify(data);
    if (json !== drawnJson) {
      drawnJson = json;
      // Rows could otherwise change places between the press and the release.
      await clickEnded;
      draw(data);
    }
  }
  await refresh();
  return oneAtATime(refresh);
}

/**
 * Draws what `load` gives, now and whenever it changes.
 * @template T
 * @param {() => Promise<T>} load
 * @param {(data: T) => void} draw
 */
export async function keepDrawn(load, draw) {
  const refresh = await loadAndDraw(load, draw);
  subscribe('', { changed: refresh });
}
