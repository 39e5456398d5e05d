// The API, as a program or curl uses it.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import { test } from 'node:test';
import { GOOD_BOT, SECRET, Scratch, eventually } from './support.js';

const ROSTER = 'id,name\nada,Ada\nbob,Bob';
const UPLOADS = '/api/events/league/uploads';

async function league(t, uploads = '') {
  const scratch = new Scratch(t);
  scratch.event(
    'league',
    `${SECRET}\npairs = 1\nbots = ['teams/*']\n[uploads]\n${uploads}\n[schedule]\ncron = '0 0 29 2 *'`,
    1,
  );
  scratch.write('teams/README', '');
  const tokens = scratch.enrol(ROSTER);
  await scratch.serve('league.toml');
  let cycle = 0;
  /** Plays a cycle, and gives the version of the bot that played for ada. */
  const play = async () => {
    await scratch.json('/api/events/league/rulings', {
      token: tokens.organiser,
      body: { act: 'start' },
    });
    await scratch.finishes(++cycle);
    const [{ players, versions }] = await scratch.json(
      '/api/events/league/matches?team=ada&reverse=true',
    );
    return versions[players.findIndex(({ id }) => id === 'ada')];
  };
  return { scratch, tokens, play };
}

const zip = (entries) =>
  execFileSync(
    'python3',
    [
      '-c',
      `
import io, json, sys, zipfile
out = io.BytesIO()
with zipfile.ZipFile(out, "w") as archive:
    for name, text in json.load(sys.stdin).items():
        archive.writestr(name, text)
sys.stdout.buffer.write(out.getvalue())`,
    ],
    { input: JSON.stringify(entries) },
  );

test('every route is described, and every write and private read needs the right token', async (t) => {
  const { scratch, tokens } = await league(t);
  const document = await scratch.json('/api/openapi.json');
  for (const [, name] of JSON.stringify(document).matchAll(
    /"\$ref":"#\/components\/schemas\/([^"]+)"/g,
  ))
    assert.ok(document.components.schemas[name], name);
  const guarded = [];
  for (const [path, methods] of Object.entries(document.paths)) {
    for (const [method, { security }] of Object.entries(methods)) {
      const route = path.replace('{event}', 'league').replace(/{\w+}/, 'bob');
      if (security.length > 1) {
        assert.equal(method, 'get', path);
        continue;
      }
      const status = (token) =>
        scratch.status(route, { token, method: method.toUpperCase() });
      assert.deepEqual(
        [await status(), await status('mza_guess')],
        [401, 401],
        path,
      );
      if (/teams|rulings|show/.test(path))
        assert.equal(await status(tokens.ada), 403, path);
      guarded.push(path);
    }
  }
  assert.ok(guarded.length >= 15);
  assert.match(
    await (await scratch.fetch('/metrics')).text(),
    /^mazearena_matches_total\{event="league"\} 0$/m,
  );
  assert.match(
    (await scratch.fetch('/')).headers.get('content-security-policy'),
    /default-src 'self'/,
  );
});

test('tokens are kept hashed, and stop working when they are revoked or replaced', async (t) => {
  const { scratch, tokens } = await league(t);
  for (const file of fs
    .readdirSync(scratch.path('data'))
    .filter((name) => name.startsWith('arena.db'))) {
    assert.ok(
      !fs
        .readFileSync(scratch.path(`data/${file}`), 'latin1')
        .includes(tokens.ada.slice(4)),
    );
  }
  scratch.run('teams revoke ada --data data');
  const { token } = await scratch.json('/api/teams/bob/token', {
    token: tokens.organiser,
    body: {},
  });
  const again = await scratch.json('/api/teams', {
    token: tokens.organiser,
    body: ROSTER,
  });
  assert.deepEqual(
    again.map((team) => team.token),
    [null, null],
  );
  const statuses = await Promise.all(
    [tokens.ada, tokens.bob, token].map((token) =>
      scratch.status('/api/me', { token }),
    ),
  );
  assert.deepEqual(statuses, [401, 401, 200]);
});

