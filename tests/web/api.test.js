// The API, as a program or curl uses it.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { test } from 'node:test';
import { GOOD_BOT, RARE_SCHEDULE, SECRET, Scratch } from './support.js';

const ROSTER = 'id,name\nada,Ada\nbob,Bob';
const UPLOADS = '/api/events/league/uploads';
const RULINGS = '/api/events/league/rulings';
const STDIO_MANIFEST = "transport = 'stdio'";
const STDIO_BOT = { 'bot.py': GOOD_BOT, 'bot.toml': STDIO_MANIFEST };

const ZIP_SCRIPT = `
import io, json, sys, zipfile
out = io.BytesIO()
with zipfile.ZipFile(out, "w") as archive:
    for name, text in json.load(sys.stdin).items():
        archive.writestr(name, text)
sys.stdout.buffer.write(out.getvalue())`;

/** @param {Record<string, string>} files Their text, by name. */
function zip(files) {
  const input = JSON.stringify(files);
  return execFileSync('python3', ['-c', ZIP_SCRIPT], { input });
}

/**
 * Serves a league that takes uploads, with ada and bob on its roster.
 * @param {import('node:test').TestContext} t
 * @param {string} [uploadSettings] TOML, for the table `uploads`.
 */
async function serveLeague(t, uploadSettings = '') {
  const scratch = new Scratch(t);
  const settings = [
    SECRET,
    'pairs = 1',
    "bots = ['teams/*']",
    '[uploads]',
    uploadSettings,
    RARE_SCHEDULE,
  ];
  scratch.event('league', settings.join('\n'), 1);
  scratch.write('teams/README', '');
  const tokens = scratch.enrol(ROSTER);
  await scratch.serve('league.toml');

  let cycle = 0;
  /** Plays a cycle, and gives the version of the bot that played for ada. */
  async function playCycle() {
    cycle += 1;
    await scratch.json(RULINGS, {
      token: tokens.organiser,
      body: { act: 'start' },
    });
    await scratch.finishes(cycle);
    const [latest] = await scratch.json(
      '/api/events/league/matches?team=ada&reverse=true',
    );
    const seat = latest.players.findIndex(({ id }) => id === 'ada');
    return latest.versions[seat];
  }
  return { scratch, tokens, playCycle };
}

/**
 * The status that a route answers each of several tokens with.
 * @param {Scratch} scratch
 * @param {string} route
 * @param {(string | undefined)[]} tokens
 * @param {string} [method]
 */
async function statusesFor(scratch, route, tokens, method) {
  const statuses = [];
  for (const token of tokens) {
    statuses.push(await scratch.status(route, { token, method }));
  }
  return statuses;
}

/** @param {{paths: object}} openApi */
function listOperations(openApi) {
  const operations = [];
  for (const [path, methods] of Object.entries(openApi.paths)) {
    for (const [method, { security }] of Object.entries(methods)) {
      // A public operation offers two choices: with a token, and with none.
      const isPublic = security.length > 1;
      operations.push({ path, method: method.toUpperCase(), isPublic });
    }
  }
  return operations;
}

test('every route is described, and every write and private read needs the right token', async (t) => {
  const { scratch, tokens } = await serveLeague(t);
  const openApi = await scratch.json('/api/openapi.json');
  const references = JSON.stringify(openApi).matchAll(
    /"\$ref":"#\/components\/schemas\/(?<name>[^"]+)"/g,
  );
  for (const { groups } of references) {
    assert.ok(openApi.components.schemas[groups.name], groups.name);
  }

  let guardedCount = 0;
  for (const { path, method, isPublic } of listOperations(openApi)) {
    if (isPublic) {
      assert.equal(method, 'GET', path);
      continue;
    }
    const route = path.replace('{event}', 'league').replace(/{\w+}/, 'bob');
    const statuses = await statusesFor(
      scratch,
      route,
      [undefined, 'mza_guess'],
      method,
    );
    assert.deepEqual(statuses, [401, 401], path);
    const isForOrganiser = /teams|rulings|show/.test(path);
    if (isForOrganiser) {
      const status = await scratch.status(route, { token: tokens.ada, method });
      assert.equal(status, 403, path);
    }
    guardedCount += 1;
  }
  assert.ok(guardedCount >= 15);

  const metrics = await scratch.text('/metrics');
  assert.match(metrics, /^mazearena_matches_total\{event="league"\} 0$/m);
  const { headers } = await scratch.fetch('/');
  assert.match(headers.get('content-security-policy'), /default-src 'self'/);
});

