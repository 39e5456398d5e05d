// Tokens that have just been made, which the organiser must save or hand out at once.

import { saveFile } from '../api.js';
import { h } from '../dom.js';
import { note } from './elements.js';
import { table } from './table.js';

/** @import {Column} from './table.js' */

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
    const link = `${location.origin}/my-bot#${token}`;
    lines.push(csvLine([id, name, token ?? '', link]));
  }
  saveFile('tokens.csv', new Blob([BYTE_ORDER_MARK, ...lines]));
}

/** @param {RosterTeam[]} teams Those with no new token are left out. */
export function newTokens(teams) {
  const withToken = teams.filter((team) => team.token);
  if (withToken.length === 0) {
    return note('Every team was on the roster already, and keeps its token.');
  }
  const warning = h('b', {}, 'These tokens are shown only once. ');
  const saveButton = h(
    'button',
    { class: 'small primary', onclick: () => saveAsCsv(withToken) },
    'Save as CSV',
  );
  return h(
    'div',
    { class: 'finding' },
    h('p', {}, warning, saveButton),
    table('New tokens', TOKEN_COLUMNS, withToken),
  );
}
