// One match, live or replayed.

import { Refusal, download, fetchJson, url } from '../api.js';
import { fill, h } from '../dom.js';
import { linkButton } from '../parts/elements.js';
import { actionHandler } from '../parts/forms.js';
import { patch } from '../patch.js';
import { addDebugging } from '../student/debugging.js';
import { anyStoredToken } from '../tokens.js';
import { oneAtATime, subscribe } from '../updates.js';
import { Viewer } from '../viewer/viewer.js';

const PRACTICE_ID = /^practice-\d+$/;
const MATCH_PLACE = /-c(\d+)-r(\d+)-p(\d+)-m\d+(?:-t\d+)?$/;
const CHART_REFRESH_MS = 2000;

const STOPPED =
  'This match was broken off. If it starts again, it will be shown here.';
const UNREACHABLE =
  "The server can't be reached, so this match may have stopped.";
const RESTARTED =
  'This match was broken off, and has started again from the beginning.';

/**
 * What is needed to ask the API about a match.
 * @typedef {object} MatchAccess
 * @property {string} id
 * @property {string} path
 * @property {string | null} practiceToken The visitor's, for a practice match. Others are read with none.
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
  const teamAddress = (/** @type {string} */ id) =>
    url`/events/${synopsis.event ?? ''}/teams/${id}`;
  const viewer = new Viewer(
    synopsis,
    (from) => fetchJson(`${match.path}/frames?from=${from}`, options),
    match.practiceToken ? {} : { teamAddress },
  );

  const output = h('div');
  const toolbar = h(
    'p',
    { class: 'row' },
    toolbarContent(match, synopsis, output),
  );
  fill(main, viewer.element, toolbar, output);
  let hasDebugging = false;
  function addDebuggingOnceOver() {
    if (!hasDebugging && !viewer.synopsis.live) {
      hasDebugging = true;
      addDebugging(match.id, viewer, match.practiceToken !== null);
    }
  }
  addDebuggingOnceOver();
  if (!match.practiceToken) {
    followMatch(match, viewer, () => {
      patch(toolbar, toolbarContent(match, viewer.synopsis, output));
      addDebuggingOnceOver();
    });
  }
}

/**
 * @param {string} id
 * @returns {MatchAccess}
 */
function matchAccess(id) {
  return {
    id,
    path: url`/api/matches/${id}`,
    practiceToken: PRACTICE_ID.test(id) ? anyStoredToken() : null,
  };
}

/**
 * @param {MatchAccess} match
 * @param {Viewer} viewer
 * @param {() => void} afterUpdate
 */
function followMatch(match, viewer, afterUpdate) {
  const refresh = oneAtATime(async () => {
    if (viewer.synopsis.live) {
      await followLiveMatch(match, viewer);
    } else if (await hasChanged(match, viewer.synopsis)) {
      viewer.update(await fetchJson(match.path));
    }
    afterUpdate();
  });
  subscribe(url`match=${match.id}`, {
    changed: refresh,
    frames: (frames) => viewer.receive(frames),
  });
  // The chart is not part of the stream.
  setInterval(() => viewer.synopsis.live && refresh(), CHART_REFRESH_MS);
}

/**
 * @param {MatchAccess} match
 * @param {Viewer} viewer
 */
async function followLiveMatch(match, viewer) {
  /** @type {Synopsis} */
  let synopsis;
  try {
    synopsis = await fetchJson(match.path);
  } catch (error) {
    const isGone = error instanceof Refusal && error.status === 404;
    viewer.showStopped(isGone ? STOPPED : UNREACHABLE);
    return;
  }
  const before = viewer.synopsis;
  // A match on the projector has no `began`, and goes back if the show is rewound or restarted.
  const isNewAttempt = synopsis.began
    ? synopsis.began !== before.began
    : synopsis.steps < before.steps;
  if (JSON.stringify(synopsis.players) !== JSON.stringify(before.players)) {
    // A ruling has given its id to another match.
    location.reload();
  } else if (synopsis.live && isNewAttempt) {
    viewer.restart(synopsis, RESTARTED);
  } else {
    viewer.update(synopsis);
  }
}

/**
 * Whether a finished match has become void or unsealed, or the other way. It asks the list of
 * matches, which costs the daemon far less than the match itself.
 * @param {MatchAccess} match
 * @param {Synopsis} synopsis
 */
async function hasChanged({ id }, synopsis) {
  const [, cycle, round, pairing] = MATCH_PLACE.exec(id) ?? [];
  const path = url`/api/events/${synopsis.event ?? ''}/matches`;
  const query = url`all=true&limit=1000&cycle=${cycle}&round=${round}&pairing=${pairing}`;
  /** @type {Match[]} */
  const matches = await fetchJson(`${path}?${query}`);
  const listed = matches.find((other) => other.id === id);
  if (!listed) {
    return false;
  }
  const isSealed = listed.seed === null;
  return (
    (listed.void ?? null) !== synopsis.void || isSealed !== synopsis.sealed
  );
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
    content.push(
      h('button', { 'data-key': 'log', onclick }, 'Download the log'),
    );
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
    return linkButton(
      url`/my-bot?event=${synopsis.event ?? ''}`,
      'Back to my bot',
    );
  }
  return linkButton(
    url`/events/${synopsis.event ?? ''}`,
    `Back to ${synopsis.event_name}`,
  );
}

/** @param {MatchAccess} match */
function downloadLog({ id, path, practiceToken }) {
  return download(`${path}/log`, `${id}.jsonl.zst`, practiceToken);
}
