// The page where a team hands in its bot, practises, and gets its marks.

import { Refusal, fetchJson, url } from '../api.js';
import { fill, h } from '../dom.js';
import { card, note } from '../parts/elements.js';
import { chosenEvent, eventChooser } from '../parts/event-chooser.js';
import {
  commitmentCard,
  marksDownloads,
  marksWithReasons,
} from '../parts/marks.js';
import { signIn, signedInHeading } from '../parts/sign-in.js';
import { uploadList } from '../parts/uploads.js';
import { patch } from '../patch.js';
import { watchDeadlines } from '../student/deadline.js';
import { lineupCard } from '../student/lineup.js';
import { OwnMatchesCard, loadOwnMatches } from '../student/own-matches.js';
import { PracticeCard } from '../student/practice.js';
import { UploadCard } from '../student/upload-card.js';
import { loadAndDraw, oneAtATime, subscribe } from '../updates.js';

/** @import {Entry} from '../student/lineup.js' */
/** @import {OwnMatch} from '../student/own-matches.js' */

/** The daemon sends no word when a team's folder is saved. */
const FOLDER_LOOK_MS = 30_000;
/** During a cycle something changes every second, and a whole class has this page open. */
const IDLE_PAUSE_MS = 3000;

/**
 * @typedef {object} TeamData
 * @property {Entry[]} entries One for each event that the team can hand in to.
 * @property {Upload[]} uploads
 * @property {PracticeMatch[]} practice
 * @property {OwnMatch[]} matches
 */

/** @param {HTMLElement} main */
export async function drawPage(main) {
  document.title = 'My bot · mazearena';
  const hint = 'The organiser has a token for each team.';
  const { team, token } = await signIn(main, 'team', hint);

  const events = await loadOwnEvents();
  const event = chosenEvent(events);
  const heading = signedInHeading({
    role: 'team',
    caption: event?.name,
    title: team?.name,
    controls: eventChooser(events),
  });
  if (!event || !team) {
    fill(main, heading, note('No event takes uploads at the moment.'));
    return;
  }

  const page = new TeamPage(event, team.id, token);
  const refreshMarks = await loadAndDraw(
    () => loadMarks(event.id, token),
    (data) => fill(page.marks, marksCards(data, token)),
  );
  page.refresh = await loadAndDraw(
    () => load(event, team.id, token).catch(signInAgainIfRefused),
    (data) => page.draw(data),
  );
  fill(main, heading, page.element);
  const changed = oneAtATime(async () => {
    await Promise.all([page.refresh(), refreshMarks()]);
    if (page.handIns.every(({ jobs }) => jobs.length === 0)) {
      await new Promise((resolve) => setTimeout(resolve, IDLE_PAUSE_MS));
    }
  });
  subscribe('', { changed });
  watchDeadlines(() => page.handIns, page.refresh);
  setInterval(() => !document.hidden && page.refresh(), FOLDER_LOOK_MS);
}

/** Those that take uploads and are not over come first. Those that only give marks come last. */
async function loadOwnEvents() {
  /** @type {EventListing[]} */
  const events = await fetchJson(url`/api/events`);
  return [
    ...events.filter((event) => event.uploads && event.waiting_for),
    ...events.filter((event) => event.uploads && !event.waiting_for),
    ...events.filter((event) => !event.uploads && event.grading),
  ];
}

/**
 * @param {EventListing} chosen
 * @param {string} teamId
 * @param {string} token
 * @returns {Promise<TeamData>}
 */
async function load(chosen, teamId, token) {
  const base = url`/api/events/${chosen.id}`;
  const loadEntry = async (/** @type {EventListing} */ event) => ({
    event,
    handIn: await fetchJson(url`/api/events/${event.id}/hand-in`, { token }),
  });
  // These come first, so that a job that they show as over has its result in the lists.
  const entries = await Promise.all((await loadOwnEvents()).map(loadEntry));
  const [uploads, practice, matches] = await Promise.all([
    fetchJson(`${base}/uploads`, { token }),
    fetchJson(`${base}/practice?brief=true`, { token }),
    loadOwnMatches(chosen.id, teamId, token),
  ]);
  return { entries, uploads, practice, matches };
}

/**
 * The organiser may revoke a token while its page is open.
 * @param {unknown} error
 * @returns {never}
 */
function signInAgainIfRefused(error) {
  if (error instanceof Refusal && error.needsToken) {
    location.reload();
  }
  throw error;
}

class TeamPage {
  /** @type {() => Promise<void>} */
  refresh = async () => {};
  /** @type {HandIn[]} As they were last drawn. */
  handIns = [];
  marks = h('div');
  #lineup = h('div');
  #versions = h('div');
  #eventId;
  #token;
  #upload;
  #practice;
  #matches;

  /**
   * @param {EventListing} event
   * @param {string} teamId
   * @param {string} token
   */
  constructor(event, teamId, token) {
    const refresh = () => this.refresh();
    this.#eventId = event.id;
    this.#token = token;
    this.#upload = new UploadCard(event.id, token, refresh);
    this.#practice = new PracticeCard(event.id, token, refresh);
    this.#matches = new OwnMatchesCard(event.id, teamId, token);
    const handingIn = [this.#upload.element, card('Versions', this.#versions)];
    const columns = h(
      'div',
      { class: 'columns' },
      h('div', {}, event.uploads && handingIn, this.marks),
      h(
        'div',
        {},
        event.uploads && this.#practice.element,
        this.#matches.element,
      ),
    );
    this.element = h('div', {}, this.#lineup, columns);
  }

  /** @param {TeamData} data */
  draw({ entries, uploads, practice, matches }) {
    const chosen = entries.find(({ event }) => event.id === this.#eventId);
    if (!chosen) {
      // The event's file has stopped taking uploads.
      location.reload();
      return;
    }
    const { event, handIn } = chosen;
    const pick = (/** @type {number} */ upload) => this.#pick(upload);
    this.handIns = entries.map((entry) => entry.handIn);
    patch(this.#lineup, lineupCard(entries, chosen));
    patch(
      this.#versions,
      uploadList(uploads, this.#token, { event, handIn, pick }),
    );
    this.#upload.draw(event, handIn);
    this.#practice.draw(event, handIn, uploads, practice);
    this.#matches.draw(event, handIn, matches);
  }

  /** @param {number} upload */
  async #pick(upload) {
    const path = url`/api/events/${this.#eventId}/hand-in`;
    await fetchJson(path, { token: this.#token, body: { upload } });
    await this.refresh();
  }
}

/**
 * @param {string} eventId
 * @param {string} token
 */
async function loadMarks(eventId, token) {
  const base = url`/api/events/${eventId}`;
  /** @type {EventListing} */
  const event = await fetchJson(base);
  /** @type {Marks | null} */
  const marks = event.grading?.published
    ? await fetchJson(`${base}/marks`, { token })
    : null;
  return { event, marks };
}

/**
 * The team's marks once they are published, and the commitment.
 * @param {{event: EventListing, marks: Marks | null}} data
 * @param {string} token
 * @returns {Child}
 */
function marksCards({ event, marks }, token) {
  const own = marks?.teams.map((team) =>
    card(
      'Your marks',
      marksWithReasons(team, marks.out_of),
      marksDownloads(event.id, team.id, token),
    ),
  );
  return [own, commitmentCard(event)];
}
