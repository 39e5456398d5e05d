// The tokens that the browser keeps.

import { BASE_PATH } from './base-path.js';

/** @typedef {'team' | 'organiser'} Role */

/**
 * Two classes may share one host, each under its own path.
 * @param {Role} role
 */
export function storageKey(role) {
  return `token of ${role}${BASE_PATH}`;
}

/** @param {Role} role */
export function storedToken(role) {
  return localStorage.getItem(storageKey(role));
}

/** Whichever token the visitor has signed in with. */
export function anyStoredToken() {
  return storedToken('team') ?? storedToken('organiser');
}
