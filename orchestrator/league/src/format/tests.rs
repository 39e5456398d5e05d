use std::collections::{BTreeMap, BTreeSet};

use mazearena_games::Score;
use mazearena_games::random::Random;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::points_table::RankBy;
use super::*;

const KINDS: [FormatKind; 7] = [
    FormatKind::RoundRobin,
    FormatKind::Swiss,
    FormatKind::Knockout,
    FormatKind::DoubleKnockout,
    FormatKind::GroupsKnockout,
    FormatKind::Gauntlet,
    FormatKind::TimeTrial,
];

/// A match that the seat `winner` won, or else a draw.
fn record(teams: &[TeamIndex], winner: Option<usize>) -> MatchRecord {
    let results = match winner {
        None => [TeamResult::Draw; 2],
        Some(0) => [TeamResult::Win, TeamResult::Loss],
        Some(_) => [TeamResult::Loss, TeamResult::Win],
    };
    MatchRecord {
        teams: teams.into(),
        finishes: results.map(TeamResult::finish).into(),
        scores: [Score::ZERO; 2].into(),
        absent: Vec::new(),
        is_void: false,
    }
}

fn higher_seed_wins(fixture: &Fixture) -> MatchRecord {
    let winner = if fixture.teams.last() < fixture.teams.first() {
        1
    } else {
        0
    };
    record(&fixture.teams, Some(winner))
}

/// Plays to the end, checking on the way that planning again changes nothing.
fn play_out(
    format: &Format,
    state: &mut CycleState,
    mut play: impl FnMut(&Fixture) -> MatchRecord,
) -> CyclePlan {
    loop {
        let plan = format.plan(state);
        state
            .swiss_rounds
            .extend(plan.new_swiss_rounds.iter().cloned());
        for slot in &plan.stale {
            state.records.remove(slot);
        }
        let again = format.plan(state);
        assert_eq!(
            (
                &again.fixtures,
                again.stale.len(),
                again.new_swiss_rounds.len()
            ),
            (&plan.fixtures, 0, 0)
        );
        if plan.fixtures.is_empty() {
            return plan;
        }
        for fixture in &plan.fixtures {
            assert!(
                fixture
                    .teams
                    .iter()
                    .all(|&team| state.statuses[team] == TeamStatus::Active)
            );
            assert_eq!(state.records.insert(fixture.slot, play(fixture)), None);
        }
    }
}

/// Each pairing's teams, by round and number.
fn pairings(state: &CycleState) -> BTreeMap<(u32, u32), [TeamIndex; 2]> {
    state
        .records
        .iter()
        .filter(|(slot, _)| slot.number == 1)
        .map(|(slot, record)| {
            let teams = [record.teams[0], record.teams[record.teams.len() - 1]];
            ((slot.round, slot.pairing), teams)
        })
        .collect()
}

fn champions(plan: &CyclePlan) -> Vec<TeamIndex> {
    (0..)
        .zip(plan.reach.as_ref().unwrap())
        .filter(|&(_, &reach)| reach == u32::MAX)
        .map(|(team, _)| team)
        .collect()
}

/// Each two teams that have met, however often.
fn meetings(state: &CycleState) -> BTreeSet<[TeamIndex; 2]> {
    let pairings = pairings(state).into_values();
    pairings.map(|[a, b]| [a.min(b), a.max(b)]).collect()
}

/// How many series a team has lost, apart from one for third place.
fn series_lost(plan: &CyclePlan, team: TeamIndex) -> usize {
    plan.bracket
        .iter()
        .filter(|series| series.teams.contains(&Some(team)) && series.winner != Some(team))
        .filter(|series| series.stage != "third place")
        .count()
}

#[test]
fn every_format_holds_for_2_to_65_entrants() {
    for kind in KINDS {
        for teams in 2..=65 {
            let case = format!("{kind:?} of {teams}");
            let format = Format {
                pairs: 1,
                third_place: teams % 2 == 0,
                ..Format::of(kind)
            };
            let mut state = CycleState::new(teams);
            let mut random = Random::new(teams as u64, "results");
            let plan = play_out(&format, &mut state, |fixture| {
                let winner = [Some(0), Some(1), None][random.below(3)];
                record(&fixture.teams, winner)
            });
            assert_all_play_and_none_twice_in_a_round(kind, &state, &case);
            if !kind.is_solo() {
                assert_seats_are_swapped(&state, &case);
            }
            assert_own_rules_hold(kind, &state, &plan, &case);
            assert_size_and_reach_when_seeds_hold(&format, teams, &case);
        }
    }
}

