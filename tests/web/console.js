// A staged final with its projector, and the organiser's page as a test works it.

import assert from 'node:assert/strict';
import { button, visit } from './browser.js';
import { Scratch } from './scratch.js';

/** @import {Browser, Locator, Page} from 'playwright-core' */

export const FINAL =
  "format = 'knockout'\nstaged = true\nthird_place = true\npairs = 1\nextra_pairs = 0";

/**
 * Serves the event `final`, and opens its projector and the organiser's page.
 * @param {import('node:test').TestContext} t
 * @param {Browser} browser
 * @param {number} teamCount
 * @param {string} [settings]
 */
export async function openFinal(t, browser, teamCount, settings = FINAL) {
  const scratch = new Scratch(t);
  scratch.event('final', settings, teamCount, 60, (number) => `Team ${number}`);
  const { organiser: token } = scratch.enrol('id\nnobody');
  await scratch.serve('final.toml');
  const projector = await visit(
    browser,
    `${scratch.origin}/events/final/projector`,
  );
  const organiser = await visit(
    browser,
    `${scratch.origin}/organiser#${token}`,
  );
  return {
    scratch,
    token,
    projector,
    organiser,
    /** @param {string} action */
    direct: (action) =>
      scratch.json('/api/events/final/show', { token, body: { action } }),
  };
}

/**
 * Waits until nothing is left to play out of sight.
 * @param {{scratch: Scratch, token: string}} final
 */
export async function playedAhead({ scratch, token }) {
  await scratch.eventually(async () => {
    const { finished } = await scratch.json('/api/events/final/standings', {
      token,
    });
    return finished;
  });
}

/**
 * Picks a team or a match, and makes a ruling on it. Gives what the page said that it would do.
 * @param {Page} organiser
 * @param {Locator} subject
 * @param {string} verb
 * @param {(dialog: Locator) => Promise<unknown>} [prepare]
 */
export async function makeRuling(organiser, subject, verb, prepare) {
  const dialog = organiser.getByRole('dialog');
  await subject.click();
  await button(dialog, `${verb}…`).click();
  await dialog.getByLabel('Reason').fill('a good reason');
  await prepare?.(dialog);
  const effect = await dialog.locator('.finding').textContent();
  await button(dialog, verb).click();
  await dialog.waitFor({ state: 'hidden' });
  return effect;
}

/**
 * Skips to the end, and checks that the podium, the bracket and `standings` have one winner.
 * @param {Awaited<ReturnType<typeof openFinal>>} final
 */
export async function finishShow(final) {
  const { scratch, projector, direct } = final;
  await playedAhead(final);
  await scratch.eventually(
    async () => (await direct('skip-round')).phase === 'winner',
  );
  const standings = JSON.parse(scratch.run('standings --data data --json'));
  const [winner, ...others] = standings.standings;
  assert.equal(standings.bracket.at(-1).winner, winner.id);
  assert.deepEqual(
    await scratch.json('/api/events/final/standings'),
    standings,
  );
  await projector
    .locator('.podium')
    .getByRole('heading', { name: winner.name, exact: true })
    .waitFor();
  await projector
    .locator('.podium li')
    .first()
    .getByText(others[0].name)
    .waitFor();
  return standings;
}
