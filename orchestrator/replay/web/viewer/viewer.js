// A match with its controls, its scoreboard and its chart.

import { colour, count, fill, h, letter, svg, write } from '../dom.js';
import { Chart } from './chart.js';
import { BATCH, FrameCache } from './frame-cache.js';
import { Scoreboard } from './scoreboard.js';
import { viewOf } from './views.js';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 16];
const ICONS = {
  Play: 'M7 4v16l13-8z',
  Pause: 'M6 4h4v16H6zM14 4h4v16h-4z',
  'Step back': 'M6 5h3v14H6zM19 5v14l-9-7z',
  'Step forward': 'M15 5h3v14h-3zM5 5v14l9-7z',
};
const KEYS_HELP =
  'Space plays, ← and → step, Page Up and Page Down jump, + and − change the speed.';
/** A short match is slowed to last this many seconds, but not below `SLOWEST_PACE`. */
const SHORTEST_SECONDS = 6;
/** In steps a second. */
const SLOWEST_PACE = 3;
const SLOWEST_LIVE_PACE = 2;
/** Browsers refuse to change the address as often as a slider moves. */
const ADDRESS_DELAY_MS = 150;

/**
 * @param {HTMLElement} button
 * @param {keyof ICONS} name
 */
function setIcon(button, name) {
  button.title = name;
  button.ariaLabel = name;
  const path = svg('path', { d: ICONS[name] });
  fill(
    button,
    svg('svg', { viewBox: '0 0 24 24', 'aria-hidden': 'true' }, path),
  );
}

/**
 * @param {keyof ICONS} name
 * @param {() => void} onclick
 */
function iconButton(name, onclick) {
  const button = h('button', { onclick });
  setIcon(button, name);
  return button;
}

/** The step that the page's address names, if it names one. */
function linkedStep() {
  const match = /step=(\d+)/.exec(location.hash);
  return match ? Number(match[1]) : null;
}

/**
 * Whether a key is meant for the browser, or for the control that has the focus.
 * @param {KeyboardEvent} event
 */
function isKeyTaken(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return true;
  const controls =
    event.key === ' ' ? 'button, select, summary' : 'select, pre, ol';
  return event.target instanceof Element && event.target.matches(controls);
}

/**
 * @param {Synopsis} synopsis Of a match that is not live.
 * @returns {Child}
 */
function verdictContent({ verdict, void: voidReason, practice }) {
  if (voidReason) {
    const tag = h('span', { class: 'tag bad' }, 'void');
    return [tag, ` This match does not count: ${voidReason}`];
  }
  const tag = practice && [h('span', { class: 'tag' }, 'practice'), ' '];
  return [tag, verdict ?? 'The log is cut short.'];
}

/**
 * @typedef {object} ViewerOptions
 * @property {(id: string) => string} [teamAddress] Gives the page of a team, if teams have pages.
 * @property {boolean} [isPartOfPage] Whether the page is about something else. The viewer then
 *   leaves its title and its address alone, and takes keys only while it has the focus.
 */

