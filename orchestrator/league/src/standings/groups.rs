//! The tables of the groups that come before a knockout.

use super::fields::{GroupRow, GroupTable, RankingFigures};
use super::ranking_rule;
use super::tally::StandingsTotals;
use crate::format::{Group, GroupStage};
use crate::history::TeamStatuses;

const LETTERS: usize = 26;

/// Those of the latest cycle.
pub(super) fn tables(tally: &StandingsTotals, statuses: &TeamStatuses<'_>) -> Vec<GroupTable> {
    let Some(stage) = &tally.latest_plan.group_stage else {
        return Vec::new();
    };
    let mut tables = Vec::new();
    for (index, group) in stage.groups.iter().enumerate() {
        let ranked_by = ranking_rule::criteria(&group.ranking, tally);
        tables.push(GroupTable {
            name: group_name(index, stage.groups.len()),
            places: stage.places.min(group.teams.len()),
            ranking_rule: ranking_rule::sentence(&ranked_by),
            ranked_by,
            standings: rows(tally, stage, group, statuses),
        });
    }
    tables
}

/// A letter, or a number if there are not enough letters for all.
fn group_name(index: usize, group_count: usize) -> String {
    if group_count > LETTERS {
        (index + 1).to_string()
    } else {
        char::from(b'A' + index as u8).into()
    }
}

fn rows(
    tally: &StandingsTotals,
    stage: &GroupStage,
    group: &Group,
    statuses: &TeamStatuses<'_>,
) -> Vec<GroupRow> {
    let mut rows = Vec::new();
    for placing in group.ranking.placings() {
        let entrant = group.teams[placing.index];
        let team = tally.latest_team(entrant);
        let results = stage.table.totals(entrant).results;
        rows.push(GroupRow {
            id: team.id.clone(),
            name: team.name.clone(),
            rank: placing.rank,
            played: stage.table.totals(entrant).played,
            wins: results.wins,
            draws: results.draws,
            losses: results.losses,
            points: stage.table.points(entrant),
            status: statuses.of(&team.id),
            seed: entrant + 1,
            figures: RankingFigures::of(&stage.table, entrant, &group.ranking, placing),
        });
    }
    rows
}
