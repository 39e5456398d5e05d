// A team's latest matches in an event, losses first.

import { fetchJson, url } from '../api.js';
import { h } from '../dom.js';
import { card, linkButton, note, tag } from '../parts/elements.js';
import { actionHandler, announcedOutput } from '../parts/forms.js';
import { resultCell, watchButton } from '../parts/match-table.js';
import { table } from '../parts/table.js';
import { patch } from '../patch.js';
import { playAndWatch } from './practice.js';

/** @import {Column} from '../parts/table.js' */
/** @typedef {Match & {isLost: boolean}} OwnMatch */

const MAX_LISTED = 8;
export const REMATCH_HELP =
  'Plays your current bot on the same map and from the same seat, against a house bot.';

/**
 * @param {string} eventId
 * @param {string} teamId
 * @param {string} token
 * @returns {Promise<OwnMatch[]>}
 */
export async function loadOwnMatches(eventId, teamId, token) {
  const path = url`/api/events/${eventId}/matches?team=${teamId}&reverse=true&limit=${MAX_LISTED}`;
  // In this order, a loss that is stored between the two is not taken for a win.
  /** @type {Match[]} */
  const latest = await fetchJson(path, { token });
  /** @type {Match[]} */
  const lost = await fetchJson(`${path}&lost=true`, { token });
  const others = latest.filter(({ id }) => !lost.some((it) => it.id === id));
  return [
    ...lost.map((match) => ({ ...match, isLost: true })),
    ...others.map((match) => ({ ...match, isLost: false })),
  ].slice(0, MAX_LISTED);
}

export class OwnMatchesCard {
  #list = h('div');
  #output = announcedOutput();
  #onRematch;

  /**
   * @param {string} eventId
   * @param {string} teamId
   * @param {string} token
   */
  constructor(eventId, teamId, token) {
    /** @param {Event} click */
    function rematch({ target }) {
      const { match } = /** @type {HTMLElement} */ (target).dataset;
      return playAndWatch(eventId, token, { rematch: match });
    }
    this.#onRematch = actionHandler(this.#output, rematch, 'Playing…');
    const all = url`/events/${eventId}/matches?team=${teamId}`;
    const links = h(
      'p',
      { class: 'row' },
      linkButton(`${all}&lost=true`, 'All your losses'),
      linkButton(all, 'All your matches'),
    );
    this.element = card('Your matches', this.#output, this.#list, links);
  }

  /**
   * @param {EventListing} event
   * @param {HandIn} handIn
   * @param {OwnMatch[]} matches
   */
  draw(event, { jobs }, matches) {
    if (matches.length === 0) {
      patch(this.#list, note('Your team has played none yet.'));
      return;
    }
    const lossRow = (/** @type {OwnMatch} */ match) => {
      // A match whose seed is kept back can't be played again yet.
      const offersRematch = event.uploads !== null && match.seed !== null;
      return h(
        'div',
        { class: 'row centred' },
        tag('lost', 'bad'),
        offersRematch && this.#rematchButton(match, jobs.length > 0),
      );
    };
    /** @type {Column<OwnMatch>[]} */
    const columns = [
      {
        heading: 'Result',
        cell: (match) => [resultCell(match), match.isLost && lossRow(match)],
        className: 'result-column',
      },
      {
        heading: 'Replay',
        cell: (match) => watchButton(match.id),
        alignRight: true,
      },
    ];
    patch(this.#list, table('Your matches', columns, matches, 'matches'));
  }

  /**
   * @param {Match} match
   * @param {boolean} disabled
   */
  #rematchButton(match, disabled) {
    const attributes = {
      class: 'small',
      title: REMATCH_HELP,
      'data-match': match.id,
      disabled,
      onclick: this.#onRematch,
    };
    return h('button', attributes, 'Try this map again');
  }
}
