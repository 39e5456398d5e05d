//! Marks, from evidence that is made up.

use jiff::{SignedDuration, Timestamp};
use mazearena_league::event::{Doubt, Goal, Rubric, Tier};
use mazearena_league::store::{AdoptedDeadline, HistoryAction, HistoryEntry};

use crate::adopt::{AdoptedTime, TimeSource};
use crate::grading::findings::{Origin, RankFacts, TeamFacts, Work};
use crate::grading::marks::{Evidence, TeamMarks, TeamState};
use crate::grading::sequential::{TierOutcome, Verdict};

const DEADLINE: Timestamp = Timestamp::constant(1_800_000_000, 0);

fn after(hours: i64) -> Timestamp {
    DEADLINE + SignedDuration::from_hours(hours)
}

/// One team, in a rubric of one tier for 80 marks.
struct Case {
    rubric: Rubric,
    deadline: Option<Timestamp>,
    origin: Origin,
    rank: Option<RankFacts>,
    verdict: Verdict,
    mean: f64,
    acts: Vec<HistoryAction>,
}

impl Case {
    fn new() -> Case {
        Case {
            rubric: Rubric {
                max_pairs: 400,
                doubt: Doubt::Student,
                late_penalty: Some(10.0),
                late_days: 1,
                tiers: vec![Tier {
                    goal: Goal::Score { score: 5.0 },
                    marks: 80.0,
                }],
                rank: None,
            },
            deadline: Some(DEADLINE),
            origin: Origin::EventFile,
            rank: None,
            verdict: Verdict::Above,
            mean: 6.0,
            acts: Vec::new(),
        }
    }

    fn uploaded(at: Timestamp, by_organiser: bool) -> Case {
        let origin = Origin::Upload {
            upload: 1,
            at,
            by_organiser,
            is_picked: false,
            sent_to: None,
        };
        Case {
            origin,
            ..Case::new()
        }
    }

    fn adopted(at: Option<Timestamp>, is_marked_late: bool) -> Case {
        let origin = Origin::Adopted(AdoptedTime {
            at,
            known_from: at.map(|_| TimeSource::Platform),
            is_marked_late,
            deadline: Some(AdoptedDeadline {
                at: DEADLINE,
                timezone: "UTC".into(),
            }),
        });
        Case {
            origin,
            deadline: None,
            ..Case::new()
        }
    }

    fn marks(&self) -> TeamMarks {
        let entry = |act: &HistoryAction| HistoryEntry {
            at: DEADLINE,
            cycle: 0,
            act: act.clone(),
            reason: "because".into(),
        };
        let facts = TeamFacts {
            team: "a".into(),
            name: "A".into(),
            work: Some(Work {
                version: None,
                origin: self.origin.clone(),
                is_substitute: false,
            }),
            rank: self.rank.clone(),
        };
        let outcome = TierOutcome {
            verdict: self.verdict,
            mean: self.mean,
            low: self.mean - 1.0,
            high: self.mean + 1.0,
            seeds: 20,
            forfeits: 0,
        };
        let evidence = Evidence {
            rubric: &self.rubric,
            deadline: self.deadline,
            facts: &facts,
            outcomes: &[outcome],
            rulings: &Vec::from_iter(self.acts.iter().map(entry)),
        };
        evidence.marks(Vec::new())
    }
}

fn extend(until: Timestamp) -> HistoryAction {
    let team = "a".into();
    HistoryAction::Extend { team, until }
}

fn adjust(marks: f64) -> HistoryAction {
    let team = "a".into();
    HistoryAction::Adjust { team, marks }
}

#[test]
fn each_day_begun_costs_the_penalty_once_the_free_days_are_used() {
    let second = SignedDuration::from_secs(1);
    for (at, days, marks) in [
        (DEADLINE - second, 0, 80.0),
        (DEADLINE + second, 1, 80.0),
        (after(24), 1, 80.0),
        (after(24) + second, 2, 72.0),
        (after(72), 3, 64.0),
        (after(24 * 40), 40, 0.0),
    ] {
        let found = Case::uploaded(at, false).marks();
        assert_eq!((found.late_days, found.marks), (days, marks), "{at}");
    }
    assert_eq!(Case::uploaded(after(72), true).marks().marks, 80.0);
}

#[test]
fn the_latest_extension_counts_and_none_brings_a_deadline_forward() {
    let mut case = Case::uploaded(after(100), false);
    case.acts = vec![extend(after(200)), extend(after(48))];
    assert_eq!(case.marks().late_days, 3);
    case.acts.push(extend(after(-500)));
    assert_eq!(case.marks().late_days, 5);
}

#[test]
fn an_adopted_team_is_late_by_its_time_and_is_flagged_if_it_has_none() {
    let lateness = |case: Case| {
        let found = case.marks();
        (found.late_days, found.late_without_time, found.marks)
    };
    assert_eq!(
        lateness(Case::adopted(Some(after(30)), false)),
        (2, false, 72.0)
    );
    assert_eq!(
        lateness(Case::adopted(Some(after(30)), true)),
        (2, false, 72.0)
    );
    assert_eq!(lateness(Case::adopted(None, true)), (0, true, 80.0));
    assert_eq!(
        lateness(Case::adopted(Some(after(-5)), true)),
        (0, true, 80.0)
    );
    assert_eq!(lateness(Case::adopted(None, false)), (0, false, 80.0));
}

#[test]
fn adjustments_add_up_after_the_penalty_and_never_go_below_nothing() {
    let mut case = Case::uploaded(after(48), false);
    case.acts = vec![adjust(5.0), adjust(-1.5)];
    assert_eq!(case.marks().marks, 75.5);
    case.acts.push(adjust(-500.0));
    assert_eq!(case.marks().marks.to_string(), "0");
}

#[test]
fn a_disqualified_team_gets_nothing_until_it_is_reinstated() {
    let mut case = Case::new();
    case.acts = vec![HistoryAction::Disqualify { team: "a".into() }];
    let found = case.marks();
    assert_eq!((found.status, found.marks), (TeamState::Disqualified, 0.0));
    case.acts
        .push(HistoryAction::Reinstate { team: "a".into() });
    assert_eq!(case.marks().marks, 80.0);
}

#[test]
fn the_doubt_goes_to_the_student_unless_the_rubric_says_otherwise() {
    let mut case = Case {
        verdict: Verdict::Unsettled,
        mean: 4.9,
        ..Case::new()
    };
    assert_eq!(case.marks().marks, 80.0);
    case.rubric.doubt = Doubt::Estimate;
    assert_eq!(case.marks().marks, 0.0);
    case.mean = 5.0;
    assert_eq!(case.marks().marks, 80.0);
}

#[test]
fn rank_marks_are_the_mean_over_the_tied_places_along_the_scale() {
    for (scale, teams, tied_places, marks) in [
        (vec![20.0, 0.0], 5, vec![1], 20.0),
        (vec![20.0, 0.0], 5, vec![5], 0.0),
        (vec![20.0, 0.0], 5, vec![1, 2, 4], 13.33),
        (vec![20.0, 5.0, 1.0], 5, vec![2], 12.5),
        (vec![20.0, 5.0, 1.0], 3, vec![2], 5.0),
        (vec![20.0, 5.0], 1, vec![1], 20.0),
        (vec![20.0, 5.0], 4, vec![], 0.0),
    ] {
        let mut case = Case::new();
        case.rubric.rank = Some(scale);
        case.rank = Some(RankFacts { teams, tied_places });
        assert_eq!(case.marks().rank.unwrap().marks, marks, "{:?}", case.rank);
    }
}
