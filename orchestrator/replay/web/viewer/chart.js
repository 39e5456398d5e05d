// Scores and thinking times over a match, with faults marked. A click seeks.

import { colour, fill, h, milliseconds, svg } from '../dom.js';

const [WIDTH, HEIGHT] = [1000, 100];
const DASHES = ['', '7 4', '2 4'];

export class Chart {
  #plots = h('div');
  #steps = 1;

  /** @param {(step: number) => void} seek */
  constructor(seek) {
    const onclick = (/** @type {MouseEvent} */ click) => {
      const { left, width } = this.element.getBoundingClientRect();
      const marked = /** @type {Element} */ (click.target).getAttribute(
        'data-step',
      );
      seek(
        marked
          ? Number(marked)
          : Math.round(((click.clientX - left) / width) * this.#steps),
      );
    };
    this.element = h(
      'div',
      { class: 'chart', onclick },
      this.#plots,
      h('div', { class: 'cursor' }),
    );
  }

  /** @param {number} step */
  point(step) {
    this.element.style.setProperty(
      '--at',
      `${Math.min(100, (100 * step) / this.#steps)}%`,
    );
  }

  /** @param {Synopsis} synopsis */
  draw({ chart: spans, players, steps }) {
    this.#steps = Math.max(1, steps);
    /** @type {(title: (most: number) => string, values: (span: Span) => number[]) => Child} */
    const plot = (title, values) => {
      const most = Math.max(0, ...spans.flatMap(values));
      /** @type {(seat: number) => string} */
      const line = (seat) =>
        spans
          .map(
            (span) =>
              `${(WIDTH * span.step) / this.#steps},${HEIGHT * (1 - values(span)[seat] / (most || 1))}`,
          )
          .join(' ');
      return [
        h('p', {}, title(most)),
        svg(
          'svg',
          {
            viewBox: `0 -3 ${WIDTH} ${HEIGHT + 6}`,
            preserveAspectRatio: 'none',
            role: 'img',
            'aria-label': title(most),
          },
          players.map((_, seat) =>
            svg('polyline', {
              points: line(seat),
              stroke: colour(seat),
              'stroke-dasharray': DASHES[seat % DASHES.length],
            }),
          ),
        ),
      ];
    };
    const lanes = players
      .map(({ name }, seat) =>
        spans
          .flatMap(({ faults }) => faults[seat] ?? [])
          .map(({ step, kind }) =>
            h('i', {
              class: kind,
              title: `${name}: ${kind.replace('_', ' ')} in step ${step}`,
              'data-step': step,
              '--colour': colour(seat),
              '--at': `${(100 * step) / this.#steps}%`,
            }),
          ),
      )
      .filter((marks) => marks.length > 0);
    fill(
      this.#plots,
      plot(
        (most) => `Score, up to ${most}`,
        (span) => span.scores,
      ),
      plot(
        (most) => `Thinking time, up to ${milliseconds(most)}`,
        (span) => span.ms,
      ),
      h(
        'p',
        {},
        lanes.length ? 'Faults: ▲ late or invalid, │ blocked' : 'No faults',
      ),
      lanes.map((marks) => h('div', { class: 'lane' }, marks)),
    );
  }
}
