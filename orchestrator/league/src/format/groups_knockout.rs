//! Round-robin groups, whose best teams go on to a knockout.

use super::bracket::Seeding;
use super::definition::FormatDefinition;
use super::plan::{Group, GroupStage};
use super::planner::Planner;
use super::points_table::RankBy;
use super::ranking::Measure;
use super::settings::Format;
use super::slot::TeamIndex;
use super::{knockout, round_robin};

pub(super) const DEFINITION: FormatDefinition = FormatDefinition {
    is_solo: false,
    rank_by: RankBy::Points,
    has_common_seeds: false,
    has_bracket: true,
    most_pairings,
    plan,
};

/// About how many teams a group has, unless the organiser says how many groups there are.
const DEFAULT_GROUP_SIZE: usize = 4;

fn group_count(format: &Format, teams: usize) -> usize {
    let wanted = match format.groups {
        Some(groups) => groups as usize,
        None => teams / DEFAULT_GROUP_SIZE,
    };
    wanted.clamp(1, teams / 2)
}

fn most_pairings(format: &Format, teams: u64) -> u64 {
    let largest_group = teams.div_ceil(group_count(format, teams as usize) as u64);
    let in_groups = teams * (largest_group - 1) / 2;
    in_groups + teams
}

fn plan(planner: &mut Planner<'_>) {
    let team_count = planner.state.team_count();
    let group_count = group_count(planner.format, team_count);
    let mut groups = vec![Vec::new(); group_count];
    for team in 0..team_count {
        groups[group_of(team, group_count)].push(team);
    }

    let largest_group = team_count.div_ceil(group_count);
    let pairings_per_group = largest_group / 2;
    for (index, group) in groups.iter().enumerate() {
        let first_pairing = (index * pairings_per_group) as u32 + 1;
        round_robin::plan_among(planner, group, first_pairing);
    }

    // A knockout needs two teams, even if there is only one group.
    let places = (planner.format.advance as usize).max(2usize.div_ceil(group_count));
    let teams = groups.iter().map(|group| group.len().min(places)).sum();
    let stage = GroupStage {
        groups: groups
            .into_iter()
            .map(|group| rank_group(planner, group))
            .collect(),
        places,
        table: planner.table.clone(),
    };
    let seeding = if planner.is_all_played() {
        Seeding::Known(qualifiers(&stage))
    } else {
        Seeding::Undecided { teams }
    };
    planner.plan.group_stage = Some(stage);
    let group_rounds = round_robin::round_count(largest_group) as u32;
    knockout::plan_after(planner, seeding, group_rounds);
}

/// Seeds are dealt back and forth, so that the groups are about as strong as each other.
pub(super) fn group_of(team: TeamIndex, group_count: usize) -> usize {
    if (team / group_count).is_multiple_of(2) {
        team % group_count
    } else {
        group_count - 1 - team % group_count
    }
}

fn rank_group(planner: &Planner<'_>, teams: Vec<TeamIndex>) -> Group {
    let mut ranking = planner.table.ranking(&teams, RankBy::Points);
    ranking.first_by(Measure::Status, |index| {
        planner.state.statuses[teams[index]].eligibility()
    });
    ranking.then_by(Measure::Seed, |index| -(teams[index] as f64));
    Group { teams, ranking }
}

/// The teams that go on from each group, in seeding order: all the winners come first.
fn qualifiers(stage: &GroupStage) -> Vec<TeamIndex> {
    let mut qualifiers = Vec::new();
    for group in &stage.groups {
        for placing in group.ranking.placings().iter().take(stage.places) {
            qualifiers.push((placing.rank, group.teams[placing.index]));
        }
    }
    qualifiers.sort_by_key(|&(rank, _)| rank);
    let mut seeds: Vec<TeamIndex> = qualifiers.into_iter().map(|(_, team)| team).collect();
    keep_groups_apart(&mut seeds, stage.groups.len());
    seeds
}

/// Swaps lower seeds, where that keeps two teams of one group from meeting again at once.
fn keep_groups_apart(seeds: &mut [TeamIndex], group_count: usize) {
    let lower_half = seeds.len().next_power_of_two() / 2..seeds.len();
    for seed in lower_half.clone() {
        let mut nearest_first: Vec<usize> = lower_half.clone().collect();
        nearest_first.sort_by_key(|other| other.abs_diff(seed));
        for other in nearest_first {
            if !meets_own_group(seeds, seed, group_count) {
                break;
            }
            seeds.swap(seed, other);
            if meets_own_group(seeds, seed, group_count)
                || meets_own_group(seeds, other, group_count)
            {
                seeds.swap(seed, other);
            }
        }
    }
}

/// Whether the first opponent of a seed in the lower half is from its own group.
fn meets_own_group(seeds: &[TeamIndex], seed: usize, group_count: usize) -> bool {
    let opponent = seeds.len().next_power_of_two() - 1 - seed;
    group_of(seeds[seed], group_count) == group_of(seeds[opponent], group_count)
}
