// From a token to a playing bot: the page to learn from, practice, and debugging.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, test } from 'node:test';
import {
  CHATTY_BOT,
  chooseAndUpload,
  fitsItsWindow,
  lineupOf,
  openClass,
  openMyBot,
  upload,
} from './students.js';
import {
  MARKUP,
  SECRET,
  Scratch,
  assertAccessible,
  button,
  launch,
  projectPath,
  visit,
} from './support.js';

const PHONE = { viewport: { width: 360, height: 740 } };

const browser = await launch();
after(() => browser.close());

test('a new student finds the rules, uploads the starter and plays a series', async (t) => {
  const { scratch, tokens } = await openClass(t, (scratch) => {
    scratch.write('staff/idle/bot.py', CHATTY_BOT);
    return "rules.move_time = '750ms'\nuploads.opponents = ['staff/idle']";
  });
  const page = await openMyBot(browser, scratch, tokens.ada, PHONE);
  await lineupOf(page, 'The league').getByRole('link').click();
  await page.getByText('The first bot to reach the coin scores 1.').waitFor();
  await page.getByRole('row', { name: /move_time 750ms The time/ }).waitFor();
  await page.locator('.exchange').getByText('"time_ms":750').first().waitFor();
  await page.locator('.viewer:not([data-step="0"])[data-step]').waitFor();
  assert.equal(await page.title(), 'The league · mazearena');
  await page.keyboard.press('End');
  await page.waitForFunction(() => window.scrollY > 0);

  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Python' }).click();
  const starter = scratch.path('my-bot.zip');
  await (await download).saveAs(starter);
  await page.locator('.steps').getByRole('link', { name: 'My bot' }).click();
  await chooseAndUpload(page, starter);
  await page.getByText('Upload 1 (my-bot.zip) plays from the next').waitFor();

  await page.getByLabel('Opponent').selectOption('staff:idle');
  await page.getByLabel('Seed').fill('12');
  await button(page, 'Play a series').click();
  const series = page.locator('.practice-series summary');
  await series.getByText('Upload 1 against idle: 20 matches').waitFor();
  assert.match(
    await series.textContent(),
    /100% of the points \(95% interval 72% to 100%\)/,
  );
  const card = await page.locator('.card', { has: series }).boundingBox();
  const shown = await series.boundingBox();
  assert.ok(shown.x + shown.width < card.x + card.width);
  await series.click();
  assert.equal(await page.getByText('Seed 12', { exact: true }).count(), 2);
  assert.ok(await fitsItsWindow(page));
  await assertAccessible(page);
  await page.finish();
});

test("an outside game's page is its docstring, as text", async (t) => {
  const scratch = new Scratch(t);
  const game = fs.readFileSync(projectPath('tests/games/count.py'), 'utf8');
  const about = `Add \`1\` or \`2\`. ${MARKUP}\n\n- The larger total wins.\n`;
  scratch.write('count.py', game.replace('A game for tests.', about));
  scratch.write('cup.toml', `${SECRET}\ngame = 'count.py'\n[uploads]`);
  await scratch.serve('cup.toml');
  const page = await visit(browser, `${scratch.origin}/events/cup/learn`);
  await page.getByText(`Add 1 or 2. ${MARKUP}`).waitFor();
  await page.getByRole('listitem').getByText('The larger total').waitFor();
  await page.getByRole('row', { name: 'turns 8' }).waitFor();
  await page.getByText('"actions":["1","2"]').first().waitFor();
  await page.locator('.viewer[data-step]').waitFor();
  await assertAccessible(page);
  await page.finish();
});

test('a loss comes first, shows its prints by step, and is played again with one click', async (t) => {
  const { scratch, tokens } = await openClass(t);
  await upload(scratch, tokens.ada, { body: CHATTY_BOT });
  const silent = CHATTY_BOT.replace('pondering', 'scheming');
  await upload(scratch, tokens.bob, { body: silent });
  scratch.run('rule start --event league --data data');
  await scratch.finishes();

  const page = await openMyBot(browser, scratch, tokens.ada, PHONE);
  const own = page.getByRole('region', { name: 'Your matches' });
  const rows = await own.locator('tbody tr').allTextContents();
  assert.deepEqual(
    rows.map((row) => row.includes('lost')),
    [true, true, false, false],
  );
  assert.ok(await fitsItsWindow(page));

  await own.getByRole('link', { name: 'Watch' }).last().click();
  const prints = page.getByRole('list', { name: 'What Team Ada printed' });
  await prints.getByRole('link', { name: 'Step 42' }).click();
  await page.locator('.viewer[data-step="42"]').waitFor();
  const current = prints.locator('[aria-current] pre');
  assert.equal(await current.textContent(), '<b>pondering</b> step 42');
  await button(page, 'Step forward').click();
  await current.getByText('step 43').waitFor();
  assert.doesNotMatch(await page.textContent('main'), /scheming/);
  assert.ok(await fitsItsWindow(page));
  await assertAccessible(page);

  await page.goto(`${scratch.origin}/my-bot?event=league`);
  const again = button(own, 'Try this map again').first();
  const lostId = await again.getAttribute('data-match');
  await again.click();
  await page.waitForURL(/practice-1/);
  await prints.waitFor();
  const lost = await scratch.json(`/api/matches/${lostId}`);
  const practice = await scratch.json('/api/matches/practice-1', {
    token: tokens.ada,
  });
  assert.deepEqual(practice.board, lost.board);
  await page.getByRole('link', { name: 'Back to my bot' }).click();
  await page.getByText(`The map of ${lostId}`).waitFor();

  await page.goto(`${scratch.origin}/matches/${lostId}`);
  await button(page, 'Try this map again').click();
  await page.waitForURL(/practice-2/);
  await page.finish();

  const stranger = await visit(browser, `${scratch.origin}/matches/${lostId}`);
  await stranger.locator('.viewer[data-step]').waitFor();
  assert.doesNotMatch(await stranger.textContent('main'), /printed|again/);
  await stranger.finish();
});

test('a bot that prints too much is told that some of it is cut', async (t) => {
  const { scratch, tokens } = await openClass(t);
  const body = CHATTY_BOT.replace('"<b>pondering</b> step"', '"x\\n" * 9000');
  await upload(scratch, tokens.ada, { body });
  const page = await openMyBot(browser, scratch, tokens.ada);
  await button(page, 'Play and watch').click();
  await page.getByText('It printed too much to keep').waitFor();
  await page.getByText('bytes cut here').first().waitFor();
  await page.finish();
});
