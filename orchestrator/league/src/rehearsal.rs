//! A rehearsal tries every bot briefly, measures the host, and estimates how long the event will
//! take.

use std::path::Path;
use std::time::{Duration, Instant};

use mazearena_kit::check::{Checker, Report};
use mazearena_referee::bot::{Entrant, Launch, SnapshotStore, Source};
use mazearena_referee::log::{MatchResult, MemorySink, Reader, Replay, Status};
use mazearena_referee::rules::Rules;
use mazearena_referee::{MatchSpec, PlayedMatch};
use mazearena_sandbox::{Cancellation, Host};

use crate::entrants::current_entrants;
use crate::error::Result;
use crate::event::Event;
use crate::format::Slot;
use crate::host_timing::HostTiming;
use crate::snapshots::TeamFolders;
use crate::specs::SpecMaker;
use crate::store::Store;

/// The most steps in each bot's match.
const MAX_STEPS: u64 = 30;
/// The same for an outside game, in time.
const MAX_DURATION: Duration = Duration::from_secs(10);
/// No event reaches this cycle, so a rehearsal shows nobody a real seed.
const UNREACHED_CYCLE: u32 = u32::MAX / 2;

/// One bot's short match in a rehearsal, in which it had seat 0.
pub struct RehearsedBot {
    pub played: PlayedMatch,
    /// What `check` says of it, unless it is a house bot.
    pub report: Option<Report>,
    /// What the match cost apart from its steps after the first.
    pub overhead: Duration,
    /// The mean cost of those steps.
    pub step: Duration,
}

impl RehearsedBot {
    pub fn has_forfeited(&self) -> bool {
        self.played.result.players[0].status == Status::Forfeited
    }

    /// Whether it passed its check, and also played the event's own match to the end.
    pub fn has_passed(&self) -> bool {
        !self.has_forfeited() && self.report.as_ref().is_none_or(|report| report.passed)
    }
}

/// What a rehearsal found.
pub struct Rehearsal {
    pub trials: Vec<RehearsedBot>,
    pub timing: HostTiming,
    /// The shortest that is safe on this host, and the event's own.
    pub safe_move_time: Duration,
    pub move_time: Duration,
    /// In one cycle.
    pub matches: u64,
    /// How many matches will really run at once.
    pub parallel: usize,
    /// For one cycle.
    pub estimate: Duration,
}

/// A data folder whose uploads and rulings a rehearsal is to heed.
pub struct RehearsalData<'a> {
    pub store: &'a Store,
    /// Its snapshots, with their builds kept outside it.
    pub snapshots: &'a SnapshotStore,
}

/// Rehearses an event, leaving nothing in any data folder.
pub fn rehearse(
    event: &Event,
    data: Option<RehearsalData<'_>>,
    host: &Host,
    snapshots: &SnapshotStore,
    cancellation: &Cancellation,
) -> Result<Rehearsal> {
    let maps = event.maps.iter().map(|map| map.content.clone()).collect();
    let specs = SpecMaker::new(&event.terms, &event.id, UNREACHED_CYCLE, maps)?;
    let format = &event.terms.format;
    let seats = format.seats();
    let entrants = match &data {
        Some(data) => current_entrants(data.store, event, snapshots)?,
        None => TeamFolders::of(event, None)?.snapshot_all(Vec::new(), snapshots)?,
    };

    let mut trials = Vec::new();
    for entrant in entrants {
        let is_in_data = snapshots
            .folder(&entrant)
            .is_some_and(|folder| !folder.exists());
        let trier = BotTrier {
            specs: &specs,
            event,
            checker: Checker {
                host,
                cancellation,
                snapshots: match &data {
                    Some(data) if is_in_data => data.snapshots,
                    _ => snapshots,
                },
                game: specs.game,
                rules: &specs.rules,
                is_solo: format.kind.is_solo(),
            },
        };
        let Some(trial) = trier.try_bot(entrant)? else {
            break;
        };
        trials.push(trial);
    }

    let matches = if trials.len() < seats {
        0
    } else {
        format.match_count(trials.len())
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let parallel = host.max_concurrent_matches(event.concurrency).min(cores);
    let seconds =
        mean_match_seconds(&trials, seats, &specs.rules) * matches as f64 / parallel as f64;
    let timing = HostTiming::measure(host, cancellation);
    Ok(Rehearsal {
        trials,
        safe_move_time: timing.safe_move_time(specs.rules.clock),
        move_time: specs.rules.move_time,
        timing,
        matches,
        parallel,
        estimate: Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX),
    })
}

/// What is needed to try one bot.
struct BotTrier<'a> {
    specs: &'a SpecMaker,
    event: &'a Event,
    checker: Checker<'a>,
}

