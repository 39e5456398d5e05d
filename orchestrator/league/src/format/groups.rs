//! Round-robin groups, whose best teams go on to a knockout.

use super::planner::Planner;
use super::{Kind, Standing, Team, bracket};

pub(super) fn plan(planner: &mut Planner<'_>) {
    let teams = planner.state.teams.len();
    let count = planner
        .format
        .groups
        .map_or(teams / 4, |groups| groups as usize)
        .clamp(1, teams / 2);
    // Seeds are dealt back and forth, so that the groups are about as strong as each other.
    let group_of = |team: Team| {
        if (team / count).is_multiple_of(2) {
            team % count
        } else {
            count - 1 - team % count
        }
    };
    let groups: Vec<Vec<Team>> = (0..count)
        .map(|group| (0..teams).filter(|&team| group_of(team) == group).collect())
        .collect();
    let largest = teams.div_ceil(count);
    let mut is_complete = true;
    for (index, group) in groups.iter().enumerate() {
        is_complete &= planner.round_robin(group, (index * (largest / 2)) as u32);
    }

    let places = (planner.format.advance as usize).max(2usize.div_ceil(count));
    let size = groups.iter().map(|group| group.len().min(places)).sum();
    let qualifiers = is_complete.then(|| {
        let table = |group: &Vec<Team>| {
            let mut order = planner.sheet.order(group, Kind::RoundRobin);
            order.sort_by_key(|&team| planner.state.teams[team] == Standing::Disqualified);
            order
        };
        let tables: Vec<Vec<Team>> = groups.iter().map(table).collect();
        let mut seeds: Vec<Team> = (0..places)
            .flat_map(|place| {
                tables
                    .iter()
                    .filter_map(move |table| table.get(place).copied())
            })
            .collect();
        keep_apart(&mut seeds, group_of);
        seeds
    });
    bracket::plan(
        planner,
        qualifiers.as_deref(),
        size,
        largest.next_multiple_of(2) as u32 - 1,
    );
}

/// Swaps lower seeds, where that keeps two teams of one group from meeting again at once.
fn keep_apart(seeds: &mut [Team], group_of: impl Fn(Team) -> usize) {
    let size = seeds.len().next_power_of_two();
    let clashes =
        |seeds: &[Team], lower: usize| group_of(seeds[lower]) == group_of(seeds[size - 1 - lower]);
    for lower in size / 2..seeds.len() {
        let mut others: Vec<usize> = (size / 2..seeds.len()).collect();
        others.sort_by_key(|other| other.abs_diff(lower));
        for other in others {
            if clashes(seeds, lower) {
                seeds.swap(lower, other);
                if clashes(seeds, lower) || clashes(seeds, other) {
                    seeds.swap(lower, other);
                }
            }
        }
    }
}
