// The main paths in Firefox.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { finishShow, makeRuling, openFinal, playedAhead } from './console.js';
import { button, launchFirefox, visit } from './support.js';

const browser = await launchFirefox();
after(() => browser.close());

test('a final is shown, ruled on and looked through in Firefox', async (t) => {
  const final = await openFinal(t, browser, 6);
  const { scratch, projector, organiser } = final;
  await playedAhead(final);
  await button(organiser, 'Skip').click();
  await projector.locator('.board-view canvas').waitFor();
  const onScreen = organiser.getByRole('region', { name: 'On the screen' });
  await makeRuling(organiser, button(onScreen, 'Team 4'), 'Withdraw');
  await projector.getByText('Team 4 has withdrawn').waitFor();
  const { standings } = await finishShow(final);

  const page = await visit(browser, `${scratch.origin}/events/final`);
  await page.locator('.winner').getByText(standings[0].name).waitFor();
  await page.getByLabel('Find a team').fill('team 3');
  const rows = page
    .getByRole('region', { name: 'Standings' })
    .getByRole('link');
  assert.deepEqual(await rows.allTextContents(), ['Team 3']);
  await page
    .getByRole('link', { name: /the matches of/ })
    .last()
    .click();
  await page.getByRole('link', { name: 'Watch' }).first().click();
  await page.locator('.viewer[data-step]').waitFor();
  await page.keyboard.press('End');
  await page.locator('.viewer[data-step="60"]').waitFor();
  for (const opened of [page, projector, organiser]) {
    await opened.finish();
  }
});
