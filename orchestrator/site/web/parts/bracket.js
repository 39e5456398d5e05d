// A knockout's bracket, with a column for each round.

import { h, halves } from '../dom.js';
import { capitalise, teamLink } from './elements.js';

/**
 * What each series in a bracket needs to know of the whole.
 * @typedef {object} BracketContext
 * @property {string} eventId
 * @property {Map<string, StandingsRow>} teams By id.
 * @property {Series | undefined} nextSeries The first that is ready and has not been decided.
 */

/**
 * @param {Standings} standings
 * @param {number} [maxRounds] How many of the rounds to draw, around the one in play.
 */
export function bracket(standings, maxRounds = Infinity) {
  const allSeries = standings.bracket;
  const nextSeries = allSeries.find(
    (series) => !series.winner && hasBothTeams(series),
  );
  const context = {
    eventId: standings.event,
    teams: new Map(standings.standings.map((row) => [row.id, row])),
    nextSeries,
  };
  const rounds = roundsToDraw(allSeries, nextSeries, maxRounds);
  const columns = rounds.map((round) => seriesOfRound(allSeries, round));
  const attributes = {
    class: 'bracket scroll',
    '--tallest': Math.max(...columns.map((column) => column.length)),
    '--columns': columns.length,
  };
  const content = columns.map((column) => roundColumn(column, context));
  return h('div', attributes, content);
}

/** @param {Series} series */
function hasBothTeams(series) {
  return series.teams.every(Boolean);
}

/**
 * The rounds from that of the next series on, or the last rounds if too few of those are left.
 * @param {Series[]} allSeries
 * @param {Series | undefined} nextSeries
 * @param {number} maxRounds
 */
function roundsToDraw(allSeries, nextSeries, maxRounds) {
  const rounds = [...new Set(allSeries.map((series) => series.round))];
  let first = Math.max(0, rounds.length - maxRounds);
  if (nextSeries) {
    first = Math.min(first, rounds.indexOf(nextSeries.round));
  }
  return rounds.slice(first, first + maxRounds);
}

/**
 * @param {Series[]} allSeries
 * @param {number} round
 */
function seriesOfRound(allSeries, round) {
  const inRound = allSeries.filter((series) => series.round === round);
  // The series for third place is played before the final, but drawn below it.
  const thirdPlace = inRound.filter(({ stage }) => stage === 'third place');
  const others = inRound.filter(({ stage }) => stage !== 'third place');
  return [...others, ...thirdPlace];
}

/** @param {Series} series */
function stageHeading(series) {
  return h('h3', {}, capitalise(series.stage));
}

/**
 * @param {Series[]} column
 * @param {BracketContext} context
 */
function roundColumn(column, context) {
  const slots = column.map((series, index) => {
    const startsStage = index > 0 && series.stage !== column[index - 1].stage;
    const heading = startsStage ? stageHeading(series) : null;
    return h('div', { class: 'slot' }, heading, seriesBox(series, context));
  });
  return h(
    'div',
    { class: 'round' },
    stageHeading(column[0]),
    h('div', {}, slots),
  );
}

/**
 * @param {Series} series
 * @param {BracketContext} context
 */
function seriesBox(series, context) {
  const lines = series.teams.map((teamId, side) =>
    h(
      'div',
      { class: teamClass(series, teamId) },
      teamName(series, teamId, context),
      tieBreakNote(series, teamId),
      h('b', {}, pointsText(series, side)),
    ),
  );
  const isNext = series === context.nextSeries;
  return h('div', { class: isNext ? 'series next' : 'series' }, lines);
}

/**
 * @param {Series} series
 * @param {string | null} teamId
 */
function teamClass(series, teamId) {
  if (!series.winner) {
    return '';
  }
  return series.winner === teamId ? 'through' : 'out';
}

/**
 * @param {Series} series
 * @param {string | null} teamId
 * @param {BracketContext} context
 */
function teamName(series, teamId, context) {
  const team = context.teams.get(teamId ?? '');
  if (team) {
    return teamLink(context.eventId, team);
  }
  return h('span', { class: 'quiet' }, series.winner ? 'bye' : '…');
}

/**
 * Says how a team went through, if it was level on points.
 * @param {Series} series
 * @param {string | null} teamId
 */
function tieBreakNote(series, teamId) {
  const isLevel = hasBothTeams(series) && series.points[0] === series.points[1];
  if (!isLevel || series.winner !== teamId) {
    return null;
  }
  const isWalkover = series.decided_by === 'walkover';
  return h('small', {}, isWalkover ? 'walkover' : `on ${series.decided_by}`);
}

/**
 * @param {Series} series
 * @param {number} side
 */
function pointsText(series, side) {
  const hasBegun = Boolean(series.winner) || series.points.some(Boolean);
  if (hasBothTeams(series) && hasBegun) {
    return halves(series.points[side]);
  }
  return '';
}