test('a bad upload leaves the last good bot, and the newer of an upload and a folder plays', async (t) => {
  const { scratch, tokens, play } = await league(t);
  const stdio = { 'bot.py': GOOD_BOT, 'bot.toml': "transport = 'stdio'" };
  const wrapped = zip({
    'My Bot\\bot.py': GOOD_BOT,
    'My Bot\\bot.toml': stdio['bot.toml'],
    '__MACOSX/My Bot/._bot.py': '',
  });
  const good = await scratch.json(`${UPLOADS}/My%20Bot.zip`, {
    token: tokens.ada,
    method: 'PUT',
    body: wrapped,
  });
  for (const [body, expected] of [
    [zip({ ...stdio, '../escape.py': '' }), /leads out/],
    [
      zip({
        ...stdio,
        'bot.toml': "transport = 'http'\nurl = 'http://127.0.0.1:1'",
      }),
      /unknown key `url`/,
    ],
    [
      zip({ ...stdio, 'bot.toml': "library = 'a.so'\ntrusted = true" }),
      /unknown key `trusted`/,
    ],
    [
      zip({ ...stdio, 'bot.toml': "[rules]\nsandbox = 'off'" }),
      /unknown key `rules`/,
    ],
    [
      zip({
        ...stdio,
        'bot.toml': `command = [${JSON.stringify(scratch.path('bin/python3'))}]`,
      }),
      /can't run/,
    ],
    [
      zip({
        ...stdio,
        'bot.py': `open(${JSON.stringify(scratch.path('league.toml'))}).read()\n${GOOD_BOT}`,
      }),
      /crashed/,
    ],
    [
      zip({ ...stdio, 'bot.toml': "transport = 'stdio'\nbuild = ['false']" }),
      /build failed/,
    ],
  ]) {
    const refused = await scratch.json(
      UPLOADS,
      { token: tokens.ada, body },
      422,
    );
    assert.match(refused.report.findings[0].problem, expected);
  }
  assert.equal(await play(), good.version);

  for (const [name, text] of Object.entries(stdio))
    scratch.write(`teams/ada/${name}`, `${text}\n# from the folder`);
  assert.notEqual(await play(), good.version);
  const newer = await scratch.json(`${UPLOADS}/`, {
    token: tokens.ada,
    body: zip({ 'bot.py': GOOD_BOT }),
  });
  assert.equal(await play(), newer.version);

  const body = {
    act: 'substitute',
    team: 'ada',
    bot: `upload:${good.id}`,
    reason: 'the wrong file',
  };
  await scratch.json('/api/events/league/rulings', {
    token: tokens.organiser,
    body,
  });
  assert.equal(await play(), good.version);
});

test("a team's source, stderr and practice are its own and the organiser's", async (t) => {
  const { scratch, tokens, play } = await league(t);
  const upload = await scratch.json(UPLOADS, {
    token: tokens.ada,
    body: `import sys; print('my secret plan', file=sys.stderr)\n${GOOD_BOT}`,
  });
  const practice = await scratch.json('/api/events/league/practice', {
    token: tokens.ada,
    body: {},
  });
  await play();
  const [{ id }] = await scratch.json('/api/events/league/matches');
  const own = [
    `/api/uploads/${upload.id}/source`,
    `/api/matches/${id}/stderr`,
    `${UPLOADS}?team=ada`,
    '/api/events/league/practice?team=ada',
  ];
  for (const route of [
    ...own,
    ...['', '/frames', '/log', '/stderr'].map(
      (part) => `/api/matches/${practice.id}${part}`,
    ),
  ]) {
    const statuses = await Promise.all(
      [undefined, tokens.bob, tokens.ada, tokens.organiser].map((token) =>
        scratch.status(route, { token }),
      ),
    );
    assert.deepEqual(statuses, [401, 403, 200, 200], route);
  }
  assert.deepEqual((await scratch.json(own[1], { token: tokens.ada })).sort(), [
    'my secret plan\n',
    null,
  ]);
  scratch.write(
    'log.jsonl.zst',
    Buffer.from(
      await (await scratch.fetch(`/api/matches/${id}/log`)).arrayBuffer(),
    ),
  );
  assert.match(scratch.run('replay log.jsonl.zst --verify'), /Verified/);
  assert.equal(
    await scratch.status(`${UPLOADS}?team=ada`, {
      token: tokens.bob,
      body: GOOD_BOT,
    }),
    403,
  );
});

