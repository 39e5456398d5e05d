// Draws the page that the address names.

import { Refusal, url } from './api.js';
import { BASE_PATH } from './base-path.js';
import { fill, h } from './dom.js';
import { errorMessage } from './parts/elements.js';
import { askForAnyToken } from './parts/sign-in.js';
import { keepScrollPosition } from './scroll-memory.js';
import { reloadWhenTokensChange } from './tokens.js';

/** @import {Role} from './tokens.js' */

/**
 * @typedef {object} Page A module in pages/.
 * @property {(main: HTMLElement, ...parameters: string[]) => Promise<void>} drawPage
 */

/**
 * The groups that a path captures are its page's parameters. The daemon must list the path too, in
 * `PAGES`. A page follows the signing in and out of its `roles`, by default of both.
 * @type {{path: RegExp, load: () => Promise<Page>, roles?: Role[]}[]}
 */
const ROUTES = [
  { path: /^\/$/, load: () => import('./pages/home.js') },
  { path: /^\/events\/([^/]+)$/, load: () => import('./pages/standings.js') },
  {
    path: /^\/events\/([^/]+)\/learn$/,
    load: () => import('./pages/learn.js'),
  },
  {
    path: /^\/events\/([^/]+)\/matches$/,
    load: () => import('./pages/matches.js'),
  },
  {
    path: /^\/events\/([^/]+)\/teams\/([^/]+)$/,
    load: () => import('./pages/team.js'),
  },
  {
    path: /^\/events\/([^/]+)\/projector$/,
    load: () => import('./pages/projector.js'),
    roles: [],
  },
  { path: /^\/matches\/([^/]+)$/, load: () => import('./pages/match.js') },
  {
    path: /^\/my-bot$/,
    load: () => import('./pages/my-bot.js'),
    roles: ['team'],
  },
  {
    path: /^\/organiser$/,
    load: () => import('./pages/organiser.js'),
    roles: ['organiser'],
  },
];

/** @param {HTMLElement} main */
async function drawCurrentPage(main) {
  const inSite = location.pathname.startsWith(BASE_PATH)
    ? location.pathname.slice(BASE_PATH.length)
    : location.pathname;
  const path = inSite.replace(/\/$/, '') || '/';
  for (const route of ROUTES) {
    const found = route.path.exec(path);
    if (found) {
      history.replaceState(
        null,
        '',
        BASE_PATH + path + location.search + location.hash,
      );
      reloadWhenTokensChange(route.roles ?? ['team', 'organiser']);
      const page = await route.load();
      const parameters = found.slice(1).map(decodeURIComponent);
      await page.drawPage(main, ...parameters);
      keepScrollPosition();
      return;
    }
  }
  throw new Error('There is no page at this address.');
}

/**
 * @param {HTMLElement} main
 * @param {unknown} error
 */
async function drawError(main, error) {
  // The projector's page may have set its own style before it failed.
  document.body.className = '';
  if (error instanceof Refusal && error.needsToken) {
    await askForAnyToken(main, error.message);
    location.reload();
    return;
  }
  fill(
    main,
    h('h1', {}, 'Nothing to show'),
    errorMessage(error),
    h('p', {}, h('a', { href: url`/my-bot` }, 'My bot')),
    h('a', { href: url`/` }, 'All events'),
  );
}

const main = /** @type {HTMLElement} */ (document.querySelector('main'));
try {
  await drawCurrentPage(main);
} catch (error) {
  drawError(main, error);
}
