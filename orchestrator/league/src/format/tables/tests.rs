use std::collections::{BTreeMap, BTreeSet};

use mazearena_games::Score;
use mazearena_games::random::Random;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::design;
use crate::format::*;

const KINDS: [FormatKind; 3] = [
    FormatKind::RoundRobin,
    FormatKind::Swiss,
    FormatKind::Knockout,
];

fn format_of(kind: FormatKind, seats: usize) -> Format {
    Format {
        pairing_size: seats,
        pairs: 1,
        advance: seats as u32 / 2,
        ..Format::of(kind)
    }
}

/// A match in which each team has the rank that `rank_of` gives it.
fn record(fixture: &Fixture, mut rank_of: impl FnMut(TeamIndex) -> usize) -> MatchRecord {
    let finish = |&team: &TeamIndex| Finish::Rank(rank_of(team) as u32);
    MatchRecord {
        teams: fixture.teams.clone(),
        finishes: fixture.teams.iter().map(finish).collect(),
        scores: fixture.teams.iter().map(|_| Score::ZERO).collect(),
        absent: fixture.absent.clone(),
        is_void: false,
    }
}

fn seeds_hold(fixture: &Fixture) -> MatchRecord {
    record(fixture, |team| team)
}

/// Plays to the end, checking on the way that planning again changes nothing.
fn play_out(
    format: &Format,
    state: &mut CycleState,
    mut play: impl FnMut(&Fixture) -> MatchRecord,
) -> CyclePlan {
    loop {
        let plan = format.plan(state);
        state.swiss_rounds.extend(plan.new_swiss_rounds.clone());
        for slot in &plan.stale {
            state.records.remove(slot);
        }
        let again = format.plan(state);
        assert_eq!(again.fixtures, plan.fixtures);
        assert!(again.stale.is_empty() && again.new_swiss_rounds.is_empty());
        if plan.fixtures.is_empty() {
            return plan;
        }
        for fixture in &plan.fixtures {
            for team in &fixture.teams {
                assert_eq!(fixture.absent.contains(team), !state.is_active(*team));
            }
            assert_eq!(state.records.insert(fixture.slot, play(fixture)), None);
        }
    }
}

/// Each table's teams, after its round.
fn tables(state: &CycleState) -> Vec<(u32, Vec<TeamIndex>)> {
    let firsts = state.records.iter().filter(|(slot, _)| slot.number == 1);
    firsts
        .map(|(slot, record)| (slot.round, record.teams.to_vec()))
        .collect()
}

/// The fewest and the most tables that any two teams share.
fn meeting_range(tables: &[Vec<TeamIndex>], teams: usize) -> (u32, u32) {
    let mut meetings = vec![vec![0; teams]; teams];
    for table in tables {
        for &team in table {
            for &other in table {
                meetings[team][other] += 1;
            }
        }
    }
    let counts = || (0..teams).flat_map(|team| &meetings[team][..team]);
    (*counts().min().unwrap(), *counts().max().unwrap())
}

fn champions(plan: &CyclePlan) -> Vec<TeamIndex> {
    let reach = plan.reach.as_ref().unwrap();
    Vec::from_iter((0..reach.len()).filter(|&team| reach[team] == u32::MAX))
}

/// By team, how often it has had each seat.
fn seat_counts(state: &CycleState, seats: usize) -> Vec<Vec<usize>> {
    let mut counts = vec![vec![0; seats]; state.team_count()];
    for record in state.records.values() {
        for (seat, &team) in record.teams.iter().enumerate() {
            counts[team][seat] += 1;
        }
    }
    counts
}

#[test]
fn every_format_fills_its_tables_and_rotates_the_seats() {
    for kind in KINDS {
        for seats in [3, 4, 5, 8] {
            for teams in seats..=40 {
                let case = format!("{kind:?} of {teams} with {seats} seats");
                let format = format_of(kind, seats);
                let mut state = CycleState::new(teams);
                let mut random = Random::new(teams as u64, "results");
                let play = |fixture: &Fixture| record(fixture, |_| random.below(seats));
                let plan = play_out(&format, &mut state, play);

                let mut turns = BTreeSet::new();
                for (round, table) in tables(&state) {
                    assert_eq!(table.len(), seats, "{case}");
                    let is_free = |&team: &TeamIndex| turns.insert((round, team));
                    assert!(table.iter().all(is_free), "{case}: twice in a round");
                }
                let counts = seat_counts(&state, seats);
                for own in &counts {
                    assert!(own[0] > 0 && own.iter().all(|&n| n == own[0]), "{case}");
                }
                let fewest = counts.iter().min().unwrap()[0];
                let most = counts.iter().max().unwrap()[0];
                match kind {
                    FormatKind::RoundRobin => assert_eq!(fewest, most, "{case}"),
                    FormatKind::Swiss => assert!(most - fewest <= 1, "{case}"),
                    _ => assert_eq!(champions(&plan).len(), 1, "{case}"),
                }

                let mut state = CycleState::new(teams);
                play_out(&format, &mut state, seeds_hold);
                let played = state.records.len() as u64;
                assert_eq!(format.match_count(teams), played, "{case}");
            }
        }
    }
}

