// The page where a team hands in its bot and practises.

import { fetchJson, url } from '../api.js';
import { fill, h } from '../dom.js';
import { card, note } from '../parts/elements.js';
import { chosenEvent, eventChooser } from '../parts/event-chooser.js';
import { practiceForm, practiceTable } from '../parts/practice.js';
import { signIn, signedInHeading } from '../parts/sign-in.js';
import { uploadForm } from '../parts/upload-form.js';
import { uploadList } from '../parts/uploads.js';
import { patch } from '../patch.js';
import { loadAndDraw, subscribe } from '../updates.js';

/** @param {HTMLElement} main */
export async function drawPage(main) {
  document.title = 'My bot · mazearena';
  const hint = 'The organiser has a token for each team.';
  const { team, token } = await signIn(main, 'team', hint);

  const events = await loadEventsWithUploads();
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

  const reports = await reportsCard(event, token);
  const practice = await practiceCard(event, token);
  const upload = card('Upload', uploadForm(event, token, reports.refresh));
  const firstColumn = h('div', {}, upload, practice.element);
  fill(
    main,
    heading,
    h('div', { class: 'columns' }, firstColumn, reports.element),
  );
  subscribe('', {
    changed() {
      reports.refresh();
      practice.refresh();
    },
  });
}

async function loadEventsWithUploads() {
  /** @type {EventListing[]} */
  const events = await fetchJson('/api/events');
  return events.filter((event) => event.uploads);
}

/**
 * @param {EventListing} event
 * @param {string} token
 */
async function reportsCard(event, token) {
  const list = h('div');
  const refresh = await loadAndDraw(
    () => fetchJson(url`/api/events/${event.id}/uploads`, { token }),
    (uploads) => patch(list, uploadList(uploads, token)),
  );
  return { element: card('Reports', list), refresh };
}

/**
 * @param {EventListing} event
 * @param {string} token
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
