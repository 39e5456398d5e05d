//! The judge of one seat.
//!
//! Each step goes [`Judge::begin_step`], [`Judge::ask`], [`Judge::start_thinking`], then
//! [`Judge::on_event`] and [`Judge::review`] whenever the referee wakes, and last
//! [`Judge::end_step`].

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use mazearena_games::{Action, Effect, Play};
use mazearena_sandbox::{Breach, LIMIT_CHECK_INTERVAL};

use super::event::{Event, StepClock, TransportKind};
use super::file_bot::FileBotPolicy;
use super::reply::{self, FileLine};
use super::solver;
use super::turn::{LastStep, StepVerdict, Turn};
use crate::clock::{Deadline, Reading};
use crate::forfeit::{Breakdown, ForfeitReason, MissCause, NoAnswer, WrongAnswer};
use crate::log::{Evidence, Fault, FaultKind};
use crate::rules::{ExtraActions, Rules};

/// The action that stands in for a pass, and for a line that is no action.
const WAIT: &str = "wait";
/// The most actions that wait under `extra_actions = "queue"`.
const MAX_QUEUE: usize = 100_000;
/// How long after its answer a bot that keeps writing can hold up the step.
const MAX_SETTLING: Duration = Duration::from_secs(5);
/// Settling is timed by the bot's own clock, but ends after this many times as long by the wall.
const SETTLING_WALL_FACTOR: u32 = 20;

/// What a seat's step is played under.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StepTerms {
    /// Step 0 is start-up.
    pub number: u64,
    /// Whether the game wants an action of the seat.
    pub is_to_move: bool,
    /// All the time that the bot has.
    pub allowance: Duration,
    /// How many steps it has just missed.
    pub missed_in_a_row: u64,
}

/// What a step needs of a bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ask {
    Nothing,
    /// Its clock starts, and it is sent the request.
    Now,
    /// Its clock starts, but the request waits for its answer to the step that it missed.
    OnceCaughtUp,
}

/// What the judge needs done next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FollowUp {
    Nothing,
    /// The bot has caught up. Send it this step's request, with this much time left.
    SendRequest(Duration),
    /// Review the step again, within this time.
    ReviewWithin(Duration),
    /// Tell the transport that the rest of the bot's turn is no longer waited for.
    StopSettling,
    /// The host has kept the bot from a core for too long, so the match is void.
    Starved(Evidence),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    /// The bot is to be asked, and its clock has not started.
    AboutToAsk,
    Thinking,
    /// It has answered, and its transport may expect more of it, such as a `stop`.
    Settling(LastHeard),
    /// Nothing more is needed of it in this step, since this moment.
    Done(Instant),
    /// It has left the match.
    Out,
}

/// When a bot last did something, by the wall and by its own clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct LastHeard {
    at: Instant,
    charged: Duration,
}

/// Turns what one bot does, and when, into actions, faults and forfeits.
pub(crate) struct Judge<'r> {
    seat: usize,
    transport: TransportKind,
    rules: &'r Rules,
    step: StepTerms,
    phase: Phase,
    turn: Turn,
    last: Option<LastStep>,
    /// Whether the bot still owes the answer to a step that it missed.
    is_behind: bool,
    /// Actions for later steps.
    queue: VecDeque<String>,
    /// It takes effect once the answer that the bot has already given is played.
    pending_forfeit: Option<ForfeitReason>,
    /// It stays empty for any other kind of bot.
    file_bot: FileBotPolicy,
    asleep: Duration,
}

