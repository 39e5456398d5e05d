// Marks, deadlines, private events and a base path, in a real browser.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import {
  GOOD_BOT,
  MARKUP,
  RARE_SCHEDULE,
  SECRET,
  Scratch,
  assertAccessible,
  button,
  launch,
  visit,
} from './support.js';

const browser = await launch();
after(() => browser.close());

const RUBRIC = `grading.max_pairs = 20
grading.tier = [{ against = 'house:shortest', share = 0.5, marks = 60 }, { score = 1, marks = 40 }]`;

/** @param {number} hours */
function hoursAgo(hours) {
  return new Date(Date.now() - hours * 3600_000).toISOString();
}

/**
 * Confirms the ruling that the open dialog asks about.
 * @param {import('playwright-core').Page} page
 * @param {string} verb
 * @param {Record<string, string>} fields By label.
 */
async function rule(page, verb, fields) {
  await button(page, `${verb}…`).click();
  const dialog = page.getByRole('dialog');
  for (const [label, value] of Object.entries(fields)) {
    await dialog.getByLabel(label).fill(value);
  }
  await button(dialog, verb).click();
  await dialog.waitFor({ state: 'hidden' });
}

test('marks go from the gradebook to a team, with feedback that plays offline', async (t) => {
  const scratch = new Scratch(t);
  scratch.event('cup', `${SECRET}\n${RUBRIC}`, 4, 40, () => MARKUP);
  const tokens = scratch.enrol('team,student\nt1,Ada\nt4,Bo\nabsent,Cy\n');
  await scratch.serve('cup.toml');
  const team = await visit(browser, `${scratch.origin}/my-bot#${tokens.t4}`);
  const shown = await team.locator('.commitment').textContent();
  const organiser = await visit(
    browser,
    `${scratch.origin}/organiser#${tokens.organiser}`,
  );
  await organiser.getByText('works the marks out').waitFor();

  const sheet = JSON.parse(scratch.run('grade cup.toml --data data --json'));
  assert.equal(sheet.commitment, shown);
  const gradebook = organiser.getByRole('region', { name: 'Gradebook' });
  const row = gradebook.getByRole('row').filter({ hasText: 'Bo' });
  assert.equal(await row.waitFor().then(() => row.getByRole('img').count()), 2);
  await organiser.getByText('handed in no bot: absent (Cy)').waitFor();
  await assertAccessible(organiser);
  await row.getByRole('button').click();
  await rule(organiser, 'Adjust the marks', {
    'Marks to add': '2.5',
    Reason: MARKUP,
  });
  await row.getByText('adjusted +2.5').waitFor();
  await organiser
    .getByRole('region', { name: 'History' })
    .getByText('by 2.5')
    .waitFor();

  assert.equal(await team.getByText(/^Your marks/).count(), 0);
  await rule(organiser, 'Publish', {});
  const own = sheet.teams.find(({ id }) => id === 't4');
  await team.getByText(`${own.marks + 2.5} of 100 marks`).waitFor();
  await assertAccessible(team);
  for (const [text, file] of [
    ['feedback', 'feedback.html'],
    ['appeal bundle', 'bundle.zip'],
  ]) {
    const download = team.waitForEvent('download');
    await button(team, `Download the ${text}`).click();
    await (await download).saveAs(scratch.path(file));
  }
  assert.match(
    scratch.run(`verify bundle.zip --commitment ${shown}`),
    /Verified/,
  );

  const feedback = await visit(
    browser,
    `file://${scratch.path('feedback.html')}`,
    { offline: true },
  );
  assert.equal(await feedback.locator('h1').textContent(), own.name);
  const replay = feedback.frameLocator('iframe').first();
  await replay.getByLabel('Step', { exact: true }).fill('40');
  await replay.locator('.position').click();
  await replay.locator('.viewer[data-step="40"]').waitFor();
  await Promise.all([organiser.finish(), team.finish(), feedback.finish()]);
});

test('a late team sees its cost, gets an extension, and picks an upload that the organiser sent', async (t) => {
  const scratch = new Scratch(t);
  const terms = `uploads.deadline = ${hoursAgo(30)}\ngrading.late_penalty = 10`;
  scratch.event('cup', `${SECRET}\n${terms}\n${RUBRIC}`, 0);
  const tokens = scratch.enrol('id\nada\n');
  await scratch.serve('cup.toml');
  const file = scratch.write('bot.py', GOOD_BOT);
  const organiser = await visit(
    browser,
    `${scratch.origin}/organiser#${tokens.organiser}`,
  );
  await button(organiser, 'Uploads').click();
  await organiser.getByLabel('Its bot').setInputFiles(file);
  await organiser.getByLabel('Reason').fill('sent by e-mail');
  await button(organiser, 'Upload for the team').click();
  await organiser.getByText('from the organiser').waitFor();

  const team = await visit(browser, `${scratch.origin}/my-bot#${tokens.ada}`);
  await team.getByText('Each day begun costs 10% of the marks.').waitFor();
  await team.getByLabel('Your bot').setInputFiles(file);
  await button(team, 'Upload').click();
  await team.locator('summary', { hasText: /accepted.*2 days late/ }).waitFor();
  await button(team, 'Use this one').click();
  await team
    .locator('summary', { hasText: /Upload 1.*counts for marks/ })
    .waitFor();

  await rule(organiser, 'Extend the deadline', {
    'Its new deadline': '2099-01-01T12:00',
    Reason: 'ill',
  });
  await team.getByText('2 days late').waitFor({ state: 'hidden' });
  await team.getByText('Deadline: ').waitFor();
  const history = organiser.getByRole('region', { name: 'History' });
  for (const text of [
    'extend ada until',
    'pick ada upload 1',
    'late-upload ada',
    'sent by e-mail',
  ]) {
    await history.getByText(text).waitFor();
  }
  await Promise.all([organiser.finish(), team.finish()]);
});

