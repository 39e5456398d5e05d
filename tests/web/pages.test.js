// The site in a real browser.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, test } from 'node:test';
import {
  GOOD_BOT,
  MARKUP,
  SECRET,
  Scratch,
  eventually,
  launch,
  project,
  visit,
} from './support.js';

const browser = await launch();
after(() => browser.close());

const atStep = (page, step) =>
  page.locator(`.viewer[data-step="${step}"]`).waitFor();
const picture = (page) =>
  page.evaluate(async () => {
    await new Promise((drawn) =>
      requestAnimationFrame(() => requestAnimationFrame(drawn)),
    );
    return document.querySelector('.stage canvas').toDataURL();
  });

for (const [game, bots] of Object.entries({
  maze: 'shortest sloppy',
  dragon: 'shortest',
  castle: 'shortest',
  turrets: 'champion',
  brains: 'champion random',
})) {
  test(`a replay of ${game} seeks, on the site and in one file`, async (t) => {
    const scratch = new Scratch(t);
    const [format, entrants] = [
      game === 'maze' ? 'round-robin' : 'time-trial',
      JSON.stringify(bots.split(' ').map((bot) => `house:${bot}`)),
    ];
    scratch.write(
      'cup.toml',
      `game = '${game}'\nformat = '${format}'\npairs = 1\nbots = ${entrants}\nrules.steps = 300`,
    );
    await scratch.serve('cup.toml');
    await scratch.finishes();
    const [{ id, steps, players }] = await scratch.json(
      '/api/events/cup/matches',
    );
    scratch.run(`replay ${id} --data data --html replay.html`);
    const endings = [];
    for (const address of [
      `${scratch.origin}/matches/${id}`,
      `file://${scratch.path('replay.html')}`,
    ]) {
      const page = await visit(browser, `${address}#step=${steps - 1}`, {
        offline: address.startsWith('file'),
      });
      await atStep(page, steps - 1);
      await page.keyboard.press('ArrowRight');
      await atStep(page, steps);
      assert.deepEqual(
        await page.locator('.scoreboard .score').allTextContents(),
        players.map(({ score }) => String(score)),
      );
      assert.equal(
        await page.locator('.position').getAttribute('href'),
        `#step=${steps}`,
      );
      endings.push(await picture(page));
      await page.getByRole('slider').fill('0');
      await atStep(page, 0);
      assert.notEqual(await picture(page), endings.at(-1));
      await page.getByRole('combobox', { name: 'Speed' }).selectOption('16');
      await page.getByRole('button', { name: 'Play', exact: true }).click();
      await atStep(page, steps);
      await page.finish();
    }
    assert.ok(
      endings[0] === endings[1],
      'the site and the file draw the same picture',
    );

    scratch.run(`replay ${id} --data data --gif replay.gif`);
    const page = await visit(browser, scratch.origin);
    const frames = await page.evaluate(
      async (bytes) => {
        const decoder = new ImageDecoder({
          data: Uint8Array.from(atob(bytes), (symbol) => symbol.charCodeAt(0)),
          type: 'image/gif',
        });
        await Promise.all([decoder.completed, decoder.tracks.ready]);
        await decoder.decode({
          frameIndex: decoder.tracks.selectedTrack.frameCount - 1,
        });
        return decoder.tracks.selectedTrack.frameCount;
      },
      fs.readFileSync(scratch.path('replay.gif'), 'base64'),
    );
    assert.equal(frames, steps + 1);
    await page.finish();
  });
}

