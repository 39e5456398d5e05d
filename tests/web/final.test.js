// A staged final in a real browser: the projector, and the organiser's page.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import {
  FINAL,
  finishShow,
  makeRuling,
  openFinal,
  playedAhead,
} from './console.js';
import {
  LOST_SERVER,
  SECRET,
  Scratch,
  assertAccessible,
  button,
  launch,
  visit,
} from './support.js';

const browser = await launch();
after(() => browser.close());

function inBracket(organiser, name) {
  return button(
    organiser.getByRole('region', { name: 'Bracket' }),
    name,
  ).last();
}

function onScreen(organiser) {
  return organiser.getByRole('region', { name: 'On the screen' });
}

function history(final) {
  return JSON.parse(final.scratch.run('rule list --data data --json'));
}

async function closePages({ projector, organiser }, expected) {
  await projector.finish(expected);
  await organiser.finish(expected);
}

test('a staged final runs from its countdown to its winner', async (t) => {
  const final = await openFinal(t, browser, 4);
  const { scratch, projector, organiser } = final;
  await playedAhead(final);
  await projector.locator('.bracket').getByText('Team 1').waitFor();
  assert.equal(await projector.locator('.through').count(), 0);
  await organiser.getByText('Waiting for you to press Start').waitFor();

  await button(organiser, 'Skip').click();
  await projector.locator('.count').getByText('3').waitFor();
  await projector.getByText('Semi-final · match 1 · Paused').waitFor();
  assert.deepEqual(await projector.locator('.mark').allTextContents(), [
    '1',
    '4',
  ]);
  await button(organiser, 'Skip the series').click();
  // The two have the same bot, and each starting place wins once.
  await projector.getByText('Team 1 takes the series on seed').waitFor();
  await button(organiser, 'Skip').click();
  await projector.locator('.entry.through').waitFor();
  await projector.keyboard.press('Shift+F');
  await projector.waitForFunction(() => document.fullscreenElement);

  await organiser.getByLabel('Speed').selectOption('16');
  await button(organiser, 'Start').click();
  await projector.locator('main[data-phase="winner"] .podium ol').waitFor();
  await finishShow(final);

  await button(organiser, 'Rewind…').click();
  await button(organiser, 'Rewind').click();
  await projector.getByText('Starting soon').waitFor();
  assert.deepEqual(await scratch.json('/api/events/final/matches'), []);
  await closePages(final);
});

test('rulings on teams are made from the bracket in the middle of a final', async (t) => {
  const final = await openFinal(t, browser, 13);
  const { scratch, projector, organiser, direct } = final;
  await playedAhead(final);
  const original = JSON.parse(scratch.run('standings --data data --json'));
  const [{ id, name }] = original.standings;
  await direct('skip-round');
  await direct('skip');

  const dryRun = scratch.run(`rule withdraw ${id} --data data --dry-run`);
  const effect = await makeRuling(
    organiser,
    inBracket(organiser, name),
    'Withdraw',
  );
  assert.equal(effect, dryRun.trim());
  assert.match(effect, /voids \d+ matches, none of them shown/);
  await projector.getByText('walkover: withdrawn').waitFor();
  await playedAhead(final);
  await organiser
    .getByRole('list', { name: 'Teams' })
    .getByText('withdrawn')
    .waitFor();
  await makeRuling(organiser, inBracket(organiser, name), 'Reinstate');
  assert.deepEqual(
    JSON.parse(scratch.run('standings --data data --json')),
    original,
  );

  const substitution = await makeRuling(
    organiser,
    inBracket(organiser, name),
    'Substitute',
    (dialog) => dialog.getByLabel('The bot').selectOption('house:random'),
  );
  assert.match(substitution, /from round 2/);
  const standings = await finishShow(final);
  assert.notEqual(standings.winners[0], id);

  // With the podium up.
  const [winner] = standings.standings;
  await makeRuling(organiser, inBracket(organiser, winner.name), 'Disqualify');
  await projector.locator('.bracket').waitFor();
  assert.notEqual((await finishShow(final)).winners[0], winner.id);
  await closePages(final);
});

test('the room is told of rulings on the match on the screen', async (t) => {
  const final = await openFinal(t, browser, 4);
  const { scratch, projector, organiser, direct } = final;
  await playedAhead(final);
  const original = JSON.parse(scratch.run('standings --data data --json'));
  const matchButton = (id) => button(onScreen(organiser), id);

  const { match: first } = await direct('skip');
  await makeRuling(organiser, matchButton(first), 'Void');
  await projector
    .getByText('This match is void. The reason: a good reason')
    .waitFor();
  await makeRuling(organiser, matchButton(first), 'Take the void back');
  await projector.locator('.outcome:not(.void)').waitFor();
  assert.deepEqual(
    JSON.parse(scratch.run('standings --data data --json')),
    original,
  );

  const { match: second } = await direct('skip');
  await makeRuling(organiser, matchButton(second), 'Play again');
  await projector
    .getByText('This match is void, and is played again')
    .waitFor();
  await playedAhead(final);
  await direct('skip');
  assert.equal((await direct('skip')).match, `${second}-t2`);
  await matchButton(`${second}-t2`).waitFor();

  await makeRuling(
    organiser,
    button(onScreen(organiser), 'Team 1'),
    'Disqualify',
  );
  await projector
    .getByText('Team 1 is disqualified, so this match is void')
    .waitFor();
  await projector.getByText('Team 4 takes the series by walkover').waitFor();
  await finishShow(final);
  await closePages(final);
});

