// Paths, settings and samples for the site's tests.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

/** @param {string} name A path from the top of the repository. */
export function projectPath(name) {
  return fileURLToPath(new URL(`../../${name}`, import.meta.url));
}

/** @param {string} name */
export function findProgram(name) {
  const folders = [...process.env.PATH.split(':'), '/usr/sbin'];
  const files = folders.map((folder) => path.join(folder, name));
  const found = files.find((file) => fs.existsSync(file));
  assert.ok(found, `${name} is not installed; tests/run installs it`);
  return found;
}

const TARGET = path.resolve(
  projectPath('.'),
  process.env.CARGO_TARGET_DIR ?? 'target',
);
export const BINARY =
  process.env.MAZEARENA ?? path.join(TARGET, 'debug/mazearena');

/** The longest wait for anything. It only keeps a failure from hanging, so it is generous. */
export const TIMEOUT_MS = 240_000;

export const SECRET = "secret = '0123456789abcdef0123456789abcdef'";
/** It makes an event a league, whose cycles start only when a test asks for one. */
export const RARE_SCHEDULE = "[schedule]\ncron = '0 0 29 2 *'";
export const GOOD_BOT = fs.readFileSync(
  projectPath('bots/examples/python-stdio/bot.py'),
  'utf8',
);
/** The errors of a page whose daemon is down for a while. */
export const LOST_SERVER =
  /net::ERR_|status of (404|502)|not answering just now|can't be reached/;
/** Text that raises an alert if a page ever takes it for HTML. */
export const MARKUP = '<img src=x onerror=alert(1)></script>';
