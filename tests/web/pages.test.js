// The site in a real browser.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, test } from 'node:test';
import { makeRuling } from './console.js';
import {
  GOOD_BOT,
  MARKUP,
  RARE_SCHEDULE,
  SECRET,
  Scratch,
  assertAccessible,
  button,
  launch,
  projectPath,
  visit,
} from './support.js';

/** @import {Page} from 'playwright-core' */

const browser = await launch();
after(() => browser.close());

/**
 * @param {Page} page
 * @param {number} step
 */
function waitForStep(page, step) {
  return page.locator(`.viewer[data-step="${step}"]`).waitFor();
}

/**
 * The board as a data URL, once it has been painted afresh.
 * @param {Page} page
 */
function boardPicture(page) {
  return page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return document.querySelector('.board-view canvas').toDataURL();
  });
}

/**
 * Checks that a replay can be stepped, sought and played. Gives the picture of its last step.
 * @param {string} address
 * @param {{steps: number, players: {score: number}[]}} match
 */
async function checkReplay(address, { steps, players }) {
  const offline = address.startsWith('file');
  const page = await visit(browser, `${address}#step=${steps - 1}`, {
    offline,
  });
  await waitForStep(page, steps - 1);
  await page.keyboard.press('ArrowRight');
  await waitForStep(page, steps);
  assert.deepEqual(
    await page.locator('.scoreboard .score').allTextContents(),
    players.map(({ score }) => String(score)),
  );
  assert.equal(
    await page.locator('.position').getAttribute('href'),
    `#step=${steps}`,
  );
  const lastPicture = await boardPicture(page);

  await page.getByRole('slider').fill('0');
  await waitForStep(page, 0);
  assert.notEqual(await boardPicture(page), lastPicture);

  await page.getByRole('combobox', { name: 'Speed' }).selectOption('16');
  await button(page, 'Play').click();
  await waitForStep(page, steps);
  await page.finish();
  return lastPicture;
}

/**
 * Decodes a GIF to its end in the browser, and counts its frames.
 * @param {Page} page
 * @param {string} file
 */
function countGifFrames(page, file) {
  const base64 = fs.readFileSync(file, 'base64');
  return page.evaluate(async (encoded) => {
    const data = Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0));
    const decoder = new ImageDecoder({ data, type: 'image/gif' });
    await decoder.completed;
    await decoder.tracks.ready;
    const { frameCount } = decoder.tracks.selectedTrack;
    await decoder.decode({ frameIndex: frameCount - 1 });
    return frameCount;
  }, base64);
}

const REPLAYS = [
  { game: 'maze', format: 'round-robin', bots: ['shortest', 'sloppy'] },
  { game: 'dragon', format: 'time-trial', bots: ['shortest'] },
  { game: 'castle', format: 'time-trial', bots: ['shortest'] },
  { game: 'turrets', format: 'time-trial', bots: ['champion'] },
  { game: 'brains', format: 'time-trial', bots: ['champion', 'random'] },
];

for (const { game, format, bots } of REPLAYS) {
  test(`a replay of ${game} seeks, on the site and in one file`, async (t) => {
    const scratch = new Scratch(t);
    const houseBots = bots.map((bot) => `house:${bot}`);
    const settings = [
      `game = '${game}'`,
      `format = '${format}'`,
      'pairs = 1',
      `bots = ${JSON.stringify(houseBots)}`,
      'rules.steps = 300',
    ];
    scratch.write('cup.toml', settings.join('\n'));
    await scratch.serve('cup.toml');
    await scratch.finishes();
    const [match] = await scratch.json('/api/events/cup/matches');

    scratch.run(`replay ${match.id} --data data --html replay.html`);
    const onSite = await checkReplay(
      `${scratch.origin}/matches/${match.id}`,
      match,
    );
    const inFile = await checkReplay(
      `file://${scratch.path('replay.html')}`,
      match,
    );
    assert.ok(onSite === inFile, 'the site and the file draw the same picture');

    scratch.run(`replay ${match.id} --data data --gif replay.gif`);
    const page = await visit(browser, scratch.origin);
    const frameCount = await countGifFrames(page, scratch.path('replay.gif'));
    assert.equal(frameCount, match.steps + 1);
    await page.finish();
  });
}

/**
 * Writes the bot `slow`, whose every answer is invalid. It is slow until the file `go` exists.
 * @param {Scratch} scratch
 */
