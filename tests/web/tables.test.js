// Events with three or more teams in a match, on the site and on the projector.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { makeRuling, openFinal, playedAhead } from './console.js';
import {
  SECRET,
  Scratch,
  assertAccessible,
  button,
  launch,
  visit,
} from './support.js';

const FINAL = "format = 'knockout'\nseats = 4\nstaged = true\npairs = 1";

const browser = await launch();
after(() => browser.close());

/** Asserts that each element that `selector` finds is wholly on the screen. */
async function assertOnScreen(page, selector, count) {
  await page.locator(selector).first().waitFor();
  const { width, height } = page.viewportSize();
  const boxes = await page
    .locator(selector)
    .evaluateAll((all) => all.map((own) => own.getBoundingClientRect()));
  assert.equal(boxes.length, count);
  for (const { left, top, right, bottom } of boxes) {
    assert.ok(left >= 0 && top >= 0 && right <= width && bottom <= height);
  }
}

test("a knockout's tables link to their matches, on a phone too", async (t) => {
  const scratch = new Scratch(t);
  scratch.event('cup', "format = 'knockout'\nseats = 4\npairs = 1", 13);
  const standings = JSON.parse(scratch.run('run cup.toml --data data --json'));
  await scratch.serve('cup.toml');
  const page = await visit(browser, `${scratch.origin}/events/cup/`, {
    viewport: { width: 360, height: 740 },
  });
  await page.locator('.winner').getByText('won the final').waitFor();
  await page.getByText('Quarter-final · top 2, and 1 more').waitFor();
  await page.getByText('each of the 3 other seats').waitFor();
  assert.equal(await page.locator('.series.bye .entry').count(), 1);
  assert.equal(await page.locator('.entry.through').count(), 7 + 4 + 1);
  assert.equal(
    await page.evaluate(() => document.documentElement.scrollWidth),
    360,
  );
  await assertAccessible(page);

  await page
    .getByRole('link', { name: /the matches of/ })
    .last()
    .click();
  await page.getByText('Final: the matches of one table').waitFor();
  const names = await page
    .locator('.versus')
    .first()
    .locator('a')
    .allInnerTexts();
  const finalists = standings.standings.slice(0, 4).map(({ name }) => name);
  assert.deepEqual(names.sort(), finalists.sort());
  await page.finish();
});

test('a staged knockout of four seats runs from its tables to its winner', async (t) => {
  const final = await openFinal(t, browser, 16, FINAL);
  const { scratch, projector, organiser, direct } = final;
  await playedAhead(final);
  await assertOnScreen(projector, '.series', 4 + 2 + 1);
  assert.equal(await projector.locator('.through').count(), 0);

  await direct('skip');
  await projector.getByText('Quarter-final · match 1').waitFor();
  await assertOnScreen(projector, '.side', 4);
  const marks = await projector.locator('.mark').allTextContents();
  assert.deepEqual(marks.sort(), ['1', '16', '8', '9']);
  await direct('skip-series');
  await projector.getByText(/Team \d+ and Team \d+ go through/).waitFor();
  await direct('skip');
  await projector.locator('.entry.through').nth(1).waitFor();

  const bracket = organiser.getByRole('region', { name: 'Bracket' });
  await makeRuling(organiser, button(bracket, 'Team 2'), 'Withdraw');
  await playedAhead(final);
  await scratch.eventually(
    async () => (await direct('skip-round')).phase === 'winner',
  );
  const { standings } = JSON.parse(scratch.run('standings --data data --json'));
  assert.equal(standings.find(({ id }) => id === 't2').played, 0);
  await projector
    .locator('.podium')
    .getByRole('heading', { name: standings[0].name, exact: true })
    .waitFor();
  assert.equal(await projector.locator('.podium li').count(), 2);
  await projector.finish();
  await organiser.finish();
});

test('a seed is kept back until its table has played it from every seat', async (t) => {
  const scratch = new Scratch(t);
  scratch.event('final', `${FINAL}\n${SECRET}`, 8);
  const token = scratch.organiserToken();
  await scratch.serve('final.toml');
  await playedAhead({ scratch, token });
  const hasSeeds = [];
  while (hasSeeds.length < 4) {
    const body = { action: 'skip' };
    await scratch.json('/api/events/final/show', { token, body });
    const matches = await scratch.json('/api/events/final/matches');
    if (matches.length > hasSeeds.length) {
      hasSeeds.push(matches[0].seed !== null);
    }
  }
  assert.deepEqual(hasSeeds, [false, false, false, true]);
});
