// A class with one team signed in, for the tests of the students' pages.

import {
  GOOD_BOT,
  RARE_SCHEDULE,
  SECRET,
  Scratch,
  button,
  visit,
} from './support.js';

/** @import {Browser, BrowserContextOptions, Page} from 'playwright-core' */

/** A stdio bot that prints in every step, and never scores. */
export const CHATTY_BOT = `
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "step":
        print("<b>pondering</b> step", message["step"], file=sys.stderr)
    if message["type"] != "end":
        print("ready" if message["type"] == "start" else "wait", flush=True)
`;

/**
 * Serves `final`, a cup, and then `league`, for the teams `ada` and `bob`.
 * @param {object} t The test.
 * @param {(scratch: Scratch) => string} [leagueSettings] More TOML for the league.
 */
export async function openClass(t, leagueSettings = () => '') {
  const scratch = new Scratch(t);
  const common = `${SECRET}\npairs = 1`;
  const league = `${leagueSettings(scratch)}\nuploads.timezone = 'UTC'`;
  scratch.event('final', `name = 'The final'\n${common}\n[uploads]`, 2);
  scratch.event(
    'league',
    `name = 'The league'\n${common}\n${league}\n${RARE_SCHEDULE}`,
    1,
    100,
  );
  const tokens = scratch.enrol('id,name\nada,Team Ada\nbob,Team Bob');
  await scratch.serve('final.toml league.toml');
  return { scratch, tokens };
}

/**
 * Opens My bot for the league.
 * @param {Browser} browser
 * @param {Scratch} scratch
 * @param {string} token
 * @param {BrowserContextOptions} [options]
 */
export async function openMyBot(browser, scratch, token, options) {
  const address = `${scratch.origin}/my-bot?event=league#${token}`;
  const page = await visit(browser, address, options);
  await page.getByRole('heading', { name: 'Which bot plays' }).waitFor();
  return page;
}

/**
 * Uploads through the API, and waits for the report.
 * @param {Scratch} scratch
 * @param {string} token
 * @param {{event?: string, name?: string, body?: string}} [upload]
 */
export function upload(scratch, token, upload = {}) {
  const { event = 'league', name = 'bot.py', body = GOOD_BOT } = upload;
  return scratch.json(`/api/events/${event}/uploads?name=${name}`, {
    token,
    body,
  });
}

/**
 * @param {Page} page
 * @param {string} file
 */
export async function chooseAndUpload(page, file) {
  await page.getByLabel('Your bot').setInputFiles(file);
  await button(page, 'Upload').click();
}

/**
 * What the top of My bot says of one event.
 * @param {Page} page
 * @param {string} name
 */
export function lineupOf(page, name) {
  const heading = page.getByRole('heading', { name });
  return page.locator('.lineup li', { has: heading });
}

/**
 * Whether the page is no wider than its window.
 * @param {Page} page
 */
export function fitsItsWindow(page) {
  return page.evaluate(
    () => document.documentElement.scrollWidth <= window.innerWidth,
  );
}
