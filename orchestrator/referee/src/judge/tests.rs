//! The judge as a table: what a bot does, and the verdict on each step. No process is started.

use std::time::{Duration, Instant};

use mazearena_games::{Effect, Opening, Play};
use mazearena_sandbox::{Breach, Limit, Usage};

use self::Input::*;
use super::TransportKind::{Files, Http, InProcess, OneShot, Stdio};
use super::turn::StepVerdict;
use super::{Ask, BotEvent, FollowUp, Judge, Review, StepClock, StepTerms, TransportKind};
use crate::clock::{Reading, StallCredit};
use crate::forfeit::{Breakdown, NoAnswer};
use crate::log::{ExcuseKind, FaultKind};
use crate::rules::{Rules, parse_setting};

/// Something that happens in a step. Numbers are milliseconds on the bot's clock.
#[derive(Clone)]
enum Input {
    /// The bot sends a line.
    Says(&'static str, u64),
    Does(BotEvent, u64),
    /// The referee wakes, and finds nothing.
    Silence(u64),
    /// The same, and the bot has been waiting for a core all that time.
    Queued(u64),
    /// The referee wakes, and so much of the time was a stall of the host.
    Stalled {
        says: Option<&'static str>,
        at: u64,
        surely: u64,
        maybe: u64,
    },
    Crashes,
    PassesDiskLimit,
    /// The game blocks the step's action.
    IsBlocked(Effect),
    /// The game does not want an action of the seat.
    SitsOut,
}

struct FixedClock {
    now: Instant,
    reading: Reading,
}

impl StepClock for FixedClock {
    fn now(&self) -> Instant {
        self.now
    }

    fn read(&mut self) -> Reading {
        self.reading
    }

    fn read_at_answer(&mut self) -> Reading {
        self.reading
    }

    fn read_unanswered(&mut self) -> Reading {
        self.reading
    }
}

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// A judge, and what a match would keep for it.
struct Harness<'r> {
    judge: Judge<'r>,
    play: Box<dyn Play>,
    began: Instant,
    step: u64,
    missed_in_a_row: u64,
    /// It has the benefit of only one doubt.
    has_been_in_doubt: bool,
    /// What the judge asked for in this step, in words.
    notes: Vec<String>,
}

