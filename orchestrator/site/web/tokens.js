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

/**
 * Loads the page again when one of these tokens changes in another tab, or has changed by the time
 * that the reader comes back to it.
 * @param {Role[]} roles
 */
export function reloadWhenTokensChange(roles) {
  /** @param {Role} role */
  function reload(role) {
    // It may hold tokens that the organiser has made.
    if (role === 'organiser') {
      sessionStorage.clear();
    }
    location.reload();
  }
  for (const role of roles) {
    let tokenAtLeaving = storedToken(role);
    addEventListener('storage', ({ key }) => {
      if (key === null || key === storageKey(role)) reload(role);
    });
    addEventListener('pagehide', () => {
      tokenAtLeaving = storedToken(role);
    });
    addEventListener('pageshow', ({ persisted }) => {
      if (persisted && storedToken(role) !== tokenAtLeaving) reload(role);
    });
  }
}
