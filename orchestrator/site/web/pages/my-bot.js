// Where a team hands in its bot and practises.

import { ask, follow, url, watch } from '../api.js';
import { fill, h, table } from '../dom.js';
import {
  attempt,
  card,
  chooseEvent,
  coming,
  field,
  note,
  select,
  when,
} from '../parts/common.js';
import { scoreOf } from '../parts/matches.js';
import { signIn, signOut } from '../parts/sign-in.js';
import { uploadList } from '../parts/uploads.js';

const MAX_UPLOAD = 32 << 20;

/** @type {(event: Listing, token: string, refresh: () => Promise<unknown>) => Child} */
function uploadForm(event, token, refresh) {
  const [deadline, output, file] = [
    event.uploads?.deadline,
    h('div', { 'aria-live': 'polite' }),
    h('input', { type: 'file', required: true }),
  ];
  if (deadline && Date.parse(deadline) <= Date.now())
    return note('The deadline passed on ', when(deadline), '.');
  const onsubmit = attempt(
    output,
    async () => {
      const body = /** @type {FileList} */ (file.files)[0];
      if (body.size > MAX_UPLOAD)
        throw new Error('An upload may have at most 32 MiB.');
      await ask(url`/api/events/${event.id}/uploads?name=${body.name}`, {
        token,
        body,
      });
      file.value = '';
      await refresh();
    },
    'Building the bot and trying it…',
  );
  return [
    note(
      'Send one .py, .js or .c file, or a zip or tarball of its folder. If it passes its trial, it plays from the next cycle.',
    ),
    deadline && h('p', {}, 'Deadline: ', coming(deadline)),
    h(
      'form',
      { class: 'row', onsubmit },
      field('Your bot', file),
      h('button', { class: 'primary' }, 'Upload'),
    ),
    output,
    h(
      'pre',
      { tabindex: 0 },
      `curl -T bot.zip -H "Authorization: Bearer $TOKEN" \\\n  ${location.origin}${url`/api/events/${event.id}/uploads/`}`,
    ),
  ];
}

/** @type {(event: Listing, token: string) => Child} */
function practiceForm(event, token) {
  const [opponents, output] = [
    event.uploads?.opponents ?? [],
    h('div', { 'aria-live': 'polite' }),
  ];
  const opponent = select(
    opponents.map((name) => [name, `house:${name}`]),
    opponents.at(-1),
  );
  const onsubmit = attempt(
    output,
    async () => {
      const { id } = await ask(url`/api/events/${event.id}/practice`, {
        token,
        body: { opponent: opponent.value },
      });
      location.assign(url`/matches/${id}`);
    },
    'Playing…',
  );
  return [
    note(
      'A match on a new map, which counts for nothing. Only your team and the organiser can see it.',
    ),
    h(
      'form',
      { class: 'row', onsubmit },
      opponents.length > 0 && field('Opponent', opponent),
      h('button', { class: 'primary' }, 'Play and watch'),
    ),
    output,
  ];
}

/** @param {HTMLElement} main */
export async function show(main) {
  document.title = 'My bot · mazearena';
  const { team, token } = await signIn(
    main,
    'team',
    'The organiser has a token for each team.',
  );
  const { event, chooser } = chooseEvent(
    /** @type {Listing[]} */ (await ask('/api/events')).filter(
      ({ uploads }) => uploads,
    ),
  );
  const head = h(
    'div',
    { class: 'heading' },
    h(
      'div',
      {},
      h('span', { class: 'quiet' }, event?.name),
      h('h1', {}, team?.name),
    ),
    h('div', { class: 'row' }, chooser, signOut('team')),
  );
  if (!event)
    return fill(main, head, note('No event takes uploads at the moment.'));

  const [uploads, practices] = [h('div'), h('div')];
  /** @type {(route: string) => () => Promise<any>} */
  const load = (route) => () =>
    ask(url`/api/events/${event.id}/${route}`, { token });
  const refresh = await watch(load('uploads'), (list) =>
    fill(uploads, uploadList(list, token)),
  );
  await watch(load('practice'), (/** @type {Practice[]} */ list) =>
    fill(
      practices,
      list.length > 0 &&
        table(
          'Practice matches',
          ['When?', 'Against', '>Score', '>Replay'],
          list.map(({ id, at, result }) => [
            when(at),
            result.players[1]?.name ?? 'nobody',
            result.players.map((player, seat) => [
              seat > 0 && ' – ',
              scoreOf(player, result),
            ]),
            h(
              'a',
              { class: 'button small', href: url`/matches/${id}` },
              'Watch',
            ),
          ]),
        ),
    ),
  );
  fill(
    main,
    head,
    h(
      'div',
      { class: 'columns' },
      h(
        'div',
        {},
        card('Upload', uploadForm(event, token, refresh)),
        card('Practice', practiceForm(event, token), practices),
      ),
      card('Reports', uploads),
    ),
  );
  follow('', { changed: refresh });
}
