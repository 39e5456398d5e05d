// A row for each bot: its name, its score, what it did in this step, and its totals.

import { colour, h, letter, milliseconds, write } from '../dom.js';

const MAX_ACTION_LENGTH = 40;

export class Scoreboard {
  #rows;

  /** @param {string[]} names By seat. */
  constructor(names) {
    this.#rows = names.map(makeRow);
    const items = this.#rows.map((row) => row.element);
    this.element = h('ol', { class: 'scoreboard' }, items);
  }

  /** @param {Frame} frame */
  showStep(frame) {
    for (const [seat, row] of this.#rows.entries()) {
      write(row.score, frame.scores[seat]);
      write(row.thisStep, describeStep(frame, seat));
    }
  }

  /** @param {Result} result */
  showResult(result) {
    for (const [seat, player] of result.players.entries()) {
      write(this.#rows[seat].totals, describeTotals(player));
    }
  }
}

/**
 * @param {string} name
 * @param {number} seat
 */
function makeRow(name, seat) {
  const score = h('b', { class: 'score' });
  const thisStep = h('small');
  const totals = h('small');
  const element = h(
    'li',
    { '--colour': colour(seat) },
    h('span', { class: 'badge' }, letter(seat)),
    h('div', {}, h('b', { class: 'name' }, name), thisStep, totals),
    score,
  );
  return { element, score, thisStep, totals };
}

/**
 * @param {Frame} frame
 * @param {number} seat
 */
function describeStep(frame, seat) {
  const parts = [];
  const action = frame.actions[seat];
  if (action) parts.push(action.slice(0, MAX_ACTION_LENGTH));
  if (action === null && frame.step === 0) parts.push('starting');
  const ms = frame.ms[seat];
  if (ms !== null) parts.push(milliseconds(ms));
  for (const fault of frame.faults) {
    if (fault.seat !== seat) continue;
    const words = fault.kind.replace('_', ' ');
    parts.push(fault.text ? `${words} “${fault.text}”` : words);
  }
  if (!frame.live[seat]) parts.push('out');
  return parts.length > 0 ? parts.join(' · ') : '…';
}

/** @param {Player} player */
function describeTotals(player) {
  const parts = [`Median ${milliseconds(player.time_ms.median)}`];
  for (const [fault, number] of Object.entries(player.faults)) {
    if (number > 0) parts.push(`${number} ${fault.replace('_', ' ')}`);
  }
  if (player.reason) parts.push(`${player.status}: ${player.reason}`);
  return parts.join(' · ');
}