export class Viewer {
  #options;
  #panels = h('div');
  /** @type {((step: number) => void)[]} */
  #stepListeners = [];
  #frames;
  #scoreboard;
  #chart = new Chart((step, isMark) => {
    if (isMark) this.#pause();
    this.#goTo(step);
  });
  #playButton = h('button', {
    class: 'primary',
    onclick: () => this.#togglePlaying(),
  });
  /** @type {HTMLInputElement} */
  #slider = h('input', {
    type: 'range',
    min: 0,
    'aria-label': 'Step',
    oninput: () => this.#goTo(this.#slider.valueAsNumber),
  });
  #speedMenu = h(
    'select',
    { 'aria-label': 'Speed' },
    SPEEDS.map((value) =>
      h('option', { value, selected: value === 1 }, `${value}×`),
    ),
  );
  #stepLink = h('a', { class: 'position', title: 'A link to this step' });
  #verdict = h('p', { class: 'verdict' });
  #notice = h('p', { class: 'notice', role: 'status' });
  #liveButton = h(
    'button',
    { class: 'tag live', onclick: () => this.#goLive() },
    'Live',
  );
  #addressTimer = 0;
  /** The step that is drawn, with a fraction. */
  #time = 0;
  #isPlaying = false;
  /** Whether it keeps up with a live match. */
  #isFollowing = false;
  /** Names what the controls and the scoreboard show, so that they are not written twice. */
  #shownKey = '';

  /**
   * @param {Synopsis} synopsis
   * @param {(from: number) => Promise<Frame[]>} fetchBatch
   * @param {ViewerOptions} [options]
   */
  constructor(synopsis, fetchBatch, options = {}) {
    const names = synopsis.players.map(({ name }) => name);
    const seatStyles = names.map((_, seat) => ({
      colour: colour(seat),
      mark: letter(seat),
    }));
    this.synopsis = synopsis;
    this.#options = options;
    this.#frames = new FrameCache(fetchBatch);
    this.#scoreboard = new Scoreboard(names);
    const boardView = viewOf(synopsis.board, seatStyles, this.#frames);
    if (!options.isPartOfPage) document.title = names.join(' v ');
    this.element = h(
      'div',
      { class: 'viewer' },
      h('div', {}, boardView.element, this.#controls()),
      this.#sidebar(),
    );

    this.update(synopsis);
    if (linkedStep() === null) {
      this.seek(synopsis.live ? synopsis.steps : 0);
      this.#play();
    } else {
      this.#followLink();
    }
    addEventListener('hashchange', () => this.#followLink());
    const keyTarget = options.isPartOfPage
      ? this.element
      : document.documentElement;
    keyTarget.addEventListener('keydown', (event) => this.#onKey(event));
    boardView.animate((seconds) => this.#advance(seconds));
  }

  /**
   * Takes in a newer synopsis of the same match.
   * @param {Synopsis} synopsis
   */
  update(synopsis) {
    const { result, live } = synopsis;
    // The match that was stored may be a later attempt than the one that was watched.
    if (this.synopsis.live && !live) this.#frames.clear();
    // A live match's stream of frames may be ahead of its synopsis.
    const steps = live
      ? Math.max(synopsis.steps, this.synopsis.steps)
      : synopsis.steps;
    this.synopsis = { ...synopsis, steps };
    this.#time = Math.min(this.#time, steps);
    this.#shownKey = '';
    this.#chart.draw(synopsis);
    if (!live) {
      fill(this.#verdict, verdictContent(synopsis));
    } else if (synopsis.void) {
      this.showStopped(synopsis.void);
    } else if (!this.#liveButton.isConnected) {
      fill(this.#verdict, this.#liveButton);
    }
    if (result) this.#scoreboard.showResult(result, synopsis.tie_break);
  }

  /**
   * Puts something beside the board, under the scores.
   * @param {HTMLElement} element
   * @param {(step: number) => void} [onStep] It is told each step that is shown.
   */
  addPanel(element, onStep) {
    this.#panels.append(element);
    if (onStep) this.#stepListeners.push(onStep);
    this.#shownKey = '';
  }

  /** @param {string} text Why a live match is not moving. */
  showStopped(text) {
    write(this.#verdict, text);
  }

  /**
   * Takes in a new attempt at the same live match.
   * @param {Synopsis} synopsis
   * @param {string} notice
   */
  restart(synopsis, notice) {
    this.#frames.clear();
    this.synopsis = synopsis;
    this.update(synopsis);
    write(this.#notice, notice);
    this.#goLive();
  }

  /** @param {Frame[]} frames The latest of a live match. */
  receive(frames) {
    if (!this.synopsis.live) return;
    this.#frames.add(frames);
    const latest = frames[frames.length - 1];
    this.synopsis.steps = Math.max(this.synopsis.steps, latest.step);
  }

  /** @param {number} step */
  seek(step) {
    const { steps, live } = this.synopsis;
    this.#time = Math.max(0, Math.min(step, steps));
    this.#isFollowing = Boolean(live) && step >= steps;
  }

  /**
   * Seeks at the reader's request, and puts the step in the address.
   * @param {number} step
   */
  #goTo(step) {
    this.seek(step);
    if (this.#options.isPartOfPage) return;
    const fragment = `#step=${Math.floor(this.#time)}`;
    clearTimeout(this.#addressTimer);
    this.#addressTimer = window.setTimeout(
      () => history.replaceState(null, '', fragment),
      ADDRESS_DELAY_MS,
    );
  }

  #controls() {
    return h(
      'div',
      { class: 'controls' },
      iconButton('Step back', () => this.#stepBy(-1)),
      this.#playButton,
      iconButton('Step forward', () => this.#stepBy(1)),
      this.#slider,
      this.#stepLink,
      this.#speedMenu,
    );
  }

  #sidebar() {
    const { teamAddress, isPartOfPage } = this.#options;
    const names = this.synopsis.players.map(({ id, name }, seat) => [
      seat > 0 && ' v ',
      teamAddress ? h('a', { href: teamAddress(id) }, name) : name,
    ]);
    return h(
      'div',
      {},
      h(isPartOfPage ? 'h3' : 'h1', {}, names),
      this.#notice,
      this.#verdict,
      this.#scoreboard.element,
      this.#panels,
      this.#chart.element,
      h('p', { class: 'keys' }, KEYS_HELP),
    );
  }

  #play() {
    const { steps, live } = this.synopsis;
    if (!live && this.#time >= steps) this.seek(0);
    this.#isPlaying = true;
    setIcon(this.#playButton, 'Pause');
  }

  #pause() {
    this.#time = Math.floor(this.#time);
    this.#isFollowing = false;
    this.#isPlaying = false;
    setIcon(this.#playButton, 'Play');
  }

  #togglePlaying() {
    if (this.#isPlaying) {
      this.#pause();
      this.#goTo(this.#time);
    } else {
      this.#play();
    }
  }

  #goLive() {
    this.seek(Infinity);
    this.#play();
  }

  /** @param {number} steps */
  #stepBy(steps) {
    this.#pause();
    this.#goTo(this.#time + steps);
  }

  #followLink() {
    const step = linkedStep();
    if (step === null) return;
    this.#pause();
    this.seek(step);
  }

  /** @param {number} places How far to move through `SPEEDS`. */
  #changeSpeed(places) {
    const index = this.#speedMenu.selectedIndex + places;
    this.#speedMenu.selectedIndex = Math.max(
      0,
      Math.min(SPEEDS.length - 1, index),
    );
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const tenth = Math.ceil(this.synopsis.steps / 10);
    /** @type {Record<string, () => void>} */
    const commands = {
      ' ': () => this.#togglePlaying(),
      ArrowLeft: () => this.#stepBy(-1),
      ArrowRight: () => this.#stepBy(1),
      PageUp: () => this.#goTo(this.#time - tenth),
      PageDown: () => this.#goTo(this.#time + tenth),
      Home: () => this.#goTo(0),
      End: () => this.#goTo(Infinity),
      '+': () => this.#changeSpeed(1),
      '=': () => this.#changeSpeed(1),
      '-': () => this.#changeSpeed(-1),
    };
    const command = commands[event.key];
    if (!command || isKeyTaken(event)) return;
    event.preventDefault();
    command();
  }

  /**
   * Moves the match on, and says what the board should show.
   * @param {number} seconds
   */
  #advance(seconds) {
    const { steps } = this.synopsis;
    // A viewer that is far behind a live match skips ahead, to frames that the stream has brought.
    if (this.#isFollowing && steps - this.#time > BATCH / 2) {
      this.#time = steps - BATCH / 4;
    }
    const pace = this.#pace();
    this.#frames.request(Math.floor(this.#time));
    if (this.#isPlaying && this.#frames.has(Math.floor(this.#time))) {
      this.#playTo(Math.min(steps, this.#time + seconds * pace));
    }
    const frame = this.#frames.at(Math.floor(this.#time));
    if (frame) this.#showIfChanged(frame);
    return { time: this.#time, pace };
  }

  /** In steps a second. */
  #pace() {
    const { steps, live, board, pace: gamePace } = this.synopsis;
    if (this.#isFollowing) {
      // The further behind it is, the faster it goes.
      const slowest = live ? SLOWEST_LIVE_PACE : gamePace;
      return Math.max(slowest, 2 * (steps - this.#time));
    }
    const speed = Number(this.#speedMenu.value);
    if (live || board.pictured) return gamePace * speed;
    const shortMatchPace = Math.max(SLOWEST_PACE, steps / SHORTEST_SECONDS);
    return Math.min(gamePace, shortMatchPace) * speed;
  }

  /**
   * Moves on to `time`, unless its frame has still to be fetched.
   * @param {number} time
   */
  #playTo(time) {
    const { steps, live } = this.synopsis;
    const nextStep = Math.ceil(time);
    this.#frames.request(nextStep);
    if (!this.#frames.has(nextStep)) return;
    this.#time = time;
    if (!this.#isFollowing)
      this.#frames.request(Math.min(steps, nextStep + BATCH));
    if (time === steps && !live) this.#pause();
  }

  /** @param {Frame} frame */
  #showIfChanged(frame) {
    const { step } = frame;
    const { steps } = this.synopsis;
    const key = `${step} ${steps}`;
    if (key === this.#shownKey) return;
    this.#shownKey = key;

    this.#slider.max = String(steps);
    this.#slider.value = String(step);
    this.#stepLink.href = `#step=${step}`;
    write(
      this.#stepLink,
      `${step.toLocaleString('en')} / ${count(steps, 'step')}`,
    );
    this.element.dataset.step = String(step);
    this.#chart.moveCursor(step);
    this.#scoreboard.showStep(frame);
    for (const listener of this.#stepListeners) listener(step);
  }
}