impl<'r> Judge<'r> {
    pub fn new(seat: usize, transport: TransportKind, rules: &'r Rules, now: Instant) -> Judge<'r> {
        Judge {
            seat,
            transport,
            rules,
            step: StepTerms::default(),
            phase: Phase::Done(now),
            turn: Turn::default(),
            last: None,
            is_behind: false,
            queue: VecDeque::new(),
            pending_forfeit: None,
            file_bot: FileBotPolicy::default(),
            asleep: Duration::ZERO,
        }
    }

    /// Opens a step for a seat that is still in the match.
    pub fn begin_step(&mut self, step: StepTerms, now: Instant) {
        self.step = step;
        self.phase = Phase::Done(now);
    }

    /// Decides whether the bot must be asked, or has answered this step in advance.
    pub fn ask(&mut self, now: Instant) -> Ask {
        let has_part = match self.step.number {
            0 => self.transport.has_start_step(),
            _ => self.step.is_to_move,
        };
        if !has_part || self.turn.forfeit.is_some() {
            return Ask::Nothing;
        }
        if let Some(late) = self.file_bot.take_late_action() {
            self.turn.answer = Some(late.line);
            self.turn.charged = Some(late.lateness.min(self.step.allowance));
            return Ask::Nothing;
        }
        if let Some(line) = self.queue.pop_front() {
            self.turn.answer = Some(line);
            return Ask::Nothing;
        }
        if self.transport == TransportKind::OneShot && self.step.number > 1 {
            self.forfeit_later(ForfeitReason::WrongAnswer(WrongAnswer::StopsShort));
        }
        if self.pending_forfeit.is_some() {
            self.enforce_pending_forfeit(now);
            return Ask::Nothing;
        }
        self.phase = Phase::AboutToAsk;
        if self.is_behind {
            Ask::OnceCaughtUp
        } else {
            Ask::Now
        }
    }

    /// The bot's clock has started.
    pub fn start_thinking(&mut self) {
        self.phase = Phase::Thinking;
    }

    /// Takes something that the bot did. `play` is the state that it was asked about.
    pub fn on_event(
        &mut self,
        event: Event,
        play: &dyn Play,
        clock: &mut impl StepClock,
    ) -> FollowUp {
        let is_reply = matches!(
            event,
            Event::Line(_) | Event::Malformed(_) | Event::NoAnswer(_)
        );
        if is_reply && self.is_behind {
            return self.catch_up(clock);
        }
        match event {
            Event::Line(line) => self.on_line(line, clock),
            Event::Replacement(line) => self.on_replacement(line, clock),
            // The rest mean something only while an answer is awaited.
            _ if self.phase != Phase::Thinking => {}
            Event::PortOpened => self.take_answer("ready".into(), clock),
            Event::Pass => self.take_answer(WAIT.into(), clock),
            Event::Malformed(text) => self.on_malformed(&text, clock),
            Event::NoAnswer(how) => self.on_no_answer(how, clock),
            Event::SolverEnded { output, crash } => match solver::read_answer(play, &output, crash)
            {
                Ok(actions) => self.take_plan(actions, clock),
                Err(reason) => self.forfeit_later(reason),
            },
        }
        FollowUp::Nothing
    }

    /// The bot can't go on. It forfeits, but not before an answer that it has given is played.
    pub fn on_breakdown(&mut self, breakdown: Breakdown) {
        self.forfeit_later(ForfeitReason::BrokeDown(breakdown));
    }

    /// The bot has passed a limit. It forfeits at once, whatever it has answered.
    pub fn on_breach(&mut self, breach: Breach, now: Instant) {
        self.turn
            .forfeit_for(ForfeitReason::BrokeDown(Breakdown::PassedLimit(breach)));
        self.finish(now);
    }

    /// Ends the step of a bot that must forfeit, unless it has an answer to play first.
    pub fn enforce_pending_forfeit(&mut self, now: Instant) {
        if self.pending_forfeit.is_some()
            && self.turn.answer.is_none()
            && self.turn.forfeit.is_none()
        {
            self.turn.forfeit = self.pending_forfeit.take();
            self.finish(now);
        }
    }

    /// Decides whether the step is over for the bot, once all its events so far have been taken.
    pub fn review(&mut self, news: Review, clock: &mut impl StepClock) -> FollowUp {
        self.enforce_pending_forfeit(clock.now());
        match self.phase {
            Phase::Thinking if self.file_bot.retries_at_once() => {
                self.retry_blocked_move(clock.now());
                FollowUp::Nothing
            }
            Phase::Thinking if news.is_reading_due => self.check_deadline(clock),
            Phase::Settling(heard) => self.settle(heard, news, clock),
            _ => FollowUp::Nothing,
        }
    }

    /// Closes the step, and gives the verdict on it.
    pub fn end_step(&mut self, play: &dyn Play) -> StepVerdict {
        let mut turn = std::mem::take(&mut self.turn);
        let is_played = self.step.number > 0 && turn.forfeit.is_none();
        let mut action = None;
        let mut claimed_ms = None;
        let mut is_retry = false;
        if is_played && let Some(line) = turn.answer.take() {
            let read = self.read_line(&line, play);
            if read.action.is_none() {
                turn.add_fault(self.seat, FaultKind::InvalidAction, &line);
            }
            action = Some(read.action.unwrap_or(Action::Borrowed(WAIT)));
            claimed_ms = read.claimed_ms;
        } else if is_played && turn.is_retry {
            action = self.file_bot.move_to_retry().cloned();
            is_retry = true;
        }
        if self.step.number > 0 && self.step.is_to_move {
            self.last = Some(LastStep {
                charged: turn.charged.unwrap_or_default(),
                was_missed: turn.is_missed,
            });
        }
        StepVerdict {
            action,
            is_retry,
            claimed_ms,
            charged: turn.charged,
            faults: turn.faults,
            forfeit: turn.forfeit,
        }
    }

    /// Learns what the game made of the bot's action.
    pub fn on_played(&mut self, action: &Action, effect: Effect, waits_to_move: bool) {
        if self.transport == TransportKind::Files {
            self.file_bot
                .on_played(self.step.number, action, effect, waits_to_move);
        }
    }

    /// The bot has forfeited, or the game has put it out.
    pub fn on_out(&mut self) {
        self.phase = Phase::Out;
    }
}

/// What the referee found on waking, besides the events themselves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Review {
    pub had_events: bool,
    /// Whether it is time to read the clock of a bot that has not answered.
    pub is_reading_due: bool,
    /// For how long the transport expects more of a bot that has answered, if it does.
    pub settling_time: Option<Duration>,
}

