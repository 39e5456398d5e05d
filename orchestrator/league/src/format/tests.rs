use std::collections::{BTreeMap, BTreeSet};

use mazearena_games::random::Random;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const KINDS: [Kind; 7] = [
    Kind::RoundRobin,
    Kind::Swiss,
    Kind::Knockout,
    Kind::DoubleKnockout,
    Kind::GroupsKnockout,
    Kind::Gauntlet,
    Kind::TimeTrial,
];

fn record(teams: [Team; 2], winner: Option<usize>) -> Record {
    let mark = |seat| {
        winner.map_or(Mark::Draw, |winner| {
            if winner == seat {
                Mark::Win
            } else {
                Mark::Loss
            }
        })
    };
    Record {
        teams,
        marks: [mark(0), mark(1)],
        scores: [0, 0],
        is_void: false,
    }
}

fn higher_seed_wins(fixture: &Fixture) -> Record {
    record(
        fixture.teams,
        Some(usize::from(fixture.teams[1] < fixture.teams[0])),
    )
}

fn fresh(teams: usize) -> State {
    State {
        teams: vec![Standing::Active; teams],
        ..State::default()
    }
}

/// Plays to the end, checking on the way that planning again changes nothing.
fn play_out(format: &Format, state: &mut State, mut play: impl FnMut(&Fixture) -> Record) -> Plan {
    loop {
        let plan = format.plan(state);
        state.draws.extend(plan.new_draws.iter().cloned());
        plan.stale
            .iter()
            .for_each(|slot| _ = state.records.remove(slot));
        let again = format.plan(state);
        assert_eq!(
            (&again.fixtures, again.stale.len(), again.new_draws.len()),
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
                    .all(|&team| state.teams[team] == Standing::Active)
            );
            assert_eq!(state.records.insert(fixture.slot, play(fixture)), None);
        }
    }
}

/// Each pairing's teams, by round and number.
fn pairings(state: &State) -> BTreeMap<(u32, u32), [Team; 2]> {
    state
        .records
        .iter()
        .filter(|(slot, _)| slot.number == 1)
        .map(|(slot, record)| ((slot.round, slot.pairing), record.teams))
        .collect()
}

fn champions(plan: &Plan) -> Vec<Team> {
    (0..)
        .zip(plan.reach.as_ref().unwrap())
        .filter(|&(_, &reach)| reach == u32::MAX)
        .map(|(team, _)| team)
        .collect()
}

