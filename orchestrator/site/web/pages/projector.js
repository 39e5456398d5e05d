// The show, for an audience. The daemon says what is on, and this page only draws it.

import { fetchJson, url } from '../api.js';
import { fill, h } from '../dom.js';
import { capitalise } from '../parts/elements.js';
import { ProjectedMatch } from '../parts/projected-match.js';
import { projectedStandings } from '../parts/projected-standings.js';
import { oneAtATime, subscribe } from '../updates.js';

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
    this.#scene = scene;
    if (this.#match?.id !== scene.match) {
      this.#replaceMatch();
    }
    this.#match?.update(scene, frames);
    if (isNewPhase || this.#standingsKey === '') {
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
    const isOver = this.#scene.phase === 'winner';
    const key = JSON.stringify([
      isOver,
      standings.standings,
      standings.bracket,
    ]);
    // Drawing the same again would restart its animations.
    if (key !== this.#standingsKey) {
      this.#standingsKey = key;
      fill(this.element, projectedStandings(standings, isOver));
    }
  }
}

/**
 * Why the show is not moving, if the audience needs to be told.
 * @param {ShowScene} scene
 */
function delayText({ phase, running }) {
  if (phase === 'waiting') {
    return running ? 'The next match is being played' : 'Starting soon';
  }
  if (!running && phase !== 'winner') {
    return 'Paused';
  }
  return null;
}

/** @param {ShowScene} scene */
function captionText(scene) {
  const parts = [];
  if (scene.bout) {
    parts.push(capitalise(scene.bout.stage), `match ${scene.bout.number}`);
  }
  const delay = delayText(scene);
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
  if (press.key === 'f') {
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
  const [event, firstScene] = await Promise.all([
    fetchJson(base),
    fetchJson(`${base}/show`),
  ]);

  document.title = event.name;
  document.body.className = 'projector';
  const caption = h('p');
  const screen = new ProjectorScreen(eventId, firstScene);
  fill(main, header(event, caption), screen.element);
  addEventListener('keydown', handleKey);

  /** @param {{scene: ShowScene, frames: Frame[]}} message */
  function update({ scene, frames }) {
    main.dataset.phase = scene.phase;
    fill(caption, captionText(scene));
    screen.update(scene, frames);
  }
  update({ scene: firstScene, frames: [] });
  subscribe(url`show=${eventId}`, {
    show: update,
    changed: screen.refreshStandings,
  });
}
