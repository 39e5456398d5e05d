// A daemon in a scratch folder, and a browser to visit it with.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const project = (name) =>
  fileURLToPath(new URL(`../../${name}`, import.meta.url));
export const BINARY =
  process.env.MAZEARENA ??
  path.resolve(
    project('.'),
    process.env.CARGO_TARGET_DIR ?? 'target',
    'debug/mazearena',
  );
export const SECRET = "secret = '0123456789abcdef0123456789abcdef'";
export const GOOD_BOT = fs.readFileSync(
  project('bots/examples/python-stdio/bot.py'),
  'utf8',
);
export const MARKUP = '<img src=x onerror=alert(1)></script>';
/** It only keeps a failure from hanging. */
const PATIENCE = 90_000;

export async function eventually(what, check) {
  for (
    const began = Date.now();
    Date.now() - began < PATIENCE;
    await pause(20)
  ) {
    const found = await check();
    if (found) return found;
  }
  assert.fail(`gave up waiting for ${what}`);
}

export class Scratch {
  #daemons = [];

  /** `test` is anything with an `after` hook. */
  constructor(test) {
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), 'web-'));
    test.after(async () => {
      await this.stop();
      fs.rmSync(this.folder, { recursive: true });
    });
  }

  path(name) {
    return path.join(this.folder, name);
  }

  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
    return this.path(name);
  }

  /** Writes an event of house bots named t1, t2, … */
  event(id, settings, teams, steps = 40) {
    const bots = Array.from(
      { length: teams },
      (_, index) =>
        `t${index + 1}.bot = 'house:${['shortest', 'sloppy', 'random'][index % 3]}'`,
    );
    this.write(
      `${id}.toml`,
      `rules.steps = ${steps}\n${settings}\n[teams]\n${bots.join('\n')}`,
    );
  }

  get #options() {
    return {
      cwd: this.folder,
      env: {
        ...process.env,
        XDG_STATE_HOME: this.path('state'),
        XDG_CACHE_HOME: this.path('cache'),
      },
    };
  }

  run(line) {
    return execFileSync(BINARY, line.split(' '), {
      ...this.#options,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  /** Imports teams, and gives the tokens by id, with the organiser's. */
  enrol(csv) {
    this.write('roster.csv', csv);
    const teams = JSON.parse(
      this.run('teams import roster.csv --data data --json'),
    ).map(({ id, token }) => [id, token]);
    return {
      ...Object.fromEntries(teams),
      organiser: this.run('teams organiser --data data').trim(),
    };
  }

  async serve(line) {
    const daemon = spawn(
      BINARY,
      `serve ${line} --data data --listen 127.0.0.1:0`.split(' '),
      { ...this.#options, stdio: ['ignore', 'ignore', 'pipe'] },
    );
    this.#daemons.push([daemon, once(daemon, 'exit')]);
    this.log = '';
    createInterface(daemon.stderr).on(
      'line',
      (line) => (this.log += `${line}\n`),
    );
    this.origin = await eventually('the daemon', () => {
      assert.equal(daemon.exitCode, null, this.log);
      return /listening on (\S+)/.exec(this.log)?.[1];
    });
  }

  async stop() {
    await Promise.all(
      this.#daemons.splice(0).map(([daemon, exit]) => (daemon.kill(), exit)),
    );
  }

  finishes(cycle = 1) {
    return eventually(`cycle ${cycle}`, () =>
      new RegExp(`cycle finished.* cycle=${cycle} `).test(this.log),
    );
  }

  fetch(
    route,
    { token, body, method = body === undefined ? 'GET' : 'POST', headers } = {},
  ) {
    const encoded = body?.constructor === Object ? JSON.stringify(body) : body;
    return fetch(this.origin + route, {
      method,
      body: encoded,
      headers: {
        ...headers,
        ...(token && { Authorization: `Bearer ${token}` }),
      },
    });
  }

  async status(route, options) {
    const response = await this.fetch(route, options);
    await response.arrayBuffer();
    return response.status;
  }

  async json(route, options, status = 200) {
    const response = await this.fetch(route, options);
    const text = await response.text();
    assert.equal(response.status, status, `${route}: ${text}`);
    return JSON.parse(text);
  }
}

export function launch() {
  const executablePath = process.env.PATH.split(':')
    .map((folder) => path.join(folder, 'chromium'))
    .find((file) => fs.existsSync(file));
  assert.ok(executablePath, 'chromium is not installed; tests/run installs it');
  return chromium.launch({ executablePath });
}

/** A page in a fresh profile. Its `finish` asserts that nothing went wrong in its console. */
export async function visit(browser, address, options = {}) {
  const page = await (await browser.newContext(options)).newPage();
  const errors = [];
  page.setDefaultTimeout(PATIENCE);
  page.on(
    'console',
    (message) =>
      ['error', 'warning'].includes(message.type()) &&
      errors.push(message.text()),
  );
  page.on('pageerror', (error) => errors.push(error.stack));
  page.on('dialog', (dialog) =>
    dialog.type() === 'confirm' ? dialog.accept() : errors.push('an alert'),
  );
  page.finish = async (expected = /^$/) => {
    await page.context().close();
    assert.deepEqual(
      errors.filter((error) => !expected.test(error)),
      [],
    );
  };
  await page.goto(address);
  return page;
}