function writeSlowBot(scratch) {
  const goFile = JSON.stringify(scratch.path('go'));
  const script = `import os, time; os.path.exists(${goFile}) or time.sleep(0.1); reply = 'dance'`;
  const manifest = [
    `name = ${JSON.stringify(MARKUP)}`,
    "transport = 'stdio'",
    `command = ${JSON.stringify(['python3', 'bot.py', script])}`,
  ];
  scratch.write(
    'slow/bot.py',
    fs.readFileSync(projectPath('tests/bots/scripted.py')),
  );
  scratch.write('slow/bot.toml', manifest.join('\n'));
}

test('a live match is watched to its end, with its faults marked', async (t) => {
  const scratch = new Scratch(t);
  writeSlowBot(scratch);
  const settings = [
    'pairs = 1',
    'concurrency = 1',
    "bots = ['slow', 'house:shortest']",
    '[rules]',
    'steps = 3000',
    "sandbox = 'off'",
    "move_time = '1m'",
  ];
  scratch.write('cup.toml', settings.join('\n'));
  await scratch.serve('cup.toml');

  const page = await visit(browser, `${scratch.origin}/events/cup`);
  await page.getByRole('link', { name: /^Live/ }).click();
  await button(page, 'Live').waitFor();
  const firstStep = await page
    .locator('.viewer[data-step]')
    .getAttribute('data-step');
  await page.waitForFunction(
    (step) => Number(document.querySelector('.viewer').dataset.step) > step,
    Number(firstStep) + 10,
  );
  assert.equal(await button(page, 'Download the log').count(), 0);

  scratch.write('go', '');
  await page.getByText('house:shortest wins on score').waitFor();
  await waitForStep(page, 3000);
  const faultMarks = await page.locator('.lane .invalid_action').count();
  assert.ok(faultMarks > 100);
  const names = await page.locator('.scoreboard .name').allTextContents();
  assert.ok(names.includes(MARKUP));
  await page.finish();
});

/**
 * Imports a roster of one team, and gives its token.
 * @param {Page} organiser
 * @param {string} file
 */
async function importRoster(organiser, file) {
  await organiser.getByLabel('A CSV or .xlsx file').setInputFiles(file);
  await button(organiser, 'Import').click();
  const newTokens = organiser.getByRole('region', { name: 'New tokens' });
  return newTokens.locator('code').textContent();
}

/**
 * @param {Page} team
 * @param {string} file
 * @param {string} expected Words in the upload's report.
 */
async function uploadBot(team, file, expected) {
  await team.getByLabel('Your bot').setInputFiles(file);
  await button(team, 'Upload').click();
  await team.getByText(expected).first().waitFor();
  // The stream may bring the report before the upload is answered. Until then, the daemon refuses
  // the team's next job, and the form has yet to clear its file.
  await team.waitForFunction(
    () => document.querySelector('input[type=file]').value === '',
  );
}

/**
 * @param {Page} team
 * @param {Scratch} scratch
 * @param {string} token
 */
async function checkPractice(team, scratch, token) {
  await team.getByLabel('Opponent').selectOption('random');
  await button(team, 'Play and watch').click();

  // Practice has a new seed each time, so it may end either way.
  const shownVerdict = await team
    .locator('.verdict', { hasText: /\w/ })
    .textContent();
  const { pathname } = new URL(team.url());
  const { verdict, result } = await scratch.json(`/api${pathname}`, { token });
  assert.equal(shownVerdict, verdict);
  assert.deepEqual(
    result.players.map(({ name, status }) => [name, status]),
    [
      [MARKUP, 'finished'],
      ['house:random', 'finished'],
    ],
  );

  await team.getByRole('heading', { name: `What ${MARKUP} printed` }).waitFor();
}

/**
 * Goes from the standings to a team's page, and on to the list of its matches.
 * @param {Page} page
 * @param {string} teamName
 */
async function openTeamMatches(page, teamName) {
  const standings = page.getByRole('region', { name: 'Standings' });
  await standings.getByRole('link', { name: teamName }).click();
  await page.getByRole('heading', { name: 'Head to head' }).waitFor();
  await page.getByRole('link', { name: 'All its matches' }).click();
  await button(page, 'Filter').waitFor();
  await page.getByRole('region', { name: 'Matches' }).waitFor();
}

