// Scores and thinking times over a match, with faults and forfeits marked. A click seeks.

import { colour, fill, h, milliseconds, scoreText, svg } from '../dom.js';

/** The size of a plot, in its own units. */
const WIDTH = 1000;
const HEIGHT = 100;
/** By seat, so that colour is not all that tells lines apart. */
const DASHES = ['', '7 4', '2 4'];

export class Chart {
  #plots = h('div');
  /** The step at the right-hand edge. */
  #lastStep = 1;

  /** @param {(step: number, isMark: boolean) => void} seek */
  constructor(seek) {
    this.element = h(
      'div',
      { class: 'chart', onclick: (click) => this.#onClick(click, seek) },
      this.#plots,
      h('div', { class: 'cursor' }),
    );
  }

  /** @param {number} step */
  moveCursor(step) {
    const percent = Math.min(100, (100 * step) / this.#lastStep);
    this.element.style.setProperty('--at', `${percent}%`);
  }

  /** @param {Synopsis} synopsis */
  draw(synopsis) {
    const { chart: spans, players, steps } = synopsis;
    this.#lastStep = Math.max(1, steps);
    const scores = spans.flatMap((span) => span.scores);
    const [low, high] = [Math.min(0, ...scores), Math.max(0, ...scores)];
    const scoreRange = low < 0 ? `from ${scoreText(low)}` : 'up';
    const topTime = Math.max(0, ...spans.flatMap((span) => span.ms));
    const lanes = [];
    for (const [seat, { name }] of players.entries()) {
      const marks = this.#marks(spans, seat, name);
      if (marks.length > 0) lanes.push(h('div', { class: 'lane' }, marks));
    }
    const legend =
      lanes.length > 0
        ? 'Faults: ▲ late or invalid, │ blocked, ✕ forfeit'
        : 'No faults';
    fill(
      this.#plots,
      this.#plot(
        `Score, ${scoreRange} to ${scoreText(high)}`,
        synopsis,
        'scores',
        [low, high],
      ),
      this.#plot(
        `Thinking time, up to ${milliseconds(topTime)}`,
        synopsis,
        'ms',
        [0, topTime],
      ),
      h('p', {}, legend),
      lanes,
    );
  }

  /**
   * @param {MouseEvent} click
   * @param {(step: number, isMark: boolean) => void} seek
   */
  #onClick(click, seek) {
    const target = /** @type {Element} */ (click.target);
    const markedStep = target.getAttribute('data-step');
    if (markedStep) {
      seek(Number(markedStep), true);
      return;
    }
    const { left, width } = this.element.getBoundingClientRect();
    seek(Math.round(((click.clientX - left) / width) * this.#lastStep), false);
  }

  /**
   * A title, and a line for each seat.
   * @param {string} title
   * @param {Synopsis} synopsis
   * @param {'scores' | 'ms'} field The values of each span to plot.
   * @param {number[]} range The values at the bottom and at the top.
   */
  #plot(title, { chart: spans, players }, field, [bottom, top]) {
    const lines = players.map((_, seat) => {
      const points = spans.map((span) => {
        const x = (WIDTH * span.step) / this.#lastStep;
        const y =
          HEIGHT * (1 - (span[field][seat] - bottom) / (top - bottom || 1));
        return `${x},${y}`;
      });
      return svg('polyline', {
        points: points.join(' '),
        stroke: colour(seat),
        'stroke-dasharray': DASHES[seat % DASHES.length],
      });
    });
    const attributes = {
      viewBox: `0 -3 ${WIDTH} ${HEIGHT + 6}`,
      preserveAspectRatio: 'none',
      role: 'img',
      'aria-label': title,
    };
    return [h('p', {}, title), svg('svg', attributes, lines)];
  }

  /**
   * @param {ChartSpan[]} spans
   * @param {number} seat
   * @param {string} name
   */
  #marks(spans, seat, name) {
    const faults = spans
      .map((span) => span.faults[seat])
      .filter((fault) => !!fault);
    const forfeits = spans
      .flatMap((span) => span.forfeits ?? [])
      .filter((forfeit) => forfeit.seat === seat)
      .map(({ step }) => ({ step, kind: 'forfeit' }));
    return [...faults, ...forfeits].map(({ step, kind }) =>
      h('i', {
        class: kind,
        title: `${name}: ${kind.replace('_', ' ')} in step ${step}`,
        'data-step': step,
        '--colour': colour(seat),
        '--at': `${(100 * step) / this.#lastStep}%`,
      }),
    );
  }
}
