// A match with its controls, its scoreboard and its chart.

import {
  colour,
  count,
  fill,
  h,
  letter,
  milliseconds,
  svg,
  write,
} from '../dom.js';
import { Chart } from './chart.js';
import { BATCH, Reel } from './reel.js';
import { Stage } from './stage.js';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 16];
const ICONS = {
  Play: 'M7 4v16l13-8z',
  Pause: 'M6 4h4v16H6zM14 4h4v16h-4z',
  'Step back': 'M6 5h3v14H6zM19 5v14l-9-7z',
  'Step forward': 'M15 5h3v14h-3zM5 5v14l9-7z',
};
/** A short match is slowed to last this many seconds, down to a few steps a second. */
const [SHORTEST, SLOWEST] = [6, 3];

/** @type {(button: HTMLElement, name: keyof ICONS) => HTMLElement} */
function setIcon(button, name) {
  button.ariaLabel = button.title = name;
  fill(
    button,
    svg(
      'svg',
      { viewBox: '0 0 24 24', 'aria-hidden': 'true' },
      svg('path', { d: ICONS[name] }),
    ),
  );
  return button;
}

export class Viewer {
  #reel;
  #chart = new Chart((step) => this.seek(step));
  #toggle = h('button', {
    class: 'primary',
    onclick: () => this.#play(!this.#isPlaying),
  });
  /** @type {HTMLInputElement} */
  #slider = h('input', {
    type: 'range',
    min: 0,
    'aria-label': 'Step',
    oninput: () => this.seek(this.#slider.valueAsNumber),
  });
  #speed = h(
    'select',
    { 'aria-label': 'Speed' },
    SPEEDS.map((value) =>
      h('option', { value, selected: value === 1 }, `${value}×`),
    ),
  );
  #link = h('a', { class: 'position', title: 'A link to this step' });
  #verdict = h('p', { class: 'verdict' });
  #rows;
  #time = 0;
  #isPlaying = false;
  /** Whether it keeps up with a live match. */
  #isFollowing = false;
  #shown = '';

  /** @param {Synopsis} synopsis @param {(from: number) => Promise<Frame[]>} fetchFrames */
  constructor(synopsis, fetchFrames) {
    const { board, players } = (this.synopsis = synopsis);
    this.#reel = new Reel(fetchFrames);
    this.#rows = players.map(() => ({
      score: h('b', { class: 'score' }),
      doing: h('small'),
      totals: h('small'),
    }));
    const stage = new Stage(
      board,
      players.map((_, seat) => ({ colour: colour(seat), mark: letter(seat) })),
      this.#reel,
    );
    document.title = players.map(({ name }) => name).join(' v ');
    const controls = h(
      'div',
      { class: 'controls' },
      setIcon(h('button', { onclick: () => this.#step(-1) }), 'Step back'),
      this.#toggle,
      setIcon(h('button', { onclick: () => this.#step(1) }), 'Step forward'),
      this.#slider,
      this.#link,
      this.#speed,
    );
    const scoreboard = players.map(({ name }, seat) =>
      h(
        'li',
        { '--colour': colour(seat) },
        h('span', { class: 'badge' }, letter(seat)),
        h(
          'div',
          {},
          h('b', { class: 'name' }, name),
          this.#rows[seat].doing,
          this.#rows[seat].totals,
        ),
        this.#rows[seat].score,
      ),
    );
    this.element = h(
      'div',
      { class: 'viewer' },
      h('div', {}, stage.element, controls),
      h(
        'aside',
        {},
        h('h1', {}, document.title),
        this.#verdict,
        h('ol', { class: 'scoreboard' }, scoreboard),
        this.#chart.element,
        h(
          'p',
          { class: 'keys' },
          'Space plays, ← and → step, Page Up and Page Down jump, + and − change the speed.',
        ),
      ),
    );

    this.update(synopsis);
    const followLink = () => {
      const step = /step=(\d+)/.exec(location.hash)?.[1];
      if (step) this.#step(Number(step) - Math.floor(this.#time));
      return step;
    };
    if (!followLink()) {
      this.seek(synopsis.live ? synopsis.steps : 0);
      this.#play(true);
    }
    addEventListener('hashchange', followLink);
    addEventListener('keydown', (press) => this.#press(press));
    stage.animate((seconds) => this.#advance(seconds));
  }

  /** @param {Synopsis} synopsis */
  update(synopsis) {
    const { result, verdict, live, steps } = synopsis;
    this.synopsis = {
      ...synopsis,
      steps: live ? Math.max(steps, this.synopsis.steps) : steps,
    };
    this.#chart.draw(synopsis);
    fill(
      this.#verdict,
      live
        ? h(
            'button',
            {
              class: 'tag live',
              onclick: () => [this.seek(Infinity), this.#play(true)],
            },
            'Live',
          )
        : (verdict ?? 'The log is cut short.'),
    );
    result?.players.forEach(
      ({ faults, time_ms: times, reason, status }, seat) => {
        const made = Object.entries(faults)
          .filter(([, number]) => number)
          .map(([kind, number]) => `${number} ${kind.replace('_', ' ')}`);
        write(
          this.#rows[seat].totals,
          [
            `Median ${milliseconds(times.median)}`,
            ...made,
            reason && `${status}: ${reason}`,
          ]
            .filter(Boolean)
            .join(' · '),
        );
      },
    );
  }

  /** @param {Frame[]} frames The latest of a live match. */
  receive(frames) {
    this.#reel.add(frames);
    this.synopsis.steps = Math.max(
      this.synopsis.steps,
      frames[frames.length - 1].step,
    );
  }

  /** @param {number} step */
  seek(step) {
    this.#time = Math.max(0, Math.min(step, this.synopsis.steps));
    this.#isFollowing =
      Boolean(this.synopsis.live) && step >= this.synopsis.steps;
  }

  /** @param {boolean} isPlaying */
  #play(isPlaying) {
    if (isPlaying && !this.synopsis.live && this.#time >= this.synopsis.steps)
      this.seek(0);
    if (!isPlaying)
      [this.#time, this.#isFollowing] = [Math.floor(this.#time), false];
    this.#isPlaying = isPlaying;
    setIcon(this.#toggle, isPlaying ? 'Pause' : 'Play');
  }

  /** @param {number} steps */
  #step(steps) {
    this.#play(false);
    this.seek(this.#time + steps);
  }

  /** @param {KeyboardEvent} press */
  #press(press) {
    const jump = Math.ceil(this.synopsis.steps / 10);
    /** @type {(by: number) => void} */
    const shift = (by) =>
      void (this.#speed.selectedIndex = Math.max(
        0,
        Math.min(SPEEDS.length - 1, this.#speed.selectedIndex + by),
      ));
    /** @type {Record<string, () => void>} */
    const keys = {
      ' ': () => this.#play(!this.#isPlaying),
      ArrowLeft: () => this.#step(-1),
      ArrowRight: () => this.#step(1),
      PageUp: () => this.seek(this.#time - jump),
      PageDown: () => this.seek(this.#time + jump),
      Home: () => this.seek(0),
      End: () => this.seek(Infinity),
      '+': () => shift(1),
      '=': () => shift(1),
      '-': () => shift(-1),
    };
    const isTaken = /** @type {Element} */ (press.target).matches?.(
      press.key === ' ' ? 'button, select, summary' : 'select, pre',
    );
    if (
      !keys[press.key] ||
      isTaken ||
      press.ctrlKey ||
      press.metaKey ||
      press.altKey
    )
      return;
    press.preventDefault();
    keys[press.key]();
  }

  /** @param {number} seconds */
  #advance(seconds) {
    const { steps, live, pace: natural } = this.synopsis;
    let pace =
      (live
        ? natural
        : Math.min(natural, Math.max(SLOWEST, steps / SHORTEST))) *
      Number(this.#speed.value);
    if (this.#isFollowing && steps - this.#time > BATCH / 2)
      this.#time = steps - BATCH / 4;
    if (this.#isFollowing)
      pace = Math.max(live ? 2 : natural, 2 * (steps - this.#time));
    const later = Math.min(steps, this.#time + seconds * pace);
    if (
      this.#reel.need(Math.floor(this.#time)) &&
      this.#isPlaying &&
      this.#reel.need(Math.ceil(later))
    ) {
      this.#time = later;
      if (!this.#isFollowing)
        this.#reel.need(Math.min(steps, Math.ceil(later) + BATCH));
      if (later === steps && !live) this.#play(false);
    }
    const still = this.#reel.at(Math.floor(this.#time));
    if (still && this.#shown !== (this.#shown = `${still.step} ${steps}`))
      this.#show(still);
    return { time: this.#time, pace };
  }

  /** @param {Still} still */
  #show({ step, scores, live, actions, ms, faults }) {
    Object.assign(this.#slider, { max: this.synopsis.steps, value: step });
    this.#link.href = `#step=${step}`;
    write(
      this.#link,
      `${step.toLocaleString('en')} / ${count(this.synopsis.steps, 'step')}`,
    );
    this.element.dataset.step = String(step);
    this.#chart.point(step);
    this.#rows.forEach(({ score, doing }, seat) => {
      const made = faults
        .filter((fault) => fault.seat === seat)
        .map(
          ({ kind, text }) =>
            kind.replace('_', ' ') + (text ? ` “${text}”` : ''),
        );
      const time = ms[seat];
      write(score, scores[seat]);
      write(
        doing,
        [
          actions[seat]?.slice(0, 40) ?? (step ? '' : 'starting'),
          time !== null && milliseconds(time),
          ...made,
          !live[seat] && 'out',
        ]
          .filter(Boolean)
          .join(' · ') || '…',
      );
    });
  }
}