test('a live match is watched to its end, with its faults marked', async (t) => {
  const scratch = new Scratch(t);
  // The bot dawdles until the test lets it go.
  const code = `import os, time; os.path.exists(${JSON.stringify(scratch.path('go'))}) or time.sleep(0.1); reply = 'dance'`;
  scratch.write(
    'slow/bot.py',
    fs.readFileSync(project('tests/bots/scripted.py')),
  );
  scratch.write(
    'slow/bot.toml',
    `name = ${JSON.stringify(MARKUP)}\ntransport = 'stdio'\ncommand = ${JSON.stringify(['python3', 'bot.py', code])}`,
  );
  scratch.write(
    'cup.toml',
    "pairs = 1\nconcurrency = 1\nbots = ['slow', 'house:shortest']\n[rules]\nsteps = 3000\nsandbox = 'off'\nmove_time = '1m'",
  );
  await scratch.serve('cup.toml');
  const page = await visit(browser, `${scratch.origin}/events/cup`);
  await page.getByRole('link', { name: /^Live/ }).click();
  await page.getByRole('button', { name: 'Live' }).waitFor();
  const step = async () =>
    Number(await page.locator('.viewer').getAttribute('data-step'));
  const first = await step();
  await eventually(
    'the match to move on',
    async () => (await step()) > first + 10,
  );
  assert.equal(
    await page.getByRole('button', { name: 'Download the log' }).count(),
    0,
  );
  scratch.write('go', '');
  await page.getByText('house:shortest wins on score').waitFor();
  await atStep(page, 3000);
  assert.ok((await page.locator('.lane .invalid_action').count()) > 100);
  assert.ok(
    (await page.locator('.scoreboard .name').allTextContents()).includes(
      MARKUP,
    ),
  );
  await page.finish();
});

test('an organiser imports a roster, and a team uploads, practises and enters the league', async (t) => {
  const scratch = new Scratch(t);
  scratch.event(
    'league',
    `${SECRET}\npairs = 1\n[uploads]\n[schedule]\ncron = '0 0 29 2 *'`,
    2,
  );
  await scratch.serve('league.toml');
  const desk = await visit(
    browser,
    `${scratch.origin}/organiser#${scratch.run('teams organiser --data data').trim()}`,
  );
  await desk
    .getByLabel('A CSV file')
    .setInputFiles(scratch.write('roster.csv', `id,name\nada,${MARKUP}`));
  await desk.getByRole('button', { name: 'Import' }).click();
  const token = await desk
    .getByRole('region', { name: 'New tokens' })
    .locator('code')
    .textContent();
  assert.ok(!desk.url().includes('mza_'));

  const page = await visit(browser, `${scratch.origin}/my-bot`);
  await page.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
  for (const [source, expected] of [
    [`raise Exception(${JSON.stringify(MARKUP)})`, `Exception: ${MARKUP}`],
    [GOOD_BOT, 'and is accepted'],
  ]) {
    await page
      .getByLabel('Your bot')
      .setInputFiles(scratch.write('bot.py', source));
    await page.getByRole('button', { name: 'Upload' }).click();
    await page.getByText(expected).waitFor();
  }
  await page.getByLabel('Opponent').selectOption('random');
  await page.getByRole('button', { name: 'Play and watch' }).click();
  // Practice has a new seed each time, so it may end either way.
  const shown = await page.locator('.verdict', { hasText: /\w/ }).textContent();
  const { verdict, result } = await scratch.json(
    `/api${new URL(page.url()).pathname}`,
    { token },
  );
  assert.equal(shown, verdict);
  assert.deepEqual(
    result.players.map(({ name, status }) => [name, status]),
    [
      [MARKUP, 'finished'],
      ['house:random', 'finished'],
    ],
  );
  await page.getByRole('button', { name: 'Show stderr' }).click();
  await page
    .getByRole('heading', { name: `The end of ${MARKUP}'s stderr` })
    .waitFor();

  // The page is open before the cycles start, and keeps up by itself.
  await page.goto(`${scratch.origin}/events/league`);
  await page.getByText('Next cycle:').waitFor();
  for (const cycle of [1, 2]) {
    await desk.getByRole('button', { name: 'Make the ruling' }).click();
    await scratch.finishes(cycle);
  }
  await page.getByRole('img', { name: 'Ratings after each cycle' }).waitFor();
  await page
    .getByRole('region', { name: 'Standings' })
    .getByRole('link', { name: MARKUP })
    .click();
  await page.getByRole('heading', { name: 'Head to head' }).waitFor();
  await page.getByRole('link', { name: 'All its matches' }).click();
  await page.getByRole('button', { name: 'Filter' }).waitFor();
  await eventually(
    'its matches',
    async () => (await page.getByRole('link', { name: 'Log' }).count()) === 8,
  );

  await desk.getByLabel(/^Ruling/).selectOption('disqualify');
  await desk.getByLabel("The team's id").fill('ada');
  await desk.getByLabel('Reason').fill(MARKUP);
  await desk.getByRole('button', { name: 'Make the ruling' }).click();
  await desk
    .getByRole('region', { name: 'History' })
    .getByText(MARKUP)
    .waitFor();
  await page.getByText('void').first().waitFor();
  await Promise.all([desk.finish(), page.finish(/status of 422/)]);
});

