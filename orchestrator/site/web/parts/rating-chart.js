// A chart of ratings over the cycles. Each is from one cycle's matches alone, since ratings from all
// the matches so far would spread out even if no team changed.

import { colour, h, svg } from '../dom.js';
import { note } from './elements.js';

const WIDTH = 560;
const HEIGHT = 280;
const MARGIN = { left: 44, right: 14, top: 12, bottom: 26 };
/** Grid lines are a multiple of this many rating points apart. */
const GRID_UNIT = 50;
/** About how many gaps between grid lines the ratings may span. */
const GRID_GAPS = 5;
const MAX_CYCLE_LABELS = 10;
/** Lines differ in their dashes too, for readers who can't tell the colours apart. */
const DASHES = ['', '8 5', '2 5'];

// The positions in a team's entry in `RatingPoint.cycle_ratings`.
const RATING = 0;
const INTERVAL_LOW = 1;
const INTERVAL_HIGH = 2;

/** The chart's axes, which turn cycles and ratings into coordinates. */
class Axes {
  /**
   * @param {number} cycleCount
   * @param {number[]} ratings All that must fit.
   */
  constructor(cycleCount, ratings) {
    const lowest = Math.min(...ratings);
    const highest = Math.max(...ratings);
    const unitsPerGap = Math.ceil((highest - lowest) / (GRID_GAPS * GRID_UNIT));
    this.cycleCount = cycleCount;
    this.gridGap = GRID_UNIT * Math.max(1, unitsPerGap);
    this.low = Math.floor(lowest / this.gridGap) * this.gridGap;
    this.high = (Math.floor(highest / this.gridGap) + 1) * this.gridGap;
  }

  /** @param {number} cycleIndex */
  x(cycleIndex) {
    const width = WIDTH - MARGIN.left - MARGIN.right;
    return MARGIN.left + (width * cycleIndex) / (this.cycleCount - 1);
  }

  /** @param {number} rating */
  y(rating) {
    const height = HEIGHT - MARGIN.top - MARGIN.bottom;
    return (
      MARGIN.top + (height * (this.high - rating)) / (this.high - this.low)
    );
  }
}

/**
 * @param {RatingPoint[]} history At least two cycles.
 * @param {StandingsRow[]} teams One team alone gets its interval too.
 * @returns {Child}
 */
export function ratingChart(history, teams) {
  const axes = new Axes(history.length, plottedRatings(history, teams));
  const attributes = {
    class: 'plot',
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: 'img',
    'aria-label': 'Ratings in each cycle',
  };
  const band =
    teams.length === 1 ? intervalBand(history, teams[0], axes) : null;
  const lines = teams.map((team, index) =>
    ratingLine(history, team, index, axes),
  );
  const plot = svg(
    'svg',
    attributes,
    gridLines(axes),
    cycleLabels(history, axes),
    band,
    lines,
  );
  return [
    plot,
    legend(teams),
    note("Each point is from one cycle's matches alone."),
  ];
}

/**
 * @param {RatingPoint[]} history
 * @param {StandingsRow[]} teams
 */
function plottedRatings(history, teams) {
  const entries = history
    .flatMap((point) => teams.map((team) => point.cycle_ratings[team.id]))
    .filter(Boolean);
  if (teams.length === 1) {
    return entries.flat();
  }
  return entries.map((entry) => entry[RATING]);
}

/** @param {Axes} axes */
function gridLines(axes) {
  const elements = [];
  for (let rating = axes.low; rating <= axes.high; rating += axes.gridGap) {
    const y = axes.y(rating);
    elements.push(
      svg('path', { class: 'rule', d: `M${MARGIN.left} ${y}H${WIDTH}` }),
      svg('text', { x: 0, y: y + 4 }, rating),
    );
  }
  return elements;
}

/**
 * @param {RatingPoint[]} history
 * @param {Axes} axes
 */
function cycleLabels(history, axes) {
  const stride = Math.ceil(history.length / MAX_CYCLE_LABELS);
  const labels = [];
  for (let index = 0; index < history.length; index += stride) {
    const place = { x: axes.x(index), y: HEIGHT - 4, 'text-anchor': 'middle' };
    labels.push(svg('text', place, history[index].cycle));
  }
  return labels;
}

/**
 * A team's coordinates as "x,y", for each cycle in which it has a rating.
 * @param {RatingPoint[]} history
 * @param {StandingsRow} team
 * @param {number} value `RATING`, `INTERVAL_LOW` or `INTERVAL_HIGH`.
 * @param {Axes} axes
 */
function coordinates(history, team, value, axes) {
  const points = [];
  for (const [index, { cycle_ratings: ratings }] of history.entries()) {
    const entry = ratings[team.id];
    if (entry) {
      points.push(`${axes.x(index)},${axes.y(entry[value])}`);
    }
  }
  return points;
}

/**
 * @param {RatingPoint[]} history
 * @param {StandingsRow} team
 * @param {Axes} axes
 */
function intervalBand(history, team, axes) {
  const lowerEdge = coordinates(history, team, INTERVAL_LOW, axes);
  const upperEdge = coordinates(history, team, INTERVAL_HIGH, axes);
  const points = [...lowerEdge, ...upperEdge.reverse()].join(' ');
  return svg('polygon', { fill: colour(0), opacity: 0.18, points });
}

/** @param {number} teamIndex */
function lineStyle(teamIndex) {
  return {
    stroke: colour(teamIndex),
    'stroke-dasharray': DASHES[teamIndex % DASHES.length],
    class: 'line',
  };
}

/**
 * @param {RatingPoint[]} history
 * @param {StandingsRow} team
 * @param {number} teamIndex
 * @param {Axes} axes
 */
function ratingLine(history, team, teamIndex, axes) {
  const points = coordinates(history, team, RATING, axes).join(' ');
  const tooltip = svg('title', {}, team.name);
  return svg('polyline', { ...lineStyle(teamIndex), points }, tooltip);
}

/** @param {StandingsRow[]} teams */
function legend(teams) {
  if (teams.length < 2) {
    return null;
  }
  const entries = teams.map((team, index) => {
    const line = svg('path', { ...lineStyle(index), d: 'M2 5H26' });
    const sample = svg('svg', { width: 28, height: 10 }, line);
    return h('span', {}, sample, team.name);
  });
  return h('p', { class: 'legend' }, entries);
}
