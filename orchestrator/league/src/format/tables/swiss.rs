//! A Swiss of tables: each round seats teams with those that they have met least, and among those
//! with the nearest in points.

use crate::format::definition::TableFormat;
use crate::format::groups_knockout::group_of;
use crate::format::planner::Planner;
use crate::format::points_table::Credit;
use crate::format::slot::TeamIndex;
use crate::format::state::SwissRound;
use crate::format::swiss::{next_round, round_count};

pub(in crate::format) const DEFINITION: TableFormat = TableFormat {
    most_tables: |format, teams| {
        u64::from(round_count(format, teams)) * (teams / format.seats()) as u64
    },
    plan,
};

/// Outweighs any sum of differences in points.
const REMATCH_COST: u64 = 1 << 34;
/// What it costs to seat the first team with the last.
const POINTS_APART_COST: f64 = 1e6;

fn plan(planner: &mut Planner<'_>) {
    let seats = planner.format.seats();
    let mut earlier: Vec<SwissRound> = Vec::new();
    for number in 1..=round_count(planner.format, planner.state.team_count()) {
        let draw = |planner: &Planner<'_>| draw_round(planner, &earlier);
        let Some(round) = next_round(planner, number, draw) else {
            continue;
        };
        for (pairing, teams) in (1..).zip(&round.pairings) {
            planner.add_table(number, pairing, teams);
        }
        // Several teams may sit out each round, so a bye is worth an average result and no more.
        let comparisons = planner.format.matches_per_pairing() * (seats as u32 - 1);
        for &team in &round.byes {
            planner.credit(Credit {
                team,
                wins: comparisons / 2,
                losses: comparisons / 2,
                is_bye: true,
            });
        }
        earlier.push(round);
    }
}

fn draw_round(planner: &Planner<'_>, earlier: &[SwissRound]) -> SwissRound {
    let seats = planner.format.seats();
    let points = |team: &TeamIndex| planner.table.points(*team);
    let mut field = field(planner);
    field.sort_by(|a, b| points(b).total_cmp(&points(a)));
    let byes = choose_byes(&field, field.len() % seats, earlier);
    field.retain(|team| !byes.contains(team));

    let mut tables = if earlier.is_empty() {
        deal(&field, field.len() / seats)
    } else {
        field.chunks(seats).map(Vec::from).collect()
    };
    SeatingCosts::new(planner, earlier).improve(&mut tables);
    for table in &mut tables {
        table.sort_unstable();
    }
    SwissRound {
        pairings: tables,
        bye: None,
        byes,
    }
}

/// The active teams. If they are too few for a table, teams that have left hold the other seats.
fn field(planner: &Planner<'_>) -> Vec<TeamIndex> {
    let state = planner.state;
    let teams = state.teams().into_iter();
    let (mut field, left): (Vec<_>, Vec<_>) = teams.partition(|&team| state.is_active(team));
    let missing = planner.format.seats().saturating_sub(field.len());
    field.extend(left.into_iter().take(missing));
    field
}

/// The lowest of the teams that have had the fewest. `field` is in the order of points.
fn choose_byes(field: &[TeamIndex], count: usize, earlier: &[SwissRound]) -> Vec<TeamIndex> {
    let mut candidates: Vec<TeamIndex> = field.iter().rev().copied().collect();
    candidates.sort_by_cached_key(|team| {
        let sat_out = earlier.iter().filter(|round| round.byes.contains(team));
        sat_out.count()
    });
    candidates.truncate(count);
    candidates
}

/// Deals the seeds back and forth, so that the tables are about as strong as each other.
fn deal(field: &[TeamIndex], table_count: usize) -> Vec<Vec<TeamIndex>> {
    let mut tables = vec![Vec::new(); table_count];
    for (place, &team) in field.iter().enumerate() {
        tables[group_of(place, table_count)].push(team);
    }
    tables
}

/// By team and team: how unwelcome it is that they share a table.
struct SeatingCosts(Vec<Vec<u64>>);

impl SeatingCosts {
    fn new(planner: &Planner<'_>, earlier: &[SwissRound]) -> SeatingCosts {
        let teams = planner.state.teams();
        let mut meetings = vec![vec![0u64; teams.len()]; teams.len()];
        for table in earlier.iter().flat_map(|round| &round.pairings) {
            for &team in table {
                for &other in table {
                    meetings[team][other] += 1;
                }
            }
        }
        let points: Vec<f64> = teams.iter().map(|&t| planner.table.points(t)).collect();
        let most = points.iter().copied().fold(f64::MIN, f64::max);
        let least = points.iter().copied().fold(f64::MAX, f64::min);
        let spread = (most - least).max(f64::MIN_POSITIVE);
        let cost = |team: TeamIndex, other: TeamIndex| {
            let apart = (points[team] - points[other]) / spread;
            REMATCH_COST * meetings[team][other].pow(2) + (POINTS_APART_COST * apart * apart) as u64
        };
        let row = |&team: &TeamIndex| teams.iter().map(|&other| cost(team, other)).collect();
        SeatingCosts(teams.iter().map(row).collect())
    }

    /// What it costs to put `team` in one seat of `table`, in place of the team that is there.
    fn of_seat(&self, team: TeamIndex, table: &[TeamIndex], seat: usize) -> u64 {
        let others = table.iter().filter(|&&other| other != table[seat]);
        others.map(|&other| self.0[team][other]).sum()
    }

    /// Swaps teams between tables until no swap lowers the cost.
    fn improve(&self, tables: &mut [Vec<TeamIndex>]) {
        let mut has_swapped = true;
        while has_swapped {
            has_swapped = false;
            for index in 1..tables.len() {
                let (higher, lower) = tables.split_at_mut(index);
                for table in higher.iter_mut().rev() {
                    has_swapped |= self.swap_between(table, &mut lower[0]);
                }
            }
        }
    }

    /// Makes each swap that lowers the cost, and returns whether there was one.
    fn swap_between(&self, first: &mut [TeamIndex], second: &mut [TeamIndex]) -> bool {
        let mut has_swapped = false;
        for a in (0..first.len()).rev() {
            for b in 0..second.len() {
                let now = self.of_seat(first[a], first, a) + self.of_seat(second[b], second, b);
                let swapped = self.of_seat(second[b], first, a) + self.of_seat(first[a], second, b);
                if swapped < now {
                    std::mem::swap(&mut first[a], &mut second[b]);
                    has_swapped = true;
                }
            }
        }
        has_swapped
    }
}