impl Harness<'_> {
    fn wake(&mut self, event: Option<BotEvent>, reading: Reading) {
        let mut clock = FixedClock {
            now: self.began + reading.charged,
            reading,
        };
        let review = Review {
            had_events: event.is_some(),
            is_reading_due: true,
            settling_time: None,
        };
        if let Some(event) = event {
            let follow_up = self.judge.on_event(event, &*self.play, &mut clock);
            if let FollowUp::SendRequest(left) = follow_up {
                self.notes.push(format!("asked with {left:?} left"));
            }
        }
        if let FollowUp::Starved(_) = self.judge.review(review, &mut clock) {
            self.notes.push("starved".into());
        }
    }

    fn feed(&mut self, input: Input) {
        match input {
            Says(line, at) => {
                self.wake(Some(BotEvent::Line(line.into())), Reading::of_wall(ms(at)))
            }
            Does(event, at) => self.wake(Some(event), Reading::of_wall(ms(at))),
            Silence(at) => self.wake(None, Reading::of_wall(ms(at))),
            Queued(at) => {
                let usage = Usage {
                    runnable: true,
                    ..Usage::default()
                };
                self.wake(
                    None,
                    Reading::metered(ms(at), ms(at), usage, StallCredit::default()),
                );
            }
            Stalled {
                says,
                at,
                surely,
                maybe,
            } => {
                let stalls = StallCredit {
                    wall: ms(surely),
                    doubtful_wall: ms(maybe),
                    ..StallCredit::default()
                };
                let reading = Reading::metered(ms(at), ms(at), Usage::default(), stalls);
                self.wake(says.map(|line| BotEvent::Line(line.into())), reading);
            }
            Crashes => {
                self.judge.on_breakdown(Breakdown::Exited(1));
                self.judge.enforce_pending_forfeit(self.began);
            }
            PassesDiskLimit => {
                let breach = Breach {
                    limit: Limit::Disk,
                    allowed: 1024,
                };
                self.judge.on_breach(breach, self.began);
            }
            IsBlocked(_) | SitsOut => {}
        }
    }

    fn play_step(&mut self, inputs: &[Input]) -> String {
        let terms = StepTerms {
            number: self.step,
            is_to_move: !inputs.iter().any(|input| matches!(input, SitsOut)),
            allowance: ms(100),
            missed_in_a_row: self.missed_in_a_row,
            has_benefit_of_doubt: !self.has_been_in_doubt,
            has_stand_ins: false,
        };
        self.judge.begin_step(terms, self.began);
        match self.judge.ask(self.began) {
            Ask::Nothing => self.notes.push("not asked".into()),
            Ask::Now | Ask::OnceCaughtUp => self.judge.start_thinking(),
        }
        for input in inputs {
            self.feed(input.clone());
        }
        if self.judge.is_busy() {
            self.notes.push("still waiting".into());
        }
        let verdict = self.judge.end_step(&*self.play);
        if let Some(action) = &verdict.action {
            let effect = inputs.iter().find_map(|input| match input {
                IsBlocked(effect) => Some(*effect),
                _ => None,
            });
            self.judge
                .on_played(action, effect.unwrap_or_default(), true);
        }
        let is_missed = verdict
            .faults
            .iter()
            .any(|fault| fault.kind == FaultKind::Timeout);
        self.missed_in_a_row = if is_missed {
            self.missed_in_a_row + 1
        } else {
            0
        };
        self.has_been_in_doubt |= verdict
            .excuse
            .as_ref()
            .is_some_and(|excuse| excuse.kind == ExcuseKind::Doubt);
        self.step += 1;
        let mut words = std::mem::take(&mut self.notes);
        words.extend(describe(&verdict));
        words.join(", ")
    }
}

fn describe(verdict: &StepVerdict) -> Vec<String> {
    let mut words = Vec::new();
    if let Some(action) = &verdict.action {
        let verb = if verdict.is_retry { "retries" } else { "plays" };
        words.push(format!("{verb} {action}"));
    }
    if let Some(claim) = verdict.claimed_ms {
        words.push(format!("claims {claim}"));
    }
    if let (Some(excuse), Some(charged)) = (&verdict.excuse, verdict.charged) {
        words.push(format!("{:?}, charged {charged:?}", excuse.kind));
    }
    for fault in &verdict.faults {
        words.push(format!("{} {:?}", fault.count, fault.kind));
    }
    if let Some(reason) = &verdict.forfeit {
        words.push(format!("{:?}: {reason}", reason.code()));
    }
    words
}

/// A step: what happens in it, and the verdict in words.
type Row<'a> = (&'a [Input], &'a str);

