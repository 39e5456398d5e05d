// My bot: what it says plays, its deadline, its progress, its sign-in and its errors.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, test } from 'node:test';
import {
  chooseAndUpload,
  lineupOf,
  openClass,
  openMyBot,
  upload,
} from './students.js';
import {
  GOOD_BOT,
  LOST_SERVER,
  MARKUP,
  assertAccessible,
  button,
  launch,
  visit,
} from './support.js';

const DAY_MS = 24 * 60 * 60 * 1000;

const browser = await launch();
after(() => browser.close());

test('the page says which version plays in each event, and goes back to one', async (t) => {
  const { scratch, tokens } = await openClass(t);
  const page = await openMyBot(browser, scratch, tokens.ada);
  const league = lineupOf(page, 'The league');
  const final = lineupOf(page, 'The final');
  await chooseAndUpload(page, scratch.write('broken.py', 'def'));
  await page.getByText('It is not accepted. You have no bot yet.').waitFor();

  const name = encodeURIComponent(`${MARKUP}.py`);
  await upload(scratch, tokens.ada, { name });
  await upload(scratch, tokens.ada, { body: `${GOOD_BOT}# newer` });
  await league.getByText('Upload 3 (bot.py) plays from the next').waitFor();
  await button(page, 'Use this one').click();
  await league.getByText(`Upload 2 (${MARKUP}.py) plays from`).waitFor();
  await page.locator('summary', { hasText: /Upload 2.*plays/ }).waitFor();
  await final.getByText('Upload 3 (bot.py) plays when the event').waitFor();
  await assertAccessible(page);

  scratch.run('rule start --event final --data data');
  await final.getByText('is over. Upload 3 (bot.py) played in it.').waitFor();
  await final.getByRole('link', { name: 'The final' }).click();
  await page.getByText('A new upload will not play in The final.').waitFor();
  assert.equal(await button(page, 'Use this one').count(), 0);
  await page.finish(/status of 422/);
});

test("the deadline goes by the server's clock, in the reader's time zone", async (t) => {
  const far = '2099-01-01T12:00:00Z';
  const { scratch, tokens } = await openClass(
    t,
    () => `uploads.deadline = ${far}`,
  );
  const setDeadline = (time) => {
    const text = fs.readFileSync(scratch.path('league.toml'), 'utf8');
    scratch.write(
      'league.toml',
      text.replace(/deadline = .*/, `deadline = ${time}`),
    );
  };
  const page = await openMyBot(browser, scratch, tokens.ada, {
    timezoneId: 'Asia/Tokyo',
    locale: 'en-GB',
  });
  const league = lineupOf(page, 'The league');
  await league.getByText(/Deadline: .* 1 Jan.*21:00 GMT\+9/).waitFor();

  // The laptop's clock is a day fast.
  await page.addInitScript((shift) => {
    const now = Date.now;
    Date.now = () => now() + shift;
  }, DAY_MS);
  setDeadline(new Date(Date.now() + DAY_MS / 4).toISOString());
  await page.reload();
  await league.getByText('in 6 hours').waitFor();
  assert.ok(await page.getByLabel('Your bot').isVisible());

  // With no stream, only the page's own watch can find that the deadline has passed.
  await page.route('**/api/stream*', (route) => route.abort());
  const soon = new Date(Date.now() + 3000).toISOString();
  setDeadline(soon);
  await scratch.eventually(async () => {
    const { uploads } = await scratch.json('/api/events/league');
    return Date.parse(uploads.deadline) === Date.parse(soon);
  });
  await page.reload();
  await league.getByText('The deadline passed on').waitFor();
  assert.ok(await page.getByLabel('Your bot').isHidden());

  await page.unroute('**/api/stream*');
  await upload(scratch, tokens.ada, { event: 'final' });
  await page.getByText('too late for The league').waitFor();
  await league.getByText('You have no bot in this event.').waitFor();
  scratch.run(`rule extend ada ${far} --event league --data data --reason ill`);
  await page.getByLabel('Your bot').waitFor();
  await league.getByText('Upload 1 (bot.py) plays from the next').waitFor();
  await page.finish(LOST_SERVER);
});

