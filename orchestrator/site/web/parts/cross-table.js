// The cross table: each team's results against each other team.

import { url } from '../api.js';
import { h, halves } from '../dom.js';
import { note } from './elements.js';
import { shortNames } from './names.js';
import { table } from './table.js';

/** @import {Column} from './table.js' */

/** A larger cross table can't be read. Each team's page has its own row. */
const MAX_TEAMS = 40;
/** How strongly a cell is coloured, in percent, if one team won every match. */
const MAX_TINT = 45;

/**
 * The points that two teams took from each other, as a link to their matches.
 * @param {Standings} standings
 * @param {StandingsRow} team
 * @param {StandingsRow} rival
 * @param {HeadToHead} results
 */
export function headToHeadLink(standings, team, rival, [wins, draws, losses]) {
  const [win, draw, loss] = standings.points_for;
  const lead = (wins - losses) / (wins + draws + losses);
  const record = `${wins} won, ${draws} drawn, ${losses} lost`;
  const title = `${team.name} against ${rival.name}: ${record}`;
  const teamPoints = halves(wins * win + draws * draw + losses * loss);
  const rivalPoints = halves(losses * win + draws * draw + wins * loss);
  const points = `${teamPoints}–${rivalPoints}`;
  const attributes = {
    class: lead < 0 ? 'meeting behind' : 'meeting',
    '--lead': `${Math.abs(lead) * MAX_TINT}%`,
    href: url`/events/${standings.event}/matches?team=${team.id}&opponent=${rival.id}`,
    title,
    'aria-label': `${points}, ${title}`,
  };
  return h('a', attributes, points);
}

/**
 * @param {Standings} standings
 * @param {number} teamIndex
 * @param {number} rivalIndex
 */
function resultsCell(standings, teamIndex, rivalIndex) {
  const results = standings.cross_table[teamIndex][rivalIndex];
  if (!results) {
    return h('span', { class: 'quiet' }, teamIndex === rivalIndex ? '' : '·');
  }
  const team = standings.standings[teamIndex];
  const rival = standings.standings[rivalIndex];
  return headToHeadLink(standings, team, rival, results);
}

/**
 * @param {Standings} standings
 * @param {number} teamCount
 */
function crossTableColumns(standings, teamCount) {
  const shortName = shortNames(standings.standings);
  /** @type {Column<StandingsRow>[]} */
  const columns = [
    {
      heading: 'Team',
      cell: (team, index) =>
        h(
          'a',
          { href: url`/events/${standings.event}/teams/${team.id}` },
          h('small', {}, index + 1),
          shortName(team.name),
        ),
    },
  ];
  for (let rivalIndex = 0; rivalIndex < teamCount; rivalIndex += 1) {
    columns.push({
      heading: String(rivalIndex + 1),
      cell: (_team, index) => resultsCell(standings, index, rivalIndex),
    });
  }
  return columns;
}

/**
 * @param {Standings} standings
 * @returns {Child}
 */
export function crossTable(standings) {
  const teams = standings.standings.slice(0, MAX_TEAMS);
  const columns = crossTableColumns(standings, teams.length);
  const content = [table('Cross table', columns, teams, 'cross')];
  if (standings.standings.length > MAX_TEAMS) {
    content.push(
      note(
        `These are the top ${MAX_TEAMS}. Each team's page has all its results.`,
      ),
    );
  }
  return content;
}
