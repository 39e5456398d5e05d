// Times a long replay in Chromium, and prints the seconds as JSON. Each is the worst of its tries.

import { Scratch, launch, visit } from '../tests/web/support.js';

const cleanUps = [];
const scratch = new Scratch({ after: (cleanUp) => cleanUps.push(cleanUp) });
scratch.event('long', 'pairs = 1', 2, 100_000);
await scratch.serve('long.toml');
await scratch.finishes();
scratch.run('replay long-c1-r1-p1-m1 --data data --html long.html');

const browser = await launch();
// The browser's own first start is not the page's time.
await (await visit(browser, scratch.origin)).finish();
const times = {};
const places = [1, 2].map((number) => [
  'on the site',
  `${scratch.origin}/matches/long-c1-r1-p1-m${number}`,
]);
for (const [place, address] of [
  ...places,
  ['as a file', `file://${scratch.path('long.html')}`],
]) {
  const page = await visit(browser, 'about:blank');
  for (const [index, step] of [70_000, 99_999, 5, 31_415].entries()) {
    const [measure, began] = [
      `${index ? 'seeks' : 'opens'} ${place}`,
      performance.now(),
    ];
    await page.goto(`${address}#step=${step}`);
    await page.waitForFunction(
      (step) => document.querySelector(`.viewer[data-step="${step}"]`),
      step,
    );
    times[measure] = Math.max(
      times[measure] ?? 0,
      (performance.now() - began) / 1000,
    );
  }
  await page.finish();
}
await browser.close();
await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
console.log(JSON.stringify(times));
