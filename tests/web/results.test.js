// The public pages say why each result is so, and hold still while they change.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, test } from 'node:test';
import {
  LOST_SERVER,
  RARE_SCHEDULE,
  Scratch,
  assertAccessible,
  button,
  launch,
  projectPath,
  visit,
} from './support.js';

const browser = await launch();
after(() => browser.close());

function standingsOn(page) {
  return page.getByRole('region', { name: 'Standings' });
}

/** Writes a Python bot that runs `script` before each answer. */
function writeScriptedBot(scratch, name, script) {
  const command = JSON.stringify(['python3', 'bot.py', script]);
  scratch.write(
    `${name}/bot.py`,
    fs.readFileSync(projectPath('tests/bots/scripted.py')),
  );
  scratch.write(
    `${name}/bot.toml`,
    `transport = 'stdio'\ncommand = ${command}`,
  );
}

const FORMATS = [
  {
    format: 'round-robin',
    teamCount: 4,
    shows: ['plus 2 wins by walkover', 'A win is worth 3, a draw 1'],
  },
  {
    format: 'swiss',
    teamCount: 9,
    shows: ['2 wins for a bye', "Opponents' points"],
  },
  { format: 'gauntlet', teamCount: 5, shows: ['Ranked by points a match'] },
  {
    format: 'time-trial',
    teamCount: 4,
    shows: ['Ranked by total score, then the fewest actions'],
  },
  {
    format: 'knockout',
    teamCount: 6,
    shows: ['won the final', 'Quarter-final', 'bye'],
  },
  {
    format: 'double-knockout',
    teamCount: 6,
    shows: ['Upper bracket and final', 'Lower bracket'],
  },
  {
    format: 'groups-knockout',
    teamCount: 8,
    shows: ['Group A', 'Group B', 'go on to the knockout'],
  },
];

test('every format states its rule, its figures and its winner, on a phone too', async (t) => {
  const scratch = new Scratch(t);
  for (const { format, teamCount } of FORMATS) {
    const points = format === 'round-robin' ? 'points = [3, 1, 0]' : '';
    scratch.event(
      format,
      `format = '${format}'\npairs = 1\n${points}`,
      teamCount,
    );
    scratch.run(`run ${format}.toml --data data`);
  }
  scratch.run(
    'rule disqualify t2 --event round-robin --data data --reason copied',
  );
  await scratch.serve('round-robin.toml');

  const page = await visit(browser, scratch.origin, {
    viewport: { width: 360, height: 740 },
  });
  await page.locator('.leaders').first().waitFor();
  await assertAccessible(page);
  for (const { format, shows } of FORMATS) {
    await page.goto(`${scratch.origin}/events/${format}/`);
    const { standings } = JSON.parse(
      scratch.run(`standings --event ${format} --data data --json`),
    );
    await page
      .locator('.winner')
      .getByText(standings[0].name, { exact: true })
      .waitFor();
    const text = await page.locator('main').innerText();
    for (const words of shows) {
      assert.ok(text.includes(words), `${format}: ${words}`);
    }
    assert.doesNotMatch(
      await page.locator('main').textContent(),
      /could change the order/,
    );
    assert.equal(
      await page.evaluate(() => document.documentElement.scrollWidth),
      360,
    );
    await assertAccessible(page);
  }

  // The bracket links each series to its matches, and Back returns to the same place.
  const series = page.getByRole('link', { name: /the matches of/ }).first();
  await page.evaluate(() => scrollTo(0, 150));
  await series.click();
  await page
    .getByRole('heading', { name: 'Semi-final: the matches of one series' })
    .waitFor();
  const rounds = await page
    .locator('.matches tbody td:nth-child(2)')
    .allTextContents();
  assert.deepEqual([...new Set(rounds)], ['4']);
  await assertAccessible(page);
  await page.goBack();
  await page.waitForFunction(() => scrollY === 150);

  await page.goto(`${scratch.origin}/events/round-robin/teams/t1`);
  await page
    .getByRole('link', { name: /against t3: 2 won/ })
    .getByText('6–0')
    .waitFor();
  await page.goto(`${scratch.origin}/events/round-robin/teams/t2`);
  await page.getByText('Its results are struck. The reason: copied').waitFor();
  await assertAccessible(page);
  await page.getByRole('link', { name: 'Watch' }).first().click();
  await page
    .getByText('This match does not count: t2 is disqualified')
    .waitFor();
  await page.goto(`${scratch.origin}/events/time-trial/teams/t1`);
  await page.locator('.figures').getByText('Total score').waitFor();
  assert.equal(await page.getByText('Won–drawn–lost').count(), 0);
  await page.goto(`${scratch.origin}/no/such/page`);
  await page.getByText('There is no page at this address').waitFor();
  await page.finish(/status of 404/);
});

