//! Before the day: tries every bot briefly, measures the host, and estimates how long the event will take.

use std::path::Path;
use std::time::{Duration, Instant};

use mazearena_referee::PlayedMatch;
use mazearena_referee::bot::{SnapshotStore, Source};
use mazearena_referee::log::{MatchResult, MemorySink, Reader, Replay};
use mazearena_sandbox::{Cancellation, Host};

use crate::Result;
use crate::cycle::Specs;
use crate::event::Event;
use crate::format::Slot;

/// The length of each bot's trial.
const STEPS: u64 = 30;

/// One bot's trial, in which it had seat 0.
pub struct Trial {
    pub played: PlayedMatch,
    /// What the match cost apart from its steps after the first.
    pub overhead: Duration,
    /// The mean cost of those steps.
    pub step: Duration,
}

/// What a rehearsal found.
pub struct Rehearsal {
    pub trials: Vec<Trial>,
    /// By how much a sleep of 1 ms overran: the median, the 99th percentile and the most.
    pub jitter: [Duration; 3],
    pub matches: u64,
    /// How many matches will really run at once.
    pub parallel: usize,
    /// For one cycle.
    pub estimate: Duration,
}

/// Rehearses an event, leaving nothing in any data folder.
pub fn rehearse(
    event: &Event,
    host: &Host,
    snapshots: &SnapshotStore,
    cancellation: &Cancellation,
) -> Result<Rehearsal> {
    let specs = Specs::new(
        &event.terms,
        event.maps.iter().map(|(_, map)| map.clone()).collect(),
    )?;
    let seats = event.terms.format.kind.seats();
    let sparring = Source::find("house:random", Path::new(""), specs.game)?.entrant;
    let mut trials = Vec::new();
    for entrant in event
        .roster
        .snapshot(specs.game, &event.terms, snapshots, Vec::new())?
    {
        snapshots.build(host, &entrant, &specs.rules, cancellation)?;
        // No event reaches this cycle, so the trial shows nobody a real seed.
        let bots = [entrant, sparring.clone()][..seats].into();
        let mut spec = specs.of(
            &event.terms,
            u32::MAX / 2,
            Slot {
                round: 1,
                pairing: 1,
                number: 1,
            },
            bots,
        );
        spec.rules = spec
            .rules
            .with(spec.game, "steps", spec.rules.steps.min(STEPS))?;
        let mut log = MemorySink::default();
        let began = Instant::now();
        let played = mazearena_referee::play(host, snapshots, &spec, &mut log, cancellation)?;
        let whole = began.elapsed();
        if played.result.ending == MatchResult::UNFINISHED {
            break;
        }
        let replay = Replay::read(Reader::new(Path::new("the rehearsal"), &log.bytes[..])?)?;
        let later = (2..=played.result.steps)
            .filter_map(|number| replay.step(number)?.us[0])
            .map(Duration::from_micros);
        let later = later.sum::<Duration>();
        let steps = played.result.steps.saturating_sub(1).max(1) as u32;
        // A bot that is out early costs its real matches no more than it cost this one.
        let lasts = played.result.ending == "steps";
        trials.push(if lasts {
            Trial {
                played,
                overhead: whole.saturating_sub(later),
                step: later / steps,
            }
        } else {
            Trial {
                played,
                overhead: whole,
                step: Duration::ZERO,
            }
        });
    }

    // In a pairing, each part of a match waits for the slower of the two.
    let cost = |a: &Trial, b: &Trial| {
        a.overhead.max(b.overhead).as_secs_f64()
            + a.step.max(b.step).as_secs_f64() * specs.rules.steps as f64
    };
    let pairings = (0..trials.len())
        .flat_map(|a| (0..=a).map(move |b| (a, b)))
        .filter(|(a, b)| (a == b) == (seats == 1));
    let costs: Vec<f64> = pairings
        .map(|(a, b)| cost(&trials[a], &trials[b]))
        .collect();
    let matches = if trials.len() < seats {
        0
    } else {
        event.terms.format.size(trials.len())
    };
    let parallel = event
        .concurrency
        .min(std::thread::available_parallelism().map_or(1, usize::from));
    let each = costs.iter().sum::<f64>() / costs.len().max(1) as f64;
    let each = specs
        .rules
        .duration
        .map_or(each, |limit| each.min(limit.as_secs_f64()));
    let estimate = Duration::try_from_secs_f64(each * matches as f64 / parallel as f64)
        .unwrap_or(Duration::MAX);
    Ok(Rehearsal {
        trials,
        jitter: jitter(),
        matches,
        parallel,
        estimate,
    })
}

fn jitter() -> [Duration; 3] {
    const SLEEP: Duration = Duration::from_millis(1);
    let mut overruns = [(); 300].map(|()| {
        let began = Instant::now();
        std::thread::sleep(SLEEP);
        began.elapsed().saturating_sub(SLEEP)
    });
    overruns.sort();
    [overruns[150], overruns[296], overruns[299]]
}
