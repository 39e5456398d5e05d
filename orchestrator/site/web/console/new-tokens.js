// Tokens that have just been made, which the organiser must save or hand out. They stay until they
// are dismissed, even if the page is loaded again, since the daemon can't show them twice.

import { saveFile, url } from '../api.js';
import { h } from '../dom.js';
import { table } from '../parts/table.js';
import { patch } from '../patch.js';

/** @import {Column} from '../parts/table.js' */

const STORAGE_KEY = 'new tokens';
/** It tells a spreadsheet that the file is UTF-8. */
const BYTE_ORDER_MARK = '\ufeff';

/** @type {Column<RosterTeam>[]} */
const TOKEN_COLUMNS = [
  { heading: 'Team', cell: (team) => team.name },
  { heading: 'Token', cell: (team) => h('code', {}, team.token) },
];

/** @param {string} text */
function csvField(text) {
  // A spreadsheet would run a name that starts like a formula.
  const harmless = text.replace(/^\s*[=+\-@]/, "'$&");
  return `"${harmless.replaceAll('"', '""')}"`;
}

/** @param {string[]} fields */
function csvLine(fields) {
  return `${fields.map(csvField).join(',')}\r\n`;
}

/** @param {RosterTeam[]} teams */
function saveAsCsv(teams) {
  const lines = [csvLine(['id', 'name', 'token', 'link'])];
  for (const { id, name, token } of teams) {
    const link = location.origin + url`/my-bot#${token ?? ''}`;
    lines.push(csvLine([id, name, token ?? '', link]));
  }
  saveFile('tokens.csv', new Blob([BYTE_ORDER_MARK, ...lines]));
}

/** A panel that stays in view for as long as the roster is. */
export class NewTokens {
  element = h('div', { class: 'new-tokens', 'aria-live': 'polite' });
  /** @type {RosterTeam[]} */
  #teams = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '[]');

  constructor() {
    this.#draw();
  }

  /** @param {RosterTeam[]} teams Each has a new token. */
  add(teams) {
    const ids = teams.map(({ id }) => id);
    this.#keep([
      ...teams,
      ...this.#teams.filter(({ id }) => !ids.includes(id)),
    ]);
  }

  /** @param {string} teamId Its token no longer works. */
  remove(teamId) {
    this.#keep(this.#teams.filter(({ id }) => id !== teamId));
  }

  /** @param {RosterTeam[]} teams */
  #keep(teams) {
    this.#teams = teams;
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(teams));
    this.#draw();
  }

  #draw() {
    if (this.#teams.length === 0) {
      patch(this.element);
      return;
    }
    const save = () => saveAsCsv(this.#teams);
    const dismiss = () => this.#keep([]);
    const heading = h(
      'p',
      { class: 'row' },
      h('b', {}, "These tokens can't be shown again once you dismiss them."),
      h('button', { class: 'small primary', onclick: save }, 'Save as CSV'),
      h('button', { class: 'small', onclick: dismiss }, 'Dismiss the tokens'),
    );
    const list = table('New tokens', TOKEN_COLUMNS, this.#teams);
    patch(this.element, h('div', { class: 'finding' }, heading, list));
  }
}
