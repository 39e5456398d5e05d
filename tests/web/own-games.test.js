// A game of the organiser's own, in the viewer and on the projector.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, test } from 'node:test';
import { projectPath } from './fixtures.js';
import {
  MARKUP,
  Scratch,
  assertAccessible,
  button,
  launch,
  visit,
} from './support.js';

const COUNT = fs.readFileSync(projectPath('tests/games/count.py'), 'utf8');
const HOSTILE = JSON.stringify(MARKUP);
/** A disc that crosses the canvas in the first step, among shapes that try to be markup. */
const SCENE = `{'size': [10, 4], 'shapes': [
  {'circle': [1 + 8 * min(self.turn, 1), 1, 0.9], 'fill': 'lime', 'id': ${HOSTILE}},
  {'rect': [0, 3, 1, 1], 'seat': 0, 'stroke': ${HOSTILE}},
  {'text': ${HOSTILE}, 'at': [5, 3], 'height': 0.3}]}`;

const browser = await launch();
after(() => browser.close());

function writeGame(scratch, drawing) {
  scratch.write('count.py', COUNT.replace(/return f.*/, `return ${drawing}`));
}

async function openReplay(t, drawing, fragment) {
  const scratch = new Scratch(t);
  writeGame(scratch, drawing);
  scratch.run(
    'match house:random house:random --game count.py --set unit=-0.3333333 --log log.jsonl',
  );
  fs.rmSync(scratch.path('count.py'));
  scratch.run('replay log.jsonl --html match.html');
  return visit(browser, `file://${scratch.path('match.html')}${fragment}`);
}

/** Waits until the pixel at `[x, y]`, in the units of the scene, has this colour. */
function waitForPixel(page, at, colour) {
  return page.waitForFunction(
    ([[x, y], wanted]) => {
      const canvas = document.querySelector('.board-view canvas');
      const scale = (canvas?.width ?? 0) / 10;
      const context = canvas?.getContext('2d');
      const pixel = context?.getImageData(x * scale, y * scale, 1, 1).data;
      return pixel?.slice(0, 3).join() === wanted;
    },
    [at, colour.join()],
  );
}

test('a scene is drawn, and a shape glides between steps', async (t) => {
  const page = await openReplay(t, SCENE, '#step=0');
  await waitForPixel(page, [1, 1], [0, 255, 0]);
  await waitForPixel(page, [0.5, 3.5], [0x56, 0xb4, 0xe9]);
  await page.getByLabel('Speed').selectOption('0.25');
  const halfWay = waitForPixel(page, [5, 1], [0, 255, 0]);
  await button(page, 'Play').click();
  await halfWay;
  assert.equal(await page.locator('img').count(), 0);
});

test('a string is a monospaced board, and stays text', async (t) => {
  const drawing = `${HOSTILE} + '\\n' + 'o ' * self.turn`;
  const page = await openReplay(t, drawing, '#step=3');
  const board = page.locator('.board-view pre');
  await board.getByText('o o o').waitFor();
  assert.equal(await board.textContent(), `${MARKUP}\no o o `);
  const font = await board.evaluate((own) => getComputedStyle(own).fontFamily);
  assert.match(font, /monospace/);
  assert.equal(await page.locator('img').count(), 0);
  const scores = await page.locator('.scoreboard .score').allTextContents();
  assert.match(scores.join(' '), /^-\d(\.\d{3})? -0\.\d{3}$/);
  await assertAccessible(page);
});

test('the projector shows a game with secrets, for three seats', async (t) => {
  const scratch = new Scratch(t);
  writeGame(scratch, SCENE);
  const game = fs.readFileSync(scratch.path('count.py'), 'utf8');
  scratch.write(
    'count.py',
    game.replace('range(1, 5)', '3\n    hidden = True'),
  );
  const teams = [1, 2, 3].map((team) => `t${team}.bot = 'house:random'`);
  scratch.write(
    'final.toml',
    `game = 'count.py'\nformat = 'knockout'\nstaged = true\npairs = 1\n[teams]\n${teams.join('\n')}`,
  );
  const token = scratch.organiserToken();
  await scratch.serve('final.toml');
  await scratch.finishes();
  const page = await visit(browser, `${scratch.origin}/events/final/projector`);
  await scratch.json('/api/events/final/show', {
    token,
    body: { action: 'start' },
  });
  await waitForPixel(page, [9, 1], [0, 255, 0]);
  const marks = await page.locator('.side .mark').allTextContents();
  assert.deepEqual(marks.sort(), ['A', 'B', 'C']);
});
