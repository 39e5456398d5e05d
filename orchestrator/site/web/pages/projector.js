// The show, for an audience. The daemon says what is on, and this page only draws it.

import { fetchJson, url } from '../api.js';
import { fill, h, write } from '../dom.js';
import { capitalise } from '../parts/elements.js';
import { separateNamesakes } from '../parts/names.js';
import { podium } from '../parts/podium.js';
import { ProjectedMatch } from '../parts/projected-match.js';
import { projectedStandings } from '../parts/projected-standings.js';
import { waitingText } from '../parts/waiting.js';
import { loadAndDraw, oneAtATime, subscribe } from '../updates.js';

/** The part of the page below the header. It shows a match, or the standings between matches. */
class ProjectorScreen {
  element = h('div', { class: 'screen' });
  refreshStandings = oneAtATime(() => this.#drawStandings());
  #eventId;
  #scene;
  /** @type {ProjectedMatch | undefined} */
  #match;
  /** What the standings on the screen were drawn from. It is empty if none are there. */
  #standingsKey = '';

  /**
   * @param {string} eventId
   * @param {ShowScene} scene
   */
  constructor(eventId, scene) {
    this.#eventId = eventId;
    this.#scene = scene;
  }

  /**
   * @param {ShowScene} scene
   * @param {Frame[]} frames
   */
  update(scene, frames) {
    const isNewPhase = scene.phase !== this.#scene.phase;
    const isNewNext =
      JSON.stringify(scene.next) !== JSON.stringify(this.#scene.next);
    // After a ruling, another match can have the same id.
    const isRestarted = isNewPhase && scene.phase === 'countdown';
    this.#scene = scene;
    if (this.#match?.id !== scene.match || isRestarted) {
      this.#replaceMatch();
    }
    this.#match?.update(scene, frames);
    if (isNewPhase || isNewNext || this.#standingsKey === '') {
      this.refreshStandings();
    }
  }

  #replaceMatch() {
    this.#match?.close();
    this.#match = undefined;
    if (this.#scene.match) {
      this.#match = new ProjectedMatch(this.#scene.match, this.#scene);
      this.#standingsKey = '';
      fill(this.element, this.#match.element);
    }
  }

  async #drawStandings() {
    if (this.#scene.match) {
      return;
    }
    const path = url`/api/events/${this.#eventId}/show/standings`;
    /** @type {Standings} */
    const standings = await fetchJson(path);
    // A match may have come on while they were loading.
    if (this.#scene.match) {
      return;
    }
    separateNamesakes(standings);
    const { phase, next } = this.#scene;
    // A ruling reaches the standings a moment before it reaches the scene.
    const isOver = phase === 'winner' && standings.finished;
    const key = JSON.stringify([
      isOver,
      standings,
      next,
      innerWidth,
      innerHeight,
    ]);
    // Drawing the same again would restart its animations.
    if (key !== this.#standingsKey) {
      this.#standingsKey = key;
      fill(
        this.element,
        isOver ? podium(standings) : projectedStandings(standings, next),
      );
    }
  }
}

/**
 * Why the show is not moving, if the audience needs to be told.
 * @param {ShowScene} scene
 * @param {EventListing} event
 */
function delayText({ phase, running, begun, match }, event) {
  const isHeld =
    phase === 'held' || (event.staged && event.held_round && !match);
  if (event.cycles === 0 || (isHeld && event.held_round)) {
    return waitingText(event);
  }
  if (phase === 'waiting' && running) {
    return 'The next match is coming up';
  }
  if (phase === 'waiting') {
    return begun ? 'Paused. The show goes on shortly' : 'Starting soon';
  }
  return running || phase === 'winner' ? null : 'Paused';
}

/**
 * @param {ShowScene} scene
 * @param {EventListing} event
 */
function captionText(scene, event) {
  const parts = [];
  if (event.cycles > 1) {
    parts.push(`Cycle ${event.cycles}`);
  }
  if (scene.bout) {
    parts.push(capitalise(scene.bout.stage), `match ${scene.bout.number}`);
  }
  const delay = delayText(scene, event);
  if (delay) {
    parts.push(delay);
  }
  return parts.join(' · ');
}

function toggleFullScreen() {
  if (document.fullscreenElement) {
    document.exitFullscreen();
  } else {
    document.documentElement.requestFullscreen?.();
  }
}

/** @param {KeyboardEvent} press */
function handleKey(press) {
  if (press.key.toLowerCase() === 'f' && !press.ctrlKey && !press.metaKey) {
    toggleFullScreen();
  }
}

/**
 * @param {EventListing} event
 * @param {HTMLElement} caption
 */
function header(event, caption) {
  const button = h(
    'button',
    { class: 'small', onclick: toggleFullScreen },
    'Full screen',
  );
  return h('header', {}, h('h1', {}, event.name), caption, button);
}

/**
 * @param {HTMLElement} main
 * @param {string} eventId
 */
export async function drawPage(main, eventId) {
  const base = url`/api/events/${eventId}`;
  /** @type {[EventListing, ShowScene]} */
  let [event, scene] = await Promise.all([
    fetchJson(base),
    fetchJson(`${base}/show`),
  ]);

  document.title = event.name;
  document.body.className = 'projector';
  const caption = h('p');
  const screen = new ProjectorScreen(eventId, scene);
  fill(main, header(event, caption), screen.element);
  addEventListener('keydown', handleKey);
  addEventListener('resize', screen.refreshStandings);

  /** @param {{scene: ShowScene, frames: Frame[]}} message */
  function update(message) {
    scene = message.scene;
    main.dataset.phase = scene.phase;
    write(caption, captionText(scene, event));
    screen.update(scene, message.frames);
  }
  update({ scene, frames: [] });
  const refreshEvent = await loadAndDraw(
    () => fetchJson(base),
    (latest) => {
      event = latest;
      write(caption, captionText(scene, event));
    },
  );
  subscribe(url`show=${eventId}`, {
    show: update,
    changed() {
      refreshEvent();
      screen.refreshStandings();
    },
  });
}
