// Signing in and out with a token, which the browser keeps.

import { Refusal, fetchJson, url } from '../api.js';
import { fill, h } from '../dom.js';
import { storageKey, storedToken } from '../tokens.js';
import { card, errorMessage, note } from './elements.js';
import { actionHandler, field, form } from './forms.js';

/** @import {Role} from '../tokens.js' */
/** @typedef {Identity & {token: string}} Session */

/** The token in the address's fragment, if any. The fragment is removed, so that none is seen. */
function takeTokenFromAddress() {
  const fragment = location.hash.slice(1);
  history.replaceState(null, '', location.pathname + location.search);
  return fragment.startsWith('mza_') ? fragment : null;
}

/**
 * Checks that a token is for `role`, and stores it if so.
 * @param {Role} role
 * @param {string} token
 * @returns {Promise<Session>}
 */
async function startSession(role, token) {
  /** @type {Identity} */
  const identity = await fetchJson(url`/api/me`, { token });
  const actualRole = identity.organiser ? 'organiser' : 'team';
  if (actualRole !== role) {
    const owner = role === 'team' ? "a team's" : "the organiser's";
    throw new Refusal(403, `that is not ${owner} token`);
  }
  localStorage.setItem(storageKey(role), token);
  return { ...identity, token };
}

/**
 * Draws the sign-in form, and waits until it is given a good token.
 * @param {HTMLElement} main
 * @param {Role} role
 * @param {Child} hint
 * @param {HTMLElement} output Where errors are shown.
 * @returns {Promise<Session>}
 */
function askForToken(main, role, hint, output) {
  const title = h('h1', {}, role === 'team' ? 'My bot' : 'Organiser');
  const input = h('input', {
    type: 'password',
    required: true,
    autocomplete: 'off',
    placeholder: 'mza_…',
  });
  const button = h('button', { class: 'primary' }, 'Sign in');
  return new Promise((resolve) => {
    const onsubmit = actionHandler(output, async () => {
      resolve(await startSession(role, input.value.trim()));
    });
    const tokenForm = form(onsubmit, field('Token', input), button);
    const signInCard = card('Sign in', note(hint), tokenForm, output);
    fill(main, h('div', { class: 'narrow' }, title, signInCard));
    input.focus();
  });
}

/**
 * Takes the token from the address, or from an earlier visit, or else asks for it.
 * @param {HTMLElement} main
 * @param {Role} role
 * @param {Child} hint Says where to get a token.
 * @returns {Promise<Session>}
 */
export async function signIn(main, role, hint) {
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
