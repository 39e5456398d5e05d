//! The sequential test, on teams whose strength is known. Run with `--nocapture` for the figures.

use mazearena_games::random::Random;
use mazearena_league::event::Goal;

use crate::grading::sequential::{SeedResult, TierOutcome, TierState, Verdict, judge};
use crate::grading::series::seeds_after_round;

const MAX_PAIRS: u32 = 400;
/// The normal quantile that is passed 1 time in 100.
const Z_99: f64 = 2.326_348;

/// How the two matches of a pair go together.
#[derive(Clone, Copy, Debug)]
enum Pairs {
    Independent,
    /// The seed decides both.
    Agreeing,
    /// The seat decides both, as far as the team's share allows.
    Opposed,
}

impl Pairs {
    fn play(self, share: f64, random: &mut Random) -> f64 {
        let first = random.fraction();
        let second = match self {
            Pairs::Independent => random.fraction(),
            Pairs::Agreeing => first,
            Pairs::Opposed => 1.0 - first,
        };
        (f64::from(first < share) + f64::from(second < share)) / 2.0
    }

    /// How many pairs a test of fixed length needs, to put a team that is 5 points from a line of
    /// 50% on the wrong side 1 time in 100.
    fn fixed_design(self) -> f64 {
        let variance = match self {
            Pairs::Agreeing => 0.45 * 0.55,
            _ => 0.45 * 0.55 / 2.0,
        };
        variance * (Z_99 / 0.05).powi(2)
    }
}

fn share(line: f64) -> Goal {
    Goal::Share {
        seats: None,
        against: "staff".into(),
        version: None,
        share: line,
    }
}

fn finish(goal: &Goal, max_seeds: u32, mut value: impl FnMut() -> f64) -> TierOutcome {
    let results = std::iter::repeat_with(|| SeedResult {
        value: value(),
        forfeits: 0,
    });
    match judge(goal, max_seeds, results) {
        TierState::Finished(outcome) => outcome,
        open => panic!("{open:?}"),
    }
}

/// The shares of 4,000 teams that are settled on the wrong side of the line, and left unsettled.
fn errors(goal: &Goal, mean: f64, max_seeds: u32, mut value: impl FnMut() -> f64) -> (f64, f64) {
    const TEAMS: u32 = 4000;
    let wrong_side = if mean > goal.line() {
        Verdict::Below
    } else {
        Verdict::Above
    };
    let verdicts = Vec::from_iter((0..TEAMS).map(|_| finish(goal, max_seeds, &mut value).verdict));
    let share_of = |wanted| {
        let teams = verdicts.iter().filter(|verdict| **verdict == wanted);
        teams.count() as f64 / f64::from(TEAMS)
    };
    (share_of(wrong_side), share_of(Verdict::Unsettled))
}

#[test]
fn a_team_five_points_from_a_line_is_settled_wrongly_at_most_once_in_100() {
    let mut random = Random::new(1, "errors");
    for pairs in [Pairs::Independent, Pairs::Agreeing, Pairs::Opposed] {
        for line in [0.2, 0.5, 0.9] {
            for distance in [-0.1, -0.05, 0.05] {
                let mean = line + distance;
                let (wrong, unsettled) = errors(&share(line), mean, MAX_PAIRS, || {
                    pairs.play(mean, &mut random)
                });
                println!(
                    "{pairs:?}, line {line}, {distance:+}: wrong {wrong}, unsettled {unsettled}"
                );
                assert!(wrong <= 0.01, "{pairs:?} {line} {distance}: {wrong}");
                assert!(
                    distance != -0.1 || unsettled < 0.1,
                    "{pairs:?} {line}: {unsettled}"
                );
            }
        }
    }
}

#[test]
fn looking_for_longer_makes_no_more_errors() {
    let mut random = Random::new(1, "long");
    let (wrong, unsettled) = errors(&share(0.5), 0.45, 100_000, || {
        Pairs::Agreeing.play(0.45, &mut random)
    });
    assert!(wrong <= 0.01, "{wrong}");
    assert_eq!(unsettled, 0.0);
}

#[test]
fn a_score_is_not_settled_by_a_run_that_hides_rare_failures() {
    let mut random = Random::new(1, "scores");
    let goal = Goal::Score { score: 20.0 };
    // Each has one score with a chance, and another otherwise. Their means are 19, 21 and 21.
    for (chance, rare, usual) in [(0.1, 1.0, 21.0), (0.1, 39.0, 19.0), (0.5, 0.0, 42.0)] {
        let mean = chance * rare + (1.0 - chance) * usual;
        let score = || {
            if random.fraction() < chance {
                rare
            } else {
                usual
            }
        };
        let (wrong, unsettled) = errors(&goal, mean, MAX_PAIRS, score);
        println!("a score of {usual}, or {rare} at {chance}: wrong {wrong}, unsettled {unsettled}");
        assert!(wrong <= 0.01, "{chance}: {wrong}");
    }
}

/// With those that are played past the one that settles the tier, because a round had begun.
fn pairs_played(outcome: &TierOutcome) -> u32 {
    let mut played = 0;
    while played < outcome.seeds {
        played = seeds_after_round(played);
    }
    played.min(MAX_PAIRS)
}

#[test]
fn an_evenly_spread_class_needs_under_30_percent_of_a_fixed_designs_matches() {
    const TEAMS: u32 = 10_000;
    let mut random = Random::new(1, "class");
    for pairs in [Pairs::Independent, Pairs::Agreeing] {
        let mut played = 0;
        let mut unsettled = 0;
        for team in 0..TEAMS {
            let strength = (f64::from(team) + 0.5) / f64::from(TEAMS);
            let outcome = finish(&share(0.5), MAX_PAIRS, || pairs.play(strength, &mut random));
            played += pairs_played(&outcome);
            unsettled += u32::from(outcome.verdict == Verdict::Unsettled);
        }
        let mean = f64::from(played) / f64::from(TEAMS);
        let ratio = mean / pairs.fixed_design();
        println!(
            "{pairs:?}: {mean} pairs a team, {ratio:.3} of a fixed design, {unsettled} unsettled"
        );
        assert!(ratio <= 0.3, "{pairs:?}: {ratio}");
    }
}

#[test]
fn a_clear_team_plays_a_few_pairs_and_one_on_the_line_plays_to_the_cap() {
    let outcome_of = |value: f64| {
        let outcome = finish(&share(0.5), MAX_PAIRS, || value);
        (outcome.verdict, outcome.seeds)
    };
    assert_eq!(outcome_of(1.0), (Verdict::Above, 9));
    assert_eq!(outcome_of(0.0), (Verdict::Below, 9));
    assert_eq!(outcome_of(0.5), (Verdict::Unsettled, MAX_PAIRS));
}

#[test]
fn a_line_at_either_end_of_the_range_is_judged_too() {
    assert_eq!(finish(&share(1.0), 50, || 1.0).verdict, Verdict::Unsettled);
    assert_eq!(finish(&share(1.0), 50, || 0.5).verdict, Verdict::Below);
    assert_eq!(finish(&share(0.01), 400, || 0.5).verdict, Verdict::Above);
    assert_eq!(finish(&share(0.04), 400, || 0.0).verdict, Verdict::Below);
}

#[test]
fn a_puzzle_that_is_seldom_solved_is_not_settled_by_its_first_failures() {
    let mut random = Random::new(1, "puzzles");
    let solved = || f64::from(random.fraction() < 0.15);
    let (wrong, _) = errors(&Goal::Score { score: 0.1 }, 0.15, MAX_PAIRS, solved);
    assert!(wrong <= 0.01, "{wrong}");
}
