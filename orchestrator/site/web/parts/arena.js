// One match on the projector: the board between its two sides, with the countdown and the result over it.

import { ask, url } from '../api.js';
import { colour, fill, h, halves, write } from '../dom.js';
import { Reel } from '../viewer/reel.js';
import { Stage } from '../viewer/stage.js';

/** Frames come in bursts, so the picture stays this many seconds behind them. */
const LAG = 0.35;

export class Arena {
  #reel = new Reel();
  #board = h('div', { class: 'board' });
  #banner = h('div', { class: 'banner' });
  #progress = h('progress', { value: 0, 'aria-label': 'Steps played' });
  #panels = [0, 1].map((side) => ({
    element: h('div', { class: `side side-${side}`, '--colour': colour(side) }),
    score: h('div', { class: 'score' }),
  }));
  /** The side of the screen that each seat is on. A team keeps its side and its colour all series. @type {number[]} */
  #sides = [];
  /** @type {Scene | undefined} */
  #scene;
  /** @type {Stage | undefined} */
  #stage;
  #time = 0;
  #dressed = '';
  #isLoading = false;
  #isClosed = false;

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.element = h(
      'div',
      { class: 'arena' },
      this.#panels[0].element,
      this.#board,
      this.#panels[1].element,
      this.#progress,
      this.#banner,
    );
  }

  close() {
    this.#isClosed = true;
    this.#stage?.close();
  }

  /** @param {Scene} scene @param {Frame[]} frames */
  follow(scene, frames) {
    this.#scene = scene;
    this.#reel.add(frames);
    if (!this.#isLoading) this.#load().catch(() => (this.#isLoading = false));
    const { phase, count, bout, verdict } = scene;
    if (!bout || this.#dressed === (this.#dressed = `${phase} ${count}`))
      return;
    this.element.classList.toggle('solo', bout.sides.length === 1);
    bout.sides.forEach(({ name, points }, side) =>
      fill(
        this.#panels[side].element,
        h('h2', { '--letters': name.length }, name),
        this.#panels[side].score,
        bout.sides.length > 1 &&
          h(
            'p',
            { class: 'series-score' },
            'Series ',
            h('b', {}, halves(points)),
          ),
      ),
    );
    const through = bout.sides.find(({ id }) => id === bout.winner);
    fill(
      this.#banner,
      phase === 'countdown' && h('div', { class: 'count' }, count),
      phase === 'result' &&
        h(
          'div',
          { class: 'outcome' },
          h('p', {}, verdict),
          through && h('h2', {}, `${through.name} takes the series`),
        ),
    );
  }

  async #load() {
    this.#isLoading = true;
    /** @type {Synopsis} */
    const {
      board,
      players,
      step_limit: limit,
    } = await ask(url`/api/matches/${this.id}`);
    if (this.#isClosed) return;
    const sides = this.#scene?.bout?.sides ?? [];
    this.#sides = players.map(({ id }) =>
      Math.max(
        0,
        sides.findIndex((side) => side.id === id),
      ),
    );
    this.#progress.max = limit;
    this.#stage = new Stage(
      board,
      players.map(({ name }, seat) => ({
        colour: colour(this.#sides[seat]),
        mark: [...name][0].toUpperCase(),
      })),
      this.#reel,
    );
    this.#stage.animate((seconds) => this.#advance(seconds));
    fill(this.#board, this.#stage.element);
  }

  /** @param {number} seconds */
  #advance(seconds) {
    const { step, pace, phase } = /** @type {Scene} */ (this.#scene);
    const behind = (step - this.#time) / pace;
    if (
      phase === 'result' ||
      behind > 5 * LAG ||
      !this.#reel.has(Math.floor(this.#time))
    )
      this.#time = step;
    else
      this.#time = Math.min(
        step,
        this.#time +
          seconds * pace * Math.max(0.7, Math.min(1.5, behind / LAG)),
      );
    this.#progress.value = this.#time;
    this.#reel.at(Math.floor(this.#time))?.scores.forEach((score, seat) => {
      const element = this.#panels[this.#sides[seat]].score;
      if (
        element.textContent &&
        element.textContent !== String(score) &&
        !this.#stage?.isField
      )
        element.animate({ scale: [1.35, 1] }, 350);
      element.style.setProperty(
        '--digits',
        String(Math.max(2, String(score).length)),
      );
      write(element, score);
    });
    return { time: this.#time, pace };
  }
}