test('a private event shows its results to its teams alone', async (t) => {
  const scratch = new Scratch(t);
  scratch.event('cup', 'private = true', 3, 40, (number) => `Hidden ${number}`);
  const tokens = scratch.enrol('id\nt1\n');
  await scratch.serve('cup.toml');
  await scratch.finishes();
  const match = '/api/matches/cup-c1-r1-p1-m1';
  const ofEvent = [
    'standings',
    'ratings',
    'matches',
    'live',
    'show',
    'show/standings',
  ];
  const routes = [
    match,
    `${match}/frames`,
    `${match}/log`,
    ...ofEvent.map((name) => `/api/events/cup/${name}`),
  ];
  for (const route of routes) {
    assert.equal(await scratch.status(route), 401, route);
    assert.equal(await scratch.status(route, { token: tokens.t1 }), 200, route);
  }

  const stream = await scratch.fetch('/api/stream?show=cup');
  await scratch.json('/api/events/cup/show', {
    token: tokens.organiser,
    body: { action: 'start' },
  });
  scratch.run('rule start --data data');
  await scratch.finishes(2);
  let heard = '';
  for await (const text of stream.body.pipeThrough(new TextDecoderStream())) {
    heard += text;
    if (heard.includes('event: changed')) {
      break;
    }
  }
  assert.doesNotMatch(heard, /event: show/);

  const page = await visit(browser, scratch.origin);
  await page.getByText('Its results are kept to its teams.').waitFor();
  await page.getByRole('link', { name: 'Standings' }).click();
  await page.getByLabel('Token').fill(tokens.t1);
  await button(page, 'Sign in').click();
  await page.getByRole('region', { name: 'Standings' }).waitFor();
  await page.goto(`${scratch.origin}/events/cup/matches`);
  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Log' }).first().click();
  assert.equal(await (await download).failure(), null);
  await page.locator('a[href^="/matches/"]').first().click();
  await page.locator('.viewer').waitFor();
  await page.finish(/401/);
});

test('under a base path, no page asks for anything outside it', async (t) => {
  const scratch = new Scratch(t);
  scratch.event('league', `${SECRET}\nuploads = {}\n${RARE_SCHEDULE}`, 3);
  const tokens = scratch.enrol('id\nada\n');
  await scratch.serve('league.toml --now --base-path cs/arena/');
  await scratch.finishes();
  const site = `${scratch.origin}/cs/arena`;
  const page = await visit(browser, 'about:blank');
  const addresses = new Set();
  page.on('request', (request) => addresses.add(request.url()));
  for (const [path, sign] of [
    ['', '.leaders'],
    ['/events/league/', '.standings'],
    ['/events/league/matches', '.matches'],
    ['/events/league/teams/t1', '.figures'],
    ['/events/league/projector', 'body.projector'],
    ['/matches/league-c1-r1-p1-m1', '.viewer'],
    ['/events/league/learn', 'canvas'],
    [`/my-bot#${tokens.ada}`, 'input[type=file]'],
    [`/organiser#${tokens.organiser}`, '[aria-label=Roster]'],
    ['/nowhere', '[role=alert]'],
  ]) {
    await page.goto(site + path);
    await page.locator(sign).first().waitFor({ state: 'attached' });
    const links = await page
      .locator('a[href]')
      .evaluateAll((all) => all.map((link) => link.href));
    [page.url(), ...links].forEach((address) => addresses.add(address));
  }
  assert.deepEqual(
    [...addresses].filter((address) => !address.startsWith(site)),
    [],
  );
  assert.ok(addresses.has(`${site}/api/stream?`));
  const description = await scratch.json('/cs/arena/api/openapi.json');
  assert.deepEqual(description.servers, [{ url: '/cs/arena' }]);
  assert.equal(await scratch.status('/cs/arenas/api/events'), 404);
  await page.finish(/404/);
});

test('an archive is browsed and replayed from the disk', async (t) => {
  const scratch = new Scratch(t);
  scratch.event('cup', "format = 'knockout'", 4, 40, () => MARKUP);
  scratch.run('run cup.toml --data data');
  scratch.run('archive site --data data');
  const page = await visit(
    browser,
    `file://${scratch.path('site/index.html')}`,
    { offline: true },
  );
  await assertAccessible(page);
  await page.getByRole('link').first().click();
  await page.getByRole('row').getByRole('link').first().click();
  await page.locator('.viewer').waitFor();
  await page.keyboard.press('End');
  await page.locator('.viewer[data-step="40"]').waitFor();
  await page.finish();
});
