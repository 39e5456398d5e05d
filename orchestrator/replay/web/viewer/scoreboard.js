// A row for each bot: its name, its score, what it did in this step, and its totals.

import { colour, h, letter, milliseconds, scoreText, write } from '../dom.js';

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
      write(row.score, scoreText(frame.scores[seat]));
      write(row.thisStep, describeStep(frame, seat));
    }
  }

  /**
   * @param {Result} result
   * @param {string | null} tieBreakName
   */
  showResult(result, tieBreakName) {
    for (const [seat, player] of result.players.entries()) {
      write(this.#rows[seat].totals, describeTotals(player, tieBreakName));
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
  if (frame.played_for?.includes(seat)) parts.push('played for it');
  if (action === null && frame.step === 0) parts.push('starting');
  const ms = frame.ms[seat];
  if (ms !== null) parts.push(milliseconds(ms));
  for (const fault of frame.faults) {
    if (fault.seat !== seat) continue;
    parts.push(describeFault(fault));
  }
  const excuse = frame.excused?.find((excuse) => excuse.seat === seat);
  if (excuse) parts.push(describeExcuse(excuse));
  const forfeit = frame.forfeits.find((forfeit) => forfeit.seat === seat);
  if (forfeit) {
    parts.push(`forfeits: ${forfeit.reason}`);
  } else if (!frame.live[seat]) {
    parts.push('out');
  }
  return parts.length > 0 ? parts.join(' · ') : '…';
}

/** @param {Fault} fault */
function describeFault({ kind, text, evidence }) {
  const words = kind.replace('_', ' ');
  if (evidence) return `${words}: ${describeEvidence(evidence)}`;
  return text ? `${words} “${text}”` : words;
}

/** @param {Excuse} excuse */
function describeExcuse({ kind, evidence }) {
  const words = kind === 'doubt' ? 'benefit of the doubt' : 'the host stalled';
  return `${words}: ${describeEvidence(evidence)}`;
}

/** @param {Evidence} evidence */
function describeEvidence(evidence) {
  const parts = [
    `charged ${evidence.charged_ms} ms of ${evidence.limit_ms}`,
    `wall ${evidence.wall_ms} ms`,
  ];
  if (evidence.cpu_ms !== null) parts.push(`CPU ${evidence.cpu_ms} ms`);
  if (evidence.wait_ms !== null) {
    parts.push(`waiting for a core ${evidence.wait_ms} ms`);
  }
  if (evidence.stall_ms) parts.push(`stalled ${evidence.stall_ms} ms`);
  if (evidence.doubt_ms) parts.push(`in doubt ${evidence.doubt_ms} ms`);
  return parts.join(', ');
}

/**
 * @param {Player} player
 * @param {string | null} tieBreakName
 */
function describeTotals(player, tieBreakName) {
  const parts = [`Median ${milliseconds(player.time_ms.median)}`];
  if (tieBreakName) parts.push(`${player.tie_break} ${tieBreakName}`);
  for (const [fault, number] of Object.entries(player.faults)) {
    if (number > 0) parts.push(`${number} ${fault.replace('_', ' ')}`);
  }
  if (player.reason) parts.push(`${player.status}: ${player.reason}`);
  return parts.join(' · ');
}
