// The organiser's page: the show's controls, the bracket, the gradebook, the rulings and the
// roster.

import { fetchJson, url } from '../api.js';
import {
  historyCard,
  pickableBracket,
  statusCard,
  teamList,
} from '../console/cards.js';
import { Dialog } from '../console/dialog.js';
import { gradebookCard } from '../console/gradebook.js';
import { rosterCard } from '../console/roster.js';
import { ShowControls } from '../console/show-controls.js';
import { fill, h } from '../dom.js';
import { hasBracket } from '../parts/bracket.js';
import { card, note } from '../parts/elements.js';
import { chosenEvent, eventChooser } from '../parts/event-chooser.js';
import { announcedOutput } from '../parts/forms.js';
import { separateNamesakes, teamSearchBox } from '../parts/names.js';
import { signIn, signedInHeading } from '../parts/sign-in.js';
import { patch } from '../patch.js';
import { loadAndDraw, subscribe } from '../updates.js';

/**
 * @typedef {object} ConsoleData
 * @property {EventListing} event
 * @property {Standings} standings With the matches that were played ahead of the show.
 * @property {Standings} publicStandings
 * @property {HistoryEntry[]} history
 * @property {Marks | null} marks
 */

/** @param {HTMLElement} main */
export async function drawPage(main) {
  document.title = 'Organiser · mazearena';
  const command = h('code', {}, 'mazearena teams organiser --data DIR');
  const hint = [command, ' prints your token.'];
  const { token } = await signIn(main, 'organiser', hint);
  main.addEventListener('click', ignoreSecondClick, { capture: true });
  main.addEventListener('keydown', ignoreHeldKey);

  const events = await loadServedEvents();
  const event = chosenEvent(events);
  const scene = await fetchJson(url`/api/events/${event.id}/show`, {
    token: event.private ? token : null,
  });
  const page = new ConsolePage(event, token, scene);
  const refresh = await loadAndDraw(
    () => load(event.id, token),
    (data) => page.draw(data),
  );
  const roster = await rosterCard(page.context);

  const heading = signedInHeading({
    role: 'organiser',
    caption: 'Organiser',
    title: event.name,
    controls: eventChooser(events),
  });
  fill(main, heading, page.layOut(roster.element));
  subscribe(url`show=${event.id}`, {
    show: ({ scene }) => page.followShow(scene),
    changed() {
      refresh();
      roster.refresh();
      page.context.dialog.refresh();
    },
  });
}

/**
 * The second click of a double click would act again, or press whatever the first has brought up.
 * @param {MouseEvent} click
 */
function ignoreSecondClick(click) {
  const target = /** @type {Element} */ (click.target);
  if (click.detail > 1 && target.closest('button')) {
    click.preventDefault();
    click.stopPropagation();
  }
}

/**
 * A key that is held down would press the button that has the focus again and again.
 * @param {KeyboardEvent} press
 */
function ignoreHeldKey(press) {
  if (press.repeat && press.key === 'Enter') {
    press.preventDefault();
  }
}

/** Staged events come first, so that the page opens on one. */
async function loadServedEvents() {
  /** @type {EventListing[]} */
  const events = await fetchJson(url`/api/events`);
  const served = events.filter((event) => event.served);
  const staged = served.filter((event) => event.staged);
  const others = served.filter((event) => !event.staged);
  return [...staged, ...others];
}

/**
 * @param {string} eventId
 * @param {string} token
 * @returns {Promise<ConsoleData>}
 */
async function load(eventId, token) {
  const base = url`/api/events/${eventId}`;
  const [event, standings, publicStandings, history] = await Promise.all([
    fetchJson(base, { token }),
    fetchJson(`${base}/standings`, { token }),
    fetchJson(`${base}/standings`),
    fetchJson(`${base}/rulings`, { token }),
  ]);
  const marks = event.grading?.graded
    ? await fetchJson(`${base}/marks`, { token })
    : null;
  separateNamesakes(standings);
  separateNamesakes(publicStandings);
  return { event, standings, publicStandings, history, marks };
}

/** The parts of the page that follow the event. */
class ConsolePage {
  #status = h('div');
  #outcome = announcedOutput();
  #bracket = h('div');
  #gradebook = h('div');
  #teams = h('div');
  #history = h('div');
  #showControls;
  #query = '';
  #showsAhead = false;
  /** @type {ConsoleData | undefined} */
  #data;

  /**
   * @param {EventListing} event
   * @param {string} token
   * @param {ShowScene} scene
   */
  constructor(event, token, scene) {
    /** @type {ConsoleContext} */
    this.context = {
      event,
      token,
      teams: new Map(),
      dialog: new Dialog(),
      announce: (text) => this.#announce(text),
    };
    this.#showControls = new ShowControls(this.context, scene);
  }

  /** @param {HTMLElement} roster */
  layOut(roster) {
    const searchBox = teamSearchBox('', (query) => {
      this.#query = query;
      this.#redraw();
    });
    const hint = note('Pick a team to rule on it, or on one of its matches.');
    const teams = card('Teams', hint, h('p', {}, searchBox), this.#teams);
    const beside = h('div', {}, this.#status, teams);
    const show = !this.context.event.private && this.#showControls.element;
    return [
      h('div', { class: 'columns' }, show, beside),
      this.#bracket,
      this.#gradebook,
      h('div', { class: 'columns' }, roster, this.#history),
      this.#outcome,
      this.context.dialog.element,
    ];
  }

  /** @param {ConsoleData} data */
  draw(data) {
    this.#data = data;
    this.context.event = data.event;
    this.context.teams = new Map(
      data.standings.standings.map((row) => [row.id, row]),
    );
    this.#redraw();
  }

  /** @param {ShowScene} scene */
  followShow(scene) {
    const before = JSON.stringify(this.#showControls.currentPairing);
    this.#showControls.update(scene);
    if (JSON.stringify(this.#showControls.currentPairing) !== before) {
      this.#redraw();
    }
  }

  /** @param {string} text */
  #announce(text) {
    const onclick = () => fill(this.#outcome);
    const button = h('button', { class: 'small', onclick }, 'Dismiss');
    fill(this.#outcome, h('p', { class: 'finding toast' }, text, ' ', button));
  }

  #redraw() {
    if (!this.#data) {
      return;
    }
    patch(this.#status, statusCard(this.context));
    patch(this.#bracket, this.#bracketCard(this.#data));
    patch(this.#gradebook, gradebookCard(this.context, this.#data.marks));
    patch(this.#teams, teamList(this.context, this.#query));
    patch(this.#history, historyCard(this.context, this.#data.history));
  }

  /** @param {ConsoleData} data */
  #bracketCard({ event, standings, publicStandings }) {
    if (!hasBracket(standings)) {
      return null;
    }
    const checkbox = h('input', {
      type: 'checkbox',
      onchange: (change) => {
        this.#showsAhead = change.target.checked;
        this.#redraw();
      },
    });
    const label = h(
      'label',
      {},
      checkbox,
      ' With the results that have not been shown',
    );
    const drawn = this.#showsAhead ? standings : publicStandings;
    return card(
      'Bracket',
      note(
        "Pick a name to rule on a team, or a series' points to rule on one of its matches.",
      ),
      event.staged && h('p', {}, label),
      pickableBracket(this.context, drawn, this.#showControls.currentPairing),
    );
  }
}