test('the viewer shows why a bot lost, in full', async (t) => {
  const scratch = new Scratch(t);
  const stray = 'DEBUG the coin is somewhere to the left of me, I think';
  const script = [
    `reply = ${JSON.stringify(stray)} if step == 2 else reply`,
    'step == 4 and time.sleep(3)',
    'step == 6 and sys.exit(3)',
  ];
  writeScriptedBot(scratch, 'shaky', script.join('\n'));
  scratch.write(
    'cup.toml',
    "name = 'Spring cup'\npairs = 1\nbots = ['shaky', 'house:shortest']\nrules.move_time = '2s'",
  );
  await scratch.serve('cup.toml');
  await scratch.finishes();

  const page = await visit(
    browser,
    `${scratch.origin}/matches/cup-c1-r1-p1-m1`,
  );
  await page.getByText(/because shaky crashed: exit status 3/).waitFor();
  const thisStep = page.locator('.scoreboard small').first();
  for (const [mark, words] of [
    ['invalid_action', /invalid.action/],
    ['timeout', /charged [\d.]+ ms of 2000, wall [\d.]+ ms, CPU [\d.]+ ms/],
    ['forfeit', 'forfeits: crashed: exit status 3'],
  ]) {
    const step = await page
      .locator(`.lane .${mark}`)
      .first()
      .getAttribute('data-step');
    await page.locator(`.lane .${mark}`).first().click();
    await thisStep.getByText(words).waitFor();
    assert.equal(await page.getByText(stray).count(), 0);
    assert.ok(
      await thisStep.evaluate((line) => line.scrollWidth <= line.clientWidth),
    );
    await page.waitForURL(`**#step=${step}`);
    await button(page, 'Play').waitFor();
  }
  await assertAccessible(page);

  scratch.run('rule void cup-c1-r1-p1-m1 --data data --reason unfair');
  await page.getByText('This match does not count: unfair').waitFor();
  await page.getByRole('link', { name: 'Back to Spring cup' }).waitFor();
  await page.getByRole('link', { name: 'shaky' }).click();
  await page.locator('.matches .tag').getByText('crashed').first().waitFor();
  await page.finish();
});

test('a live match that is broken off says so, and is followed when it starts again', async (t) => {
  const scratch = new Scratch(t);
  writeScriptedBot(scratch, 'slow', 'time.sleep(0.05)');
  const rules = "[rules]\nsteps = 100000\nmove_time = '1m'";
  scratch.write(
    'cup.toml',
    `concurrency = 1\nbots = ['slow', 'house:shortest']\n${rules}`,
  );
  await scratch.serve('cup.toml');
  const page = await visit(browser, `${scratch.origin}/events/cup`);
  await page.getByRole('link', { name: /^Live/ }).click();
  await button(page, 'Live').waitFor();

  await scratch.stop();
  await page.getByText('this match may have stopped').waitFor();
  assert.equal(await button(page, 'Live').count(), 0);
  await scratch.serve('cup.toml');
  await page.getByText('has started again from the beginning').waitFor();
  await button(page, 'Live').waitFor();
  const step = Number(await page.locator('.viewer').getAttribute('data-step'));
  await page.waitForFunction(
    (before) =>
      Number(document.querySelector('.viewer').dataset.step) !== before,
    step,
  );
  await page.finish(LOST_SERVER);
});

test('open pages follow a league, and keep the search, the selection and a click', async (t) => {
  const scratch = new Scratch(t);
  const schedule = `${RARE_SCHEDULE}\ncounts_from = 2200-01-01`;
  const names = ['Zoë and Co', 'Twins', 'Twins', 'Others'];
  scratch.event(
    'league',
    `pairs = 1\n${schedule}`,
    4,
    40,
    (number) => names[number - 1],
  );
  await scratch.serve('league.toml');
  let cycle = 0;
  async function playCycle() {
    scratch.run('rule start --data data');
    cycle += 1;
    await scratch.eventually(async () => {
      const { cycles, playing } = await scratch.json('/api/events/league');
      return cycles === cycle && !playing;
    });
  }
  const list = await visit(browser, `${scratch.origin}/events/league/matches`);
  const page = await visit(browser, `${scratch.origin}/events/league`);
  await playCycle();
  await list.getByText('1 cycle').waitFor();
  await list.getByLabel('Against').selectOption('Twins (t3)');
  await list.locator('.matches').getByText('practice').first().waitFor();

  await page.getByLabel('Find a team').pressSequentially('zoe');
  const link = standingsOn(page).getByRole('link');
  assert.deepEqual(await link.allTextContents(), ['Zoë and Co']);
  await page.getByLabel('Find a team').fill('o');
  await link
    .getByText('Others')
    .evaluate((name) => getSelection().selectAllChildren(name));
  await scratch.restart();
  // This moves the selected row to the bottom.
  scratch.run('rule disqualify t4 --data data --reason x');
  await playCycle();
  await page.getByText('2 cycles', { exact: true }).waitFor();
  await standingsOn(page).getByText('disqualified').waitFor();
  assert.equal(await page.evaluate(() => String(getSelection())), 'Others');
  assert.equal(await page.getByLabel('Find a team').inputValue(), 'o');
  await list.getByText('2 cycles').waitFor();
  assert.equal(await list.getByLabel('Against').inputValue(), 't3');

  // The standings change between the press and the release.
  await link.getByText('Zoë').hover();
  const reloaded = page.waitForResponse('**/standings');
  await page.mouse.down();
  scratch.run('rule void league-c1-r1-p2-m1 --data data --reason x');
  await reloaded;
  await page.mouse.up();
  await page.waitForURL('**/teams/t1');
  await page.finish(LOST_SERVER);
  await list.finish(LOST_SERVER);
});
