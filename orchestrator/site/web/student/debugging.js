// What a team, or the organiser, sees of a finished match beyond what the public does.

import { fetchJson, url } from '../api.js';
import { h } from '../dom.js';
import { errorMessage } from '../parts/elements.js';
import { actionHandler, announcedOutput } from '../parts/forms.js';
import { storedToken } from '../tokens.js';
import { REMATCH_HELP } from './own-matches.js';
import { playAndWatch } from './practice.js';
import { PrintsPanel } from './prints.js';

/** @import {Viewer} from '../viewer/viewer.js' */

/**
 * The visitor's team, if it is signed in and played in the match.
 * @param {Synopsis} synopsis
 */
async function ownTeam({ players }) {
  const token = storedToken('team');
  if (!token) {
    return null;
  }
  /** @type {Identity} */
  const { team } = await fetchJson(url`/api/me`, { token });
  const seat = players.findIndex(({ id }) => id === team?.id);
  return seat === -1 ? null : { token, seat };
}

/**
 * @param {string} matchId
 * @param {Viewer} viewer
 * @param {string} token
 */
async function addPrints(matchId, viewer, token) {
  /** @type {(Print[] | null)[]} */
  const bySeat = await fetchJson(url`/api/matches/${matchId}/prints`, {
    token,
  });
  for (const [seat, prints] of bySeat.entries()) {
    if (prints) {
      const panel = new PrintsPanel(viewer.synopsis.players[seat].name, prints);
      viewer.addPanel(panel.element, (step) => panel.showStep(step));
    }
  }
}

/**
 * @param {string} matchId
 * @param {Viewer} viewer
 * @param {string} token
 */
async function addRematch(matchId, viewer, token) {
  const eventId = viewer.synopsis.event ?? '';
  /** @type {EventListing} */
  const event = await fetchJson(url`/api/events/${eventId}`);
  if (!event.uploads) {
    return;
  }
  const output = announcedOutput();
  const play = () => playAndWatch(eventId, token, { rematch: matchId });
  const onclick = actionHandler(output, play, 'Playing…');
  const button = h(
    'button',
    { title: REMATCH_HELP, onclick },
    'Try this map again',
  );
  viewer.addPanel(h('div', {}, button, output));
}

/**
 * Adds the prints that the visitor may read, and for a team a way to play the map again.
 * @param {string} matchId
 * @param {Viewer} viewer
 * @param {boolean} isPractice
 */
export async function addDebugging(matchId, viewer, isPractice) {
  try {
    const team = await ownTeam(viewer.synopsis);
    if (team && !isPractice && !viewer.synopsis.sealed) {
      await addRematch(matchId, viewer, team.token);
    }
    const token = team?.token ?? storedToken('organiser');
    if (token) {
      await addPrints(matchId, viewer, token);
    }
  } catch (error) {
    viewer.addPanel(errorMessage(error));
  }
}
