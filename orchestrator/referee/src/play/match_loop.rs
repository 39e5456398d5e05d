//! The match loop. It runs on one thread, so that no reply waits in a queue of ours.

use std::time::{Duration, Instant};

use mazearena_sandbox::{
    Cancellation, HostFault, LIMIT_CHECK_INTERVAL, Lease, QUICK_REPLY, Reactor, Sandbox, shortage,
};

use super::outside_steps::{self, void_match};
use super::pace::{Move, Pace};
use super::seat::{LastWords, Seat};
use crate::bot::Ready;
use crate::failure::Failure;
use crate::log::{Fault, FaultKind, GameFrame, MatchResult, Progress, Sink, Step, Writer};
use crate::outside::{GameError, GameSession};
use crate::played::PlayedMatch;

/// How long a bot has to exit by itself after the end message.
const EXIT_TIME: Duration = Duration::from_millis(200);
/// How many of each bot's time-outs are kept for the summary. The log has them all.
const KEPT_TIMEOUTS: usize = 20;

/// One attempt at a match.
///
/// It borrows its spec for `'s`. An outside game's process may outlast that, and so has `'h`.
pub(super) struct Match<'s, 'h> {
    pub cancellation: &'h Cancellation,
    pub seats: Vec<Seat<'s>>,
    pub reactor: Box<dyn Reactor<'s> + 's>,
    /// An outside game's side of the match.
    pub outside: Option<GameSession<'h>>,
    /// That game's frame for step 0, until the step is played.
    pub first_frame: Option<GameFrame>,
    pub progress: Progress,
    /// Each seat's folder, or what its failed build printed, which stands in for its stderr.
    pub builds: Vec<Ready>,
    /// The latest reading of the time, which saves taking more.
    pub now: Instant,
    pub next_limit_check: Instant,
    /// Absent if the match is never to be kept to one core.
    pub pace: Option<Pace>,
    /// It comes last, so that it is given back once everything has been closed.
    pub _lease: Lease<'h>,
}

/// Keeps the first time-outs of each bot.
fn keep_timeouts(step: &Step, kept: &mut Vec<(u64, Fault)>) {
    for fault in step
        .faults
        .iter()
        .filter(|fault| fault.kind == FaultKind::Timeout)
    {
        let of_seat = kept.iter().filter(|(_, other)| other.seat == fault.seat);
        if of_seat.count() < KEPT_TIMEOUTS {
            kept.push((step.step, fault.clone()));
        }
    }
}

