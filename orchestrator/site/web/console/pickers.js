// What opens when the organiser picks a team, a pairing or a match.

import { fetchJson, url } from '../api.js';
import { h } from '../dom.js';
import { note, tag } from '../parts/elements.js';
import { table } from '../parts/table.js';
import { rulingButton } from './ruling-question.js';

/** @import {Column} from '../parts/table.js' */

const MAX_LISTED_MATCHES = 100;

/** @type {Record<string, string[]>} */
const RULINGS_BY_STATUS = {
  active: ['substitute', 'withdraw', 'disqualify'],
  withdrawn: ['reinstate', 'disqualify'],
  disqualified: ['reinstate'],
};

/**
 * @param {ConsoleContext} context
 * @param {string} teamId
 * @param {Child} content
 */
export function teamButton(context, teamId, content, className = 'small') {
  const onclick = context.dialog.handler(() => pickTeam(context, teamId));
  return h('button', { class: className, onclick }, content);
}

/**
 * @param {ConsoleContext} context
 * @param {string} matchId
 */
export function matchButton(context, matchId) {
  const onclick = context.dialog.handler(() => pickMatch(context, matchId));
  return h('button', { class: 'small', onclick }, h('code', {}, matchId));
}

/**
 * @param {ConsoleContext} context
 * @param {string} teamId
 */
async function pickTeam(context, teamId) {
  const name = context.teams.get(teamId)?.name ?? teamId;
  // The page may not have caught up with a ruling that has just been made.
  const path = url`/api/events/${context.event.id}/standings`;
  /** @type {Standings} */
  const { standings } = await fetchJson(path, { token: context.token });
  const status = standings.find(({ id }) => id === teamId)?.status ?? 'active';
  const buttons = RULINGS_BY_STATUS[status].map((act) =>
    rulingButton(context, { act, team: teamId }, name),
  );
  context.dialog.show({
    title: name,
    content: [
      note('Its id is ', h('code', {}, teamId), `, and it is ${status}.`),
      h('p', { class: 'row' }, buttons),
      await matchList(context, url`team=${teamId}&reverse=true`),
    ],
  });
}

/**
 * @param {ConsoleContext} context
 * @param {{cycle: number, round: number, pairing: number}} place
 * @param {string} title
 */
export async function pickPairing(context, { cycle, round, pairing }, title) {
  const query = url`cycle=${cycle}&round=${round}&pairing=${pairing}`;
  context.dialog.show({ title, content: await matchList(context, query) });
}

/**
 * @param {ConsoleContext} context
 * @param {string} matchId
 */
async function pickMatch(context, matchId) {
  const { token } = context;
  /** @type {Synopsis} */
  const match = await fetchJson(url`/api/matches/${matchId}`, { token });
  const title = match.players.map(({ name }) => name).join(' v ');
  const acts = match.void ? ['unvoid', 'replay'] : ['void', 'replay'];
  const buttons = acts.map((act) =>
    rulingButton(context, { act, match: matchId }, title),
  );
  context.dialog.show({
    title,
    content: [
      note('The match ', h('code', {}, matchId), '.'),
      match.void && h('p', {}, tag('void', 'bad'), ' ', match.void),
      h('p', { class: 'row' }, buttons),
    ],
  });
}

/**
 * The matches that `query` finds, with those that were played ahead of the show.
 * @param {ConsoleContext} context
 * @param {string} query
 */
async function matchList(context, query) {
  const base = url`/api/events/${context.event.id}/matches`;
  const path = `${base}?${query}&all=true&limit=${MAX_LISTED_MATCHES}`;
  /** @type {Match[][]} */
  const [matches, publicMatches] = await Promise.all([
    fetchJson(path, { token: context.token }),
    fetchJson(path),
  ]);
  if (matches.length === 0) {
    return note('None of its matches has been played yet.');
  }
  const publicIds = new Set(publicMatches.map(({ id }) => id));
  /** @type {Column<Match>[]} */
  const columns = [
    { heading: 'Match', cell: ({ id }) => matchButton(context, id) },
    {
      heading: 'Result',
      cell: (match) => [
        match.players.map(({ name }) => name).join(' v '),
        ' ',
        h('b', {}, match.players.map(({ score }) => score).join('–')),
        !publicIds.has(match.id) && [' ', tag('not shown', 'live')],
        match.void && [' ', tag('void', 'bad')],
      ],
    },
  ];
  return table('Its matches', columns, matches);
}
