// The show, for a room. The daemon says what is on; this page only draws it.

import { ask, follow, inTurn, url } from '../api.js';
import { colour, fill, h, halves } from '../dom.js';
import { Arena } from '../parts/arena.js';
import { capital } from '../parts/common.js';
import { bracket } from '../parts/standings.js';

const TABLE_ROWS = 16;

/** @type {(standings: Standings) => Child} */
function overview(standings) {
  if (standings.bracket.some((series) => series.teams.some(Boolean)))
    return bracket(standings, 4);
  const rows = standings.standings.slice(0, TABLE_ROWS);
  return h(
    'ol',
    {
      class: 'ladder',
      '--rows': rows.length > 8 ? Math.ceil(rows.length / 2) : rows.length,
    },
    rows.map((row, index) =>
      h(
        'li',
        { '--index': index },
        standings.matches > 0 &&
          h('span', { class: `rank rank-${row.rank}` }, row.rank),
        h('span', { class: 'name' }, row.name),
        h('b', {}, halves(row.points)),
      ),
    ),
  );
}

/** @type {(standings: Standings) => Child} */
function podium({ standings }) {
  const [first, rest] = [
    standings.filter(({ rank }) => rank === 1),
    standings.filter(({ rank }) => rank === 2 || rank === 3).slice(0, 3),
  ];
  const confetti = Array.from({ length: 70 }, (_, index) =>
    h('i', {
      '--colour': colour(index),
      '--x': Math.random(),
      '--delay': Math.random(),
    }),
  );
  return h(
    'div',
    { class: 'podium' },
    h('div', { class: 'confetti' }, confetti),
    h('p', {}, first.length > 1 ? 'The winners' : 'The winner'),
    h('h2', {}, first.map(({ name }) => name).join(' & ')),
    h(
      'ol',
      {},
      rest.map((row) =>
        h(
          'li',
          {},
          h('span', { class: `rank rank-${row.rank}` }, row.rank),
          h('span', { class: 'name' }, row.name),
        ),
      ),
    ),
  );
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.();
}

/** @type {(main: HTMLElement, id: string) => Promise<void>} */
export async function show(main, id) {
  const base = url`/api/events/${id}`;
  /** @type {[Listing, Scene]} */
  const [event, opening] = await Promise.all([ask(base), ask(`${base}/show`)]);
  [document.title, document.body.className] = [event.name, 'projector'];
  const [caption, screen] = [h('p'), h('div', { class: 'screen' })];
  fill(
    main,
    h(
      'header',
      {},
      h('h1', {}, event.name),
      caption,
      h('button', { class: 'small', onclick: toggleFullScreen }, 'Full screen'),
    ),
    screen,
  );
  addEventListener('keydown', ({ key }) => key === 'f' && toggleFullScreen());

  let [scene, drawn] = [opening, ''];
  /** @type {Arena | undefined} */
  let arena;
  const drawInterval = inTurn(async () => {
    if (scene.match) return;
    /** @type {Standings} */
    const standings = await ask(`${base}/show/standings`);
    const isOver = scene.phase === 'winner';
    if (
      scene.match ||
      drawn ===
        (drawn = JSON.stringify([
          isOver,
          standings.standings,
          standings.bracket,
        ]))
    )
      return;
    fill(
      screen,
      isOver
        ? podium(standings)
        : standings.standings.length
          ? overview(standings)
          : h('div', { class: 'podium' }, h('h2', {}, 'Starting soon')),
    );
  });
  /** @type {(news: {scene: Scene, frames: Frame[]}) => void} */
  const take = (news) => {
    const before = scene;
    scene = news.scene;
    main.dataset.phase = scene.phase;
    const stage =
      scene.bout && `${capital(scene.bout.stage)} · match ${scene.bout.number}`;
    const pause =
      !scene.running &&
      scene.phase !== 'winner' &&
      (scene.phase === 'waiting' ? 'Starting soon' : 'Paused');
    fill(
      caption,
      [
        stage,
        pause,
        scene.running &&
          scene.phase === 'waiting' &&
          'The next match is being played',
      ]
        .filter(Boolean)
        .join(' · '),
    );
    if (arena?.id !== scene.match) {
      arena?.close();
      arena = scene.match ? new Arena(scene.match) : undefined;
      if (arena) fill(screen, arena.element);
      if (arena) drawn = '';
    }
    arena?.follow(scene, news.frames);
    if (!drawn || before.phase !== scene.phase) drawInterval();
  };
  take({ scene, frames: [] });
  follow(url`show=${id}`, { show: take, changed: drawInterval });
}