#[test]
fn every_format_holds_for_2_to_65_entrants() {
    for (kind, teams) in KINDS
        .into_iter()
        .flat_map(|kind| (2..=65).map(move |teams| (kind, teams)))
    {
        let format = Format {
            pairs: 1,
            third_place: teams % 2 == 0,
            ..Format::of(kind)
        };
        let mut state = fresh(teams);
        let mut random = Random::new(teams as u64, "results");
        let plan = play_out(&format, &mut state, |fixture| {
            record(
                fixture.teams,
                Some(random.below(3)).filter(|&seat| seat < 2),
            )
        });
        let all = pairings(&state);
        let case = format!("{kind:?} of {teams}");
        let meetings: BTreeSet<[Team; 2]> =
            all.values().map(|&[a, b]| [a.min(b), a.max(b)]).collect();

        let turns: BTreeSet<(u32, Team)> = all
            .iter()
            .flat_map(|(&(round, _), pair)| pair.map(|team| (round, team)))
            .collect();
        assert_eq!(
            turns.len(),
            all.len() * kind.seats(),
            "{case}: a team plays twice in a round"
        );
        assert_eq!(
            turns
                .iter()
                .map(|&(_, team)| team)
                .collect::<BTreeSet<_>>()
                .len(),
            teams,
            "{case}"
        );
        for (slot, played) in state
            .records
            .iter()
            .filter(|(slot, _)| kind.seats() == 2 && slot.number % 2 == 1)
        {
            let mirror = state.records[&Slot {
                number: slot.number + 1,
                ..*slot
            }];
            assert_eq!(
                mirror.teams,
                [played.teams[1], played.teams[0]],
                "{case}: seats are not swapped"
            );
        }
        let lost = |team: Team| {
            let lost = plan
                .bracket
                .iter()
                .filter(|series| series.teams.contains(&Some(team)) && series.winner != Some(team));
            lost.filter(|series| series.stage != "third place").count()
        };
        match kind {
            Kind::RoundRobin => assert_eq!(
                (all.len(), meetings.len()),
                (teams * (teams - 1) / 2, all.len()),
                "{case}"
            ),
            Kind::Gauntlet => assert!(
                all.len() == teams - 1 && all.values().all(|pair| pair[0] == 0),
                "{case}"
            ),
            Kind::TimeTrial => assert_eq!(state.records.len(), teams, "{case}"),
            Kind::Swiss => {
                let byes: Vec<Team> = state.draws.iter().filter_map(|draw| draw.bye).collect();
                assert_eq!(
                    byes.iter().collect::<BTreeSet<_>>().len(),
                    state.draws.len() * (teams % 2),
                    "{case}: byes"
                );
                assert_eq!(
                    plan.credits,
                    byes.iter().map(|&team| (team, 2)).collect::<Vec<_>>(),
                    "{case}"
                );
                assert!(meetings.len() == all.len(), "{case}: a rematch");
            }
            Kind::Knockout | Kind::DoubleKnockout => {
                let lives = 1 + usize::from(kind == Kind::DoubleKnockout);
                assert_eq!(
                    (0..teams)
                        .filter(|&team| lost(team) != lives)
                        .collect::<Vec<_>>(),
                    champions(&plan),
                    "{case}"
                );
                assert!(
                    champions(&plan).len() == 1 && lost(champions(&plan)[0]) < lives,
                    "{case}"
                );
            }
            Kind::GroupsKnockout => assert!(
                champions(&plan).len() == 1 && lost(champions(&plan)[0]) == 0,
                "{case}"
            ),
        }

        let mut state = fresh(teams);
        let plan = play_out(&format, &mut state, higher_seed_wins);
        let spare_final = if kind == Kind::DoubleKnockout { 2 } else { 0 };
        assert_eq!(
            format.size(teams),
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
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_swiss_as_long_as_a_round_robin_still_has_no_rematch(teams in 2..=9usize, seed in 0..1000u64) {
        let format = Format { pairs: 1, rounds: Some(teams as u32 - 1), ..Format::of(Kind::Swiss) };
        let (mut state, mut random) = (fresh(teams), Random::new(seed, "results"));
        play_out(&format, &mut state, |fixture| record(fixture.teams, Some(random.below(2))));
        let meetings: BTreeSet<[Team; 2]> = pairings(&state).into_values().map(|[a, b]| [a.min(b), a.max(b)]).collect();
        prop_assert_eq!(meetings.len(), teams / 2 * (teams - 1));
    }

    #[test]
    fn any_format_ends_whoever_leaves_and_whatever_is_replayed(kind in 0..7usize, teams in 2..=20usize, seed in 0..1000u64) {
        let format = Format { pairs: 1, third_place: true, ..Format::of(KINDS[kind]) };
        let (mut state, mut random) = (fresh(teams), Random::new(seed, "results"));
        for _ in 0..5 {
            let plan = play_out(&format, &mut state, |fixture| record(fixture.teams, Some(random.below(2))));
            prop_assert!(plan.reach.is_none() || champions(&plan).len() == 1);
            state.teams[random.below(teams)] = [Standing::Active, Standing::Withdrawn, Standing::Disqualified][random.below(3)];
            let replayed = state.records.keys().nth(random.below(state.records.len().max(1))).copied();
            replayed.into_iter().for_each(|slot| _ = state.records.remove(&slot));
        }
    }
}

#[test]
fn the_best_seeds_get_the_byes_and_third_place_is_played() {
    let format = Format {
        third_place: true,
        ..Format::of(Kind::Knockout)
    };
    let mut state = fresh(6);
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
        ..Format::of(Kind::Knockout)
    };
    let decide = |play: &dyn Fn(&Fixture) -> Record| {
        let mut state = fresh(2);
        let series = play_out(&format, &mut state, play).bracket.remove(0);
        (
            state.records.len(),
            series.winner.unwrap(),
            series.decided_by.unwrap(),
        )
    };
    assert_eq!(
        decide(&|fixture| record(fixture.teams, (fixture.slot.number == 4).then_some(0))),
        (4, 1, "points")
    );
    assert_eq!(
        decide(&|fixture| Record {
            scores: fixture.teams.map(|team| team as i64),
            ..record(fixture.teams, Some(0))
        }),
        (6, 1, "score")
    );
    assert_eq!(
        decide(&|fixture| record(fixture.teams, None)),
        (6, 0, "seed")
    );
}

#[test]
fn a_changed_winner_makes_stale_all_that_depended_on_it_and_nothing_else() {
    let format = Format {
        pairs: 1,
        ..Format::of(Kind::Knockout)
    };
    let mut state = fresh(8);
    play_out(&format, &mut state, higher_seed_wins);
    let first = Slot {
        round: 1,
        pairing: 2,
        number: 1,
    };
    state.records.remove(&first);
    assert_eq!(format.plan(&state).stale, []);
    state.records.insert(first, record([3, 4], Some(1)));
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
            ..Format::of(Kind::GroupsKnockout)
        };
        let mut state = fresh(teams);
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
    let mut sheet = Sheet::new(3, [1.0, 0.5, 0.0]);
    sheet.add(&record([1, 0], Some(0)));
    sheet.add(&Record {
        scores: [50, 0],
        ..record([0, 2], Some(0))
    });
    assert_eq!(sheet.order(&[0, 1, 2], Kind::RoundRobin), [1, 0, 2]);
}
