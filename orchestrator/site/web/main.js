// Draws the page that the address names.

import { fill, h } from './dom.js';

/** @type {[RegExp, () => Promise<{show: (main: HTMLElement, ...parts: string[]) => Promise<unknown>}>][]} */
const PAGES = [
  [/^\/$/, () => import('./pages/home.js')],
  [/^\/events\/([^/]+)$/, () => import('./pages/event.js')],
  [/^\/events\/([^/]+)\/matches$/, () => import('./pages/matches.js')],
  [/^\/events\/([^/]+)\/teams\/([^/]+)$/, () => import('./pages/team.js')],
  [/^\/events\/([^/]+)\/projector$/, () => import('./pages/projector.js')],
  [/^\/matches\/([^/]+)$/, () => import('./pages/match.js')],
  [/^\/my-bot$/, () => import('./pages/my-bot.js')],
  [/^\/organiser$/, () => import('./pages/organiser.js')],
];

const main = /** @type {HTMLElement} */ (document.querySelector('main'));
try {
  for (const [pattern, load] of PAGES) {
    const parts = pattern.exec(location.pathname)?.slice(1);
    if (parts)
      await (await load()).show(main, ...parts.map(decodeURIComponent));
  }
} catch (error) {
  document.body.className = '';
  fill(
    main,
    h('h1', {}, 'Nothing to show'),
    h('p', { role: 'alert' }, /** @type {Error} */ (error).message),
    h('a', { href: '/' }, 'All events'),
  );
}