fn assert_all_play_and_none_twice_in_a_round(kind: FormatKind, state: &CycleState, case: &str) {
    let all = pairings(state);
    let turns: BTreeSet<(u32, TeamIndex)> = all
        .iter()
        .flat_map(|(&(round, _), pair)| pair.map(|team| (round, team)))
        .collect();
    assert_eq!(
        turns.len(),
        all.len() * Format::of(kind).seats(),
        "{case}: a team plays twice in a round"
    );
    let players: BTreeSet<TeamIndex> = turns.iter().map(|&(_, team)| team).collect();
    assert_eq!(players.len(), state.team_count(), "{case}");
}

fn assert_seats_are_swapped(state: &CycleState, case: &str) {
    for (slot, played) in &state.records {
        if slot.number % 2 == 1 {
            let mirror = &state.records[&Slot::new(slot.round, slot.pairing, slot.number + 1)];
            assert_eq!(
                mirror.teams[..],
                [played.teams[1], played.teams[0]],
                "{case}: seats are not swapped"
            );
        }
    }
}

/// What is true of one kind alone, once its cycle is over.
fn assert_own_rules_hold(kind: FormatKind, state: &CycleState, plan: &CyclePlan, case: &str) {
    let teams = state.team_count();
    let all = pairings(state);
    match kind {
        FormatKind::RoundRobin => {
            assert_eq!(all.len(), teams * (teams - 1) / 2, "{case}");
            assert_eq!(meetings(state).len(), all.len(), "{case}");
        }
        FormatKind::Gauntlet => {
            assert_eq!(all.len(), teams - 1, "{case}");
            assert!(all.values().all(|pair| pair[0] == 0), "{case}");
        }
        FormatKind::TimeTrial => assert_eq!(state.records.len(), teams, "{case}"),
        FormatKind::Swiss => {
            let rounds = &state.swiss_rounds;
            let byes: Vec<TeamIndex> = rounds.iter().filter_map(|round| round.bye).collect();
            assert_eq!(
                BTreeSet::from_iter(&byes).len(),
                rounds.len() * (teams % 2),
                "{case}: byes"
            );
            let credits = byes.iter().map(|&team| Credit {
                team,
                wins: 2,
                losses: 0,
                is_bye: true,
            });
            assert_eq!(plan.credits, credits.collect::<Vec<_>>(), "{case}");
            assert_eq!(meetings(state).len(), all.len(), "{case}: a rematch");
        }
        FormatKind::Knockout | FormatKind::DoubleKnockout => {
            let lives = if kind == FormatKind::DoubleKnockout {
                2
            } else {
                1
            };
            let mut survivors = state.teams();
            survivors.retain(|&team| series_lost(plan, team) != lives);
            assert_eq!(survivors, champions(plan), "{case}");
            assert_eq!(champions(plan).len(), 1, "{case}");
            assert!(series_lost(plan, champions(plan)[0]) < lives, "{case}");
        }
        FormatKind::GroupsKnockout => {
            assert_eq!(champions(plan).len(), 1, "{case}");
            assert_eq!(series_lost(plan, champions(plan)[0]), 0, "{case}");
        }
    }
}