test('a staged final runs from its countdown to its winner', async (t) => {
  const scratch = new Scratch(t);
  scratch.event(
    'final',
    "format = 'knockout'\nstaged = true\npairs = 1",
    4,
    60,
  );
  const { organiser } = scratch.enrol('id\nnobody');
  await scratch.serve('final.toml');
  await scratch.finishes();
  const [room, desk] = await Promise.all(
    [`/events/final/projector`, `/organiser#${organiser}`].map((route) =>
      visit(browser, scratch.origin + route),
    ),
  );
  const press = (name) =>
    desk.getByRole('button', { name, exact: true }).click();
  await room.locator('.bracket').getByText('t1').waitFor();
  assert.equal(await room.locator('.through').count(), 0);

  await press('Skip');
  await room.locator('.count').getByText('3').waitFor();
  await room.getByText('Semi-final · match 1 · Paused').waitFor();
  await press('Skip the series');
  await room.getByText('takes the series').waitFor();
  await press('Skip');
  await room.locator('.bracket .through').waitFor();
  assert.equal(await room.locator('.through').count(), 1);

  await desk.getByLabel('Speed').selectOption('8');
  await press('Start');
  await room.locator('main[data-phase="winner"] .podium ol').waitFor();
  assert.equal(
    await room.locator('.podium h2').textContent(),
    JSON.parse(scratch.run('standings --data data --json')).standings[0].name,
  );
  await press('Rewind');
  await room.getByText('Starting soon').waitFor();
  assert.deepEqual(await scratch.json('/api/events/final/matches'), []);
  await Promise.all([room.finish(), desk.finish()]);
});

test('no page is wider than a phone', async (t) => {
  const scratch = new Scratch(t);
  scratch.event(
    'cup',
    `${SECRET}\nformat = 'groups-knockout'\npairs = 1\n[uploads]\ndeadline = 2020-01-01`,
    12,
  );
  const tokens = scratch.enrol(`id,name\nada,${'W'.repeat(64)}`);
  await scratch.serve('cup.toml');
  await scratch.finishes();
  const routes = [
    '/',
    '/events/cup',
    '/events/cup/matches',
    '/events/cup/teams/t1',
    '/events/cup/projector',
    '/matches/cup-c1-r1-p1-m1',
  ];
  for (const route of [
    ...routes,
    `/my-bot#${tokens.ada}`,
    `/organiser#${tokens.organiser}`,
  ]) {
    const page = await visit(browser, scratch.origin + route, {
      viewport: { width: 360, height: 740 },
    });
    await page
      .locator(
        '.card table, .leaders li, .ladder, .bracket, .viewer[data-step], details, .card form',
      )
      .first()
      .waitFor();
    assert.equal(
      await page.evaluate(() => document.documentElement.scrollWidth),
      360,
      route,
    );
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
  await atStep(page, 150_000);
  await page.keyboard.press('End');
  await atStep(page, 200_000);
  const bytes = await page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0),
  );
  assert.ok(bytes > 10_000 && bytes < 500_000, `${bytes} bytes`);
  await page.finish();
});
