// A running daemon, and its log.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import { BINARY, TIMEOUT_MS } from './fixtures.js';

/** A `mazearena serve` process. */
export class Daemon {
  #process;
  #exit;
  #log = '';
  #hasLogEnded = false;
  #logEvents = new EventEmitter();

  /**
   * @param {string[]} args
   * @param {import('node:child_process').SpawnOptions} options
   */
  constructor(args, options) {
    this.#process = spawn(BINARY, ['serve', ...args], {
      ...options,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    this.#exit = once(this.#process, 'exit');

    const lines = createInterface(this.#process.stderr);
    lines.on('line', (line) => {
      this.#log += `${line}\n`;
      this.#logEvents.emit('change');
    });
    lines.on('close', () => {
      this.#hasLogEnded = true;
      this.#logEvents.emit('change');
    });
  }

  /**
   * Waits until the log matches `pattern`, and gives the match.
   * @param {RegExp} pattern
   */
  async waitForLog(pattern) {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    while (!pattern.test(this.#log)) {
      assert.ok(
        !this.#hasLogEnded,
        `the daemon ended before it logged ${pattern}:\n${this.#log}`,
      );
      try {
        await once(this.#logEvents, 'change', { signal });
      } catch {
        assert.fail(`gave up waiting for ${pattern} in the log:\n${this.#log}`);
      }
    }
    return this.#log.match(pattern);
  }

  async stop() {
    this.#process.kill();
    await this.#exit;
  }
}
