// Tokens, which the browser keeps.

import { Refusal, ask } from '../api.js';
import { fill, h } from '../dom.js';
import { attempt, card, field, note } from './common.js';

/** @typedef {'team' | 'organiser'} Role */

/** @type {(role: Role) => string | null} */
export const keptToken = (role) => localStorage.getItem(`token of ${role}`);

/** @type {(role: Role, token: string) => Promise<Identity & {token: string}>} */
async function identify(role, token) {
  /** @type {Identity} */
  const identity = await ask('/api/me', { token });
  if (identity.organiser !== (role === 'organiser'))
    throw new Refusal(
      403,
      `that is not ${role === 'team' ? "a team's" : "the organiser's"} token`,
    );
  localStorage.setItem(`token of ${role}`, token);
  return { ...identity, token };
}

/**
 * Takes the token from the link, or from earlier, or else asks for it.
 * @param {HTMLElement} main
 * @param {Role} role
 * @param {Child} hint
 * @returns {Promise<Identity & {token: string}>}
 */
export async function signIn(main, role, hint) {
  const given = location.hash.startsWith('#mza_')
    ? location.hash.slice(1)
    : keptToken(role);
  history.replaceState(null, '', location.pathname + location.search);
  const output = h('div');
  try {
    if (given) return await identify(role, given);
  } catch (error) {
    fill(
      output,
      h(
        'p',
        { class: 'error', role: 'alert' },
        /** @type {Error} */ (error).message,
      ),
    );
  }
  return new Promise((resolve) => {
    const input = h('input', {
      type: 'password',
      required: true,
      autocomplete: 'off',
      placeholder: 'mza_…',
    });
    const onsubmit = attempt(output, async () =>
      resolve(await identify(role, input.value.trim())),
    );
    const form = h(
      'form',
      { class: 'row', onsubmit },
      field('Token', input),
      h('button', { class: 'primary' }, 'Sign in'),
    );
    fill(
      main,
      h(
        'div',
        { class: 'narrow' },
        h('h1', {}, role === 'team' ? 'My bot' : 'Organiser'),
        card('Sign in', note(hint), form, output),
      ),
    );
    input.focus();
  });
}

/** @type {(role: Role) => HTMLElement} */
export const signOut = (role) =>
  h(
    'button',
    {
      onclick() {
        localStorage.removeItem(`token of ${role}`);
        location.reload();
      },
    },
    'Sign out',
  );
