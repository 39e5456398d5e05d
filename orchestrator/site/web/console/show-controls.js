// The organiser's controls for the show on the projector.

import { fetchJson, newRequestId, url } from '../api.js';
import { h, halves, write } from '../dom.js';
import { capitalise, card, note } from '../parts/elements.js';
import { actionHandler, field, select } from '../parts/forms.js';
import { patch } from '../patch.js';
import { matchButton, pickPairing, teamButton } from './pickers.js';

const SPEEDS = [0.5, 1, 1.5, 2, 4, 8, 16];

const SKIPS = [
  { action: 'skip', text: 'Skip' },
  { action: 'skip-series', text: 'Skip the series' },
  { action: 'skip-round', text: 'Skip the round' },
];

/** @type {Record<ShowScene['phase'], string>} */
const PHASE_TEXTS = {
  waiting: 'Waiting for the next match',
  held: 'The next round is held until you release it',
  countdown: 'Counting down',
  playing: 'Playing',
  result: 'Showing the result',
  table: 'Showing the table',
  winner: 'Showing the winner',
};

/** @param {ShowScene} scene */
function describePhase({ phase, running, begun, step }) {
  if (phase === 'waiting' && !running) {
    return begun
      ? 'Paused. Start goes on from the last result shown'
      : 'Waiting for you to press Start';
  }
  const text =
    PHASE_TEXTS[phase] + (phase === 'playing' ? `, step ${step}` : '');
  return running ? text : `Paused. ${text}`;
}

/** @param {ShowPairing} pairing */
function describePairing({ stage, number }) {
  return `${capitalise(stage)}, match ${number}`;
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

/** @param {StandingsRow[]} teams */
function rewindText(teams) {
  const sentences = [
    'Every result is hidden again, and the show goes back to its start. No result changes.',
  ];
  for (const { name, status } of teams) {
    if (status === 'withdrawn') {
      sentences.push(
        `${name} has withdrawn, but its earlier matches stand and will be shown.`,
        'To take it out from the start, reinstate it after the rewind, and withdraw it again.',
      );
    }
  }
  return sentences.join(' ');
}

/** A card that says what the show is doing, with buttons to direct it. */
export class ShowControls {
  #context;
  #scene;
  #phaseText = h('b');
  #pairings = h('div', { class: 'pairings' });
  #output = h('div');
  #startOrPauseButton = h('button', {
    class: 'primary large',
    onclick: actionHandler(this.#output, () => this.#startOrPause()),
  });
  #speedList = select(
    SPEEDS.map((speed) => ({ value: String(speed), text: `${speed}×` })),
  );

  /**
   * @param {ConsoleContext} context
   * @param {ShowScene} scene
   */
  constructor(context, scene) {
    this.#context = context;
    this.#scene = scene;
    this.#speedList.value = String(scene.speed);
    this.#speedList.onchange = actionHandler(this.#output, () =>
      this.#changeSpeed(),
    );
    // What changes its size is below the buttons, so that they stay under the pointer.
    this.element = card(
      'Show',
      h('p', { class: 'row' }, this.#startOrPauseButton, this.#skipButtons()),
      h(
        'div',
        { class: 'row' },
        field('Speed', this.#speedList),
        this.#rewindButton(),
        projectorLink(context.event.id),
      ),
      h('p', {}, this.#phaseText),
      this.#pairings,
      this.#output,
      unstagedWarning(context.event),
    );
    this.update(scene);
  }

  /** The pairing that is on the screen, or else the one that comes next. */
  get currentPairing() {
    return this.#scene.bout ?? this.#scene.next;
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
    patch(this.#pairings, this.#onScreen(scene), this.#comingNext(scene));
  }

  /** @param {ShowScene} scene */
  #onScreen({ bout, match, verdict }) {
    const content =
      bout && match
        ? [
            this.#pairingRows(bout, matchButton(this.#context, match)),
            verdict && note(verdict),
          ]
        : note('No match.');
    return h(
      'section',
      { 'aria-label': 'On the screen' },
      h('h3', {}, 'On the screen'),
      content,
    );
  }

  /** @param {ShowScene} scene */
  #comingNext({ next }) {
    const content = next
      ? this.#pairingRows(next, this.#pairingButton(next))
      : note('No further match is known.');
    return h('section', { 'aria-label': 'Next' }, h('h3', {}, 'Next'), content);
  }

  /** @param {ShowPairing} pairing */
  #pairingButton(pairing) {
    const onclick = this.#context.dialog.handler(() =>
      pickPairing(this.#context, pairing, capitalise(pairing.stage)),
    );
    return h('button', { class: 'small', onclick }, 'Its matches');
  }

  /**
   * @param {ShowPairing} pairing
   * @param {Child} button
   */
  #pairingRows(pairing, button) {
    const teams = pairing.sides.map(({ id, name, points }) => {
      const team = teamButton(
        this.#context,
        id,
        this.#context.teams.get(id)?.name ?? name,
      );
      return h('p', { class: 'row', 'data-key': id }, team, halves(points));
    });
    return [note(describePairing(pairing)), teams, h('p', {}, button)];
  }

  #skipButtons() {
    return SKIPS.map(({ action, text }) => {
      const onclick = actionHandler(this.#output, () => this.#send({ action }));
      return h('button', { class: 'large', onclick }, text);
    });
  }

  #rewindButton() {
    const onclick = () =>
      this.#context.dialog.ask({
        title: 'Rewind the show',
        text: rewindText([...this.#context.teams.values()]),
        confirmText: 'Rewind',
        act: () => this.#send({ action: 'rewind' }),
      });
    return h('button', { onclick }, 'Rewind…');
  }

  #startOrPause() {
    return this.#send({ action: this.#scene.running ? 'pause' : 'start' });
  }

  #changeSpeed() {
    const speed = Number(this.#speedList.value);
    return this.#send({ action: 'speed', speed });
  }

  /** @param {{action: string, speed?: number}} body */
  async #send(body) {
    const { event, token } = this.#context;
    const path = url`/api/events/${event.id}/show`;
    this.update(
      await fetchJson(path, { token, body, requestId: newRequestId() }),
    );
  }
}