/// What the referee needs to know of the judge's state.
impl Judge<'_> {
    pub fn is_out(&self) -> bool {
        self.phase == Phase::Out
    }

    pub fn is_about_to_ask(&self) -> bool {
        self.phase == Phase::AboutToAsk
    }

    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// Whether the step must wait for this seat.
    pub fn is_busy(&self) -> bool {
        matches!(self.phase, Phase::Thinking | Phase::Settling(_))
    }

    /// Whether anything that the bot does can still matter in this step.
    pub fn is_listening(&self) -> bool {
        !self.is_out() && self.turn.forfeit.is_none()
    }

    /// Whether a step that has just been delivered can be decided without waiting.
    pub fn can_decide_at_once(&self) -> bool {
        self.transport == TransportKind::InProcess
            || self.pending_forfeit.is_some()
            || self.file_bot.retries_at_once()
    }

    /// Whether this is a file bot whose action for the step before may come at any moment.
    pub fn awaits_late_action(&self) -> bool {
        self.transport == TransportKind::Files
            && self.missed_last_step()
            && !self.file_bot.has_late_action()
    }

    /// Since when the bot has had nothing to do. One that is late is still working on an answer.
    pub fn idle_since(&self) -> Option<Instant> {
        let is_late = self.is_behind || (self.turn.is_missed && !self.file_bot.has_late_action());
        match self.phase {
            Phase::Done(since) if !is_late => Some(since),
            _ => None,
        }
    }

    /// Whether the bot can be sent the end message.
    pub fn can_be_told_the_result(&self) -> bool {
        self.transport.gets_end_message() && !self.is_behind && self.pending_forfeit.is_none()
    }

    pub fn allowance(&self) -> Duration {
        self.step.allowance
    }

    pub fn last_step(&self) -> Option<LastStep> {
        self.last
    }

    /// The part of the bot's charges, after its first answer, that was not CPU time.
    pub fn time_asleep(&self) -> Duration {
        self.asleep
    }
}

