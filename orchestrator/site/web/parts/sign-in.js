// Signing in and out with a token, which the browser keeps.

import { Refusal, fetchJson, url } from '../api.js';
import { fill, h } from '../dom.js';
import { storageKey, storedToken } from '../tokens.js';
import { card, errorMessage, note } from './elements.js';
import { actionHandler, field, form } from './forms.js';

/** @import {Role} from '../tokens.js' */
/** @typedef {Identity & {token: string}} Session */

const TITLES = { team: 'My bot', organiser: 'Organiser' };

/**
 * The token in a text, which may have quotes around it or be a whole sign-in link.
 * @param {string} text
 */
function tokenIn(text) {
  return /mza_[0-9a-z]+/i.exec(text)?.[0] ?? null;
}

/** The token in the address's fragment, if any. The fragment is removed, so that none is seen. */
function takeTokenFromAddress() {
  const token = tokenIn(location.hash);
  history.replaceState(null, '', location.pathname + location.search);
  return token;
}

/**
 * Checks a token, and stores it.
 * @param {Role | null} wantedRole Null if either will do.
 * @param {string | null} token
 * @returns {Promise<Session>}
 */
async function startSession(wantedRole, token) {
  if (!token) {
    throw new Error('That is not a token. A token begins with mza_.');
  }
  /** @type {Identity} */
  const identity = await fetchJson(url`/api/me`, { token });
  const role = identity.organiser ? 'organiser' : 'team';
  if (wantedRole && role !== wantedRole) {
    const owner = wantedRole === 'team' ? "a team's" : "the organiser's";
    throw new Refusal(403, `that is not ${owner} token`);
  }
  localStorage.setItem(storageKey(role), token);
  return { ...identity, token };
}

/**
 * Draws the sign-in form, and waits until it is given a good token.
 * @param {HTMLElement} main
 * @param {Role | null} role
 * @param {Child} hint
 * @param {HTMLElement} output Where errors are shown.
 * @returns {Promise<Session>}
 */
function askForToken(main, role, hint, output) {
  const title = h('h1', {}, role ? TITLES[role] : 'A private page');
  const input = h('input', {
    type: 'password',
    required: true,
    autocomplete: 'off',
    placeholder: 'mza_…',
  });
  const button = h('button', { class: 'primary' }, 'Sign in');
  return new Promise((resolve) => {
    const onsubmit = actionHandler(output, async () => {
      resolve(await startSession(role, tokenIn(input.value)));
    });
    const tokenForm = form(onsubmit, field('Token', input), button);
    const signInCard = card('Sign in', note(hint), tokenForm, output);
    fill(main, h('div', { class: 'narrow' }, title, signInCard));
    input.focus();
  });
}

/**
 * For a page that a team or the organiser may see. It waits until one of them has signed in.
 * @param {HTMLElement} main
 * @param {Child} hint
 */
export function askForAnyToken(main, hint) {
  return askForToken(main, null, hint, h('div'));
}

/**
 * Takes the token from the address, or from an earlier visit, or else asks for it.
 * @param {HTMLElement} main
 * @param {Role} role
 * @param {Child} hint Says where to get a token.
 * @returns {Promise<Session>}
 */
export async function signIn(main, role, hint) {
  // A sign-in link that is opened on this same page does not load it again by itself.
  addEventListener('hashchange', () => {
    if (tokenIn(location.hash)) location.reload();
  });
  const token = takeTokenFromAddress() ?? storedToken(role);
  const output = h('div');
  if (token) {
    try {
      return await startSession(role, token);
    } catch (error) {
      fill(output, errorMessage(error));
    }
  }
  return askForToken(main, role, hint, output);
}

/** @param {Role} role */
function signOut(role) {
  localStorage.removeItem(storageKey(role));
  // It may hold tokens that the organiser has made.
  sessionStorage.clear();
  location.reload();
}

/**
 * The heading of a page that needs a token, with a button to sign out.
 * @param {object} heading
 * @param {Role} heading.role
 * @param {Child} heading.caption Goes above the title.
 * @param {Child} heading.title
 * @param {Child} heading.controls Go beside the button.
 */
export function signedInHeading({ role, caption, title, controls }) {
  const button = h('button', { onclick: () => signOut(role) }, 'Sign out');
  return h(
    'div',
    { class: 'heading' },
    h('div', {}, h('span', { class: 'quiet' }, caption), h('h1', {}, title)),
    h('div', { class: 'row' }, controls, button),
  );
}
