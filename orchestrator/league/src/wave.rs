//! Fixtures that can all be played at once, by a pool of threads or through a dispatcher.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::SyncSender;

use mazearena_referee::bot::{Entrant, Launch, SnapshotStore};
use mazearena_referee::log::MemorySink;
use mazearena_referee::{Failure, MatchSpec, PlayedMatch};

use crate::Arena;
use crate::cycle::{Cycle, Specs};
use crate::dispatch::{Batch, Order};
use crate::format::Fixture;
use crate::store::{Finished, MatchId};

pub(crate) struct Wave<'a> {
    pub arena: &'a Arena,
    pub cycle: &'a Cycle,
    pub specs: &'a Specs,
    pub fixtures: &'a [Fixture],
    /// The event's history when the wave was planned.
    pub history_mark: i64,
    pub next: AtomicUsize,
    pub is_called_off: AtomicBool,
}

impl Wave<'_> {
    pub fn call_off(&self) {
        self.is_called_off.store(true, Ordering::Relaxed);
    }
}

/// One thread's hold on a wave. The wave is over when every player has been dropped.
#[derive(Clone)]
pub(crate) struct Player<'a> {
    pub wave: &'a Wave<'a>,
    pub results: SyncSender<Result<Finished, Failure>>,
}

impl Player<'_> {
    /// Plays on this machine, until no fixture is left.
    pub fn play(&self) {
        let wave = self.wave;
        let arena = self.wave.arena;
        let indices = std::iter::repeat_with(|| wave.next.fetch_add(1, Ordering::Relaxed));
        for index in indices.take_while(|&index| {
            index < self.size() && !self.is_called_off() && !self.is_stopping()
        }) {
            let Order { id, spec, .. } = self.order(index);
            let mut log = arena.live_matches.broadcast(id, &spec.bots);
            let played = mazearena_referee::play(
                &arena.host,
                &arena.snapshots,
                &spec,
                &mut log,
                &arena.cancellation,
            );
            self.send(played.map(|played| {
                let finished = self.finished(index, played, log.take_log());
                Finished {
                    _broadcast: Some(log),
                    ..finished
                }
            }));
        }
    }

    fn finished(&self, index: usize, played: PlayedMatch, log: Vec<u8>) -> Finished {
        let fixture = self.wave.fixtures[index];
        Finished {
            fixture,
            take: self.wave.cycle.take(fixture.slot),
            played,
            log,
            worker: None,
            void: None,
            _broadcast: None,
        }
    }

    fn send(&self, outcome: Result<Finished, Failure>) {
        if self.results.send(outcome).is_err() {
            self.wave.call_off();
        }
    }
}

impl Batch for Player<'_> {
    fn size(&self) -> usize {
        self.wave.fixtures.len()
    }

    fn order(&self, index: usize) -> Order {
        let Wave { cycle, specs, .. } = self.wave;
        let fixture = self.wave.fixtures[index];
        Order {
            id: MatchId {
                event: cycle.event.clone(),
                cycle: cycle.number,
                slot: fixture.slot,
                take: cycle.take(fixture.slot),
            },
            spec: specs.of(
                &cycle.terms,
                cycle.number,
                fixture.slot,
                cycle.bots(&fixture),
            ),
            has_map_file: !cycle.terms.maps.is_empty(),
        }
    }

    fn snapshots(&self) -> &SnapshotStore {
        &self.wave.arena.snapshots
    }

    fn deliver(&self, index: usize, played: PlayedMatch, log: Vec<u8>, worker: String) {
        self.send(Ok(Finished {
            worker: Some(worker),
            ..self.finished(index, played, log)
        }));
    }

    /// Every stored match has a log that verifies, so this one gets that of a match in which no bot starts.
    fn set_aside(&self, index: usize, cause: &str) {
        let Order { id, spec, .. } = self.order(index);
        let reason = format!("set aside: {cause}");
        tracing::error!(
            "{id} is {reason}. It does not count; `mazearena rule replay {id} --data DIR --reason TEXT` tries it again"
        );
        let absent = |bot: &Entrant| Entrant {
            launch: Launch::Broken {
                reason: "the match was set aside".into(),
            },
            build: Vec::new(),
            ..bot.clone()
        };
        let spec = MatchSpec {
            bots: spec.bots.iter().map(absent).collect(),
            ..spec
        };
        let mut log = MemorySink::default();
        let played = mazearena_referee::play(
            &self.wave.arena.host,
            self.snapshots(),
            &spec,
            &mut log,
            &self.wave.arena.cancellation,
        );
        self.send(played.map(|played| Finished {
            void: Some(reason),
            ..self.finished(index, played, log.bytes)
        }));
    }

    fn is_called_off(&self) -> bool {
        self.wave.is_called_off.load(Ordering::Relaxed)
    }

    fn is_stopping(&self) -> bool {
        self.wave.arena.cancellation.is_cancelled()
    }
}