test('uploads are limited in size, in rate and by the deadline', async (t) => {
  const { scratch, tokens } = await league(t);
  // The refusal comes before any of the body has been sent.
  const socket = net.connect(new URL(scratch.origin).port, '127.0.0.1');
  socket.write(
    `POST ${UPLOADS} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${tokens.bob}\r\nContent-Length: ${33 << 20}\r\n\r\n`,
  );
  for await (const answer of socket) {
    assert.match(String(answer), /^HTTP\/1.1 413/);
    break;
  }
  let sent = 0;
  while (
    (await scratch.status(UPLOADS, { token: tokens.ada, body: '' })) === 422
  )
    assert.ok(++sent < 100);
  assert.ok(sent >= 30);
  assert.ok(
    (await scratch.fetch(UPLOADS, { token: tokens.ada, body: '' })).headers.has(
      'retry-after',
    ),
  );

  const late = await league(t, 'deadline = 2020-01-01');
  assert.match(
    (
      await late.scratch.json(
        UPLOADS,
        { token: late.tokens.ada, body: GOOD_BOT },
        403,
      )
    ).error,
    /deadline/,
  );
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
  assert.equal((await scratch.json('/api/events/cup')).cycles, 0);
  scratch.event(
    'cup',
    `${SECRET}\n[uploads]\ndeadline = ${new Date().toISOString()}`,
    2,
  );
  await scratch.finishes();
  assert.equal(
    (await scratch.json('/api/events/cup/standings')).standings.find(
      ({ id }) => id === 'ada',
    ).name,
    'Ada',
  );
});

for (const format of ['knockout', 'swiss', 'round-robin', 'double-knockout']) {
  test(`a staged ${format} gives nothing away before it is shown, even after a restart`, async (t) => {
    const scratch = new Scratch(t);
    scratch.event('final', `format = '${format}'\nstaged = true\npairs = 1`, 4);
    const { organiser, ada } = scratch.enrol(ROSTER);
    await scratch.serve('final.toml');
    await scratch.finishes();
    const direct = (action) =>
      scratch.json('/api/events/final/show', {
        token: organiser,
        body: { action },
      });
    const all = await scratch.json('/api/events/final/matches', {
      token: organiser,
    });
    const expect = async (shown) => {
      const listed = await scratch.json('/api/events/final/matches?all=true', {
        token: ada,
      });
      const standings = await scratch.json('/api/events/final/standings');
      assert.deepEqual(
        [listed.length, standings.matches, standings.finished],
        [shown, shown, shown === all.length],
      );
      assert.deepEqual(
        await scratch.json('/api/events/final/show/standings'),
        standings,
      );
      assert.match(
        await (await scratch.fetch('/metrics')).text(),
        new RegExp(`matches_total{event="final"} ${shown}\n`),
      );
      for (const { id } of all.filter(
        ({ id }) => !listed.some((match) => match.id === id),
      )) {
        for (const part of ['/log', '/stderr'])
          assert.equal(
            await scratch.status(`/api/matches/${id}${part}`, { token: ada }),
            404,
          );
      }
      return listed;
    };
    await expect(0);
    assert.equal(await scratch.status(`/api/matches/${all[0].id}`), 404);
    assert.ok(
      (await scratch.json('/api/events/final/standings')).bracket.every(
        ({ winner }) => !winner,
      ),
    );

    // The match on the screen can be seen only as far as it has got.
    const { match } = await direct('skip');
    const { steps, result, chart } = await scratch.json(
      `/api/matches/${match}`,
    );
    assert.deepEqual(
      [
        steps,
        result,
        chart,
        await scratch.json(`/api/matches/${match}/frames?from=1`),
      ],
      [0, null, [], []],
    );
    await direct('skip');
    await expect(0);

    // Its seed is also that of the second match of its pair.
    await direct('skip');
    assert.equal((await expect(1))[0].seed, null);
    assert.equal(
      (await scratch.json(`/api/matches/${match}`)).result.seed,
      null,
    );
    assert.equal(await scratch.status(`/api/matches/${match}/log`), 403);
    await scratch.stop();
    await scratch.serve('final.toml');
    await expect(1);
    await eventually(
      'the end',
      async () => (await direct('skip-round')).phase === 'winner',
    );
    assert.deepEqual(await expect(all.length), all);
  });
}