#[test]
fn a_seat_order_can_be_undone_and_neighbours_change_from_seed_to_seed() {
    let orders = (1..=8).map(|number| {
        let slot = Slot::new(1, 1, number);
        let seated = slot.seat_order(&[0, 1, 2, 3]);
        assert_eq!(slot.pairing_order(&seated)[..], [0, 1, 2, 3]);
        seated.iter().map(usize::to_string).collect::<String>()
    });
    assert_eq!(
        orders.collect::<Vec<_>>().join(" "),
        "0123 1230 2301 3012 0321 3210 2103 1032"
    );
}

#[test]
fn in_a_round_robin_all_meet_and_none_much_more_than_others() {
    for seats in 3..=8 {
        for teams in seats..=120 {
            let (fewest, most) = meeting_range(&design::tables(teams, seats), teams);
            let case = format!("{teams} teams, {seats} seats");
            assert!(fewest >= 1 && most <= fewest + 2, "{case}");
        }
    }
}

#[test]
fn a_round_robins_tables_are_few_and_are_the_same_in_every_version() {
    assert_eq!(meeting_range(&design::tables(7, 3), 7), (1, 1));
    assert_eq!(meeting_range(&design::tables(13, 4), 13), (1, 1));
    let sizes = [4, 8, 16, 30, 100, 1000].map(|teams| design::tables(teams, 4).len());
    assert_eq!(sizes, [1, 8, 32, 120, 1000, 88_000]);
    let firsts: Vec<_> = design::tables(30, 4).into_iter().step_by(30).collect();
    assert_eq!(
        firsts,
        [
            [0, 1, 3, 7],
            [0, 5, 13, 14],
            [0, 10, 12, 19],
            [0, 15, 3, 11]
        ]
    );
}

#[test]
fn a_swiss_avoids_rematches_and_then_seats_the_leaders_together() {
    let format = Format {
        rounds: Some(3),
        ..format_of(FormatKind::Swiss, 4)
    };
    let mut state = CycleState::new(32);
    play_out(&format, &mut state, seeds_hold);
    let all: Vec<_> = tables(&state).into_iter().map(|(_, own)| own).collect();
    assert_eq!(meeting_range(&all, 32), (0, 1));
    assert_eq!(all[0], [0, 15, 16, 31]);
    assert_eq!(all[8], [0, 1, 2, 3]);
}

#[test]
fn a_swiss_bye_goes_to_the_lowest_teams_and_is_worth_an_average_result() {
    let format = Format {
        rounds: Some(1),
        points: [1.0, 0.0, -1.0],
        ..format_of(FormatKind::Swiss, 4)
    };
    let plan = play_out(&format, &mut CycleState::new(6), seeds_hold);
    let mut table = PointsTable::new(6, format.points);
    for &credit in &plan.credits {
        table.credit(credit);
    }
    let byes = [3, 4, 5].map(|team| (table.totals(team).byes, table.points(team)));
    assert_eq!(byes, [(0, 0.0), (6, 0.0), (6, 0.0)]);
}

#[test]
fn points_apply_against_each_other_seat() {
    let fixture = Fixture::new(Slot::new(1, 1, 1), &[0, 1, 2, 3]);
    let mut table = PointsTable::new(4, [3.0, 1.0, 0.0]);
    table.add(&record(&fixture, |team| [1, 2, 2, 4][team]));
    assert_eq!(
        [0, 1, 2, 3].map(|own| table.points(own)),
        [9.0, 4.0, 4.0, 0.0]
    );
    assert_eq!(table.totals(1).played, 1);
}

#[test]
fn a_table_plays_on_without_a_team_that_has_left_and_again_when_it_is_back() {
    let format = format_of(FormatKind::RoundRobin, 4);
    let mut state = CycleState::new(4);
    state.statuses[0] = TeamStatus::Withdrawn;
    let plan = play_out(&format, &mut state, seeds_hold);
    assert_eq!(state.records.len(), 4);
    assert_eq!(plan.credits, [1, 2, 3].map(|own| Credit::walkovers(own, 4)));

    state.statuses[0] = TeamStatus::Active;
    let plan = format.plan(&state);
    assert_eq!((plan.stale.len(), plan.fixtures.len()), (4, 4));
}

#[test]
fn a_disqualified_teams_matches_still_count_among_the_others() {
    let format = format_of(FormatKind::Knockout, 4);
    let mut state = CycleState::new(4);
    play_out(&format, &mut state, seeds_hold);
    state.statuses[0] = TeamStatus::Disqualified;
    let plan = format.plan(&state);
    assert!(plan.fixtures.is_empty() && plan.stale.is_empty());
    let teams = plan.table_rounds[0].tables[0].teams.iter();
    let points: Vec<_> = teams.map(|team| (team.id, team.points)).collect();
    assert_eq!(points, [(1, 12.0), (2, 8.0), (3, 4.0), (0, 0.0)]);
}