test('an organiser imports a roster, and a team uploads, practises and enters the league', async (t) => {
  const scratch = new Scratch(t);
  scratch.event(
    'league',
    `${SECRET}\npairs = 1\n[uploads]\n${RARE_SCHEDULE}`,
    2,
  );
  await scratch.serve('league.toml');
  const organiser = await visit(
    browser,
    `${scratch.origin}/organiser#${scratch.organiserToken()}`,
  );
  const roster = scratch.write(
    'roster.csv',
    `id,name,members\nada,${MARKUP},Ada King\nTotal,1`,
  );
  const token = await importRoster(organiser, roster);
  await organiser.getByText('Line 3: it is `Total`').waitFor();
  await organiser.getByRole('cell', { name: 'Ada King' }).waitFor();
  assert.ok(!organiser.url().includes('mza_'));

  const team = await visit(browser, `${scratch.origin}/my-bot`);
  await team.getByLabel('Token').fill(token);
  await team.keyboard.press('Enter');
  const crashingBot = `raise Exception(${JSON.stringify(MARKUP)})`;
  await uploadBot(
    team,
    scratch.write('bot.py', crashingBot),
    `Exception: ${MARKUP}`,
  );
  await team.getByText('bot.py, as a file bot, failed').waitFor();
  await uploadBot(team, scratch.write('bot.py', GOOD_BOT), 'and is accepted');
  await team.getByText('transport = "stdio"').waitFor();
  await assertAccessible(team);
  await checkPractice(team, scratch, token);

  // The page is open before the cycles start, and keeps up by itself.
  await team.goto(`${scratch.origin}/events/league`);
  await team.getByText('Next cycle:').waitFor();
  for (const cycle of [1, 2]) {
    await button(organiser, 'Start a cycle…').click();
    await button(organiser, 'Start a cycle').click();
    await scratch.finishes(cycle);
  }
  await team.getByRole('img', { name: 'Ratings in each cycle' }).waitFor();
  await openTeamMatches(team, MARKUP);
  assert.equal(await team.getByRole('link', { name: 'Log' }).count(), 8);

  const ada = button(organiser.getByRole('list', { name: 'Teams' }), MARKUP);
  await makeRuling(organiser, ada, 'Disqualify', (dialog) =>
    dialog.getByLabel('Reason').fill(MARKUP),
  );
  await organiser
    .getByRole('cell', { name: MARKUP, exact: true })
    .last()
    .waitFor();
  await team.getByText('void').first().waitFor();
  await organiser.finish();
  await team.finish(/status of 422/);
});

test('every page fits a phone, and is accessible', async (t) => {
  const scratch = new Scratch(t);
  const settings = [
    SECRET,
    "format = 'groups-knockout'",
    'pairs = 1',
    '[uploads]',
    'deadline = 2020-01-01',
  ];
  scratch.event('cup', settings.join('\n'), 12);
  const tokens = scratch.enrol(`id,name\nada,${'W'.repeat(64)}`);
  await scratch.serve('cup.toml');
  await scratch.finishes();

  const viewport = { width: 360, height: 740 };
  const pages = [
    { route: '/', lastDrawn: '.leaders li' },
    { route: '/events/cup', lastDrawn: '.card table' },
    { route: '/events/cup/matches', lastDrawn: '.card table' },
    { route: '/events/cup/teams/t1', lastDrawn: '.card table' },
    { route: '/events/cup/projector', lastDrawn: '.ladder, .bracket' },
    { route: '/matches/cup-c1-r1-p1-m1', lastDrawn: '.viewer[data-step]' },
    { route: `/my-bot#${tokens.ada}`, lastDrawn: '.lineup li' },
    { route: '/events/cup/learn', lastDrawn: '.viewer[data-step]' },
    { route: `/organiser#${tokens.organiser}`, lastDrawn: '.card table' },
  ];
  for (const { route, lastDrawn } of pages) {
    const page = await visit(browser, scratch.origin + route, { viewport });
    await page.locator(lastDrawn).first().waitFor();
    const width = await page.evaluate(
      () => document.documentElement.scrollWidth,
    );
    assert.equal(width, 360, route);
    await assertAccessible(page);
    await page.finish();
  }
});

test('a long replay is fetched in small pieces', async (t) => {
  const scratch = new Scratch(t);
  scratch.event('cup', "format = 'time-trial'\npairs = 1", 1, 200_000);
  await scratch.serve('cup.toml');
  await scratch.finishes();

  const page = await visit(
    browser,
    `${scratch.origin}/matches/cup-c1-r1-p1-m1#step=150000`,
  );
  await waitForStep(page, 150_000);
  await page.keyboard.press('End');
  await waitForStep(page, 200_000);
  const bytes = await page.evaluate(() => {
    const resources = performance.getEntriesByType('resource');
    return resources.reduce(
      (sum, { decodedBodySize }) => sum + decodedBodySize,
      0,
    );
  });
  assert.ok(bytes > 10_000 && bytes < 500_000, `${bytes} bytes`);
  await page.finish();
});
