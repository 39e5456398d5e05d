//! A knockout of tables: the best of each table go on, until one table is left.

use super::knockout_table::{Performance, TableMatches};
use crate::format::bracket::STILL_IN;
use crate::format::definition::TableFormat;
use crate::format::groups_knockout::group_of;
use crate::format::planner::Planner;
use crate::format::settings::Format;
use crate::format::slot::{Slot, TeamIndex};
use crate::format::table_bracket::{KnockoutTable, TableRound, TableTeam};

pub(in crate::format) const DEFINITION: TableFormat = TableFormat {
    most_tables: |format, teams| {
        let rounds = round_sizes(format, teams);
        rounds.iter().map(|size| size.tables as u64).sum()
    },
    plan,
};

/// The size of one round, which does not depend on any result.
#[derive(Clone, Copy)]
struct RoundSize {
    tables: usize,
    byes: usize,
    /// How many teams go on from all its tables together.
    qualifiers: usize,
}

/// A team that has reached a round.
#[derive(Clone, Copy)]
struct Qualifier {
    team: TeamIndex,
    /// Its table in the round before, if it played in that.
    from_pairing: Option<u32>,
}

/// One table of a round, as it stands.
struct Contest {
    order: Vec<Performance>,
    is_over: bool,
}

/// Only the first round has byes, since each round sends on just enough teams to fill the next.
fn round_sizes(format: &Format, teams: usize) -> Vec<RoundSize> {
    let seats = format.seats();
    let mut sizes = Vec::new();
    let mut tables = teams / seats;
    let mut byes = teams % seats;
    while tables > 1 || byes > 0 {
        let wanted = (tables * format.advance as usize).div_ceil(seats);
        let for_winners_and_byes = (tables + byes).div_ceil(seats);
        let next_tables = wanted.min(tables - 1).max(for_winners_and_byes);
        sizes.push(RoundSize {
            tables,
            byes,
            qualifiers: next_tables * seats - byes,
        });
        tables = next_tables;
        byes = 0;
    }
    sizes.push(RoundSize {
        tables: 1,
        byes: 0,
        qualifiers: 1,
    });
    sizes
}

fn stage_name(later_rounds: usize, teams: usize) -> String {
    match later_rounds {
        0 => "final".into(),
        1 => "semi-final".into(),
        2 => "quarter-final".into(),
        _ => format!("round of {teams}"),
    }
}

fn plan(planner: &mut Planner<'_>) {
    let seats = planner.format.seats();
    let sizes = round_sizes(planner.format, planner.state.team_count());
    let entered = |team| Qualifier {
        team,
        from_pairing: None,
    };
    let mut field: Option<Vec<_>> = Some(planner.state.teams().into_iter().map(entered).collect());
    let mut is_stale = false;
    for (number, &size) in (1..).zip(&sizes) {
        let later_rounds = sizes.len() - number as usize;
        let mut round = TableRound {
            round: number,
            stage: stage_name(later_rounds, size.tables * seats + size.byes),
            places: size.qualifiers / size.tables,
            extra_places: size.qualifiers % size.tables,
            byes: Vec::new(),
            tables: Vec::new(),
        };
        match &field {
            Some(known) => {
                let (byes, playing) = known.split_at(size.byes);
                round.byes = byes.iter().map(|bye| bye.team).collect();
                is_stale = add_tables(planner, &mut round, &deal(playing, seats), is_stale);
                field = qualifiers(&round);
            }
            None => add_unknown_tables(planner, &mut round, size.tables, is_stale),
        }
        planner.plan.table_rounds.push(round);
    }
    planner.plan.reach = Some(reach(
        &planner.plan.table_rounds,
        planner.state.team_count(),
    ));
}

/// Deals the teams, best first, back and forth between the tables. Where it can, it keeps apart
/// those that have just shared one. Each table is in the order of entry.
fn deal(field: &[Qualifier], seats: usize) -> Vec<Vec<TeamIndex>> {
    let table_count = field.len() / seats;
    let mut tables: Vec<Vec<Qualifier>> = vec![Vec::new(); table_count];
    for (place, &qualifier) in field.iter().enumerate() {
        let is_mate = |other: &&Qualifier| {
            other.from_pairing.is_some() && other.from_pairing == qualifier.from_pairing
        };
        let cost = |&index: &usize| {
            let mates = tables[index].iter().filter(is_mate).count();
            let detour = index.abs_diff(group_of(place, table_count));
            (tables[index].len(), mates, detour)
        };
        let chosen = (0..table_count).min_by_key(cost).unwrap_or_default();
        tables[chosen].push(qualifier);
    }
    let teams_of = |table: &Vec<Qualifier>| {
        let mut teams: Vec<TeamIndex> = table.iter().map(|own| own.team).collect();
        teams.sort_unstable();
        teams
    };
    tables.iter().map(teams_of).collect()
}

