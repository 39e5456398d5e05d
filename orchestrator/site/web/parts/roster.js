// The organiser's roster: importing it, and managing its teams' tokens.

import { fetchJson, url } from '../api.js';
import { fill, h } from '../dom.js';
import { loadAndDraw } from '../updates.js';
import { card, nameLabel, note, tag } from './elements.js';
import { actionHandler, announcedOutput, field, form } from './forms.js';
import { newTokens } from './new-tokens.js';
import { table } from './table.js';
import { uploadList } from './uploads.js';

/** @import {Column} from './table.js' */

/**
 * What the roster's buttons need.
 * @typedef {object} RosterContext
 * @property {EventListing} event
 * @property {string} token The organiser's.
 * @property {HTMLElement} output Where a button's answer is shown.
 */

/**
 * @param {RosterContext} context
 * @returns {Column<RosterTeam>[]}
 */
function rosterColumns(context) {
  return [
    { heading: 'Team', cell: (team) => nameLabel(team.name) },
    {
      heading: 'Id',
      cell: (team) => h('code', {}, team.id),
      hideOnPhone: true,
    },
    { heading: 'Token', cell: tokenTag },
    {
      heading: 'Actions',
      cell: (team) => teamButtons(team, context),
      alignRight: true,
    },
  ];
}

/**
 * @param {EventListing} event
 * @param {string} token
 */
export async function rosterCard(event, token) {
  const context = { event, token, output: announcedOutput() };
  const list = h('div');
  const refresh = await loadAndDraw(
    () => fetchJson('/api/teams', { token }),
    (teams) => fill(list, rosterTable(teams, context)),
  );
  const element = card('Roster', importForm(context), context.output, list);
  return { element, refresh };
}

/** @param {RosterContext} context */
function importForm({ token, output }) {
  const input = h('input', { type: 'file', required: true });
  const onsubmit = actionHandler(output, async () => {
    const body = input.files?.[0];
    return newTokens(await fetchJson('/api/teams', { token, body }));
  });
  return form(
    onsubmit,
    field('A CSV file with the columns id and name', input),
    h('button', {}, 'Import'),
  );
}

/**
 * @param {RosterTeam[]} teams
 * @param {RosterContext} context
 */
function rosterTable(teams, context) {
  if (teams.length === 0) {
    return note('The roster is empty.');
  }
  return table('Roster', rosterColumns(context), teams);
}

/** @param {RosterTeam} team */
function tokenTag(team) {
  return team.has_token ? tag('valid', 'good') : tag('revoked', 'bad');
}

/**
 * @param {RosterTeam} team
 * @param {RosterContext} context
 */
function teamButtons(team, context) {
  const actions = [];
  if (context.event.uploads) {
    actions.push({ text: 'Uploads', run: listUploads });
  }
  actions.push({ text: 'New token', run: replaceToken });
  if (team.has_token) {
    actions.push({ text: 'Revoke', run: revokeToken });
  }
  return actions.map(({ text, run }) => {
    const onclick = actionHandler(context.output, () => run(team, context));
    return [h('button', { class: 'small', onclick }, text), ' '];
  });
}

/**
 * @param {RosterTeam} team
 * @param {RosterContext} context
 */
async function listUploads(team, { event, token }) {
  const path = url`/api/events/${event.id}/uploads?team=${team.id}`;
  const uploads = await fetchJson(path, { token });
  return [h('h3', {}, team.name), uploadList(uploads, token)];
}

/**
 * @param {RosterTeam} team
 * @param {RosterContext} context
 */
async function replaceToken(team, { token }) {
  if (team.has_token) {
    const isConfirmed = confirm(`Replace the token of ${team.name}?`);
    if (!isConfirmed) {
      return null;
    }
  }
  const path = url`/api/teams/${team.id}/token`;
  const updated = await fetchJson(path, { token, body: {} });
  return newTokens([updated]);
}

/**
 * @param {RosterTeam} team
 * @param {RosterContext} context
 */
async function revokeToken(team, { token }) {
  const isConfirmed = confirm(`Revoke the token of ${team.name}?`);
  if (isConfirmed) {
    const path = url`/api/teams/${team.id}/token`;
    await fetchJson(path, { token, method: 'DELETE' });
  }
}
