// The practice matches that a team has played, alone or in series.

import { count, h, scoreText } from '../dom.js';
import { playerScore, watchButton } from '../parts/match-table.js';
import { table } from '../parts/table.js';
import { localTime } from '../parts/time.js';

/** @import {Column} from '../parts/table.js' */

/** @type {Column<PracticeMatch>[]} */
const COLUMNS = [
  { heading: 'When', cell: (match) => localTime(match.at), hideOnPhone: true },
  { heading: 'Match', cell: matchCell },
  { heading: 'Score', cell: scoreCell, alignRight: true },
  {
    heading: 'Replay',
    cell: (match) => watchButton(match.id),
    alignRight: true,
  },
];

/**
 * Such as `Upload 3 against house:random`.
 * @param {PracticeMatch} match
 */
function whoPlayed({ upload, seat, result }) {
  const own = upload === null ? 'Your bot' : `Upload ${upload}`;
  const opponent = result.players.find((_, other) => other !== seat);
  return opponent ? `${own} against ${opponent.name}` : own;
}

/** @param {PracticeMatch} match */
function matchCell(match) {
  const place = match.rematch
    ? `The map of ${match.rematch}`
    : `Seed ${match.result.seed}`;
  return [whoPlayed(match), h('small', { class: 'why' }, place)];
}

/**
 * The team's own score comes first.
 * @param {PracticeMatch} match
 */
function scoreCell({ result, seat }) {
  const rivals = result.players.filter((_, other) => other !== seat);
  return [
    playerScore(result.players[seat], result),
    rivals.map((rival) => [' – ', playerScore(rival, result)]),
  ];
}

/** @param {number} share */
function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** @param {SeriesScore} score */
function scoreSentence({ is_share: isShare, mean, low, high }) {
  const show = isShare ? percent : scoreText;
  const what = isShare
    ? `${percent(mean)} of the points`
    : `A mean score of ${scoreText(mean)}`;
  return [h('b', {}, what), ` (95% interval ${show(low)} to ${show(high)})`];
}

/**
 * @param {PracticeMatch[]} matches One series', newest first.
 * @param {boolean} mayGoOn
 */
function seriesSection(matches, mayGoOn) {
  const [latest] = matches;
  const series = /** @type {PracticeSeries} */ (latest.series);
  const planned = count(series.planned, 'match', 'matches');
  const state = mayGoOn ? 'so far' : 'before it was stopped';
  const length =
    series.played < series.planned
      ? `${series.played} of ${planned} ${state}`
      : planned;
  const summary = h(
    'summary',
    {},
    `${whoPlayed(latest)}: ${length}`,
    series.score && h('span', { class: 'score' }, scoreSentence(series.score)),
  );
  return h(
    'details',
    { class: 'practice-series', 'data-key': series.id },
    summary,
    table(`Series up to ${latest.id}`, COLUMNS, matches),
  );
}

/**
 * @param {PracticeMatch[]} matches Newest first.
 * @param {boolean} isPlaying Whether the team's practice is under way.
 * @returns {Child}
 */
export function practiceList(matches, isPlaying) {
  const seriesIds = new Set(matches.flatMap(({ series }) => series?.id ?? []));
  const sections = [...seriesIds].map((id) => {
    const own = matches.filter(({ series }) => series?.id === id);
    return seriesSection(own, isPlaying && own[0] === matches[0]);
  });
  const single = matches.filter(({ series }) => !series);
  return [
    sections,
    single.length > 0 && table('Practice matches', COLUMNS, single),
  ];
}