/// Each round's byes, tables, places and extra places.
fn shape(format: &Format, teams: usize) -> Vec<[usize; 4]> {
    let rounds = format.plan(&CycleState::new(teams)).table_rounds;
    let size = |own: &TableRound| {
        [
            own.byes.len(),
            own.tables.len(),
            own.places,
            own.extra_places,
        ]
    };
    rounds.iter().map(size).collect()
}

#[test]
fn each_round_of_a_knockout_sends_on_just_enough_to_fill_the_next() {
    let mut format = format_of(FormatKind::Knockout, 4);
    let last = [0, 1, 1, 0];
    assert_eq!(shape(&format, 16), [[0, 4, 2, 0], [0, 2, 2, 0], last]);
    assert_eq!(shape(&format, 12), [[0, 3, 2, 2], [0, 2, 2, 0], last]);
    assert_eq!(shape(&format, 6), [[2, 1, 2, 0], last]);
    format.advance = 1;
    assert_eq!(shape(&format, 16), [[0, 4, 1, 0], last]);
}

#[test]
fn a_knockout_keeps_table_mates_apart_and_its_final_gives_the_first_places() {
    let mut state = CycleState::new(16);
    let plan = play_out(&format_of(FormatKind::Knockout, 4), &mut state, seeds_hold);
    let early = tables(&state).into_iter().filter(|(round, _)| *round < 3);
    let early: Vec<_> = early.map(|(_, teams)| teams).collect();
    assert_eq!(meeting_range(&early, 16), (0, 1));
    assert_eq!(
        [0, 1, 2, 3, 4, 15].map(|team| plan.describe_reach(team).unwrap()),
        [
            "winner",
            "second place",
            "third place",
            "fourth place",
            "semi-final",
            "quarter-final"
        ]
    );
}

#[test]
fn an_extra_place_goes_to_the_team_with_the_most_points_at_its_own_table() {
    // The tables are 0, 5, 6, 11; 1, 4, 7, 10; and 2, 3, 8, 9. Only 6 fails to beat the last team
    // in every match.
    let plan = play_out(
        &format_of(FormatKind::Knockout, 4),
        &mut CycleState::new(12),
        |fixture| match fixture.slot.number {
            1 => record(fixture, |team| if team == 6 { 11 } else { team }),
            _ => seeds_hold(fixture),
        },
    );
    let thirds = plan.table_rounds[0].tables.iter().map(|own| &own.teams[2]);
    let through: BTreeMap<_, _> = thirds
        .map(|team| (team.id, team.through.unwrap()))
        .collect();
    assert_eq!(through, [(6, false), (7, true), (8, true)].into());
}

#[test]
fn a_table_plays_on_only_while_it_is_level_where_that_matters() {
    let format = Format {
        extra_pairs: 2,
        ..format_of(FormatKind::Knockout, 4)
    };
    let decide = |play: &dyn Fn(&Fixture) -> MatchRecord| {
        let mut state = CycleState::new(4);
        let plan = play_out(&format, &mut state, play);
        let decided_by = plan.table_rounds[0].tables[0].decided_by.unwrap();
        (state.records.len(), champions(&plan)[0], decided_by)
    };
    let level_below = |fixture: &Fixture| record(fixture, |team| usize::from(team != 2));
    assert_eq!(decide(&level_below), (4, 2, "points"));
    assert_eq!(decide(&|fixture| record(fixture, |_| 1)), (12, 0, "seed"));
    let on_score = |fixture: &Fixture| MatchRecord {
        scores: fixture
            .teams
            .iter()
            .map(|&own| (own as i64).into())
            .collect(),
        ..record(fixture, |_| 1)
    };
    assert_eq!(decide(&on_score), (12, 3, "score"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn tables_end_whoever_leaves_and_whatever_is_replayed(
        kind in 0..KINDS.len(),
        seats in 3..=5usize,
        spare_teams in 0..=14usize,
        advance in 1..=4u32,
        seed in 0..1000u64,
    ) {
        let advance = advance.min(seats as u32 - 1);
        let format = Format { advance, ..format_of(KINDS[kind], seats) };
        let teams = seats + spare_teams;
        let statuses = [TeamStatus::Active, TeamStatus::Withdrawn, TeamStatus::Disqualified];
        let mut state = CycleState::new(teams);
        let mut random = Random::new(seed, "results");
        for _ in 0..8 {
            let plan = play_out(&format, &mut state, |fixture| {
                record(fixture, |_| random.below(seats))
            });
            prop_assert!(plan.reach.is_none() || champions(&plan).len() == 1);
            prop_assert_eq!(plan.matches_left(), 0);
            state.statuses[random.below(teams)] = statuses[random.below(3)];
            let replayed = random.below(state.records.len().max(1));
            if let Some(slot) = state.records.keys().nth(replayed).copied() {
                state.records.remove(&slot);
            }
        }
    }
}
