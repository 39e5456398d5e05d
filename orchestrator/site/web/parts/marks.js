// A team's marks with their reasons, and the commitment that they were given by.

import { download, url } from '../api.js';
import { count, h } from '../dom.js';
import { card, note } from './elements.js';
import { actionHandler } from './forms.js';
import { localTime } from './time.js';

/**
 * A share as a percentage, or a score as it is.
 * @param {TierMarks} tier
 * @param {number} value
 */
function figure(tier, value) {
  const isShare = tier.share !== null;
  const shown = (isShare ? 100 * value : value).toLocaleString('en', {
    maximumFractionDigits: isShare ? 1 : 2,
  });
  return isShare ? `${shown}%` : shown;
}

/**
 * What a tier asks for.
 * @param {TierMarks} tier
 */
export function tierGoal(tier) {
  const line = figure(tier, tier.line);
  return tier.against ? `${line} against ${tier.against}` : `${line} alone`;
}

/**
 * The team's share or score.
 * @param {TierMarks} tier
 */
export function tierResult(tier) {
  return figure(tier, tier.share ?? tier.score ?? 0);
}

/**
 * The team's interval and its mean, against the line. A score's picture has the line in its middle,
 * so that all teams' pictures have one scale.
 * @param {TierMarks} tier
 */
export function tierPicture(tier) {
  if (tier.matches === 0) {
    return null;
  }
  const end = tier.share === null ? 2 * tier.line : 1;
  /** @param {number} value */
  const place = (value) => `${100 * Math.min(Math.max(value / end, 0), 1)}%`;
  const state = tier.met ? 'met' : '';
  const attributes = {
    class: `against-line ${tier.settled ? state : 'unsettled'}`,
    role: 'img',
    'aria-label': tier.reason,
    title: tier.reason,
    '--low': place(tier.low),
    '--mean': place(tier.share ?? tier.score ?? 0),
    '--high': place(tier.high),
    '--target': place(tier.line),
  };
  const parts = ['range', 'target', 'mean'].map((name) =>
    h('i', { class: name }),
  );
  return h('div', attributes, parts);
}

/**
 * @param {string} title
 * @param {{marks: number, out_of: number}} part
 */
function partHeading(title, { marks, out_of }) {
  return h('p', {}, h('b', {}, `${title}: ${marks} of ${out_of}`));
}

/**
 * @param {TeamMarks} team
 * @param {number} outOf
 * @returns {Child}
 */
export function marksWithReasons(team, outOf) {
  const tiers = team.tiers.map((tier) => [
    partHeading(tierGoal(tier), tier),
    tierPicture(tier),
    note(tier.reason),
  ]);
  return [
    h('p', { class: 'total' }, h('b', {}, team.marks), ` of ${outOf} marks`),
    tiers,
    team.rank && [
      partHeading('Place in the standings', team.rank),
      note(team.rank.reason),
    ],
    team.notes.map((text) => h('p', {}, text)),
  ];
}

/**
 * Buttons that save a team's feedback and its appeal bundle, and the place for their errors.
 * @param {string} eventId
 * @param {string} teamId
 * @param {string} token
 * @returns {Child}
 */
export function marksDownloads(eventId, teamId, token) {
  const output = h('div');
  const files = [
    { route: 'feedback', suffix: 'html', text: 'Download the feedback' },
    { route: 'appeal', suffix: 'zip', text: 'Download the appeal bundle' },
  ];
  const buttons = files.map(({ route, suffix, text }) => {
    const path = url`/api/events/${eventId}/${route}?team=${teamId}`;
    const save = () => download(path, `${eventId}-${teamId}.${suffix}`, token);
    const onclick = actionHandler(output, save, 'Putting it together…');
    return h('button', { onclick }, text);
  });
  return [h('p', { class: 'row' }, buttons), output];
}

/**
 * @param {EventListing} event It gets no card if it gives no marks.
 */
export function commitmentCard({ grading }) {
  if (!grading) {
    return null;
  }
  const changes = count(grading.earlier_commitments, 'time');
  return card(
    'Commitment',
    note(
      'The seeds and the rubric for the marks were fixed on ',
      localTime(grading.committed_at),
      ". Keep a copy of their hash. A team's appeal bundle must have the same one.",
    ),
    h('p', {}, h('code', { class: 'commitment' }, grading.commitment)),
    grading.earlier_commitments > 0 &&
      note(`Before that, they were changed ${changes}. The bundle shows how.`),
  );
}
