// A knockout's bracket, drawn as a tree. The site, the organiser's page and the projector share it.

import { url } from '../api.js';
import { h, halves, svg, scoreText } from '../dom.js';
import { BracketTree, findSeries } from './bracket-layout.js';
import { capitalise } from './elements.js';
import { shortNames } from './names.js';
import { drawTables, wholeColumn } from './table-bracket.js';

/** @import {PlacedSeries, TreeLayout} from './bracket-layout.js' */

// A series' size, as a share of its column and of its row. The style sheet has the same numbers.
const BOX_WIDTH = 0.9;
const BOX_HEIGHT = 0.8;

/**
 * What a bracket makes of a team's name, and of a series' points.
 * @typedef {object} BracketControls
 * @property {(team: StandingsRow, name: Child) => Child} team
 * @property {(series: Pick<Series, 'round' | 'pairing' | 'stage'>, label: string, points: Child) => Child} series
 */

/**
 * @typedef {object} BracketOptions
 * @property {BracketControls} controls
 * @property {{round: number, pairing: number} | null} [current] The series to call attention to.
 */

/**
 * Links from each name to its team's page, and from each series to its matches.
 * @param {Standings} standings
 * @returns {BracketControls}
 */
export function bracketLinks({ event, latest_cycle: cycle }) {
  return {
    team: ({ id }, name) =>
      h('a', { class: 'team', href: url`/events/${event}/teams/${id}` }, name),
    series({ round, pairing }, label, points) {
      const query = url`cycle=${cycle}&round=${round}&pairing=${pairing}`;
      const href = `${url`/events/${event}/matches`}?${query}`;
      return h(
        'a',
        { class: 'points', href, title: label, 'aria-label': label },
        points,
      );
    },
  };
}

/** @param {Standings} standings */
export function hasBracket(standings) {
  return standings.bracket.length > 0 || standings.table_rounds.length > 0;
}

/**
 * The whole bracket, with the lower bracket of a double knockout apart from the upper.
 * @param {Standings} standings
 * @param {BracketOptions} options
 * @returns {Child}
 */
export function bracket(standings, options) {
  if (standings.table_rounds.length > 0) {
    const columns = standings.table_rounds.map(wholeColumn);
    return scrollRegion('Bracket', drawTables(columns, standings, options));
  }
  const upper = new BracketTree(standings, 'main');
  const lower = new BracketTree(standings, 'lower');
  if (!lower.root) {
    return wholeTree('Bracket', upper, standings, options);
  }
  return [
    h('h3', {}, 'Upper bracket and final'),
    wholeTree('Upper bracket', upper, standings, options),
    h('h3', {}, 'Lower bracket'),
    wholeTree('Lower bracket', lower, standings, options),
  ];
}

/**
 * @param {string} label
 * @param {BracketTree} tree
 * @param {Standings} standings
 * @param {BracketOptions} options
 */
function wholeTree(label, tree, standings, options) {
  return scrollRegion(
    label,
    tree.root && drawTree(tree.layOut(tree.root), standings, options),
  );
}

/**
 * @param {string} label
 * @param {Child} content
 */
function scrollRegion(label, content) {
  return h(
    'div',
    { class: 'scroll', role: 'region', 'aria-label': label, tabindex: 0 },
    content,
  );
}

/**
 * @param {TreeLayout} layout
 * @param {Standings} standings
 * @param {BracketOptions & {firstHeading?: string}} options
 */
export function drawTree(layout, standings, options) {
  const painter = new SeriesPainter(standings, options);
  const headings = layout.rounds.map((round, column) => {
    const given = column === 0 ? options.firstHeading : null;
    const box = layout.boxes.find(({ series }) => series.round === round);
    return h('span', {}, given ?? (box && stageHeading(box.series)));
  });
  const boxes = [...layout.boxes].sort((a, b) => a.column - b.column);
  return h(
    'div',
    {
      class: 'bracket',
      '--columns': layout.rounds.length,
      '--rows': layout.rowCount,
    },
    h('div', { class: 'stages' }, headings),
    h(
      'div',
      { class: 'tree' },
      lines(layout),
      boxes.map((box) => painter.box(box)),
    ),
  );
}

/** @param {Series} series */
export function stageHeading({ section, stage, round, teams }) {
  if (section === 'lower') {
    return `Round ${round}`;
  }
  const isInDoubt = stage === 'second final' && !teams.every(Boolean);
  return capitalise(stage) + (isInDoubt ? ', if needed' : '');
}

