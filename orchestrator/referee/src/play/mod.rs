//! The match loop.

mod reply;
mod retrace;
mod seat;

use std::ops::Range;
use std::time::{Duration, Instant};

use mazearena_games::random::derive_seed;
use mazearena_sandbox::{Cancellation, Host, HostFault, LIMIT_CHECK_INTERVAL, Reactor};

pub use self::reply::is_action;
pub use self::retrace::{Departure, Retraced, retrace};
use self::seat::Seat;
use crate::bot::{Entrant, FailedBuild, Launch, Ready, SnapshotStore};
use crate::failure::Failure;
use crate::forfeit::ForfeitReason;
use crate::log::{Fault, FaultKind, Header, LoggedBot, MatchResult, Progress, Sink, Step, Writer};
use crate::rules::Clock;
use crate::spec::MatchSpec;
use crate::transport::{Manner, Request, Trouble};
use crate::{log, transport};

/// How many times a match is tried before a failing host is given up on.
const ATTEMPTS: u32 = 3;
/// How long a bot has to exit by itself after the end message.
const FAREWELL: Duration = Duration::from_millis(200);
/// How many of each bot's time-outs are kept for the summary. The log has them all.
const KEPT_TIMEOUTS: usize = 20;

/// A match that was played, to its end unless the host was told to stop.
#[derive(Clone, Debug)]
pub struct PlayedMatch {
    /// The result. Its ending is [`MatchResult::UNFINISHED`] if the match was stopped.
    pub result: MatchResult,
    /// The bots, with the clock and protections that each had.
    pub bots: Vec<LoggedBot>,
    /// The end of each bot's stderr. It is private to the bot's team, so the log does not have it.
    pub stderr: Vec<String>,
    /// Each bot's first time-outs, with their steps.
    pub timeouts: Vec<(u64, Fault)>,
    /// Where each bot's time went.
    pub habits: Vec<Habits>,
    /// Why each bot forfeited, if it did.
    pub forfeits: Vec<Option<ForfeitReason>>,
}

/// What a bot spent its time on, other than thinking.
#[derive(Clone, Copy, Debug, Default)]
pub struct Habits {
    /// The part of its charges, after its first answer, that was not CPU time. The wall clock can't tell.
    pub asleep: Duration,
    /// How many times a file bot was started.
    pub launches: u64,
}

/// Plays a match, writing its log to `sink`. A match that a host fault voids is played again, a few times at most.
///
/// # Errors
/// The host kept failing, or the spec's map does not suit its bots, which [`MatchSpec::open`] tells beforehand.
pub fn play(
    host: &Host,
    snapshots: &SnapshotStore,
    spec: &MatchSpec,
    sink: &mut dyn Sink,
    cancellation: &Cancellation,
) -> Result<PlayedMatch, Failure> {
    let mut attempt = 1;
    loop {
        match Match::set_up(host, cancellation, snapshots, spec, 0..spec.bots.len())?.run(sink) {
            Err(fault) if attempt < ATTEMPTS && !cancellation.is_cancelled() => {
                tracing::warn!("the match is void, and is played again: {fault}")
            }
            outcome => return Ok(outcome?),
        }
        attempt += 1;
    }
}

struct Match<'h> {
    cancellation: &'h Cancellation,
    seats: Vec<Seat<'h>>,
    reactor: Box<dyn Reactor<'h> + 'h>,
    progress: Progress,
    build_output: Vec<String>,
    /// The latest reading of the clock, which saves taking more.
    now: Instant,
    next_patrol: Instant,
}