/// Answers, and lines that are none.
impl Judge<'_> {
    /// Drops the answer to a step that the bot missed.
    fn catch_up(&mut self, clock: &mut impl StepClock) -> FollowUp {
        self.is_behind = false;
        if self.phase != Phase::Thinking {
            return FollowUp::Nothing;
        }
        FollowUp::SendRequest(self.step.allowance.saturating_sub(clock.read().charged))
    }

    fn on_line(&mut self, line: String, clock: &mut impl StepClock) {
        let is_thinking = self.phase == Phase::Thinking;
        if is_thinking && self.step.number == 0 {
            if reply::is_ready(&line) {
                self.take_answer(line, clock);
            } else {
                self.turn
                    .add_fault(self.seat, FaultKind::InvalidAction, &line);
            }
        } else if is_thinking && self.is_for_this_step(&line) {
            self.take_answer(line, clock);
        } else if self.owes_late_action() {
            self.file_bot.on_late_action(line);
        } else {
            self.on_extra_action(line, clock.now());
        }
    }

    fn on_replacement(&mut self, line: String, clock: &mut impl StepClock) {
        if self.owes_late_action() {
            self.file_bot.on_late_action(line);
        } else if !self.turn.is_missed {
            self.turn.faults.clear();
            self.queue.clear();
            self.take_answer(line, clock);
        }
    }

    fn on_malformed(&mut self, text: &str, clock: &mut impl StepClock) {
        self.take_answer(WAIT.into(), clock);
        if !self.turn.is_missed {
            self.turn
                .add_fault(self.seat, FaultKind::InvalidAction, text);
        }
    }

    fn on_extra_action(&mut self, line: String, now: Instant) {
        self.turn
            .add_fault(self.seat, FaultKind::ExtraAction, &line);
        match self.rules.extra_actions {
            ExtraActions::Queue if self.queue.len() < MAX_QUEUE => self.queue.push_back(line),
            ExtraActions::Queue | ExtraActions::Discard => {}
            ExtraActions::Forfeit => {
                self.turn.forfeit_for(ForfeitReason::ExtraAction {
                    step: self.step.number,
                });
                self.finish(now);
            }
        }
    }

    fn is_for_this_step(&self, line: &str) -> bool {
        self.transport.pairs_replies()
            || reply::step_of(line).is_none_or(|step| step == self.step.number)
    }

    fn missed_last_step(&self) -> bool {
        self.last.is_some_and(|last| last.was_missed)
    }

    /// Whether this is a file bot whose action for the last published step has not come, though
    /// that step is over.
    fn owes_late_action(&self) -> bool {
        if self.transport != TransportKind::Files
            || self.phase == Phase::Thinking
            || self.file_bot.has_late_action()
        {
            return false;
        }
        let is_between_steps = self.turn.charged.is_none() && self.turn.answer.is_none();
        self.turn.is_missed || self.turn.is_retry || (is_between_steps && self.missed_last_step())
    }

    /// Takes a solver's actions: the first for this step, and the rest for the next ones.
    fn take_plan(&mut self, actions: Vec<String>, clock: &mut impl StepClock) {
        self.queue = actions.into();
        let first = self.queue.pop_front().unwrap_or_default();
        self.take_answer(first, clock);
    }

    /// Stops the bot's clock. The line counts if it came in time.
    fn take_answer(&mut self, line: String, clock: &mut impl StepClock) {
        let allowance = self.step.allowance;
        let reading = clock.read_at_answer().answered(allowance);
        self.turn.charged = Some(reading.charged);
        if self.last.is_some() {
            self.asleep += reading.asleep();
        }
        if reading.charged <= allowance {
            self.turn.answer = Some(line);
        } else {
            self.turn.answer = None;
            self.time_out(&reading);
            if self.transport == TransportKind::Files {
                self.file_bot
                    .on_slow_answer(line, reading.charged - allowance);
            }
        }
        self.file_bot.on_answer();
        self.phase = Phase::Settling(LastHeard {
            at: clock.now(),
            charged: reading.charged,
        });
    }

    fn read_line(&self, line: &str, play: &dyn Play) -> FileLine {
        match self.transport {
            TransportKind::Files => FileLine::read(line, play),
            _ => FileLine {
                action: reply::action(line, play),
                claimed_ms: None,
            },
        }
    }

    /// Waits for the rest of the turn of a bot that has answered.
    fn settle(
        &mut self,
        mut heard: LastHeard,
        news: Review,
        clock: &mut impl StepClock,
    ) -> FollowUp {
        let now = clock.now();
        let patience = match news.settling_time {
            Some(time) if self.pending_forfeit.is_none() => time,
            _ => {
                self.finish(now);
                return FollowUp::Nothing;
            }
        };
        if news.had_events && heard.at != now {
            let at_answer = self.turn.charged.unwrap_or_default();
            let charged = clock.read().charged.max(at_answer);
            if charged - at_answer < MAX_SETTLING {
                heard = LastHeard { at: now, charged };
                self.phase = Phase::Settling(heard);
            }
        }
        let waited = now - heard.at;
        let has_had_its_time = waited >= patience
            && (waited > SETTLING_WALL_FACTOR * patience
                || clock.read().certain() >= heard.charged + patience);
        if !has_had_its_time {
            return FollowUp::ReviewWithin(LIMIT_CHECK_INTERVAL);
        }
        self.finish(now);
        FollowUp::StopSettling
    }
}