/** @param {TreeLayout} layout */
function lines({ links, rounds, rowCount }) {
  const paths = links.map(({ from, to }) => {
    const start = `${from.column + BOX_WIDTH} ${from.row + BOX_HEIGHT / 2}`;
    const bend = to.column - (1 - BOX_WIDTH) / 2;
    return svg('path', {
      class: from.series.winner ? 'taken' : null,
      d: `M${start}H${bend}V${to.row + BOX_HEIGHT / 2}H${to.column}`,
    });
  });
  const attributes = {
    viewBox: `0 0 ${rounds.length} ${rowCount}`,
    preserveAspectRatio: 'none',
    'aria-hidden': 'true',
  };
  return svg('svg', attributes, paths);
}

/**
 * Why a series was won, unless its points say so.
 * @param {string | null} decidedBy
 * @param {number[]} scores
 */
export function decisionText(decidedBy, scores) {
  /** @type {Record<string, string>} */
  const texts = {
    score: `on score, ${scoreText(Math.max(...scores))} to ${scoreText(Math.min(...scores))}`,
    seed: 'on seed',
    walkover: 'by walkover',
  };
  return texts[decidedBy ?? ''] ?? null;
}

/** Draws the boxes of one bracket. */
class SeriesPainter {
  #standings;
  #options;
  #teams;
  #shortName;

  /**
   * @param {Standings} standings
   * @param {BracketOptions} options
   */
  constructor(standings, options) {
    this.#standings = standings;
    this.#options = options;
    this.#teams = new Map(standings.standings.map((row) => [row.id, row]));
    this.#shortName = shortNames(standings.standings);
  }

  /** @param {PlacedSeries} placed */
  box({ series, column, row }) {
    const { current } = this.#options;
    const isBye = series.decided_by === 'bye';
    const classes = ['series'];
    if (isBye) {
      classes.push('bye');
    }
    if (current && findSeries([series], current)) {
      classes.push('current');
    }
    const attributes = {
      class: classes.join(' '),
      'data-key': `${series.round} ${series.pairing}`,
      '--column': column,
      '--row': row,
    };
    const isThirdPlace = series.section === 'third-place';
    const reason = this.#reason(series);
    return h(
      'div',
      attributes,
      isThirdPlace && h('span', { class: 'own-stage' }, 'Third place'),
      [0, 1].map((side) => this.#side(series, side)),
      series.teams.every(Boolean) && this.#points(series),
      reason && h('small', {}, reason),
    );
  }

  /**
   * @param {Series} series
   * @param {number} side
   */
  #side(series, side) {
    const team = this.#teams.get(series.teams[side] ?? '');
    if (!team) {
      const text = this.#placeholder(series, side);
      return h('div', { class: 'entry unknown' }, h('span', {}, text));
    }
    return h(
      'div',
      { class: `entry ${outcomeClass(series, side)}` },
      h('span', { class: 'seed', title: 'Seed' }, series.seeds[side]),
      this.#options.controls.team(team, this.#shortName(team.name)),
    );
  }

  /**
   * Where a team that is not known yet comes from, if no line shows it.
   * @param {Series} series
   * @param {number} side
   */
  #placeholder(series, side) {
    const source = series.sources[side];
    if (!source) {
      const isBye = series.decided_by === 'bye' && side === 1;
      return isBye ? 'bye' : 'from the groups';
    }
    const earlier = findSeries(this.#standings.bracket, source);
    if (!earlier || series.stage === 'second final') {
      return '…';
    }
    if (source.is_loser) {
      return `loser of ${earlier.stage}`;
    }
    return earlier.section === series.section ? '…' : 'from the lower bracket';
  }

  /** @param {Series} series */
  #points(series) {
    const hasBegun = Boolean(series.winner) || series.points.some(Boolean);
    const texts = series.points.map((points) =>
      hasBegun ? halves(points) : '–',
    );
    const names = series.teams.map((id) => this.#teams.get(id ?? '')?.name);
    const label = `${texts.join(' ')}: the matches of ${names.join(' v ')}`;
    const points = texts.map((text, side) =>
      h('b', { class: outcomeClass(series, side) }, text),
    );
    return this.#options.controls.series(series, label, [
      points[0],
      ' ',
      points[1],
    ]);
  }

  /** @param {Series} series */
  #reason({ decided_by: decidedBy, scores, teams, winner }) {
    if (decidedBy !== 'walkover') {
      return decisionText(decidedBy, scores);
    }
    const loser = this.#teams.get(teams.find((id) => id !== winner) ?? '');
    return `walkover: ${loser?.status}`;
  }
}

/**
 * @param {Series} series
 * @param {number} side
 */
function outcomeClass({ winner, teams, decided_by: decidedBy }, side) {
  if (!winner || decidedBy === 'bye') {
    return '';
  }
  return winner === teams[side] ? 'through' : 'out';
}
