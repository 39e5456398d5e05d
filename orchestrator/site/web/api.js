// Requests to the daemon. A token is sent only where a page or a private event asks for it, so a
// public page never shows more than the public sees.

import { BASE_PATH } from './base-path.js';
import { h } from './dom.js';
import { zonedTimeText } from './parts/time.js';
import { setClockBy } from './server-clock.js';
import { anyStoredToken } from './tokens.js';

const UNAUTHORIZED = 401;
const TOO_LARGE = 413;
const UNREACHABLE =
  "The server can't be reached. Check your connection, and try again.";
/** The status of an upload that fails its check. The answer is still the upload's report. */
const UPLOAD_NOT_ACCEPTED = 422;
/** How long the browser has to save a file before its content is freed. */
const SAVE_TIME_MS = 60_000;

/**
 * @typedef {object} RequestOptions
 * @property {string | null} [token]
 * @property {string} [method] By default POST if there is a body, and GET if there is none.
 * @property {unknown} [body] A file is sent as it is, and anything else as JSON.
 * @property {string} [requestId] A write that has one acts once, however often it is sent.
 */

/** An error that says why a request was not carried out, in a sentence for the reader. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} reason As the API words it, with no capital and no full stop.
   */
  constructor(status, reason) {
    super(`${reason[0].toUpperCase()}${reason.slice(1)}.`);
    this.status = status;
    this.needsToken = status === UNAUTHORIZED;
  }
}

/**
 * A template tag that escapes each value for use in a URL. A path that starts with a slash starts
 * from the site's own.
 * @param {TemplateStringsArray} parts
 * @param {...(string | number)} values
 */
export function url(parts, ...values) {
  const text = String.raw(parts, ...values.map(encodeURIComponent));
  return text.startsWith('/') ? BASE_PATH + text : text;
}

/** `randomUUID` would do, but a site that is served over plain HTTP does not have it. */
export function newRequestId() {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

/** @param {unknown} body */
function encodeBody(body) {
  if (body === undefined || body instanceof Blob) {
    return body;
  }
  return JSON.stringify(body);
}

/**
 * @param {string} path
 * @param {RequestOptions} options
 * @returns {Promise<Response>}
 */
async function request(path, { token, method, body, requestId }) {
  const defaultMethod = body === undefined ? 'GET' : 'POST';
  const headers = new Headers();
  if (token) {
    headers.set('Authorization', `Bearer ${token}`);
  }
  if (requestId) {
    headers.set('Idempotency-Key', requestId);
  }
  const response = await fetch(path, {
    method: method ?? defaultMethod,
    headers,
    body: encodeBody(body),
  }).catch((cause) => {
    throw new Error(UNREACHABLE, { cause });
  });
  setClockBy(response);
  if (response.ok || response.status === UPLOAD_NOT_ACCEPTED) {
    return response;
  }
  if (response.status === UNAUTHORIZED && !token && anyStoredToken()) {
    return request(path, { token: anyStoredToken(), method, body, requestId });
  }
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(response.status, reasonOf(response.status, answer, token));
}

/**
 * The API words a few refusals for programs, and a proxy's have no reason at all.
 * @param {number} status
 * @param {{error?: string, deadline?: string}} answer
 * @param {string | null | undefined} token
 */
function reasonOf(status, { error, deadline }, token) {
  if (deadline) {
    return `the deadline passed on ${zonedTimeText(deadline)}`;
  }
  if (status === UNAUTHORIZED && !token) {
    return "this is kept to the class's teams; sign in with your token";
  }
  if (error) {
    return error;
  }
  return status === TOO_LARGE
    ? 'that file is too large for this site'
    : 'the server is not answering just now; try again in a moment';
}

/**
 * @param {string} path
 * @param {RequestOptions} [options]
 * @returns {Promise<any>}
 */
export async function fetchJson(path, options = {}) {
  const response = await request(path, options);
  return response.json();
}

/**
 * @param {string} fileName
 * @param {Blob} content
 */
export function saveFile(fileName, content) {
  const href = URL.createObjectURL(content);
  h('a', { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVE_TIME_MS);
}

/**
 * Saves an answer as a file. A plain link would not do, since it can't carry a token.
 * @param {string} path
 * @param {string} fileName
 * @param {string | null} token
 */
export async function download(path, fileName, token) {
  const response = await request(path, { token });
  saveFile(fileName, await response.blob());
}