test('a check shows its progress, also after a reload, and a double click sends one', async (t) => {
  const { scratch, tokens } = await openClass(
    t,
    () => "rules.sandbox = 'off'\nrules.start_time = '10m'",
  );
  const gate = JSON.stringify(scratch.path('go'));
  const waits = `import os, time\nwhile not os.path.exists(${gate}): time.sleep(0.01)\n`;
  scratch.write('bot/bot.py', waits + GOOD_BOT);
  scratch.write(
    'bot/bot.toml',
    "transport = 'stdio'\ncommand = ['python3', 'bot.py']",
  );
  const archive = scratch.zip('bot');
  const page = await openMyBot(browser, scratch, tokens.ada);
  await page.getByLabel('Your bot').setInputFiles(archive);
  await button(page, 'Upload').dblclick();
  const progress = page.getByText('Your upload is playing its trial matches');
  await progress.waitFor();
  assert.equal(await page.getByRole('alert').count(), 0);

  await page.reload();
  await progress.waitFor();
  await page.getByText('being checked', { exact: true }).waitFor();
  assert.ok(await button(page, 'Upload').isDisabled());
  scratch.write('go', '');
  await page.getByText('and is accepted').waitFor();
  await progress.waitFor({ state: 'detached' });
  assert.equal(await page.locator('.version').count(), 1);
  await page.finish();
});

test('signing in and out reaches every tab, and a link changes the team', async (t) => {
  const { scratch, tokens } = await openClass(t);
  const first = await openMyBot(browser, scratch, tokens.ada);
  const second = await first.context().newPage();
  await second.goto(`${scratch.origin}/my-bot`);
  const shows = (page, name) =>
    page.getByRole('heading', { name, level: 1 }).waitFor();
  await shows(second, 'Team Ada');

  await first.goto(`${first.url()}#${tokens.bob}`);
  await Promise.all([shows(first, 'Team Bob'), shows(second, 'Team Bob')]);
  assert.ok(!first.url().includes('mza_'));
  await button(first, 'Sign out').click();
  await second.getByLabel('Token').fill('my password');
  await button(second, 'Sign in').click();
  await second.getByText('A token begins with mza_.').waitFor();
  await second.getByLabel('Token').fill(`“${tokens.ada}”`);
  await button(second, 'Sign in').click();
  await shows(first, 'Team Ada');

  scratch.run('teams revoke ada --data data');
  await second.getByText('unknown or has been revoked').waitFor();

  for (const page of [first, second]) {
    await page.goto(`${scratch.origin}/organiser#${tokens.organiser}`);
    await button(page, 'Sign out').waitFor();
  }
  await button(first, 'Sign out').click();
  await second.getByLabel('Token').waitFor();
  await first.finish(/401|revoked/);
});

test('no raw error reaches a student', async (t) => {
  const { scratch, tokens } = await openClass(t);
  const page = await openMyBot(browser, scratch, tokens.ada, {
    timezoneId: 'Asia/Tokyo',
    locale: 'en-GB',
  });
  const alert = page.getByRole('alert');
  const file = scratch.write('bot.py', '# a draft');
  await page.getByLabel('Your bot').setInputFiles(file);
  // A real file dialog notes the file's time at once. This one does when it is first asked.
  await page.getByLabel('Your bot').evaluate((input) => input.files[0].size);
  fs.writeFileSync(file, GOOD_BOT);
  fs.utimesSync(file, 1, 1);
  await button(page, 'Upload').click();
  await alert.getByText('bot.py has changed or moved since you').waitFor();

  const late = { error: 'raw', deadline: '2020-01-01T12:00:00Z' };
  for (const [answer, words] of [
    [(route) => route.abort(), /can't be reached/],
    [(route) => route.fulfill({ status: 504, body: '<h1>' }), /not answering/],
    [(route) => route.fulfill({ status: 413, body: '<h1>' }), /too large/],
    [(route) => route.fulfill({ status: 200, body: '<h1>' }), /went wrong/],
    [(route) => route.fulfill({ status: 403, json: late }), /21:00 GMT\+9/],
  ]) {
    await page.route('**/uploads?name=*', answer);
    await chooseAndUpload(page, file);
    await alert.getByText(words).waitFor();
  }
  await page.finish(/net::ERR_|status of|SyntaxError/);

  await upload(scratch, tokens.ada);
  const { id } = await scratch.json('/api/events/league/practice', {
    token: tokens.ada,
    body: {},
  });
  const signedOut = await visit(browser, `${scratch.origin}/matches/${id}`);
  await signedOut.getByLabel('Token').fill(tokens.ada);
  assert.doesNotMatch(await signedOut.textContent('main'), /header|Bearer/);
  await button(signedOut, 'Sign in').click();
  await signedOut.locator('.viewer[data-step]').waitFor();
  await signedOut.finish(/401/);
});
