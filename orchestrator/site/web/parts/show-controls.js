// The organiser's controls for the show on the projector.

import { fetchJson, url } from '../api.js';
import { h, halves, write } from '../dom.js';
import { capitalise, card, note } from './elements.js';
import { actionHandler, field, select } from './forms.js';

const SPEEDS = [0.5, 1, 2, 4, 8, 16];

const SKIPS = [
  { action: 'skip', text: 'Skip' },
  { action: 'skip-series', text: 'Skip the series' },
  { action: 'skip-round', text: 'Skip the round' },
];

/** @type {Record<ShowScene['phase'], string>} */
const PHASE_TEXTS = {
  waiting: 'Waiting',
  held: 'The next round is held until you release it',
  countdown: 'Counting down',
  playing: 'Playing',
  result: 'Showing the result',
  table: 'Showing the table',
  winner: 'Showing the winner',
};

/** @param {ShowScene} scene */
function describePhase(scene) {
  let text = PHASE_TEXTS[scene.phase];
  if (scene.phase === 'playing') {
    text += `, step ${scene.step}`;
  }
  return scene.running ? text : `Paused. ${text}`;
}

/** @param {ShowPairing | null} pairing */
function describePairing(pairing) {
  if (!pairing) {
    return 'No match is on the screen.';
  }
  const sides = pairing.sides.map(
    (side) => `${side.name} ${halves(side.points)}`,
  );
  return `${capitalise(pairing.stage)}, match ${pairing.number}: ${sides.join(', ')}`;
}

/** @param {string} eventId */
function projectorLink(eventId) {
  const href = url`/events/${eventId}/projector`;
  return h(
    'a',
    { class: 'button', href, target: '_blank' },
    'Open the projector',
  );
}

/** @param {EventListing} event */
function unstagedWarning(event) {
  if (event.staged) {
    return null;
  }
  return note(
    'This event is not staged, so its results are public before they are shown.',
  );
}

/** A card that says what the show is doing, with buttons to direct it. */
export class ShowControls {
  #eventId;
  #token;
  #scene;
  #phaseText = h('b');
  #pairingText = note();
  #output = h('div');
  #startOrPauseButton = h('button', {
    class: 'primary large',
    onclick: actionHandler(this.#output, () => this.#startOrPause()),
  });
  #speedList = select(
    SPEEDS.map((speed) => ({ value: String(speed), text: `${speed}×` })),
  );

  /**
   * @param {EventListing} event
   * @param {string} token
   */
  static async load(event, token) {
    const scene = await fetchJson(url`/api/events/${event.id}/show`);
    return new ShowControls(event, token, scene);
  }

  /**
   * @param {EventListing} event
   * @param {string} token
   * @param {ShowScene} scene
   */
  constructor(event, token, scene) {
    this.#eventId = event.id;
    this.#token = token;
    this.#scene = scene;
    this.#speedList.value = String(scene.speed);
    this.#speedList.onchange = actionHandler(this.#output, () =>
      this.#changeSpeed(),
    );
    this.element = card(
      'Show',
      h('p', {}, this.#phaseText),
      this.#pairingText,
      h('p', { class: 'row' }, this.#startOrPauseButton, this.#skipButtons()),
      h(
        'div',
        { class: 'row' },
        field('Speed', this.#speedList),
        this.#rewindButton(),
        projectorLink(event.id),
      ),
      this.#output,
      unstagedWarning(event),
    );
    this.update(scene);
  }

  /** @param {ShowScene} scene */
  update(scene) {
    // Setting it for every scene would undo a choice that the organiser is in the middle of.
    if (scene.speed !== this.#scene.speed) {
      this.#speedList.value = String(scene.speed);
    }
    this.#scene = scene;
    write(this.#startOrPauseButton, scene.running ? 'Pause' : 'Start');
    write(this.#phaseText, describePhase(scene));
    write(this.#pairingText, describePairing(scene.bout));
  }

  #skipButtons() {
    return SKIPS.map(({ action, text }) => {
      const onclick = actionHandler(this.#output, () => this.#send({ action }));
      return h('button', { class: 'large', onclick }, text);
    });
  }

  #rewindButton() {
    const onclick = actionHandler(this.#output, () => this.#rewind());
    return h('button', { onclick }, 'Rewind');
  }

  #startOrPause() {
    return this.#send({ action: this.#scene.running ? 'pause' : 'start' });
  }

  #changeSpeed() {
    const speed = Number(this.#speedList.value);
    return this.#send({ action: 'speed', speed });
  }

  async #rewind() {
    const isConfirmed = confirm(
      'Hide every result again, and go back to the start?',
    );
    if (isConfirmed) {
      await this.#send({ action: 'rewind' });
    }
  }

  /** @param {{action: string, speed?: number}} body */
  async #send(body) {
    const path = url`/api/events/${this.#eventId}/show`;
    const scene = await fetchJson(path, { token: this.#token, body });
    this.update(scene);
  }
}
