// The organiser's roster: importing it, and its tokens.

import { ask, save, url, watch } from '../api.js';
import { fill, h, table } from '../dom.js';
import { attempt, card, field, note, tag } from './common.js';
import { uploadList } from './uploads.js';

/** @type {(text: string) => string} */
const cell = (text) =>
  `"${text.replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;

/** @type {(members: Member[]) => Child} */
function newTokens(members) {
  const rows = members.flatMap(({ id, name, token }) =>
    token ? [[id, name, token, `${location.origin}/my-bot#${token}`]] : [],
  );
  if (rows.length === 0)
    return note('Every team was on the roster already, and keeps its token.');
  const csv = [['id', 'name', 'token', 'link'], ...rows].map(
    (row) => `${row.map(cell).join(',')}\r\n`,
  );
  return h(
    'div',
    { class: 'finding' },
    h(
      'p',
      {},
      h('b', {}, 'These tokens are shown only once. '),
      h(
        'button',
        {
          class: 'small primary',
          onclick: () => save('tokens.csv', new Blob(['\ufeff', ...csv])),
        },
        'Save as CSV',
      ),
    ),
    table(
      'New tokens',
      ['Team', 'Token'],
      rows.map(([, name, token]) => [name, h('code', {}, token)]),
    ),
  );
}

/** @type {(event: Listing, token: string) => Promise<[HTMLElement, () => unknown]>} */
export async function rosterCard(event, token) {
  const [list, output, file] = [
    h('div'),
    h('div', { 'aria-live': 'polite' }),
    h('input', { type: 'file', required: true }),
  ];
  /** @type {(text: string, work: () => Promise<Child | void>) => Child} */
  const button = (text, work) => [
    h('button', { class: 'small', onclick: attempt(output, work) }, text),
    ' ',
  ];
  /** @type {(team: Member) => Child[]} */
  const row = ({ id, name, has_token: isValid }) => [
    h('span', { class: 'name' }, name),
    h('code', {}, id),
    isValid ? tag('valid', 'good') : tag('revoked', 'bad'),
    [
      event.uploads &&
        button('Uploads', async () => [
          h('h3', {}, name),
          uploadList(
            await ask(url`/api/events/${event.id}/uploads?team=${id}`, {
              token,
            }),
            token,
          ),
        ]),
      button(
        'New token',
        async () =>
          (!isValid || confirm(`Replace the token of ${name}?`)) &&
          newTokens([
            await ask(url`/api/teams/${id}/token`, { token, body: {} }),
          ]),
      ),
      isValid &&
        button(
          'Revoke',
          async () =>
            void (
              confirm(`Revoke the token of ${name}?`) &&
              (await ask(url`/api/teams/${id}/token`, {
                token,
                method: 'DELETE',
              }))
            ),
        ),
    ],
  ];
  const refresh = await watch(
    () => ask('/api/teams', { token }),
    (/** @type {Member[]} */ teams) =>
      fill(
        list,
        teams.length
          ? table(
              'Roster',
              ['Team', 'Id?', 'Token', '>Actions'],
              teams.map(row),
            )
          : note('The roster is empty.'),
      ),
  );
  const onsubmit = attempt(output, async () =>
    newTokens(await ask('/api/teams', { token, body: file.files?.[0] })),
  );
  const form = h(
    'form',
    { class: 'row', onsubmit },
    field('A CSV file with the columns id and name', file),
    h('button', {}, 'Import'),
  );
  return [card('Roster', form, output, list), refresh];
}
