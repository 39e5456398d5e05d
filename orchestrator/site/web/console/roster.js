// The organiser's roster: importing it, and managing its teams' tokens.

import { fetchJson, newRequestId, url } from '../api.js';
import { h } from '../dom.js';
import { card, nameLabel, note, tag } from '../parts/elements.js';
import { actionHandler, announcedOutput, field, form } from '../parts/forms.js';
import { table } from '../parts/table.js';
import { patch } from '../patch.js';
import { loadAndDraw } from '../updates.js';
import { NewTokens } from './new-tokens.js';
import { showUploads } from './team-uploads.js';

/** @import {Column} from '../parts/table.js' */

/** @typedef {ConsoleContext & {newTokens: NewTokens}} RosterContext */

/**
 * @param {RosterContext} context
 * @returns {Column<RosterTeam>[]}
 */
function rosterColumns(context) {
  return [
    { heading: 'Team', cell: nameAndMembers },
    {
      heading: 'Id',
      cell: (team) => h('code', {}, team.id),
      hideOnPhone: true,
    },
    { heading: 'Token', cell: tokenTag },
    {
      heading: 'Actions',
      // They wrap, so that the names keep their room.
      cell: (team) => h('div', { class: 'row' }, teamButtons(team, context)),
    },
  ];
}

/** @param {RosterTeam} team */
function nameAndMembers({ name, members }) {
  const names = members.map((student) => student.name).join('; ');
  return [nameLabel(name), h('div', {}, h('small', {}, names))];
}

/** @param {ConsoleContext} consoleContext */
export async function rosterCard(consoleContext) {
  const context = { ...consoleContext, newTokens: new NewTokens() };
  const list = h('div');
  const refresh = await loadAndDraw(
    () => fetchJson(url`/api/teams`, { token: context.token }),
    (teams) => patch(list, rosterTable(teams, context)),
  );
  const element = card(
    'Roster',
    importForm(context),
    list,
    context.newTokens.element,
  );
  return { element, refresh };
}

/** @param {RosterContext} context */
function importForm({ token, newTokens }) {
  const input = h('input', { type: 'file', required: true });
  const column = h('input', { type: 'text', autocomplete: 'off' });
  const output = announcedOutput();
  const onsubmit = actionHandler(output, async () => {
    const query = url`?team_column=${column.value}`;
    const request = { token, body: input.files?.[0] };
    /** @type {{notes: string[]}} */
    const { notes } = await fetchJson(
      url`/api/roster-preview` + query,
      request,
    );
    /** @type {RosterTeam[]} */
    const teams = await fetchJson(url`/api/teams` + query, {
      ...request,
      requestId: newRequestId(),
    });
    const added = teams.filter((team) => team.token);
    newTokens.add(added);
    if (added.length === 0) {
      notes.push('Every team was on the roster already, and keeps its token.');
    }
    return notes.map((text) => note(text));
  });
  const fields = [
    field('A CSV or .xlsx file, with a row for each team or student', input),
    field('Heading of the teams (optional)', column),
  ];
  return [form(onsubmit, ...fields, h('button', {}, 'Import')), output];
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
    actions.push({ text: 'Uploads', run: showUploads });
  }
  actions.push({ text: 'New token', run: replaceToken });
  if (team.has_token) {
    actions.push({ text: 'Revoke', run: revokeToken });
  }
  return actions.map(({ text, run }) => {
    const onclick = context.dialog.handler(() => run(team, context));
    return h('button', { class: 'small', onclick }, text);
  });
}

/**
 * @param {RosterTeam} team
 * @param {RosterContext} context
 */
async function replaceToken(team, { token, dialog, newTokens }) {
  const path = url`/api/teams/${team.id}/token`;
  const request = { token, body: {}, requestId: newRequestId() };
  const act = async () => newTokens.add([await fetchJson(path, request)]);
  if (!team.has_token) {
    await act();
    return;
  }
  dialog.ask({
    title: `A new token for ${team.name}`,
    text: 'Its present token stops working.',
    confirmText: 'Replace the token',
    act,
  });
}

/**
 * @param {RosterTeam} team
 * @param {RosterContext} context
 */
function revokeToken(team, { token, dialog, newTokens }) {
  dialog.ask({
    title: `Revoke the token of ${team.name}`,
    text: "The team can't sign in until you give it a new one.",
    confirmText: 'Revoke the token',
    async act() {
      const path = url`/api/teams/${team.id}/token`;
      await fetchJson(path, { token, method: 'DELETE' });
      newTokens.remove(team.id);
    },
  });
}
