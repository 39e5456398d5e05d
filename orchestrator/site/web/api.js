// Talks to the daemon. A token is sent only where a page asks for it, so a public page never shows more than the public sees.

import { h } from './dom.js';

/** @type {(parts: TemplateStringsArray, ...values: (string | number)[]) => string} */
export const url = (parts, ...values) =>
  String.raw(parts, ...values.map(encodeURIComponent));

/** @typedef {{token?: string | null, method?: string, body?: unknown}} Options */

export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message[0].toUpperCase() + message.slice(1) + '.');
    this.status = status;
  }
}

/** @type {(path: string, options: Options) => Promise<Response>} */
async function request(
  path,
  { token, body, method = body === undefined ? 'GET' : 'POST' },
) {
  const response = await fetch(path, {
    method,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body:
      body === undefined || body instanceof Blob ? body : JSON.stringify(body),
  });
  // An upload that fails its trial still has its report.
  if (response.ok || response.status === 422) return response;
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(
    response.status,
    answer.error ?? `the server answered ${response.status}`,
  );
}

/** @type {(path: string, options?: Options) => Promise<any>} */
export const ask = async (path, options = {}) =>
  (await request(path, options)).json();

/** @type {(name: string, content: Blob) => void} */
export function save(name, content) {
  const href = URL.createObjectURL(content);
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {(path: string, name: string, token: string | null) => Promise<void>} */
export const download = async (path, name, token) =>
  save(name, await (await request(path, { token })).blob());

/**
 * Runs `work` on each call, but never twice at once. Calls that come meanwhile are answered by one more run.
 * @param {() => Promise<unknown>} work
 */
export function inTurn(work) {
  let [isBusy, isOwed] = [false, false];
  return async () => {
    isOwed = true;
    if (isBusy) return;
    for (isBusy = true; isOwed;) {
      isOwed = false;
      // The stream's reconnection asks again.
      await work().catch((error) => console.warn(error));
    }
    isBusy = false;
  };
}

/**
 * Follows the event stream. `changed` is also called on each connection, since news may have been missed.
 * @param {string} query
 * @param {Record<string, (data: any) => unknown>} handlers
 */
export function follow(query, handlers) {
  const offline = /** @type {HTMLElement} */ (
    document.getElementById('offline')
  );
  /** @type {EventSource | undefined} */
  let source;
  const connect = () => {
    source?.close();
    // A browser allows six connections to a site, so tabs in the background give theirs up.
    if (document.hidden) return;
    const own = (source = new EventSource(`/api/stream?${query}`));
    for (const [name, handler] of Object.entries(handlers))
      own.addEventListener(name, (event) => handler(JSON.parse(event.data)));
    own.onopen = () => {
      offline.hidden = true;
      handlers.changed?.({});
    };
    own.onerror = () => {
      offline.hidden = false;
      if (own.readyState === EventSource.CLOSED) setTimeout(connect, 2000);
    };
  };
  document.addEventListener('visibilitychange', connect);
  connect();
}

/**
 * Draws what `load` gives, now and whenever that changes. Returns a way to look again.
 * @template T
 * @param {() => Promise<T>} load
 * @param {(data: T) => void} draw
 */
export async function watch(load, draw) {
  let drawn = '';
  const look = async () => {
    const data = await load();
    if (drawn !== (drawn = JSON.stringify(data))) draw(data);
  };
  await look();
  return inTurn(look);
}

/** @type {<T>(load: () => Promise<T>, draw: (data: T) => void) => Promise<() => Promise<void>>} */
export async function keepDrawn(load, draw) {
  const changed = await watch(load, draw);
  follow('', { changed });
  return changed;
}
