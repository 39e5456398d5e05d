// The organiser's gradebook: every team's marks, and the rulings on them.

import { h } from '../dom.js';
import { capitalise, card, note, tag } from '../parts/elements.js';
import {
  marksDownloads,
  marksWithReasons,
  tierGoal,
  tierPicture,
  tierResult,
} from '../parts/marks.js';
import { table } from '../parts/table.js';
import { localTime } from '../parts/time.js';
import { rulingButton } from './ruling-question.js';

/** @import {Column} from '../parts/table.js' */

const LEGEND =
  "A bar is a team's 95% interval, and the white mark is the line. " +
  'Pick a team to see its reasons, or to rule on its marks.';

/**
 * @param {ConsoleContext} context
 * @param {Marks | null} marks Null if the event has not been graded.
 */
export function gradebookCard(context, marks) {
  if (!context.event.grading) {
    return null;
  }
  if (!marks) {
    const command = h('code', {}, 'mazearena grade EVENT.toml --data DIR');
    return card('Gradebook', note(command, ' works the marks out.'));
  }
  const state = marks.published
    ? tag('published', 'good')
    : [tag('private'), rulingButton(context, { act: 'publish' }, 'the marks')];
  const warnings = marks.warnings.map((text) =>
    h('p', { class: 'finding warning-finding' }, `${capitalise(text)}.`),
  );
  const gradedAt = h('span', {}, 'Graded on ', localTime(marks.graded_at));
  return card(
    'Gradebook',
    h('p', { class: 'row centred' }, gradedAt, state),
    warnings,
    table('Gradebook', columns(context, marks), marks.teams, 'gradebook'),
    note(LEGEND),
  );
}

/**
 * @param {ConsoleContext} context
 * @param {Marks} marks
 * @returns {Column<TeamMarks>[]}
 */
function columns(context, marks) {
  const [first] = marks.teams;
  /** @type {Column<TeamMarks>[]} */
  const parts = (first?.tiers ?? []).map((tier, index) => ({
    heading: tierGoal(tier),
    cell: (team) => tierCell(team.tiers[index]),
    className: 'tier-column',
  }));
  if (first?.rank) {
    parts.push({
      heading: 'Rank',
      cell: (team) => team.rank?.marks,
      alignRight: true,
    });
  }
  return [
    { heading: 'Team', cell: (team) => teamCell(context, team, marks.out_of) },
    {
      heading: `Of ${marks.out_of}`,
      cell: (team) => h('b', {}, team.marks),
      alignRight: true,
    },
    ...parts,
    { heading: 'Notes', cell: remarks },
  ];
}

/**
 * @param {ConsoleContext} context
 * @param {TeamMarks} team
 * @param {number} outOf
 */
function teamCell(context, team, outOf) {
  const onclick = () => showTeam(context, team, outOf);
  const students = team.members.map(({ name }) => name).join('; ');
  return [
    h('button', { class: 'small', onclick }, team.name),
    h('div', {}, h('small', {}, students)),
  ];
}

/** @param {TierMarks} tier */
function tierCell(tier) {
  if (tier.matches === 0) {
    return null;
  }
  const text = `${tierResult(tier)}, ${tier.met ? 'met' : 'not met'}`;
  const doubt = tier.settled ? '' : ', unsettled';
  return [tierPicture(tier), h('small', {}, text, doubt)];
}

/** @param {TeamMarks} team */
function remarks({
  status,
  late_days,
  late_without_time,
  penalty,
  adjustment,
}) {
  const sign = adjustment > 0 ? '+' : '';
  return h(
    'div',
    { class: 'row' },
    status !== 'graded' && tag(status, 'bad'),
    late_without_time && tag('late, no time', 'live'),
    late_days > 0 && tag(penalty > 0 ? `late -${penalty}` : 'late', 'live'),
    adjustment !== 0 && tag(`adjusted ${sign}${adjustment}`, 'good'),
  );
}

/**
 * @param {ConsoleContext} context
 * @param {TeamMarks} team
 * @param {number} outOf
 */
function showTeam(context, team, outOf) {
  const buttons = ['adjust', 'extend', 'regrade'].map((act) =>
    rulingButton(context, { act, team: team.id }, team.name),
  );
  context.dialog.show({
    title: team.name,
    content: [
      marksWithReasons(team, outOf),
      h('p', { class: 'row' }, buttons),
      marksDownloads(context.event.id, team.id, context.token),
    ],
  });
}