/// Fills in a round whose teams are known. Returns whether the rounds after it are stale.
fn add_tables(
    planner: &mut Planner<'_>,
    round: &mut TableRound,
    tables: &[Vec<TeamIndex>],
    is_round_stale: bool,
) -> bool {
    let mut cuts = vec![round.places];
    if round.extra_places > 0 {
        cuts.push(round.places + 1);
    }
    let mut is_any_stale = false;
    let mut contests = Vec::new();
    for (pairing, teams) in (1..).zip(tables) {
        let first = Slot::new(round.round, pairing, 1);
        let is_stale = is_round_stale || was_played_by_others(planner, first, teams);
        is_any_stale |= is_stale;
        let matches = TableMatches::gather(planner, first, teams, &cuts, is_stale);
        let is_over = matches.unplayed.is_empty();
        if is_stale {
            planner.mark_stale_after(Slot::new(round.round, pairing, 0));
        } else if is_over {
            // A changed result can decide a table before extra pairs that it has already played.
            planner.mark_stale_after(Slot::new(round.round, pairing, matches.count));
        }
        let order = matches.order(planner.state);
        contests.push(Contest { order, is_over });
        planner.plan.fixtures.extend(matches.unplayed);
    }
    let extra = extra_qualifiers(round, &contests);
    for (pairing, contest) in (1..).zip(&contests) {
        let table = describe(round, pairing, contest, extra.as_deref());
        round.tables.push(table);
    }
    is_any_stale
}

fn add_unknown_tables(
    planner: &mut Planner<'_>,
    round: &mut TableRound,
    count: usize,
    is_stale: bool,
) {
    planner.expect_later_pairings(count);
    for pairing in 1..=count as u32 {
        if is_stale {
            planner.mark_stale_after(Slot::new(round.round, pairing, 0));
        }
        round.tables.push(KnockoutTable {
            pairing,
            teams: Vec::new(),
            decided_by: None,
        });
    }
}

/// Whether the table whose first match is `first` has a match that `teams` would not have played.
fn was_played_by_others(planner: &Planner<'_>, first: Slot, teams: &[TeamIndex]) -> bool {
    let mut records = planner.state.records_of_pairing(first.round, first.pairing);
    records.any(|(slot, record)| record.teams != slot.seat_order(teams))
}

/// The teams that take a round's extra places, once that is known.
fn extra_qualifiers(round: &TableRound, contests: &[Contest]) -> Option<Vec<TeamIndex>> {
    if round.extra_places > 0 && !contests.iter().all(|contest| contest.is_over) {
        return None;
    }
    let next_best = contests.iter().map(|contest| contest.order[round.places]);
    let mut candidates: Vec<Performance> = next_best.collect();
    candidates.sort_by(|a, b| a.compare(b).0);
    candidates.truncate(round.extra_places);
    Some(candidates.iter().map(|own| own.team).collect())
}

fn describe(
    round: &TableRound,
    pairing: u32,
    Contest { order, is_over }: &Contest,
    extra_qualifiers: Option<&[TeamIndex]>,
) -> KnockoutTable {
    let mut teams = Vec::new();
    for (place, own) in order.iter().enumerate() {
        let through = if !is_over {
            None
        } else if place == round.places {
            extra_qualifiers.map(|extra| extra.contains(&own.team))
        } else {
            Some(place < round.places)
        };
        teams.push(TableTeam {
            id: own.team,
            seed: own.team + 1,
            points: own.points,
            score: own.score,
            through,
        });
    }
    let (_, decider) = order[round.places - 1].compare(&order[round.places]);
    KnockoutTable {
        pairing,
        teams,
        decided_by: is_over.then_some(decider),
    }
}

/// The teams that go on from a round that is over: the byes, then the winners, and so on.
fn qualifiers(round: &TableRound) -> Option<Vec<Qualifier>> {
    let mut by_place = Vec::new();
    for &team in &round.byes {
        by_place.push((0, team, None));
    }
    for table in &round.tables {
        for (place, team) in (1..).zip(&table.teams) {
            if team.through? {
                by_place.push((place, team.id, Some(table.pairing)));
            }
        }
    }
    by_place.sort_unstable();
    let qualifier = |(_, team, from_pairing)| Qualifier { team, from_pairing };
    Some(by_place.into_iter().map(qualifier).collect())
}

/// By team. Those that go out in one round are level, except that the final gives each its place.
fn reach(rounds: &[TableRound], team_count: usize) -> Vec<u32> {
    let mut reach = vec![STILL_IN; team_count];
    for round in rounds {
        let is_final = round.round as usize == rounds.len();
        for table in &round.tables {
            for (teams_below, team) in (0..).zip(table.teams.iter().rev()) {
                if team.through == Some(false) {
                    reach[team.id] = round.round + if is_final { teams_below } else { 0 };
                }
            }
        }
    }
    reach
}
