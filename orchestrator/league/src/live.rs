//! Matches under way, for spectators. A match only ever copies its log's lines here, so no spectator can hold it up.

use std::io;
use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use mazearena_referee::bot::Entrant;
use mazearena_referee::log::{MemorySink, Sink};

use crate::store::MatchId;

/// The most of one match's log that is kept for spectators. They see the rest once it is stored.
const MAX_BYTES: usize = 8 << 20;

/// The matches that are on the air.
#[derive(Default)]
pub struct LiveMatches {
    is_on: AtomicBool,
    feeds: Mutex<Vec<Arc<Feed>>>,
}

/// One attempt at one match.
pub struct Feed {
    pub id: MatchId,
    /// In seat order.
    pub names: Vec<String>,
    lines: Mutex<Vec<u8>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl LiveMatches {
    /// Puts matches on the air from now on.
    pub fn turn_on(&self) {
        self.is_on.store(true, Ordering::Relaxed);
    }

    /// The matches that have begun and are not yet stored.
    pub fn feeds(&self) -> Vec<Arc<Feed>> {
        lock(&self.feeds).clone()
    }

    pub(crate) fn broadcast(self: &Arc<Self>, id: MatchId, bots: &[Entrant]) -> Broadcast {
        let names = bots.iter().map(|bot| bot.name.clone()).collect();
        Broadcast {
            live_matches: self.clone(),
            id,
            names,
            log: MemorySink::default(),
            feed: None,
        }
    }
}

/// Reads a feed's whole lines. At the end it gives nothing, until there are more.
pub struct Listener {
    feed: Arc<Feed>,
    offset: usize,
}

impl Feed {
    /// Reads the log from its start.
    pub fn listen(self: Arc<Self>) -> Listener {
        Listener {
            feed: self,
            offset: 0,
        }
    }
}

impl Read for Listener {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&lock(&self.feed.lines)[self.offset..])
            .read(buffer)
            .inspect(|length| self.offset += length)
    }
}

/// A log in memory that is on the air until it is dropped.
pub(crate) struct Broadcast {
    live_matches: Arc<LiveMatches>,
    id: MatchId,
    names: Vec<String>,
    log: MemorySink,
    feed: Option<Arc<Feed>>,
}

impl Broadcast {
    pub fn take_log(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.log.bytes)
    }

    fn go_off(&mut self) {
        if let Some(own) = self.feed.take() {
            lock(&self.live_matches.feeds).retain(|feed| !Arc::ptr_eq(feed, &own));
        }
    }
}

impl Sink for Broadcast {
    fn begin(&mut self) -> io::Result<()> {
        self.go_off();
        self.log.begin()
    }

    fn write(&mut self, lines: &[u8], flush: bool) -> io::Result<()> {
        match &self.feed {
            Some(feed) => {
                Some(lock(&feed.lines))
                    .filter(|kept| kept.len() < MAX_BYTES)
                    .into_iter()
                    .for_each(|mut kept| kept.extend(lines));
            }
            None if self.live_matches.is_on.load(Ordering::Relaxed) => {
                let feed = Feed {
                    id: self.id.clone(),
                    names: self.names.clone(),
                    lines: Mutex::new(lines.into()),
                };
                lock(&self.live_matches.feeds).push(self.feed.insert(Arc::new(feed)).clone());
            }
            None => {}
        }
        self.log.write(lines, flush)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.log.finish()
    }

    fn patience(&self) -> Duration {
        Duration::from_millis(100)
    }
}

impl Drop for Broadcast {
    fn drop(&mut self) {
        self.go_off();
    }
}
