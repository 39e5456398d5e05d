// One match, live or replayed.

import { download, fetchJson, url } from '../api.js';
import { fill, h } from '../dom.js';
import { card, codeBlock, linkButton, note } from '../parts/elements.js';
import { actionHandler } from '../parts/forms.js';
import { storedToken } from '../parts/sign-in.js';
import { oneAtATime, subscribe } from '../updates.js';
import { Viewer } from '../viewer/viewer.js';

const PRACTICE_ID = /^practice-\d+$/;
const CHART_REFRESH_MS = 2000;

/**
 * What is needed to ask the API about a match.
 * @typedef {object} MatchAccess
 * @property {string} id
 * @property {string} path
 * @property {string | null} visitorToken Whichever token the visitor has signed in with.
 * @property {string | null} practiceToken The same for a practice match. Others are read with none.
 */

/**
 * @param {HTMLElement} main
 * @param {string} matchId
 */
export async function drawPage(main, matchId) {
  const match = matchAccess(matchId);
  const options = { token: match.practiceToken };
  /** @type {Synopsis} */
  const synopsis = await fetchJson(match.path, options);
  const viewer = new Viewer(synopsis, (from) =>
    fetchJson(`${match.path}/frames?from=${from}`, options),
  );

  const output = h('div');
  const toolbar = h(
    'p',
    { class: 'row' },
    toolbarContent(match, synopsis, output),
  );
  fill(main, viewer.element, toolbar, output);
  if (synopsis.live) {
    followLiveMatch(match, viewer, () => {
      fill(toolbar, toolbarContent(match, viewer.synopsis, output));
    });
  }
}

/**
 * @param {string} id
 * @returns {MatchAccess}
 */
function matchAccess(id) {
  const visitorToken = storedToken('team') ?? storedToken('organiser');
  return {
    id,
    path: url`/api/matches/${id}`,
    visitorToken,
    practiceToken: PRACTICE_ID.test(id) ? visitorToken : null,
  };
}

/**
 * @param {MatchAccess} match
 * @param {Viewer} viewer
 * @param {() => void} afterUpdate
 */
function followLiveMatch(match, viewer, afterUpdate) {
  const refresh = oneAtATime(async () => {
    if (viewer.synopsis.live) {
      viewer.update(await fetchJson(match.path));
      afterUpdate();
    }
  });
  subscribe(url`match=${match.id}`, {
    changed: refresh,
    frames: (frames) => viewer.receive(frames),
  });
  // The chart is not part of the stream.
  setInterval(refresh, CHART_REFRESH_MS);
}

/**
 * @param {MatchAccess} match
 * @param {Synopsis} synopsis
 * @param {HTMLElement} output Where a button's answer is shown.
 */
function toolbarContent(match, synopsis, output) {
  /** @type {Child[]} */
  const content = [backLink(match, synopsis)];
  if (!synopsis.sealed) {
    const onclick = actionHandler(output, () => downloadLog(match));
    content.push(h('button', { onclick }, 'Download the log'));
  }
  if (match.visitorToken && !synopsis.live) {
    const onclick = actionHandler(output, () => stderrCards(match, synopsis));
    content.push(h('button', { onclick }, 'Show stderr'));
  }
  content.push(h('code', { class: 'quiet' }, match.id));
  return content;
}

/**
 * @param {MatchAccess} match
 * @param {Synopsis} synopsis
 */
function backLink(match, synopsis) {
  if (match.practiceToken) {
    return linkButton('/my-bot', 'Back to my bot');
  }
  return linkButton(url`/events/${synopsis.event ?? ''}`, 'Back to the event');
}

/** @param {MatchAccess} match */
function downloadLog({ id, path, practiceToken }) {
  return download(`${path}/log`, `${id}.jsonl.zst`, practiceToken);
}

/**
 * @param {MatchAccess} match
 * @param {Synopsis} synopsis
 */
async function stderrCards({ path, visitorToken }, synopsis) {
  /** @type {(string | null)[]} */
  const tails = await fetchJson(`${path}/stderr`, { token: visitorToken });
  return tails.map((tail, seat) => {
    // The visitor may not read this seat's.
    if (tail === null) {
      return null;
    }
    const title = `The end of ${synopsis.players[seat].name}'s stderr`;
    return card(title, tail ? codeBlock(tail) : note('It wrote nothing.'));
  });
}
