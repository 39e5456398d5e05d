// The organiser's page: the show's controls, the rulings and the roster.

import { fetchJson, url } from '../api.js';
import { fill, h } from '../dom.js';
import { chosenEvent, eventChooser } from '../parts/event-chooser.js';
import { rosterCard } from '../parts/roster.js';
import { rulingsCard } from '../parts/rulings.js';
import { ShowControls } from '../parts/show-controls.js';
import { signIn, signedInHeading } from '../parts/sign-in.js';
import { subscribe } from '../updates.js';

/** @param {HTMLElement} main */
export async function drawPage(main) {
  document.title = 'Organiser · mazearena';
  const command = h('code', {}, 'mazearena teams organiser --data DIR');
  const hint = [command, ' prints your token.'];
  const { token } = await signIn(main, 'organiser', hint);

  const events = await loadServedEvents();
  const event = chosenEvent(events);
  const [showControls, rulings, roster] = await Promise.all([
    ShowControls.load(event, token),
    rulingsCard(event, token),
    rosterCard(event, token),
  ]);

  const heading = signedInHeading({
    role: 'organiser',
    caption: 'Organiser',
    title: event.name,
    controls: eventChooser(events),
  });
  const firstColumn = h('div', {}, showControls.element, rulings.element);
  fill(
    main,
    heading,
    h('div', { class: 'columns' }, firstColumn, roster.element),
  );

  subscribe(url`show=${event.id}`, {
    show: ({ scene }) => showControls.update(scene),
    changed() {
      rulings.refresh();
      roster.refresh();
    },
  });
}

/** Staged events come first, so that the page opens on one. */
async function loadServedEvents() {
  /** @type {EventListing[]} */
  const events = await fetchJson('/api/events');
  const served = events.filter((event) => event.served);
  const staged = served.filter((event) => event.staged);
  const others = served.filter((event) => !event.staged);
  return [...staged, ...others];
}