test('nothing on the console acts without a question, or twice for a double click', async (t) => {
  const settings = `${FINAL}\nhold = true\n${SECRET}\n[uploads]`;
  const final = await openFinal(t, browser, 4, settings);
  const { scratch, projector, organiser, direct } = final;
  const dialog = organiser.getByRole('dialog');
  await direct('start');
  for (const page of [projector, organiser]) {
    await page
      .getByText('Waiting for the organiser to start the event')
      .waitFor();
  }
  await direct('pause');

  await button(organiser, 'Start a cycle…').dblclick();
  await dialog.getByText('Cycle 1 will start').waitFor();
  await assertAccessible(organiser);
  await organiser.keyboard.press('Enter');
  await dialog.waitFor({ state: 'hidden' });
  assert.deepEqual(history(final), []);
  await button(organiser, 'Start a cycle…').click();
  await button(dialog, 'Start a cycle').dblclick();
  await projector.getByText('Round 1 is held').waitFor();
  await button(organiser, 'Release the round…').click();
  await button(dialog, 'Release the round').dblclick();
  await organiser.getByText('Round 2 is held').waitFor();
  assert.deepEqual(
    history(final).map(({ act }) => act),
    ['start', 'release'],
  );

  await button(organiser, 'Skip the series').dblclick({ delay: 100 });
  await projector.getByText('takes the series').waitFor();
  assert.equal((await scratch.json('/api/events/final/matches')).length, 2);

  await button(organiser, 'Skip').focus();
  await organiser.keyboard.down('Enter');
  await projector.locator('.bracket').waitFor();
  // A key that is already down repeats.
  await organiser.keyboard.down('Enter');
  await organiser.keyboard.up('Enter');
  await organiser.getByText('Showing the table').waitFor();
  assert.equal((await scratch.json('/api/events/final/show')).phase, 'table');

  await scratch.restart();
  await projector.getByText('Paused. The show goes on shortly').waitFor();
  await organiser
    .getByText('Start goes on from the last result shown')
    .waitFor();
  await assertAccessible(organiser);
  await assertAccessible(projector);
  await closePages(final, LOST_SERVER);
});

test('new tokens stay in view until they are dismissed', async (t) => {
  const { scratch, organiser, projector } = await openFinal(t, browser, 2);
  const ids = Array.from({ length: 40 }, (_, index) => `pupil-${index + 1}`);
  const tokens = organiser.getByRole('region', { name: 'New tokens' });
  await organiser
    .getByLabel('A CSV or .xlsx file')
    .setInputFiles(scratch.write('class.csv', `id\n${ids.join('\n')}`));
  await button(organiser, 'Import').dblclick();
  await tokens.getByText('pupil-40').waitFor();
  await button(organiser, 'Import').click();
  await organiser.getByText('Every team was on the roster already').waitFor();
  await organiser.reload();
  await tokens.waitFor();
  assert.equal(await tokens.locator('code').count(), 40);

  const before = await tokens
    .getByRole('row', { name: 'pupil-20 ' })
    .locator('code')
    .textContent();
  const row = organiser
    .getByRole('region', { name: 'Roster' })
    .getByRole('row', { name: 'pupil-20 ' });
  await button(row, 'New token').click();
  await button(organiser, 'Replace the token').click();
  await tokens.getByText(before).waitFor({ state: 'detached' });
  const newest = tokens.locator('code').first();
  const { y } = await newest.boundingBox();
  assert.ok(y > 0 && y < organiser.viewportSize().height, `${y}`);
  const me = await scratch.json('/api/me', {
    token: await newest.textContent(),
  });
  assert.equal(me.team.id, 'pupil-20');
  assert.equal(await tokens.locator('code').count(), 40);

  await button(organiser, 'Dismiss the tokens').click();
  await tokens.waitFor({ state: 'detached' });
  await closePages({ projector, organiser });
});

/** What is wrong with the names on the projector, if anything. */
function measureNames() {
  const names = [...document.querySelectorAll('.screen .short-name')];
  const faults = names.length === 0 ? ['there are no names'] : [];
  for (const name of names) {
    const { top, bottom, left, right } = name.getBoundingClientRect();
    if (parseFloat(getComputedStyle(name).fontSize) < 0.035 * innerHeight) {
      faults.push(`${name.textContent} is too small`);
    }
    if (top < 0 || left < 0 || bottom > innerHeight || right > innerWidth) {
      faults.push(`${name.textContent} is off the screen`);
    }
    const ending = name.lastElementChild;
    if (ending.scrollWidth > ending.clientWidth) {
      faults.push(`${name.textContent} has lost its end`);
    }
  }
  return faults;
}

for (const [format, teamCount] of [
  ['knockout', 13],
  ['knockout', 64],
  ['double-knockout', 13],
  ['groups-knockout', 13],
]) {
  test(`a ${format} of ${teamCount} can be read from afar in every round`, async (t) => {
    const scratch = new Scratch(t);
    const settings = `format = '${format}'\nstaged = true\npairs = 1\nextra_pairs = 0`;
    scratch.event(
      'final',
      settings,
      teamCount,
      10,
      (number) => `Computer Science Section A Team ${number}`,
    );
    const { organiser: token } = scratch.enrol('id\nnobody');
    await scratch.serve('final.toml');
    await scratch.finishes();
    const direct = (action) =>
      scratch.json('/api/events/final/show', { token, body: { action } });
    const address = `${scratch.origin}/events/final/projector`;
    const page = await visit(browser, address, { reducedMotion: 'reduce' });

    let scene;
    do {
      await direct('skip-round');
      scene = await direct('skip');
      for (const viewport of [
        { width: 1024, height: 768 },
        { width: 1920, height: 1080 },
      ]) {
        await page.setViewportSize(viewport);
        await page.reload();
        await page.locator('.screen .short-name').first().waitFor();
        assert.deepEqual(await page.evaluate(measureNames), []);
      }
    } while (scene.phase !== 'winner');
    await page.finish();
  });
}
