// A browser to visit the site with.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { TIMEOUT_MS } from './fixtures.js';

/** @import {Browser, BrowserContextOptions, Locator, Page} from 'playwright-core' */

/**
 * What `fetch` throws when a request fails, and also when the page is left during a request. Only a
 * failure makes the browser log an error of its own, so that error is the one that counts.
 */
const FETCH_ENDED = /^TypeError: Failed to fetch/;

export function launch() {
  const executablePath = process.env.PATH.split(':')
    .map((folder) => path.join(folder, 'chromium'))
    .find((file) => fs.existsSync(file));
  assert.ok(executablePath, 'chromium is not installed; tests/run installs it');
  return chromium.launch({ executablePath, timeout: TIMEOUT_MS });
}

/**
 * Gives a list that fills with the page's errors, warnings and alerts. Whatever the page asks to
 * have confirmed is confirmed.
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
  page.on('dialog', async (dialog) => {
    if (dialog.type() === 'confirm') {
      await dialog.accept();
    } else {
      errors.push('an alert');
    }
  });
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
 * Follows a link on a page that redraws itself. A real click is lost if the link is replaced
 * between the press and the release, so this checks that one could be made, and sends it whole.
 * @param {Locator} link
 */
export async function followLink(link) {
  await link.click({ trial: true });
  await link.dispatchEvent('click');
}
