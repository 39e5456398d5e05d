// A browser to visit the site with.

import assert from 'node:assert/strict';
import axe from 'axe-core';
import playwright from 'playwright-core';
import { TIMEOUT_MS, findProgram } from './fixtures.js';

/** @import {Browser, BrowserContextOptions, Locator, Page} from 'playwright-core' */

/**
 * What is thrown when a request fails, and also when the page is left during a request. Only a
 * failure makes the browser log an error of its own, so that error is the one that counts.
 */
const FETCH_ENDED = /^Error: The server can't be reached/;

export function launch() {
  const executablePath = findProgram('chromium');
  return playwright.chromium.launch({ executablePath, timeout: TIMEOUT_MS });
}

/** Playwright's usual driver needs its own build of Firefox. This one speaks WebDriver BiDi. */
export function launchFirefox() {
  const executablePath = findProgram('firefox-esr');
  return playwright._bidiFirefox.launch({
    executablePath,
    timeout: TIMEOUT_MS,
  });
}

/**
 * Gives a list that fills with the page's errors, warnings and alerts.
 * @param {Page} page
 */
function collectErrors(page) {
  const errors = [];
  page.on('console', (message) => {
    if (['error', 'warning'].includes(message.type())) {
      errors.push(message.text());
    }
  });
  page.on('pageerror', (error) => errors.push(error.stack));
  page.on('dialog', () => errors.push('an alert'));
  return errors;
}

/**
 * Opens a page in a fresh profile. The page's `finish` closes it, and asserts that it had no errors
 * but those that match its argument.
 * @param {Browser} browser
 * @param {string} address
 * @param {BrowserContextOptions} [options]
 * @returns {Promise<Page & {finish: (expected?: RegExp) => Promise<void>}>}
 */
export async function visit(browser, address, options = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  page.setDefaultTimeout(TIMEOUT_MS);
  const errors = collectErrors(page);
  page.finish = async (expected = /^$/) => {
    await context.close();
    const unexpected = errors
      .filter((error) => !FETCH_ENDED.test(error))
      .filter((error) => !expected.test(error));
    assert.deepEqual(unexpected, []);
  };
  await page.goto(address);
  return page;
}

/**
 * @param {Page | Locator} parent
 * @param {string} name
 */
export function button(parent, name) {
  return parent.getByRole('button', { name, exact: true });
}

/**
 * Asserts that axe-core has no serious or critical finding on the page as it is now.
 * @param {Page} page
 */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() => window.axe.run());
  const findings = violations
    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
    .map(
      ({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
    );
  assert.deepEqual(findings, [], page.url());
  assert.ok(passes.length > 0);
}
