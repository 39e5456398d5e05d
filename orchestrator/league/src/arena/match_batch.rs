//! Matches that can all be played at once, by a pool of threads or through a dispatcher.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use mazearena_referee::bot::{Launch, SnapshotStore};
use mazearena_referee::log::MemorySink;
use mazearena_referee::{Failure, MatchSpec, PlayedMatch, Referee};
use mazearena_text::BadInput;

use super::builds::CycleBuilds;
use super::data_folder::Arena;
use crate::cycle::Cycle;
use crate::dispatch::{Batch, MatchRequest};
use crate::format::Fixture;
use crate::live::LiveLog;
use crate::lock::lock;
use crate::specs::SpecMaker;
use crate::store::{NEVER_PLAYED, NewMatch};

/// How soon a thread with nothing to play notices that a build has ended.
const BUILD_POLL: Duration = Duration::from_millis(20);

/// What a thread of the pool is to do next.
enum NextFixture {
    /// Play the one at this index.
    Play(usize),
    WaitForBuilds,
    NoneLeft,
}

/// The fixtures of a cycle that can be played now. None depends on another's result.
pub(super) struct MatchBatch<'a> {
    pub cycle: &'a Cycle,
    pub fixtures: &'a [Fixture],
    /// How far the event's history went when the batch was planned.
    pub history_mark: i64,
    specs: &'a SpecMaker,
    builds: &'a CycleBuilds,
    /// The indexes of the fixtures that no thread has taken.
    untaken: Mutex<VecDeque<usize>>,
    is_abandoned: AtomicBool,
}

impl<'a> MatchBatch<'a> {
    pub fn new(
        cycle: &'a Cycle,
        fixtures: &'a [Fixture],
        specs: &'a SpecMaker,
        builds: &'a CycleBuilds,
        history_mark: i64,
    ) -> MatchBatch<'a> {
        MatchBatch {
            cycle,
            fixtures,
            history_mark,
            specs,
            builds,
            untaken: Mutex::new((0..fixtures.len()).collect()),
            is_abandoned: AtomicBool::new(false),
        }
    }

    /// Lets no more of its matches begin.
    pub fn abandon(&self) {
        self.is_abandoned.store(true, Ordering::Relaxed);
    }

    /// Takes a fixture that no other thread will play. Those that wait for a build go to the back.
    fn take_next(&self) -> NextFixture {
        let mut untaken = lock(&self.untaken);
        if untaken.is_empty() {
            return NextFixture::NoneLeft;
        }
        let is_ready = |&index: &usize| !self.builds.hold_up(&self.fixtures[index]);
        let Some(held_up) = untaken.iter().position(is_ready) else {
            return NextFixture::WaitForBuilds;
        };
        untaken.rotate_left(held_up);
        untaken
            .pop_front()
            .map_or(NextFixture::NoneLeft, NextFixture::Play)
    }
}

/// A match on its way to the thread that stores it.
pub(super) struct FinishedMatch {
    pub to_store: NewMatch,
    /// Lets spectators follow the match until it is in the store.
    _live_log: Option<LiveLog>,
}

/// One thread's means to play a batch's matches and pass on their results. It is also the [`Batch`]
/// that a dispatcher is given. The batch is over when every runner has been dropped.
#[derive(Clone)]
pub(super) struct BatchRunner<'a> {
    pub arena: &'a Arena,
    pub batch: &'a MatchBatch<'a>,
    pub results: SyncSender<Result<FinishedMatch, Failure>>,
}

impl BatchRunner<'_> {
    /// Plays on this machine, until no fixture is left.
    pub fn play_locally(&self) {
        let mut referee = self.arena.referee();
        while !self.is_abandoned() && !self.is_stopping() {
            match self.batch.take_next() {
                NextFixture::Play(index) => self.send(self.play_fixture(&mut referee, index)),
                NextFixture::WaitForBuilds => std::thread::sleep(BUILD_POLL),
                NextFixture::NoneLeft => break,
            }
        }
    }

    fn play_fixture(
        &self,
        referee: &mut Referee<'_>,
        index: usize,
    ) -> Result<FinishedMatch, Failure> {
        let MatchRequest { id, spec, .. } = self.request(index);
        let mut log = LiveLog::new(self.arena.live_matches.clone(), id, &spec);
        let played = referee.play(&spec, &mut log)?;
        Ok(FinishedMatch {
            to_store: self.new_match(index, played, log.take_bytes()),
            _live_log: Some(log),
        })
    }

    /// Every stored match has a log that verifies, so one that is set aside gets that of a match in
    /// which no bot starts.
    fn play_without_bots(
        &self,
        index: usize,
        mut spec: MatchSpec,
        void_reason: String,
    ) -> Result<FinishedMatch, Failure> {
        for bot in &mut spec.bots {
            bot.launch = Launch::Broken {
                reason: "the match was set aside".into(),
            };
            bot.build.clear();
        }
        let mut log = MemorySink::default();
        let played = self.arena.referee().play(&spec, &mut log)?;
        let mut to_store = self.new_match(index, played, log.bytes);
        to_store.void_reason = Some(void_reason);
        Ok(FinishedMatch {
            to_store,
            _live_log: None,
        })
    }

    fn new_match(&self, index: usize, played: PlayedMatch, log: Vec<u8>) -> NewMatch {
        let fixture = &self.batch.fixtures[index];
        NewMatch {
            id: self.batch.cycle.match_id(fixture.slot),
            fixture: fixture.clone(),
            played,
            log,
            worker: None,
            void_reason: None,
        }
    }

    fn send(&self, result: Result<FinishedMatch, Failure>) {
        let sent = self.results.send(result);
        if sent.is_err() {
            // Nobody is left to store results.
            self.batch.abandon();
        }
    }
}

impl Batch for BatchRunner<'_> {
    fn size(&self) -> usize {
        self.batch.fixtures.len()
    }

    fn request(&self, index: usize) -> MatchRequest {
        let cycle = self.batch.cycle;
        let fixture = &self.batch.fixtures[index];
        MatchRequest {
            id: cycle.match_id(fixture.slot),
            spec: self.batch.specs.spec(fixture.slot, cycle.bots(fixture)),
            has_map_file: !cycle.settings.maps.is_empty(),
        }
    }

    fn snapshots(&self) -> &SnapshotStore {
        &self.arena.snapshots
    }

    fn deliver(&self, index: usize, played: PlayedMatch, log: Vec<u8>, worker: String) {
        let mut to_store = self.new_match(index, played, log);
        to_store.worker = Some(worker);
        self.send(Ok(FinishedMatch {
            to_store,
            _live_log: None,
        }));
    }

    fn set_aside(&self, index: usize, cause: &str) {
        let MatchRequest { id, spec, .. } = self.request(index);
        let reason = format!("{NEVER_PLAYED}{cause}");
        tracing::error!(
            "{id} is {reason}. It does not count; \
             `mazearena rule replay {id} --data DIR --reason TEXT` tries it again"
        );
        self.send(self.play_without_bots(index, spec, reason));
    }

    fn fail(&self, cause: BadInput) {
        self.send(Err(cause.into()));
    }

    fn is_abandoned(&self) -> bool {
        self.batch.is_abandoned.load(Ordering::Relaxed)
    }

    fn is_stopping(&self) -> bool {
        self.arena.cancellation.is_cancelled()
    }
}
