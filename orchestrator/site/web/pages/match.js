// One match, live or replayed.

import { ask, download, follow, inTurn, url } from '../api.js';
import { fill, h } from '../dom.js';
import { attempt, card, note } from '../parts/common.js';
import { keptToken } from '../parts/sign-in.js';
import { Viewer } from '../viewer/viewer.js';

/** @type {(main: HTMLElement, id: string) => Promise<void>} */
export async function show(main, id) {
  const [base, own] = [
    url`/api/matches/${id}`,
    keptToken('team') ?? keptToken('organiser'),
  ];
  const token = id.match(/^practice-\d+$/) ? own : null;
  /** @type {Synopsis} */
  const synopsis = await ask(base, { token });
  const viewer = new Viewer(synopsis, (from) =>
    ask(`${base}/frames?from=${from}`, { token }),
  );
  const [extras, output] = [h('p', { class: 'row' }), h('div')];

  const stderr = attempt(output, async () => {
    /** @type {(string | null)[]} */
    const tails = await ask(`${base}/stderr`, { token: own });
    return tails.map(
      (tail, seat) =>
        tail !== null &&
        card(
          `The end of ${synopsis.players[seat].name}'s stderr`,
          tail ? h('pre', { tabindex: 0 }, tail) : note('It wrote nothing.'),
        ),
    );
  });
  const log = attempt(output, () =>
    download(`${base}/log`, `${id}.jsonl.zst`, token),
  );
  /** @param {Synopsis} now */
  const offer = ({ sealed, live, event }) =>
    fill(
      extras,
      h(
        'a',
        {
          class: 'button',
          href: token ? '/my-bot' : url`/events/${event ?? ''}`,
        },
        token ? 'Back to my bot' : 'Back to the event',
      ),
      !sealed && h('button', { onclick: log }, 'Download the log'),
      own && !live && h('button', { onclick: stderr }, 'Show stderr'),
      h('code', { class: 'quiet' }, id),
    );
  offer(synopsis);
  fill(main, viewer.element, extras, output);
  if (!synopsis.live) return;

  const refresh = inTurn(async () => {
    if (!viewer.synopsis.live) return;
    viewer.update(await ask(base));
    offer(viewer.synopsis);
  });
  follow(url`match=${id}`, {
    changed: refresh,
    frames: (frames) => viewer.receive(frames),
  });
  // The chart is not part of the stream.
  setInterval(refresh, 2000);
}
