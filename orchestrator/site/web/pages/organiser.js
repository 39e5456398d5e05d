// The organiser's desk: the show's controls, rulings and the roster.

import { ask, follow, url } from '../api.js';
import { fill, h, halves, write } from '../dom.js';
import {
  attempt,
  capital,
  card,
  chooseEvent,
  field,
  note,
  select,
} from '../parts/common.js';
import { rosterCard } from '../parts/roster.js';
import { rulingsCard } from '../parts/rulings.js';
import { signIn, signOut } from '../parts/sign-in.js';

/** @type {Record<string, string>} */
const PHASES = {
  waiting: 'Waiting',
  held: 'The next round is held until you release it',
  countdown: 'Counting down',
  playing: 'Playing',
  result: 'Showing the result',
  table: 'Showing the table',
  winner: 'Showing the winner',
};

/** @type {(event: Listing, token: string) => Promise<[HTMLElement, (scene: Scene) => void]>} */
async function showCard(event, token) {
  const [state, bout, output] = [h('b'), h('p', { class: 'quiet' }), h('div')];
  const speed = select(
    [0.5, 1, 2, 4, 8, 16].map((times) => [String(times), `${times}×`]),
  );
  const path = url`/api/events/${event.id}/show`;
  /** @type {(direction: () => object | false) => (event: Event) => unknown} */
  const direct = (direction) =>
    attempt(output, async () => {
      const body = direction();
      if (body) draw(await ask(path, { token, body }));
    });
  /** @type {Scene} */
  let scene = await ask(path);
  const toggle = h('button', {
    class: 'primary large',
    onclick: direct(() => ({ action: scene.running ? 'pause' : 'start' })),
  });
  /** @param {Scene} now */
  function draw(now) {
    if (now.speed !== scene.speed || now === scene)
      speed.value = String(now.speed);
    scene = now;
    write(toggle, now.running ? 'Pause' : 'Start');
    write(
      state,
      `${now.running ? '' : 'Paused. '}${PHASES[now.phase]}${now.phase === 'playing' ? `, step ${now.step}` : ''}`,
    );
    write(
      bout,
      now.bout
        ? `${capital(now.bout.stage)}, match ${now.bout.number}: ${now.bout.sides.map((side) => `${side.name} ${halves(side.points)}`).join(', ')}`
        : 'No match is on the screen.',
    );
  }
  draw(scene);
  speed.onchange = direct(() => ({
    action: 'speed',
    speed: Number(speed.value),
  }));
  const skips = [
    ['skip', 'Skip'],
    ['skip-series', 'Skip the series'],
    ['skip-round', 'Skip the round'],
  ];
  const rewind = direct(
    () =>
      confirm('Hide every result again, and go back to the start?') && {
        action: 'rewind',
      },
  );
  return [
    card(
      'Show',
      h('p', {}, state),
      bout,
      h(
        'p',
        { class: 'row' },
        toggle,
        skips.map(([action, text]) =>
          h(
            'button',
            { class: 'large', onclick: direct(() => ({ action })) },
            text,
          ),
        ),
      ),
      h(
        'div',
        { class: 'row' },
        field('Speed', speed),
        h('button', { onclick: rewind }, 'Rewind'),
        h(
          'a',
          {
            class: 'button',
            href: url`/events/${event.id}/projector`,
            target: '_blank',
          },
          'Open the projector',
        ),
      ),
      output,
      !event.staged &&
        note(
          'This event is not staged, so its results are public before they are shown.',
        ),
    ),
    draw,
  ];
}

/** @param {HTMLElement} main */
export async function show(main) {
  document.title = 'Organiser · mazearena';
  const { token } = await signIn(main, 'organiser', [
    h('code', {}, 'mazearena teams organiser --data DIR'),
    ' prints your token.',
  ]);
  const served = /** @type {Listing[]} */ (await ask('/api/events')).filter(
    (event) => event.served,
  );
  const { event, chooser } = chooseEvent(
    served.sort((a, b) => Number(b.staged) - Number(a.staged)),
  );
  const [[controls, draw], [rulings, refreshRulings], [roster, refreshRoster]] =
    await Promise.all([
      showCard(event, token),
      rulingsCard(event, token),
      rosterCard(event, token),
    ]);
  fill(
    main,
    h(
      'div',
      { class: 'heading' },
      h(
        'div',
        {},
        h('span', { class: 'quiet' }, 'Organiser'),
        h('h1', {}, event.name),
      ),
      h('div', { class: 'row' }, chooser, signOut('organiser')),
    ),
    h('div', { class: 'columns' }, h('div', {}, controls, rulings), roster),
  );
  follow(url`show=${event.id}`, {
    show: ({ scene }) => draw(scene),
    changed: () => [refreshRulings(), refreshRoster()],
  });
}