/// Time-outs and forfeits.
impl Judge<'_> {
    /// Decides whether a bot that has not answered is out of time.
    fn check_deadline(&mut self, clock: &mut impl StepClock) -> FollowUp {
        let allowance = self.step.allowance;
        let mut reading = clock.read_unanswered();
        match reading.against(allowance, self.rules.host_wait) {
            Deadline::NotReached => {
                return FollowUp::ReviewWithin(allowance.saturating_sub(reading.certain()));
            }
            Deadline::Starved => return FollowUp::Starved(reading.evidence(allowance)),
            Deadline::Passed if self.file_bot.move_to_retry().is_some() => {
                self.retry_blocked_move(clock.now())
            }
            Deadline::Passed => {
                self.turn.charged = Some(reading.charged);
                self.is_behind = self.transport.drops_late_answers();
                self.time_out(&reading);
                self.finish(clock.now());
            }
        }
        FollowUp::Nothing
    }

    fn retry_blocked_move(&mut self, now: Instant) {
        self.turn.is_retry = true;
        self.file_bot.on_retry();
        self.finish(now);
    }

    fn time_out(&mut self, reading: &Reading) {
        let fault = Fault {
            evidence: Some(reading.evidence(self.step.allowance)),
            ..Fault::new(self.seat, FaultKind::Timeout)
        };
        let cause = match self.file_bot.wall_step() {
            Some(step) => MissCause::SilentAfterWall { step },
            None => MissCause::TimeLimit(self.rules.move_time),
        };
        self.miss_step(fault, cause);
    }

    fn on_no_answer(&mut self, how: NoAnswer, clock: &mut impl StepClock) {
        self.turn.charged = Some(clock.read().charged);
        let fault = Fault {
            text: Some(how.to_string()),
            ..Fault::new(self.seat, FaultKind::Timeout)
        };
        self.miss_step(fault, MissCause::NoAnswer(how));
        self.finish(clock.now());
    }

    fn miss_step(&mut self, fault: Fault, cause: MissCause) {
        if let Some(reason) = self.forfeit_for_missing(cause) {
            self.turn.forfeit_for(reason);
        }
        self.turn.is_missed = true;
        self.turn.faults.push(fault);
    }

    /// The forfeit that missing this step brings, if it brings one.
    fn forfeit_for_missing(&self, cause: MissCause) -> Option<ForfeitReason> {
        if self.step.number == 0 {
            return Some(ForfeitReason::SlowStart {
                sign: self.transport.start_sign(),
                limit: self.rules.start_time,
                said: self
                    .turn
                    .faults
                    .first()
                    .and_then(|fault| fault.text.clone()),
            });
        }
        if self.transport == TransportKind::OneShot {
            return Some(ForfeitReason::SlowSolver {
                limit: self.step.allowance,
            });
        }
        let steps = self.rules.max_missed;
        let is_last_chance = self.step.missed_in_a_row + 1 >= steps;
        is_last_chance.then_some(ForfeitReason::MissedSteps { steps, cause })
    }

    fn forfeit_later(&mut self, reason: ForfeitReason) {
        self.pending_forfeit.get_or_insert(reason);
    }

    fn finish(&mut self, now: Instant) {
        if !matches!(self.phase, Phase::Done(_) | Phase::Out) {
            self.phase = Phase::Done(now);
        }
    }
}