test('tokens are kept hashed, and stop working when they are revoked or replaced', async (t) => {
  const { scratch, tokens } = await serveLeague(t);
  const secretPart = tokens.ada.slice('mza_'.length);
  const databaseFiles = fs
    .readdirSync(scratch.path('data'))
    .filter((name) => name.startsWith('arena.db'));
  for (const name of databaseFiles) {
    const content = fs.readFileSync(scratch.path(`data/${name}`), 'latin1');
    assert.ok(!content.includes(secretPart));
  }

  scratch.run('teams revoke ada --data data');
  const newBob = await scratch.json('/api/teams/bob/token', {
    token: tokens.organiser,
    body: {},
  });
  const importedAgain = await scratch.json('/api/teams', {
    token: tokens.organiser,
    body: ROSTER,
  });
  assert.deepEqual(
    importedAgain.map((team) => team.token),
    [null, null],
  );
  const statuses = await statusesFor(scratch, '/api/me', [
    tokens.ada,
    tokens.bob,
    newBob.token,
  ]);
  assert.deepEqual(statuses, [401, 401, 200]);
});

/**
 * Changes to a good bot's files, each with the problem for which its upload is refused.
 * @param {Scratch} scratch
 */
function badUploads(scratch) {
  const programOutside = JSON.stringify(scratch.path('bin/python3'));
  const fileOutside = JSON.stringify(scratch.path('league.toml'));
  return [
    {
      files: { '../escape.py': '' },
      problem: /leads out/,
    },
    {
      files: { 'bot.toml': "transport = 'http'\nurl = 'http://127.0.0.1:1'" },
      problem: /unknown key `url`/,
    },
    {
      files: { 'bot.toml': "library = 'a.so'\ntrusted = true" },
      problem: /unknown key `trusted`/,
    },
    {
      files: { 'bot.toml': "[rules]\nsandbox = 'off'" },
      problem: /unknown key `rules`/,
    },
    {
      files: { 'bot.toml': `command = [${programOutside}]` },
      problem: /can't run/,
    },
    {
      files: { 'bot.py': `open(${fileOutside}).read()\n${GOOD_BOT}` },
      problem: /crashed/,
    },
    {
      files: { 'bot.toml': `${STDIO_MANIFEST}\nbuild = ['false']` },
      problem: /build failed/,
    },
  ];
}

test('a bad upload leaves the last good bot, and the newer of an upload and a folder plays', async (t) => {
  const { scratch, tokens, playCycle } = await serveLeague(t);
  const untidyZip = zip({
    'My Bot\\bot.py': GOOD_BOT,
    'My Bot\\bot.toml': STDIO_MANIFEST,
    '__MACOSX/My Bot/._bot.py': '',
  });
  const good = await scratch.json(`${UPLOADS}/My%20Bot.zip`, {
    token: tokens.ada,
    method: 'PUT',
    body: untidyZip,
  });
  for (const { files, problem } of badUploads(scratch)) {
    const body = zip({ ...STDIO_BOT, ...files });
    const refused = await scratch.json(
      UPLOADS,
      { token: tokens.ada, body },
      422,
    );
    assert.match(refused.report.findings[0].problem, problem);
  }
  assert.equal(await playCycle(), good.version);

  for (const [name, text] of Object.entries(STDIO_BOT)) {
    scratch.write(`teams/ada/${name}`, `${text}\n# from the folder`);
  }
  assert.notEqual(await playCycle(), good.version);

  const newer = await scratch.json(`${UPLOADS}/`, {
    token: tokens.ada,
    body: zip({ 'bot.py': GOOD_BOT }),
  });
  assert.equal(await playCycle(), newer.version);

  const substitution = {
    act: 'substitute',
    team: 'ada',
    bot: `upload:${good.id}`,
    reason: 'the wrong file',
  };
  await scratch.json(RULINGS, { token: tokens.organiser, body: substitution });
  assert.equal(await playCycle(), good.version);
});

