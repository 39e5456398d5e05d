//! Plays matches that belong to no cycle, here or through the dispatcher.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use mazearena_referee::bot::SnapshotStore;
use mazearena_referee::log::{MatchResult, MemorySink};
use mazearena_referee::{Failure, MatchSpec, PlayedMatch, Referee};
use mazearena_sandbox::HostFault;
use mazearena_text::BadInput;

use super::data_folder::Arena;
use super::store_results::{BACKLOG, receive_group};
use crate::dispatch::{Batch, MatchRequest};
use crate::error::Result;
use crate::event::Event;
use crate::format::Slot;
use crate::match_id::MatchId;

/// Matches that can all be played at once, numbered from 0.
pub struct LooseMatches<'a> {
    pub event: &'a Event,
    pub size: usize,
    /// Makes the spec of the match that has a number.
    pub spec: &'a (dyn Fn(usize) -> MatchSpec + Sync),
}

/// One of them, played to its end.
pub struct LooseResult {
    pub index: usize,
    pub played: PlayedMatch,
    pub log: Vec<u8>,
}

/// One thread's means to play the matches and pass on their results. They are over when every
/// runner has been dropped.
#[derive(Clone)]
struct Runner<'a> {
    arena: &'a Arena,
    matches: &'a LooseMatches<'a>,
    next: &'a AtomicUsize,
    is_abandoned: &'a AtomicBool,
    results: SyncSender<Result<LooseResult>>,
}

/// What workers call the event's matches for marks. Its cycles have a queue of their own.
fn queue_name(event: &Event) -> String {
    format!("{}-grading", event.id)
}

impl Arena {
    /// Plays `matches`, and passes their results to `keep` a few at a time. It returns early if the
    /// arena is cancelled. After a failure, the matches that were under way are still passed on.
    pub fn play_loose(
        &self,
        matches: &LooseMatches<'_>,
        keep: &mut dyn FnMut(Vec<LooseResult>) -> Result<()>,
    ) -> Result<()> {
        let next = AtomicUsize::new(0);
        let is_abandoned = AtomicBool::new(false);
        let mut failure = None;
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(BACKLOG);
            let runner = Runner {
                arena: self,
                matches,
                next: &next,
                is_abandoned: &is_abandoned,
                results: sender,
            };
            if let Some(remote) = &self.remote {
                let key = remote.event_key(&queue_name(matches.event));
                scope.spawn(move || remote.dispatcher.play(&key, &runner));
            } else {
                let threads = self.slots(matches.event).min(matches.size);
                for runner in std::iter::repeat_n(runner, threads) {
                    scope.spawn(move || runner.play_locally());
                }
            }
            while let Some(attempts) = receive_group(&receiver) {
                let mut results = Vec::new();
                for attempt in attempts {
                    match attempt {
                        Ok(result) => results.push(result),
                        Err(error) => failure = Some(error),
                    }
                }
                if !results.is_empty() {
                    failure = keep(results).err().or(failure.take());
                }
                is_abandoned.store(failure.is_some(), Ordering::Relaxed);
            }
        });
        match failure {
            // Stopping can itself make a match fail.
            Some(error) if !self.cancellation.is_cancelled() => Err(error),
            _ => Ok(()),
        }
    }

    /// Tells the dispatcher, if there is one, that no more of the event's loose matches will come.
    pub fn close_loose(&self, event: &Event) {
        if let Some(remote) = &self.remote {
            remote
                .dispatcher
                .close(&remote.event_key(&queue_name(event)));
        }
    }

    /// How many of the event's matches can be played at once.
    pub fn slots(&self, event: &Event) -> usize {
        match self.fleet() {
            Some(fleet) => fleet
                .workers
                .iter()
                .map(|worker| worker.slots as usize)
                .sum(),
            None => self.host.max_concurrent_matches(event.concurrency),
        }
    }
}

impl Runner<'_> {
    fn play_locally(&self) {
        let mut referee = self.arena.referee();
        while !self.is_abandoned() && !self.is_stopping() {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            if index >= self.matches.size {
                return;
            }
            match self.play(&mut referee, index) {
                Ok(result) if result.played.result.ending == MatchResult::UNFINISHED => {}
                attempt => self.send(attempt.map_err(Into::into)),
            }
        }
    }

    fn play(
        &self,
        referee: &mut Referee<'_>,
        index: usize,
    ) -> std::result::Result<LooseResult, Failure> {
        let mut log = MemorySink::default();
        let played = referee.play(&(self.matches.spec)(index), &mut log)?;
        Ok(LooseResult {
            index,
            played,
            log: log.bytes,
        })
    }

    fn send(&self, attempt: Result<LooseResult>) {
        // The receiver outlives every runner.
        _ = self.results.send(attempt);
    }
}

impl Batch for Runner<'_> {
    fn size(&self) -> usize {
        self.matches.size
    }

    fn request(&self, index: usize) -> MatchRequest {
        let event = self.matches.event;
        MatchRequest {
            id: MatchId {
                event: queue_name(event),
                cycle: 1,
                slot: Slot::new(1, 1, index as u32 + 1),
                take: 1,
            },
            spec: (self.matches.spec)(index),
            has_map_file: !event.maps.is_empty(),
        }
    }

    fn snapshots(&self) -> &SnapshotStore {
        &self.arena.snapshots
    }

    fn deliver(&self, index: usize, played: PlayedMatch, log: Vec<u8>, _worker: String) {
        self.send(Ok(LooseResult { index, played, log }));
    }

    fn set_aside(&self, _index: usize, cause: &str) {
        let fault = HostFault(format!("the workers could not play a match: {cause}"));
        self.send(Err(fault.into()));
    }

    fn fail(&self, cause: BadInput) {
        self.send(Err(cause.into()));
    }

    fn is_abandoned(&self) -> bool {
        self.is_abandoned.load(Ordering::Relaxed)
    }

    fn is_stopping(&self) -> bool {
        self.arena.cancellation.is_cancelled()
    }
}
