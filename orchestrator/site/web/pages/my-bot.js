// The page where a team hands in its bot, practises, and gets its marks.

import { fetchJson, url } from '../api.js';
import { fill, h } from '../dom.js';
import { card, note } from '../parts/elements.js';
import { chosenEvent, eventChooser } from '../parts/event-chooser.js';
import {
  commitmentCard,
  marksDownloads,
  marksWithReasons,
} from '../parts/marks.js';
import { practiceForm, practiceTable } from '../parts/practice.js';
import { signIn, signedInHeading } from '../parts/sign-in.js';
import { deadlineText, uploadForm } from '../parts/upload-form.js';
import { uploadList } from '../parts/uploads.js';
import { patch } from '../patch.js';
import { loadAndDraw, subscribe } from '../updates.js';

/**
 * A part of the page, and what brings it up to date.
 * @typedef {{element: HTMLElement, refresh: () => Promise<void>}} Part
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
  if (!event) {
    fill(main, heading, note('No event takes uploads at the moment.'));
    return;
  }

  const marks = await marksCards(event, token);
  let parts = [marks];
  let columns = [marks.element];
  if (event.uploads) {
    const { upload, reports } = await uploadCards(event, token);
    const practice = await practiceCard(event, token);
    parts = [marks, reports, practice];
    columns = [
      h('div', {}, upload, practice.element),
      h('div', {}, marks.element, reports.element),
    ];
  }
  fill(main, heading, h('div', { class: 'columns' }, columns));
  subscribe('', { changed: () => parts.forEach((part) => part.refresh()) });
}

/** Those that take uploads come first, and then those that only give marks. */
async function loadOwnEvents() {
  /** @type {EventListing[]} */
  const events = await fetchJson(url`/api/events`);
  return [
    ...events.filter((event) => event.uploads),
    ...events.filter((event) => !event.uploads && event.grading),
  ];
}

/**
 * The team's marks once they are published, and the commitment.
 * @param {EventListing} event
 * @param {string} token
 * @returns {Promise<Part>}
 */
async function marksCards({ id }, token) {
  const base = url`/api/events/${id}`;
  async function load() {
    /** @type {EventListing} */
    const event = await fetchJson(base);
    /** @type {Marks | null} */
    const marks = event.grading?.published
      ? await fetchJson(`${base}/marks`, { token })
      : null;
    return { event, marks };
  }
  const element = h('div');
  const refresh = await loadAndDraw(load, ({ event, marks }) => {
    const own = marks?.teams.map((team) =>
      card(
        'Your marks',
        marksWithReasons(team, marks.out_of),
        marksDownloads(id, team.id, token),
      ),
    );
    fill(element, own, commitmentCard(event));
  });
  return { element, refresh };
}

/**
 * @param {EventListing} event
 * @param {string} token
 * @returns {Promise<{upload: HTMLElement, reports: Part}>}
 */
async function uploadCards(event, token) {
  const base = url`/api/events/${event.id}`;
  const deadline = h('div');
  const form = h('div');
  const list = h('div');
  /** @returns {Promise<[Upload[], HandIn]>} */
  const load = () =>
    Promise.all([
      fetchJson(`${base}/uploads`, { token }),
      fetchJson(`${base}/hand-in`, { token }),
    ]);
  /** @param {number} upload */
  async function pick(upload) {
    await fetchJson(`${base}/hand-in`, { token, body: { upload } });
    await refresh();
  }
  const refresh = await loadAndDraw(load, ([uploads, handIn]) => {
    const choice = {
      chosenId: handIn.upload,
      pick: handIn.open ? pick : undefined,
    };
    patch(deadline, deadlineText(event, handIn));
    patch(list, uploadList(uploads, token, choice));
    form.hidden = !handIn.open;
  });
  fill(form, uploadForm(event, token, refresh));
  return {
    upload: card('Upload', deadline, form),
    reports: { element: card('Reports', list), refresh },
  };
}

/**
 * @param {EventListing} event
 * @param {string} token
 * @returns {Promise<Part>}
 */
async function practiceCard(event, token) {
  const path = url`/api/events/${event.id}/practice`;
  const list = h('div');
  const refresh = await loadAndDraw(
    () => fetchJson(path, { token }),
    (matches) => patch(list, practiceTable(matches)),
  );
  return {
    element: card('Practice', practiceForm(event, token), list),
    refresh,
  };
}