/// Plays `rows` from `first_step` on, with 100 ms for each step and a forfeit for two missed steps.
#[track_caller]
fn judge_from(first_step: u64, transport: TransportKind, setting: &str, rows: &[Row<'_>]) {
    let (name, map) = match transport {
        OneShot => ("castle", "p..\nXX@"),
        _ => ("maze", "*****\n*X o*\n*****"),
    };
    let game = mazearena_games::find(name).unwrap();
    let settings = format!("move_time=100ms start_time=100ms max_missed=2 {setting}");
    let given = settings
        .split_whitespace()
        .map(|setting| parse_setting(setting).unwrap())
        .collect();
    let rules = Rules::read(game, &given).unwrap();
    let opening = Opening {
        map: &game.read_map(map).unwrap(),
        rules: &rules.table,
        seed: 1,
        names: &["ada".into()],
    };
    let began = Instant::now();
    let mut harness = Harness {
        judge: Judge::new(0, transport, &rules, began),
        play: game.start(opening).unwrap(),
        began,
        step: first_step,
        missed_in_a_row: 0,
        has_been_in_doubt: false,
        notes: Vec::new(),
    };
    for (inputs, expected) in rows {
        let step = harness.step;
        assert_eq!(harness.play_step(inputs), *expected, "in step {step}");
    }
}

#[track_caller]
fn judge(transport: TransportKind, setting: &str, rows: &[Row<'_>]) {
    judge_from(1, transport, setting, rows);
}

#[test]
fn an_answer_counts_up_to_the_limit_in_any_spelling() {
    judge(
        Stdio,
        "",
        &[
            (&[Says("UP", 1)], "plays up"),
            (&[Silence(99), Says("\"left\"", 100)], "plays left"),
            (&[Says(r#"{"step": 3, "action": "down"}"#, 1)], "plays down"),
            (&[Says("sideways", 1)], "plays wait, 1 InvalidAction"),
            (&[Says("up", 101)], "1 Timeout"),
            (&[Silence(100)], "still waiting"),
        ],
    );
}

#[test]
fn a_stall_always_excuses_and_a_doubt_only_while_the_bot_has_the_benefit() {
    let stalled = |says, at, surely, maybe| Stalled {
        says,
        at,
        surely,
        maybe,
    };
    judge(
        Stdio,
        "",
        &[
            (&[stalled(Some("up"), 90, 30, 0)], "plays up"),
            (
                &[stalled(Some("up"), 120, 30, 0)],
                "plays up, Stall, charged 90ms",
            ),
            (&[stalled(Some("up"), 141, 30, 10)], "1 Timeout"),
            (
                &[stalled(None, 120, 0, 30), stalled(Some("up"), 125, 0, 30)],
                "plays up, Doubt, charged 95ms",
            ),
            (&[stalled(Some("up"), 125, 0, 30)], "1 Timeout"),
            (
                &[stalled(Some("up"), 120, 30, 0)],
                "plays up, Stall, charged 90ms",
            ),
            (&[stalled(None, 120, 0, 30)], "1 Timeout"),
        ],
    );
}

#[test]
fn a_late_answer_is_dropped_and_its_time_comes_off_the_next_step() {
    judge(
        Stdio,
        "",
        &[
            (&[Silence(101)], "1 Timeout"),
            (
                &[Says("up", 30), Says("left", 40)],
                "asked with 70ms left, plays left",
            ),
            (&[Silence(101), Says("up", 120)], "1 Timeout"),
            (&[Says("down", 1)], "plays down"),
        ],
    );
}

#[test]
fn steps_missed_in_a_row_forfeit() {
    judge(
        Stdio,
        "",
        &[
            (&[Silence(101)], "1 Timeout"),
            (
                &[Silence(101)],
                "1 Timeout, MissedSteps: missed 2 steps in a row, each with a time limit of 100ms",
            ),
        ],
    );
    let empty = Does(BotEvent::NoAnswer(NoAnswer::EmptyReturn), 1);
    judge(
        InProcess,
        "max_missed=1",
        &[(
            &[empty],
            "1 Timeout, MissedSteps: missed 1 step in a row: it returned no answer",
        )],
    );
}

#[test]
fn a_bot_has_its_start_time_to_show_that_it_has_started() {
    judge_from(
        0,
        Stdio,
        "",
        &[(&[Says("hello", 1), Says("ready", 2)], "1 InvalidAction")],
    );
    judge_from(
        0,
        Stdio,
        "",
        &[(
            &[Says("hello", 1), Silence(101)],
            "1 InvalidAction, 1 Timeout, SlowStart: did not say `ready` within the start-up time of 100ms; it said `hello`",
        )],
    );
    judge_from(0, Http, "", &[(&[Does(BotEvent::PortOpened, 100)], "")]);
    judge_from(
        0,
        Http,
        "",
        &[(
            &[Silence(101)],
            "1 Timeout, SlowStart: did not open its port within the start-up time of 100ms",
        )],
    );
    judge_from(0, Files, "", &[(&[], "not asked")]);
}

#[test]
fn extra_actions_follow_their_rule() {
    let two = [Says("up", 1), Says("left", 2)];
    judge(
        Stdio,
        "",
        &[
            (&two, "plays up, 1 ExtraAction"),
            (&[Says("down", 1)], "plays down"),
        ],
    );
    judge(
        Stdio,
        "extra_actions=queue",
        &[
            (&two, "plays up, 1 ExtraAction"),
            (&[], "not asked, plays left"),
        ],
    );
    judge(
        Stdio,
        "extra_actions=forfeit",
        &[(
            &two,
            "1 ExtraAction, ExtraAction: sent a second action in step 1",
        )],
    );
    judge(
        Stdio,
        "",
        &[(
            &vec![Says("up", 1); 8],
            "plays up, 1 ExtraAction, 1 ExtraAction, 1 ExtraAction, 4 ExtraAction",
        )],
    );
}

#[test]
fn an_answer_for_another_step_is_extra_unless_replies_come_paired() {
    let stale = Says(r#"{"step": 9, "action": "up"}"#, 1);
    judge(
        Stdio,
        "",
        &[(
            &[stale.clone(), Says("left", 2)],
            "plays left, 1 ExtraAction",
        )],
    );
    judge(Http, "", &[(&[stale], "plays up")]);
}

#[test]
fn a_malformed_reply_is_a_pass_and_one_fault() {
    let malformed = |at| Does(BotEvent::Malformed("status 500".into()), at);
    judge(
        Http,
        "",
        &[
            (&[malformed(1)], "plays wait, 1 InvalidAction"),
            (&[malformed(101)], "1 Timeout"),
        ],
    );
}

#[test]
fn a_crash_forfeits_after_the_answer_is_played_and_a_breach_at_once() {
    judge(
        Stdio,
        "",
        &[(&[Crashes], "Crashed: crashed: exit status 1")],
    );
    judge(
        Stdio,
        "",
        &[
            (&[Says("up", 1), Crashes], "plays up"),
            (&[], "not asked, Crashed: crashed: exit status 1"),
        ],
    );
    judge(
        Stdio,
        "",
        &[(
            &[Says("up", 1), PassesDiskLimit],
            "DiskLimit: passed the disk limit of 1.0 KiB; the organiser can raise the `disk` rule",
        )],
    );
}

#[test]
fn waiting_for_a_core_is_never_the_bots_fault() {
    judge(
        Stdio,
        "host_wait=1s",
        &[
            (&[Queued(900)], "still waiting"),
            (&[Queued(1200)], "starved, still waiting"),
        ],
    );
}

#[test]
fn a_seat_that_is_not_to_move_is_not_asked() {
    judge(
        Stdio,
        "",
        &[
            (&[SitsOut, Silence(500)], "not asked"),
            (&[SitsOut, Says("up", 1)], "not asked, 1 ExtraAction"),
        ],
    );
}

#[test]
fn a_file_bots_late_action_is_played_in_the_next_step() {
    judge(
        Files,
        "",
        &[
            (&[Says("up 2.5", 130)], "1 Timeout"),
            (&[], "not asked, plays up, claims 2.5"),
            (&[Silence(101), Says("left", 150)], "1 Timeout"),
            (&[], "not asked, plays left"),
            (&[Does(BotEvent::Pass, 130)], "1 Timeout"),
            (&[Does(BotEvent::Pass, 1)], "plays wait"),
        ],
    );
}

#[test]
fn a_file_bots_blocked_move_is_retried_and_after_two_silences_at_once() {
    let blocked = IsBlocked(Effect::BlockedByRival);
    judge(
        Files,
        "",
        &[
            (&[Says("up", 1), blocked.clone()], "plays up"),
            (&[Silence(101), blocked.clone()], "retries up"),
            (&[Silence(101), blocked.clone()], "retries up"),
            (&[Silence(0)], "retries up"),
            (&[Silence(101)], "1 Timeout"),
        ],
    );
    judge(
        Stdio,
        "",
        &[
            (&[Says("up", 1), blocked], "plays up"),
            (&[Silence(101)], "1 Timeout"),
        ],
    );
}

#[test]
fn a_file_bot_that_is_silent_after_a_wall_is_told_so() {
    judge(
        Files,
        "max_missed=1",
        &[
            (&[Says("up", 1), IsBlocked(Effect::Blocked)], "plays up"),
            (
                &[Silence(101)],
                "1 Timeout, MissedSteps: walked into a wall in step 1, then stayed silent for 1 step",
            ),
        ],
    );
}

#[test]
fn a_file_bots_action_after_its_stop_replaces_the_pass() {
    let action = Does(BotEvent::Replacement("left".into()), 50);
    judge(
        Files,
        "",
        &[(&[Does(BotEvent::Pass, 1), action], "plays left")],
    );
}

#[test]
fn a_bot_that_broke_down_between_steps_is_not_asked() {
    let rules = Rules::read(mazearena_games::GAMES[0], &Default::default()).unwrap();
    let now = Instant::now();
    let mut judge = Judge::new(0, Files, &rules, now);
    judge.begin_step(
        StepTerms {
            number: 2,
            is_to_move: true,
            ..StepTerms::default()
        },
        now,
    );
    judge.on_breakdown(Breakdown::Exited(1));
    judge.enforce_pending_forfeit(now);
    assert_eq!(judge.ask(now), Ask::Nothing);
    assert!(!judge.is_busy());
}

#[test]
fn the_rest_of_a_turn_is_waited_for_by_the_bots_own_clock() {
    let game = mazearena_games::GAMES[0];
    let rules = Rules::read(game, &Default::default()).unwrap();
    let opening = Opening {
        map: &game.generate_map(1, 1),
        rules: &rules.table,
        seed: 1,
        names: &["ada".into()],
    };
    let play = game.start(opening).unwrap();
    let began = Instant::now();
    let clock = |wall, charged| FixedClock {
        now: began + ms(wall),
        reading: Reading::of_wall(ms(charged)),
    };
    let review = Review {
        had_events: false,
        is_reading_due: true,
        settling_time: Some(ms(250)),
    };
    for (wall, charged, is_over) in [
        (200, 200, false),
        (300, 300, true),
        (300, 20, false),
        (5100, 20, true),
    ] {
        let mut judge = Judge::new(0, Files, &rules, began);
        judge.begin_step(
            StepTerms {
                number: 1,
                is_to_move: true,
                allowance: ms(100),
                ..StepTerms::default()
            },
            began,
        );
        judge.start_thinking();
        judge.on_event(BotEvent::Line("up".into()), &*play, &mut clock(10, 10));
        let follow_up = judge.review(review, &mut clock(wall, charged));
        assert_eq!(
            follow_up == FollowUp::StopSettling,
            is_over,
            "{wall} {charged}"
        );
        assert_eq!(judge.is_busy(), !is_over);
    }
}

#[test]
fn a_solvers_route_is_judged_whole() {
    let prints = |output: &str| {
        Does(
            BotEvent::SolverEnded {
                output: output.into(),
                crash: None,
            },
            1,
        )
    };
    judge(
        OneShot,
        "",
        &[
            (&[prints("3 RRD")], "plays right"),
            (&[], "not asked, plays right"),
            (&[], "not asked, plays down"),
        ],
    );
    judge(
        OneShot,
        "",
        &[
            (&[prints("1 R")], "plays right"),
            (
                &[],
                "not asked, WrongAnswer: gave an answer that stops short of the end",
            ),
        ],
    );
    for (output, expected) in [
        (
            "4 DRRD",
            "WrongAnswer: gave a route whose move 1 is into a wall",
        ),
        (
            "4 RRDU",
            "WrongAnswer: gave a route that goes on after move 3 ends it",
        ),
        (
            "thinking...",
            "WrongAnswer: printed no answer; its last line was `thinking...`",
        ),
    ] {
        judge(OneShot, "", &[(&[prints(output)], expected)]);
    }
    let crash = BotEvent::SolverEnded {
        output: "3 RRD".into(),
        crash: Some(Breakdown::Killed(11)),
    };
    judge(
        OneShot,
        "",
        &[(
            &[Does(crash, 1)],
            "Crashed: crashed: segmentation fault (signal 11)",
        )],
    );
    judge(
        OneShot,
        "",
        &[(
            &[Silence(101)],
            "1 Timeout, SlowSolver: did not finish within 100ms",
        )],
    );
}