impl<'h> Match<'h> {
    /// Only the bots in `seated` are started.
    fn set_up(
        host: &'h Host,
        cancellation: &'h Cancellation,
        snapshots: &SnapshotStore,
        spec: &MatchSpec,
        seated: Range<usize>,
    ) -> Result<Match<'h>, Failure> {
        let play = spec.open()?;
        let mut reactor = host.reactor()?;
        let mut seats = Vec::new();
        let mut build_output = Vec::new();
        let mut bots: Vec<LoggedBot> = spec.bots.iter().map(Entrant::logged).collect();
        for index in seated {
            let bot = &spec.bots[index];
            let (transport, output) = match snapshots.ready(host, bot, &spec.rules, cancellation)? {
                Ready::Failed(FailedBuild { reason, output }) => (Err(reason), output),
                Ready::Folder(folder) => {
                    match transport::open(
                        host,
                        &mut *reactor,
                        cancellation,
                        spec,
                        &*play,
                        index,
                        &folder,
                    ) {
                        Ok(transport) => (Ok(transport), String::new()),
                        Err(Trouble::Bot(reason)) => (Err(reason), String::new()),
                        Err(Trouble::Host(fault)) => return Err(fault.into()),
                    }
                }
            };
            let start = Request::Start {
                game: spec.game.description().name,
                seed: derive_seed(spec.seed, &format!("bot {index}")),
            };
            let mut seat = Seat::new(index, transport, start);
            let thread_meter = reactor
                .thread_meter()
                .filter(|_| matches!(bot.launch, Launch::House { .. }));
            let is_fair = spec.rules.clock == Clock::Fair && seat.use_fair_clock(thread_meter);
            let sandbox = seat
                .transport
                .as_mut()
                .and_then(|transport| transport.sandbox());
            bots[index].clock = if is_fair { Clock::Fair } else { Clock::Wall };
            bots[index].protections = sandbox
                .map(|sandbox| sandbox.protections())
                .unwrap_or_default();
            seats.push(seat);
            build_output.push(output);
        }
        let header = Header {
            format: log::FORMAT.into(),
            version: log::VERSION,
            game: spec.game.description().name.into(),
            rules_version: spec.game.description().rules_version,
            rules: spec.rules.table.clone(),
            seed: spec.seed,
            bots,
            map: spec.map.clone(),
        };
        let progress = Progress::new(header, spec.rules.clone(), play);
        let now = Instant::now();
        Ok(Match {
            cancellation,
            seats,
            reactor,
            progress,
            build_output,
            now,
            next_patrol: now + LIMIT_CHECK_INTERVAL,
        })
    }

    fn run(mut self, sink: &mut dyn Sink) -> Result<PlayedMatch, HostFault> {
        let cannot_log = HostFault::cannot("write the match log");
        let mut writer = Writer::begin(sink, self.progress.header()).map_err(&cannot_log)?;
        let seats = self.seats.len();
        let mut step = Step {
            actions: vec![None; seats],
            us: vec![None; seats],
            claimed_ms: vec![None; seats],
            ..Step::default()
        };
        let mut timeouts: Vec<(u64, Fault)> = Vec::new();
        let mut deadline = None;
        let ending = loop {
            if !self.think()? {
                break MatchResult::UNFINISHED;
            }
            self.apply(&mut step);
            writer.step(&step, self.now).map_err(&cannot_log)?;
            for fault in step
                .faults
                .iter()
                .filter(|fault| fault.kind == FaultKind::Timeout)
            {
                if timeouts
                    .iter()
                    .filter(|(_, kept)| kept.seat == fault.seat)
                    .count()
                    < KEPT_TIMEOUTS
                {
                    timeouts.push((step.step, fault.clone()));
                }
            }
            if step.step == 0 {
                deadline = self
                    .progress
                    .rules()
                    .duration
                    .map(|duration| self.now + duration);
            }
            if let Some(ending) = self
                .progress
                .ending()
                .or(deadline.filter(|&end| self.now >= end).map(|_| "duration"))
            {
                break ending;
            }
        };
        let result = MatchResult {
            ending: ending.into(),
            ..self.progress.result()
        };
        let is_finished = ending != MatchResult::UNFINISHED;
        let leaving = if is_finished {
            self.say_goodbye(&result)
        } else {
            Vec::new()
        };
        writer
            .finish(is_finished.then_some(&result))
            .map_err(&cannot_log)?;
        let stderr = self.clear_up(leaving);
        let habits = self.seats.iter().map(Seat::habits).collect();
        Ok(PlayedMatch {
            result,
            bots: self.progress.header().bots.clone(),
            stderr,
            timeouts,
            habits,
            forfeits: self.seats.iter().map(|seat| seat.forfeit.clone()).collect(),
        })
    }

    /// Lets every bot think about the next step. False if the host was told to stop.
    fn think(&mut self) -> Result<bool, HostFault> {
        let progress = &self.progress;
        // Bots on this thread go first and alone: while one runs, nobody else's reply could be stamped.
        let mut has_processes = false;
        for seat in &mut self.seats {
            if seat.manner == Manner::Call {
                seat.prepare(progress, self.now)?;
                self.now = seat.deliver(progress)?.unwrap_or(self.now);
            } else {
                has_processes = true;
            }
        }
        if has_processes {
            let is_apart = |seat: &&mut Seat<'_>| seat.manner != Manner::Call;
            for seat in self.seats.iter_mut().filter(is_apart) {
                seat.prepare(progress, self.now)?;
            }
            // The first to be asked has a slight head start, so that goes round.
            let leader = progress.steps() as usize % self.seats.len();
            let (last, first) = self.seats.split_at_mut(leader);
            for seat in first.iter_mut().chain(last).filter(is_apart) {
                self.now = seat.deliver(progress)?.unwrap_or(self.now);
            }
        }
        let mut just_asked = (self.seats.len() == 1).then_some(self.now);
        while let Some(wake_at) = self.seats.iter().filter_map(Seat::wake_at).min() {
            if self.cancellation.is_cancelled() {
                return Ok(false);
            }
            let pause_at = self
                .seats
                .iter_mut()
                .filter_map(|seat| seat.pause_if_idle(self.now));
            let until = pause_at.fold(wake_at, Instant::min);
            let look = self
                .reactor
                .wait(just_asked.take().unwrap_or_else(Instant::now), until);
            self.now = look.now;
            for seat in self
                .seats
                .iter_mut()
                .filter(|seat| seat.manner != Manner::Call)
            {
                seat.look(progress, &look)?;
            }
            if self.now >= self.next_patrol {
                for seat in self.seats.iter_mut() {
                    seat.patrol(look.now);
                }
                self.next_patrol = self.now + LIMIT_CHECK_INTERVAL;
            }
        }
        Ok(!self.cancellation.is_cancelled())
    }

    fn apply(&mut self, step: &mut Step) {
        step.step = self.progress.next_step();
        step.faults.clear();
        step.forfeits.clear();
        step.retried.clear();
        for seat in self.seats.iter_mut() {
            seat.report(&self.progress, step);
        }
        self.progress.advance(step);
        for seat in self.seats.iter_mut() {
            seat.follow(&self.progress, step);
        }
    }

    /// Sends the end message, and returns the seats whose programs should now exit.
    fn say_goodbye(&mut self, result: &MatchResult) -> Vec<usize> {
        let play = self.progress.play();
        let seats = self.seats.iter_mut().enumerate();
        seats
            .filter_map(|(place, seat)| seat.say_goodbye(result, play).then_some(place))
            .collect()
    }

    /// Ends every bot, and returns the tails of their stderr.
    fn clear_up(&mut self, mut leaving: Vec<usize>) -> Vec<String> {
        let deadline = Instant::now() + FAREWELL;
        for seat in (0..self.seats.len()).filter(|seat| !leaving.contains(seat)) {
            self.seats[seat].dismiss();
        }
        while !leaving.is_empty() && self.reactor.wait(Instant::now(), deadline).now < deadline {
            leaving.retain(|&seat| {
                let sandbox = self.seats[seat]
                    .transport
                    .as_mut()
                    .and_then(|transport| transport.sandbox());
                let is_running = sandbox.is_some_and(|sandbox| {
                    sandbox.receive(&mut Vec::new());
                    sandbox.exit().is_none() && sandbox.failure().is_none()
                });
                if !is_running {
                    self.seats[seat].dismiss();
                }
                is_running
            });
        }
        self.seats.iter_mut().for_each(Seat::dismiss);
        let cells = self.seats.iter_mut().map(|seat| {
            seat.transport
                .as_mut()
                .and_then(|transport| transport.sandbox())
        });
        cells
            .zip(&mut self.build_output)
            .map(|(sandbox, output)| {
                sandbox.map_or_else(|| std::mem::take(output), |sandbox| sandbox.close())
            })
            .collect()
    }
}
