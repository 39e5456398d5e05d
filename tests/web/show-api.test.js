// A staged event and its show, through the API.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Scratch } from './support.js';

/**
 * A staged event called `final`, all of which has been played.
 * @typedef {object} StagedFinal
 * @property {Scratch} scratch
 * @property {Record<string, string>} tokens
 * @property {{id: string}[]} allMatches As the organiser sees them.
 */

/**
 * @param {import('node:test').TestContext} t
 * @param {string} format
 * @returns {Promise<StagedFinal>}
 */
async function serveStagedFinal(t, format) {
  const scratch = new Scratch(t);
  scratch.event('final', `format = '${format}'\nstaged = true\npairs = 1`, 4);
  const tokens = scratch.enrol('id\nada');
  await scratch.serve('final.toml');
  await scratch.finishes();
  const allMatches = await scratch.json('/api/events/final/matches', {
    token: tokens.organiser,
  });
  return { scratch, tokens, allMatches };
}

/**
 * Directs the show, and gives its new scene.
 * @param {StagedFinal} final
 * @param {string} action
 */
function directShow({ scratch, tokens }, action) {
  return scratch.json('/api/events/final/show', {
    token: tokens.organiser,
    body: { action },
  });
}

/** @param {StagedFinal} final */
async function skipToWinner(final) {
  // Each skip reveals a match at the least, and one more reaches the winner.
  for (let skips = 0; skips <= final.allMatches.length; skips += 1) {
    const scene = await directShow(final, 'skip-round');
    if (scene.phase === 'winner') {
      return;
    }
  }
  assert.fail('the show did not reach its winner');
}

/**
 * Asserts that every route gives away just so many matches, and gives those matches.
 * @param {StagedFinal} final
 * @param {number} shownCount
 */
async function assertShown({ scratch, tokens, allMatches }, shownCount) {
  const asTeam = { token: tokens.ada };
  const listed = await scratch.json(
    '/api/events/final/matches?all=true',
    asTeam,
  );
  assert.equal(listed.length, shownCount);

  const standings = await scratch.json('/api/events/final/standings');
  assert.equal(standings.matches, shownCount);
  assert.equal(standings.finished, shownCount === allMatches.length);
  assert.deepEqual(
    await scratch.json('/api/events/final/show/standings'),
    standings,
  );

  const metrics = await scratch.text('/metrics');
  assert.match(
    metrics,
    new RegExp(`matches_total{event="final"} ${shownCount}\n`),
  );

  const listedIds = listed.map(({ id }) => id);
  const hidden = allMatches.filter(({ id }) => !listedIds.includes(id));
  for (const { id } of hidden) {
    assert.equal(await scratch.status(`/api/matches/${id}/log`, asTeam), 404);
    assert.equal(
      await scratch.status(`/api/matches/${id}/stderr`, asTeam),
      404,
    );
  }
  return listed;
}

for (const format of ['knockout', 'swiss', 'round-robin', 'double-knockout']) {
  test(`a staged ${format} gives nothing away before it is shown, even after a restart`, async (t) => {
    const final = await serveStagedFinal(t, format);
    const { scratch, allMatches } = final;
    await assertShown(final, 0);
    assert.equal(await scratch.status(`/api/matches/${allMatches[0].id}`), 404);
    const { bracket } = await scratch.json('/api/events/final/standings');
    assert.ok(bracket.every(({ winner }) => !winner));

    // The match on the screen can be seen only as far as it has got.
    const scene = await directShow(final, 'skip');
    const matchRoute = `/api/matches/${scene.match}`;
    const atCountdown = await scratch.json(matchRoute);
    assert.equal(atCountdown.steps, 0);
    assert.equal(atCountdown.result, null);
    assert.deepEqual(atCountdown.chart, []);
    assert.deepEqual(await scratch.json(`${matchRoute}/frames?from=1`), []);
    await directShow(final, 'skip');
    await assertShown(final, 0);

    // Its seed is also that of the second match of its pair.
    await directShow(final, 'skip');
    const [shownMatch] = await assertShown(final, 1);
    assert.equal(shownMatch.seed, null);
    const atResult = await scratch.json(matchRoute);
    assert.equal(atResult.result.seed, null);
    assert.equal(await scratch.status(`${matchRoute}/log`), 403);

    await scratch.stop();
    await scratch.serve('final.toml');
    await assertShown(final, 1);
    await skipToWinner(final);
    assert.deepEqual(await assertShown(final, allMatches.length), allMatches);
  });
}

test('a request that is sent again with its id acts once, and one without an id acts again', async (t) => {
  const { scratch, tokens } = await serveStagedFinal(t, 'knockout');
  const send = (route, requestId, body, status) =>
    scratch.json(route, { token: tokens.organiser, requestId, body }, status);
  const rulings = '/api/events/final/rulings';
  const show = '/api/events/final/show';

  for (const [route, body] of [
    ['/api/teams', 'id\ncyd'],
    ['/api/teams/ada/token', {}],
  ]) {
    const first = await send(route, route, body);
    assert.match(JSON.stringify(first), /mza_/);
    assert.deepEqual(await send(route, route, body), first);
    assert.notDeepEqual(await send(route, undefined, body), first);
  }

  const withdrawal = { act: 'withdraw', team: 't2', reason: 'ill' };
  const preview = await send(rulings, undefined, {
    ...withdrawal,
    dry_run: true,
  });
  assert.match(preview.outcome, /will play no more/);
  const outcome = await send(rulings, 'one', withdrawal);
  await send(show, 'two', { action: 'skip-series' });
  await scratch.restart();
  assert.deepEqual(await send(rulings, 'one', withdrawal), outcome);
  await send(show, 'two', { action: 'skip-series' });
  assert.equal((await scratch.json('/api/events/final/show')).match, null);

  const { error } = await send(rulings, 'one', { act: 'start' }, 400);
  assert.match(error, /used for another request/);
  await send(rulings, undefined, withdrawal, 400);
  assert.equal((await send(rulings)).length, 1);
});