fn assert_size_and_reach_when_seeds_hold(format: &Format, teams: usize, case: &str) {
    let mut state = CycleState::new(teams);
    let plan = play_out(format, &mut state, higher_seed_wins);
    let spare_final = if format.kind == FormatKind::DoubleKnockout {
        2
    } else {
        0
    };
    assert_eq!(
        format.match_count(teams),
        state.records.len() as u64 + spare_final,
        "{case}"
    );
    if let Some(reach) = plan.reach {
        assert!(
            reach[0] > reach[1] && reach[2..].iter().all(|&other| other < reach[1]),
            "{case}: {reach:?}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_swiss_as_long_as_a_round_robin_still_has_no_rematch(
        teams in 2..=9usize,
        seed in 0..1000u64,
    ) {
        let format = Format { pairs: 1, rounds: Some(teams as u32 - 1), ..Format::of(FormatKind::Swiss) };
        let mut state = CycleState::new(teams);
        let mut random = Random::new(seed, "results");
        play_out(&format, &mut state, |fixture| record(&fixture.teams, Some(random.below(2))));
        prop_assert_eq!(meetings(&state).len(), teams / 2 * (teams - 1));
    }

    #[test]
    fn any_format_ends_whoever_leaves_and_whatever_is_replayed(
        kind in 0..KINDS.len(),
        teams in 2..=20usize,
        seed in 0..1000u64,
    ) {
        let format = Format { pairs: 1, third_place: true, ..Format::of(KINDS[kind]) };
        let statuses = [TeamStatus::Active, TeamStatus::Withdrawn, TeamStatus::Disqualified];
        let mut state = CycleState::new(teams);
        let mut random = Random::new(seed, "results");
        for _ in 0..5 {
            let plan = play_out(&format, &mut state, |fixture| {
                record(&fixture.teams, Some(random.below(2)))
            });
            prop_assert!(plan.reach.is_none() || champions(&plan).len() == 1);
            let status = statuses[random.below(3)];
            state.statuses[random.below(teams)] = status;
            let replayed = random.below(state.records.len().max(1));
            if let Some(slot) = state.records.keys().nth(replayed).copied() {
                state.records.remove(&slot);
            }
        }
    }
}

#[test]
fn the_best_seeds_get_the_byes_and_third_place_is_played() {
    let format = Format {
        third_place: true,
        ..Format::of(FormatKind::Knockout)
    };
    let mut state = CycleState::new(6);
    let plan = play_out(&format, &mut state, higher_seed_wins);
    assert_eq!(
        pairings(&state).into_values().collect::<Vec<_>>(),
        [[3, 4], [2, 5], [0, 3], [1, 2], [3, 2], [0, 1]]
    );
    let reach = plan.reach.unwrap();
    assert!(
        reach[..5].is_sorted_by(|a, b| a > b) && reach[4] == reach[5],
        "{reach:?}"
    );
}

#[test]
fn a_level_series_plays_on_up_to_its_cap_and_then_falls_to_score_and_seed() {
    let format = Format {
        pairs: 1,
        extra_pairs: 2,
        ..Format::of(FormatKind::Knockout)
    };
    let decide = |play: &dyn Fn(&Fixture) -> MatchRecord| {
        let mut state = CycleState::new(2);
        let series = play_out(&format, &mut state, play).bracket.remove(0);
        (
            state.records.len(),
            series.winner.unwrap(),
            series.decided_by.unwrap(),
        )
    };
    assert_eq!(
        decide(&|fixture| record(&fixture.teams, (fixture.slot.number == 4).then_some(0))),
        (4, 1, "points")
    );
    assert_eq!(
        decide(&|fixture| MatchRecord {
            scores: fixture
                .teams
                .iter()
                .map(|&team| Score::from(team as i64))
                .collect(),
            ..record(&fixture.teams, Some(0))
        }),
        (6, 1, "score")
    );
    assert_eq!(
        decide(&|fixture| record(&fixture.teams, None)),
        (6, 0, "seed")
    );
}

#[test]
fn a_changed_winner_makes_stale_all_that_depended_on_it_and_nothing_else() {
    let format = Format {
        pairs: 1,
        ..Format::of(FormatKind::Knockout)
    };
    let mut state = CycleState::new(8);
    play_out(&format, &mut state, higher_seed_wins);
    let first = Slot {
        round: 1,
        pairing: 2,
        number: 1,
    };
    state.records.remove(&first);
    assert_eq!(format.plan(&state).stale, []);
    state.records.insert(first, record(&[3, 4], Some(1)));
    state
        .records
        .get_mut(&Slot { number: 2, ..first })
        .unwrap()
        .is_void = true;
    let stale: Vec<_> = format
        .plan(&state)
        .stale
        .iter()
        .map(|slot| (slot.round, slot.pairing))
        .collect();
    assert_eq!(stale, [(2, 1), (2, 1), (3, 1), (3, 1)]);
}

#[test]
fn group_mates_do_not_meet_again_at_once() {
    for teams in [8, 12, 16, 20, 28] {
        let format = Format {
            pairs: 1,
            ..Format::of(FormatKind::GroupsKnockout)
        };
        let mut state = CycleState::new(teams);
        play_out(&format, &mut state, higher_seed_wins);
        let early: Vec<_> = pairings(&state)
            .into_iter()
            .filter(|&((round, _), _)| round <= 4)
            .map(|(_, [a, b])| [a.min(b), a.max(b)])
            .collect();
        assert_eq!(
            early.iter().collect::<BTreeSet<_>>().len(),
            early.len(),
            "{teams}"
        );
    }
}

#[test]
fn level_teams_are_split_by_head_to_head_before_score() {
    let mut table = PointsTable::new(3, [1.0, 0.5, 0.0]);
    table.add(&record(&[1, 0], Some(0)));
    table.add(&MatchRecord {
        scores: [50, 0].map(Score::from).into(),
        ..record(&[0, 2], Some(0))
    });
    let placings = table.ranking(&[0, 1, 2], RankBy::Points).placings();
    let order: Vec<_> = placings
        .iter()
        .map(|placing| (placing.index, placing.ahead_on))
        .collect();
    assert_eq!(
        order,
        [
            (1, Some(Measure::HeadToHead)),
            (0, Some(Measure::Points)),
            (2, None)
        ]
    );
}