test("a team's source, stderr and practice are its own and the organiser's", async (t) => {
  const { scratch, tokens, playCycle } = await serveLeague(t);
  const upload = await scratch.json(UPLOADS, {
    token: tokens.ada,
    body: `import sys; print('my secret plan', file=sys.stderr)\n${GOOD_BOT}`,
  });
  const practice = await scratch.json('/api/events/league/practice', {
    token: tokens.ada,
    body: {},
  });
  await playCycle();
  const [match] = await scratch.json('/api/events/league/matches');

  const stderrRoute = `/api/matches/${match.id}/stderr`;
  const privateRoutes = [
    `/api/uploads/${upload.id}/source`,
    stderrRoute,
    `${UPLOADS}?team=ada`,
    '/api/events/league/practice?team=ada',
    `/api/matches/${practice.id}`,
    `/api/matches/${practice.id}/frames`,
    `/api/matches/${practice.id}/log`,
    `/api/matches/${practice.id}/stderr`,
  ];
  const visitors = [undefined, tokens.bob, tokens.ada, tokens.organiser];
  for (const route of privateRoutes) {
    const statuses = await statusesFor(scratch, route, visitors);
    assert.deepEqual(statuses, [401, 403, 200, 200], route);
  }
  const tails = await scratch.json(stderrRoute, { token: tokens.ada });
  assert.deepEqual(tails.sort(), ['my secret plan\n', null]);

  const log = await scratch.fetch(`/api/matches/${match.id}/log`);
  scratch.write('log.jsonl.zst', Buffer.from(await log.arrayBuffer()));
  assert.match(scratch.run('replay log.jsonl.zst --verify'), /Verified/);

  const statusForRival = await scratch.status(`${UPLOADS}?team=ada`, {
    token: tokens.bob,
    body: GOOD_BOT,
  });
  assert.equal(statusForRival, 403);
});

/**
 * Announces an upload but sends none of its body, and gives the start of the answer.
 * @param {Scratch} scratch
 * @param {string} token
 * @param {number} bytes
 */
async function announceUpload(scratch, token, bytes) {
  const head = [
    `POST ${UPLOADS} HTTP/1.1`,
    'Host: x',
    `Authorization: Bearer ${token}`,
    `Content-Length: ${bytes}`,
  ];
  const socket = net.connect(new URL(scratch.origin).port, '127.0.0.1');
  socket.write(`${head.join('\r\n')}\r\n\r\n`);
  const [answer] = await once(socket, 'data');
  socket.destroy();
  return String(answer);
}

/**
 * Sends empty uploads until one is refused before it is checked. Gives that answer, and how many
 * were checked.
 * @param {Scratch} scratch
 * @param {string} token
 */
async function uploadUntilLimited(scratch, token) {
  for (let checkedCount = 0; checkedCount < 100; checkedCount += 1) {
    const response = await scratch.fetch(UPLOADS, { token, body: '' });
    await response.arrayBuffer();
    if (response.status !== 422) {
      return { response, checkedCount };
    }
  }
  assert.fail('the rate of uploads is not limited');
}

test('uploads are limited in size, in rate and by the deadline', async (t) => {
  const { scratch, tokens } = await serveLeague(t);
  const answer = await announceUpload(scratch, tokens.bob, 33 * 1024 * 1024);
  assert.match(answer, /^HTTP\/1.1 413/);

  // The allowance grows back with time, so a further upload might not be refused.
  const { response, checkedCount } = await uploadUntilLimited(
    scratch,
    tokens.ada,
  );
  assert.ok(checkedCount >= 30);
  assert.ok(response.headers.has('retry-after'));

  const closed = await serveLeague(t, 'deadline = 2020-01-01');
  const lateUpload = { token: closed.tokens.ada, body: GOOD_BOT };
  const refusal = await closed.scratch.json(UPLOADS, lateUpload, 403);
  assert.match(refusal.error, /deadline/);
});

test('a cup that takes uploads waits for them', async (t) => {
  const scratch = new Scratch(t);
  scratch.event('cup', `${SECRET}\n[uploads]\ndeadline = 2200-01-01`, 2);
  const tokens = scratch.enrol(ROSTER);
  await scratch.serve('cup.toml');
  await scratch.json('/api/events/cup/uploads', {
    token: tokens.ada,
    body: GOOD_BOT,
  });
  const event = await scratch.json('/api/events/cup');
  assert.equal(event.cycles, 0);

  const now = new Date().toISOString();
  scratch.event('cup', `${SECRET}\n[uploads]\ndeadline = ${now}`, 2);
  await scratch.finishes();
  const { standings } = await scratch.json('/api/events/cup/standings');
  const ada = standings.find(({ id }) => id === 'ada');
  assert.equal(ada.name, 'Ada');
});

test('the ratings of each cycle alone stay level if no team changes', async (t) => {
  const scratch = new Scratch(t);
  // One bot always beats the other, which is when ratings that add up spread the most.
  scratch.write(
    'league.toml',
    `bots = ['house:shortest', 'house:random']\nrules.steps = 200\n${RARE_SCHEDULE}`,
  );
  for (let cycle = 1; cycle <= 4; cycle += 1) {
    scratch.run('run league.toml --data data --new-cycle');
  }
  await scratch.serve('league.toml');
  const points = await scratch.json('/api/events/league/ratings');
  const best = (field) =>
    points.map((point) => point[field]['house:shortest'][0]);
  assert.equal(points.length, 4);
  assert.equal(new Set(best('cycle_ratings')).size, 1);
  assert.ok(best('ratings')[3] > best('ratings')[0] + 50);
});
