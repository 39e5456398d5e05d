// A scratch folder in which a test runs commands and a daemon.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Daemon } from './daemon.js';
import { BINARY, TIMEOUT_MS } from './fixtures.js';
import { startNginx } from './nginx.js';

const HOUSE_BOTS = ['shortest', 'sloppy', 'random'];
const POLL_MS = 20;

/**
 * @typedef {object} RequestOptions
 * @property {string} [token]
 * @property {string} [requestId]
 * @property {string} [method] By default POST if there is a body, and GET if there is none.
 * @property {object | string | Buffer} [body] A plain object is sent as JSON.
 */

/** A temporary folder, which is removed after the test, once its daemon has been stopped. */
export class Scratch {
  /** @type {Daemon | undefined} */
  #daemon;
  #daemonArgs = '';
  /** It is kept for a restart, so that open pages find the daemon again. */
  #daemonAddress = '127.0.0.1:0';
  #nginx;
  /** The site's address, once it is served. With `THROUGH_NGINX` set, it is that of nginx. */
  origin = '';

  /** @param {{after: (cleanUp: () => Promise<void>) => void}} test */
  constructor(test) {
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), 'web-'));
    test.after(async () => {
      await this.stop();
      await this.#nginx?.stop();
      fs.rmSync(this.folder, { recursive: true });
    });
  }

  /** @param {string} name */
  path(name) {
    return path.join(this.folder, name);
  }

  /**
   * Writes a file, and gives its path. A running daemon never sees it half written.
   * @param {string} name
   * @param {string | Buffer} content
   */
  write(name, content) {
    const file = this.path(name);
    const draft = this.path('draft');
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(draft, content);
    fs.renameSync(draft, file);
    return file;
  }

  /**
   * Writes the file of an event whose teams are house bots named t1, t2 and so on.
   * @param {string} id
   * @param {string} settings TOML.
   * @param {number} teamCount
   * @param {number} [steps]
   * @param {(number: number) => string} [nameOf]
   */
  event(id, settings, teamCount, steps = 40, nameOf) {
    // With the default order, a close match goes to whichever bot happens to be quicker.
    const rules = [`rules.steps = ${steps}`, "rules.order = 'rotate'"];
    const lines = [...rules, settings, '[teams]'];
    for (let index = 0; index < teamCount; index += 1) {
      const bot = HOUSE_BOTS[index % HOUSE_BOTS.length];
      lines.push(`t${index + 1}.bot = 'house:${bot}'`);
      if (nameOf) {
        lines.push(`t${index + 1}.name = '${nameOf(index + 1)}'`);
      }
    }
    this.write(`${id}.toml`, lines.join('\n'));
  }

  /**
   * Zips a folder, and gives the archive's path.
   * @param {string} name
   */
  zip(name) {
    const archive = this.path(`${name}.zip`);
    execFileSync('python3', ['-m', 'zipfile', '-c', archive, this.path(name)]);
    return archive;
  }

  #processOptions() {
    return {
      cwd: this.folder,
      env: {
        ...process.env,
        XDG_STATE_HOME: this.path('state'),
        XDG_CACHE_HOME: this.path('cache'),
      },
    };
  }

  /**
   * Runs mazearena, and gives what it printed.
   * @param {string} args Separated by spaces.
   */
  run(args) {
    return execFileSync(BINARY, args.split(' '), {
      ...this.#processOptions(),
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  organiserToken() {
    return this.run('teams organiser --data data').trim();
  }

  /**
   * Imports teams, and gives their tokens by id, with the organiser's as `organiser`.
   * @param {string} csv
   * @returns {Record<string, string>}
   */
  enrol(csv) {
    this.write('roster.csv', csv);
    const teams = JSON.parse(
      this.run('teams import roster.csv --data data --json'),
    );
    const tokens = { organiser: this.organiserToken() };
    for (const team of teams) {
      tokens[team.id] = team.token;
    }
    return tokens;
  }

  /**
   * Starts the daemon, and waits until it listens.
   * @param {string} args Separated by spaces.
   */
  async serve(args) {
    assert.equal(this.#daemon, undefined, 'a daemon is running already');
    const allArgs = `${args} --data data --listen ${this.#daemonAddress}`.split(
      ' ',
    );
    this.#daemon = new Daemon(allArgs, this.#processOptions());
    const found = await this.#daemon.waitForLog(/listening on (?<origin>\S+)/);
    const { origin } = found.groups;
    this.#daemonArgs = args;
    this.#daemonAddress = new URL(origin).host;
    if (process.env.THROUGH_NGINX) {
      this.#nginx ??= await startNginx(this.path('nginx'), origin);
    }
    this.origin = this.#nginx?.origin ?? origin;
  }

  async restart() {
    await this.stop();
    await this.serve(this.#daemonArgs);
  }

  /**
   * Waits until `holds` gives true.
   * @param {() => Promise<boolean> | boolean} holds
   */
  async eventually(holds) {
    const deadline = Date.now() + TIMEOUT_MS;
    while (!(await holds())) {
      assert.ok(Date.now() < deadline, `gave up waiting for ${holds}`);
      await pause(POLL_MS);
    }
  }

  async stop() {
    await this.#daemon?.stop();
    this.#daemon = undefined;
  }

  /**
   * Waits until the daemon has finished a cycle.
   * @param {number} [cycle]
   */
  async finishes(cycle = 1) {
    await this.#daemon.waitForLog(
      new RegExp(`cycle finished.* cycle=${cycle} `),
    );
  }

  /**
   * @param {string} route
   * @param {RequestOptions} [options]
   */
  fetch(route, { token, method, body, requestId } = {}) {
    const defaultMethod = body === undefined ? 'GET' : 'POST';
    const isJson = body?.constructor === Object;
    return fetch(this.origin + route, {
      method: method ?? defaultMethod,
      body: isJson ? JSON.stringify(body) : body,
      headers: {
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(requestId && { 'Idempotency-Key': requestId }),
      },
    });
  }

  /**
   * @param {string} route
   * @param {RequestOptions} [options]
   */
  async status(route, options) {
    const response = await this.fetch(route, options);
    // An unread body would keep its connection busy.
    await response.arrayBuffer();
    return response.status;
  }

  /**
   * The body of an answer, whose status must be the expected one.
   * @param {string} route
   * @param {RequestOptions} [options]
   * @param {number} [expectedStatus]
   */
  async text(route, options, expectedStatus = 200) {
    const response = await this.fetch(route, options);
    const text = await response.text();
    assert.equal(response.status, expectedStatus, `${route}: ${text}`);
    return text;
  }

  /**
   * @param {string} route
   * @param {RequestOptions} [options]
   * @param {number} [expectedStatus]
   */
  async json(route, options, expectedStatus) {
    return JSON.parse(await this.text(route, options, expectedStatus));
  }
}
