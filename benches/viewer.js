// Times a long replay in Chromium, and prints the seconds as JSON. Each is the worst of its tries.

import { Scratch, launch, visit } from '../tests/web/support.js';

const MATCH_STEPS = 100_000;
const OPENING_STEP = 70_000;
const SEEK_STEPS = [99_999, 5, 31_415];

/** @type {Record<string, number>} */
const worstSeconds = {};

/** Goes to a step of the replay at `address`, and records the time under `measure`. */
async function timeStep(measure, page, address, step) {
  const began = performance.now();
  await page.goto(`${address}#step=${step}`);
  await page.waitForFunction(
    (step) => document.querySelector(`.viewer[data-step="${step}"]`),
    step,
  );
  const seconds = (performance.now() - began) / 1000;
  worstSeconds[measure] = Math.max(worstSeconds[measure] ?? 0, seconds);
}

async function timeReplay(browser, place, address) {
  const page = await visit(browser, 'about:blank');
  await timeStep(`opens ${place}`, page, address, OPENING_STEP);
  for (const step of SEEK_STEPS) {
    await timeStep(`seeks ${place}`, page, address, step);
  }
  await page.finish();
}

const cleanUps = [];
const scratch = new Scratch({ after: (cleanUp) => cleanUps.push(cleanUp) });
scratch.event('long', 'pairs = 1', 2, MATCH_STEPS);
await scratch.serve('long.toml');
await scratch.finishes();
scratch.run('replay long-c1-r1-p1-m1 --data data --html long.html');

const browser = await launch();
// The browser's own first start is not the page's time.
const warmUp = await visit(browser, scratch.origin);
await warmUp.finish();

for (const match of ['long-c1-r1-p1-m1', 'long-c1-r1-p1-m2']) {
  await timeReplay(
    browser,
    'on the site',
    `${scratch.origin}/matches/${match}`,
  );
}
await timeReplay(browser, 'as a file', `file://${scratch.path('long.html')}`);

await browser.close();
await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
console.log(JSON.stringify(worstSeconds));