impl BotTrier<'_> {
    /// Returns `None` if it was cancelled.
    fn try_bot(&self, bot: Entrant) -> Result<Option<RehearsedBot>> {
        // This builds the bot too, so that the match is timed without that.
        let (bot, report) = self.check(bot)?;
        let spec = self.short_match(bot)?;
        let mut log = MemorySink::default();
        let began = Instant::now();
        let played = mazearena_referee::play(
            self.checker.host,
            self.checker.snapshots,
            &spec,
            &mut log,
            self.checker.cancellation,
        )?;
        let whole = began.elapsed();
        if played.result.ending == MatchResult::UNFINISHED {
            return Ok(None);
        }
        // A bot that is out early costs its real matches no more than it cost this one.
        let has_lasted = match self.specs.game.outside() {
            Some(_) => played.result.ending == "duration",
            None => played.result.ending == "steps",
        };
        let later_time = if has_lasted {
            time_after_first_step(&log.bytes, played.result.steps)?
        } else {
            Duration::ZERO
        };
        let later_steps = played.result.steps.saturating_sub(1).max(1) as u32;
        Ok(Some(RehearsedBot {
            played,
            report,
            overhead: whole.saturating_sub(later_time),
            step: later_time / later_steps,
        }))
    }

    /// The bot as a cycle would run it, and the report on just that.
    fn check(&self, bot: Entrant) -> Result<(Entrant, Option<Report>)> {
        if matches!(bot.launch, Launch::House { .. }) {
            return Ok((bot, None));
        }
        let configure = |bot| self.event.terms.apply_to(bot);
        let prepared = self.checker.prepare(&bot, &configure)?;
        let mut diagnosis = self.checker.diagnose(&bot, &configure)?;
        // A cycle searches less than a check does, where the source gives it no reason to.
        if diagnosis.bot.launch != prepared.launch {
            diagnosis = self.checker.diagnose(&prepared, &configure)?;
        }
        Ok((prepared, Some(diagnosis.report)))
    }

    fn short_match(&self, bot: Entrant) -> Result<MatchSpec> {
        let game = self.specs.game;
        let mut bots = vec![bot];
        if let Ok(opponent) = Source::find("house:random", Path::new(""), game) {
            bots.resize(self.event.terms.format.seats(), opponent.entrant);
        }
        let bots = MatchSpec::fill_seats(game, bots, self.event.terms.format.seats());
        let mut spec = self.specs.spec(Slot::new(1, 1, 1), bots);
        // An outside game's `steps` is only a limit, so it is played for as long as it really takes.
        if game.outside().is_some() {
            let duration = spec
                .rules
                .duration
                .unwrap_or(MAX_DURATION)
                .min(MAX_DURATION);
            spec.rules =
                spec.rules
                    .with(game, "duration", format!("{}ms", duration.as_millis()))?;
            return Ok(spec);
        }
        let steps = spec.rules.steps.min(MAX_STEPS);
        spec.rules = spec.rules.with(spec.game, "steps", steps)?;
        Ok(spec)
    }
}

/// The time that seat 0 took over all steps but the first.
fn time_after_first_step(log: &[u8], steps: u64) -> Result<Duration> {
    let replay = Replay::read(Reader::new(Path::new("the rehearsal"), log)?)?;
    let micros = (2..=steps).filter_map(|number| replay.step(number)?.us[0]);
    Ok(micros.map(Duration::from_micros).sum())
}

/// How long a real match will take, on average over all that the bots could play.
fn mean_match_seconds(trials: &[RehearsedBot], seats: usize, rules: &Rules) -> f64 {
    let steps = rules.steps as f64;
    let overhead = mean_slowest(trials.iter().map(|trial| trial.overhead), seats);
    let step = mean_slowest(trials.iter().map(|trial| trial.step), seats);
    let mean = overhead + step * steps;
    match rules.duration {
        Some(limit) => mean.min(limit.as_secs_f64()),
        None => mean,
    }
}

/// Each part of a match waits for its slowest bot. This gives that bot's time in seconds, on average
/// over every choice of `seats` bots.
fn mean_slowest(times: impl Iterator<Item = Duration>, seats: usize) -> f64 {
    let mut times: Vec<Duration> = times.collect();
    times.sort();
    let mut mean = 0.0;
    // The chance that none of the slower bots is chosen.
    let mut chance_of_none = 1.0;
    while let Some(time) = times.pop() {
        let chance = (seats as f64 / (times.len() + 1) as f64).min(1.0);
        mean += chance_of_none * chance * time.as_secs_f64();
        chance_of_none *= 1.0 - chance;
    }
    mean
}