/// Bots must not think while the game does, so those that are idle are paused.
fn pause_idle_bots(seats: &mut [Seat<'_>]) {
    let now = Instant::now() + QUICK_REPLY;
    for seat in seats {
        seat.pause_if_idle(now);
    }
}

impl<'s, 'h: 's> Match<'s, 'h> {
    pub fn run(&mut self, sink: &mut dyn Sink) -> Result<PlayedMatch, Failure> {
        let cannot_log = HostFault::cannot("write the match log");
        let mut writer = Writer::begin(sink, self.progress.header()).map_err(&cannot_log)?;
        let mut step = Step::empty(self.seats.len());
        let mut timeouts = Vec::new();
        let mut deadline = None;
        let ending = loop {
            self.let_bots_think()?;
            if self.cancellation.is_cancelled() {
                break MatchResult::UNFINISHED;
            }
            match self.play_step(&mut step) {
                Ok(()) => {}
                Err(_) if self.cancellation.is_cancelled() => break MatchResult::UNFINISHED,
                Err(error) => {
                    writer.finish(None).map_err(&cannot_log)?;
                    return Err(void_match(&self.progress.header().game, error));
                }
            }
            writer.step(&step, self.now).map_err(&cannot_log)?;
            keep_timeouts(&step, &mut timeouts);
            if step.step == 0 {
                deadline = self
                    .progress
                    .rules()
                    .duration
                    .map(|duration| self.now + duration);
            }
            if let Some(ending) = self.progress.ending() {
                break ending;
            }
            if deadline.is_some_and(|deadline| self.now >= deadline) {
                break "duration";
            }
        };
        let result = MatchResult {
            ending: ending.into(),
            ..self.progress.result()
        };
        let mut leaving = Vec::new();
        if ending == MatchResult::UNFINISHED {
            writer.finish(None).map_err(&cannot_log)?;
        } else {
            leaving = self.send_end_messages(&result);
            writer.finish(Some(&result)).map_err(&cannot_log)?;
        }
        let last_words = self.end_bots(leaving).into_iter();
        let (stderr, prints) = last_words.map(|it| (it.stderr, it.prints)).unzip();
        Ok(PlayedMatch {
            result,
            bots: self.progress.header().bots.clone(),
            stderr,
            prints,
            timeouts,
            habits: self.seats.iter().map(Seat::habits).collect(),
            forfeits: self
                .seats
                .iter_mut()
                .map(|seat| seat.forfeit.take())
                .collect(),
        })
    }

    /// Asks the bots about the next step, and waits until each is judged or the match is cancelled.
    pub fn let_bots_think(&mut self) -> Result<(), HostFault> {
        if let Some(next) = self.pace.as_mut().and_then(|pace| pace.on_step(self.now)) {
            self.move_processes(next);
        }
        self.ask_bots_in_process()?;
        if !self.seats.iter().all(Seat::is_in_process) {
            self.ask_other_bots()?;
        }
        self.wait_for_answers()?;
        shortage::check()
    }

    /// Gathers or scatters the referee, the bots and an outside game.
    fn move_processes(&mut self, next: Move) {
        let Some(pace) = &mut self.pace else { return };
        let bots = self.seats.iter_mut().filter_map(Seat::sandbox);
        let mut sandboxes: Vec<&mut dyn Sandbox> = bots.collect();
        if let Some(session) = &mut self.outside {
            sandboxes.push(session.process.sandbox());
        }
        let is_gathered = match next {
            Move::Gather { may_spin } => self.reactor.gather(&mut sandboxes, may_spin),
            Move::Scatter => {
                self.reactor.scatter(&mut sandboxes);
                false
            }
        };
        self.now = Instant::now();
        pace.on_moved(self.now);
        if !is_gathered {
            pace.on_scattered(self.now);
        }
    }

    /// These go first and alone: while one runs, nobody else's reply could be timed.
    fn ask_bots_in_process(&mut self) -> Result<(), HostFault> {
        for seat in self.seats.iter_mut().filter(|seat| seat.is_in_process()) {
            seat.prepare(&self.progress, self.now)?;
            if let Some(delivered) = seat.deliver(&self.progress)? {
                self.now = delivered;
            }
        }
        Ok(())
    }

    fn ask_other_bots(&mut self) -> Result<(), HostFault> {
        for seat in self.seats.iter_mut().filter(|seat| !seat.is_in_process()) {
            seat.prepare(&self.progress, self.now)?;
        }
        // The first to be asked has a slight head start, so that goes round.
        let leader = self.progress.steps() as usize % self.seats.len();
        let (before_leader, from_leader) = self.seats.split_at_mut(leader);
        let in_turn = from_leader.iter_mut().chain(before_leader);
        for seat in in_turn.filter(|seat| !seat.is_in_process()) {
            if let Some(delivered) = seat.deliver(&self.progress)? {
                self.now = delivered;
            }
        }
        Ok(())
    }

    fn wait_for_answers(&mut self) -> Result<(), HostFault> {
        // Nothing has happened since a lone bot was asked, so the time need not be read again.
        let mut known_time = (self.seats.len() == 1).then_some(self.now);
        while let Some(mut until) = self.seats.iter().filter_map(Seat::wake_at).min() {
            if self.cancellation.is_cancelled() {
                break;
            }
            for seat in &mut self.seats {
                if let Some(pause_at) = seat.pause_if_idle(self.now) {
                    until = until.min(pause_at);
                }
            }
            match self.pace.as_ref().and_then(Pace::scatter_at) {
                Some(moment) if moment <= self.now => {
                    self.move_processes(Move::Scatter);
                    known_time = None;
                }
                Some(moment) => until = until.min(moment),
                None => {}
            }
            let now = known_time.take().unwrap_or_else(Instant::now);
            let wakeup = self.reactor.wait(now, until);
            self.now = wakeup.now;
            for seat in self.seats.iter_mut().filter(|seat| !seat.is_in_process()) {
                seat.on_wakeup(&self.progress, &wakeup)?;
            }
            if self.now >= self.next_limit_check {
                for seat in &mut self.seats {
                    seat.check_limits(self.now)?;
                }
                shortage::check()?;
                self.next_limit_check = self.now + LIMIT_CHECK_INTERVAL;
            }
        }
        Ok(())
    }

    /// Has an outside game that does not list its actions judge the answers of this step.
    pub fn ask_if_legal(&mut self) -> Result<(), GameError> {
        let Some(session) = self.outside.as_mut().filter(|it| !it.game().lists_actions) else {
            return Ok(());
        };
        let answers: Vec<_> = self.seats.iter().filter_map(Seat::answer_as_text).collect();
        let allowed = session.legal_answers(answers, &mut || pause_idle_bots(&mut self.seats))?;
        if let Some(play) = self.progress.outside_mut() {
            play.allowed = allowed;
        }
        Ok(())
    }

    /// Plays a step whose verdicts are in.
    pub fn advance(&mut self, step: &mut Step) -> Result<(), GameError> {
        let Some(session) = &mut self.outside else {
            self.progress.advance(step);
            return Ok(());
        };
        let pause = &mut || pause_idle_bots(&mut self.seats);
        step.frame = match self.first_frame.take() {
            Some(frame) => Some(frame),
            None => outside_steps::play_step(session, &self.progress, step, pause)?,
        };
        self.progress.advance(step);
        if let Some(play) = self.progress.outside_mut() {
            play.prompts = session.prompts().clone();
        }
        self.now = Instant::now();
        Ok(())
    }

    /// Fills `step` in with the verdicts, and plays it.
    fn play_step(&mut self, step: &mut Step) -> Result<(), GameError> {
        self.ask_if_legal()?;
        step.step = self.progress.next_step();
        step.faults.clear();
        step.forfeits.clear();
        step.retried.clear();
        step.excused.clear();
        step.played_for.clear();
        for (seat, build) in self.seats.iter_mut().zip(&self.builds) {
            let earlier_faults = step.faults.len();
            seat.write_verdict(&self.progress, step);
            let faults = &mut step.faults[earlier_faults..];
            if !faults.is_empty()
                && let Ready::Folder(folder) = build
            {
                seat.screen_faults(faults, step.step, self.progress.rules(), folder);
            }
        }
        self.advance(step)?;
        for seat in &mut self.seats {
            seat.on_step_played(&self.progress, step);
        }
        Ok(())
    }

    /// Sends the end message, and returns the places in `seats` whose programs should now exit.
    pub fn send_end_messages(&mut self, result: &MatchResult) -> Vec<usize> {
        let mut leaving = Vec::new();
        for (place, seat) in self.seats.iter_mut().enumerate() {
            if seat.send_end_message(result, &self.progress) {
                leaving.push(place);
            }
        }
        leaving
    }

    /// Ends every bot, after giving those that are `leaving` a moment to exit by themselves.
    pub fn end_bots(&mut self, mut leaving: Vec<usize>) -> Vec<LastWords> {
        // An outside game's process goes on to another match.
        self.move_processes(Move::Scatter);
        let deadline = Instant::now() + EXIT_TIME;
        for (place, seat) in self.seats.iter_mut().enumerate() {
            if !leaving.contains(&place) {
                seat.dismiss();
            }
        }
        while !leaving.is_empty() {
            let wakeup = self.reactor.wait(Instant::now(), deadline);
            if wakeup.now >= deadline {
                break;
            }
            for place in std::mem::take(&mut leaving) {
                if self.seats[place].is_still_running() {
                    leaving.push(place);
                } else {
                    self.seats[place].dismiss();
                }
            }
        }
        for seat in &mut self.seats {
            seat.dismiss();
        }
        let rules = self.progress.rules();
        let seats = self.seats.iter_mut().zip(&self.builds);
        seats
            .map(|(seat, build)| match build {
                Ready::BuildFailed { output, .. } => LastWords::of_build(output),
                Ready::Folder(folder) => seat.close(rules, folder),
            })
            .collect()
    }
}
