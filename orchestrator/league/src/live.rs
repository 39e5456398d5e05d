//! Matches under way, for spectators. A match only ever copies its log's lines here, so no
//! spectator can hold it up.

use std::io;
use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use mazearena_referee::MatchSpec;
use mazearena_referee::log::{MemorySink, Sink};

use crate::lock::lock;
use crate::match_id::MatchId;

/// The most of one match's log that is kept for spectators. They see the rest once it is stored.
const MAX_FEED_BYTES: usize = 8 << 20;

/// The matches that have begun and are not yet stored.
#[derive(Default)]
pub struct LiveMatches {
    is_on: AtomicBool,
    feeds: Mutex<Vec<Arc<Feed>>>,
}

impl LiveMatches {
    /// Gives every match a feed from now on. Until then none has, since nobody could watch.
    pub fn turn_on(&self) {
        self.is_on.store(true, Ordering::Relaxed);
    }

    /// A feed for each match that has begun and is not yet stored.
    pub fn feeds(&self) -> Vec<Arc<Feed>> {
        lock(&self.feeds).clone()
    }
}

/// The log so far of one attempt at one match.
pub struct Feed {
    pub id: MatchId,
    /// In seat order.
    pub names: Vec<String>,
    /// Tells this attempt from any other at the same match.
    pub began: Timestamp,
    lines: Mutex<Vec<u8>>,
}

impl Feed {
    /// Reads the log from its start.
    pub fn listen(self: Arc<Self>) -> FeedReader {
        FeedReader {
            feed: self,
            offset: 0,
        }
    }

    fn append(&self, lines: &[u8]) {
        let mut kept = lock(&self.lines);
        if kept.len() < MAX_FEED_BYTES {
            kept.extend(lines);
        }
    }
}

/// A reader of a feed's whole lines. At the end it gives nothing, until there are more.
pub struct FeedReader {
    feed: Arc<Feed>,
    offset: usize,
}

impl Read for FeedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let lines = lock(&self.feed.lines);
        let mut unread = &lines[self.offset..];
        let length = unread.read(buffer)?;
        self.offset += length;
        Ok(length)
    }
}

/// A log in memory that spectators can follow until it is dropped.
pub(crate) struct LiveLog {
    live_matches: Arc<LiveMatches>,
    id: MatchId,
    names: Vec<String>,
    /// Whether its game has secrets, so that it never gets a feed.
    is_hidden: bool,
    log: MemorySink,
    feed: Option<Arc<Feed>>,
}

impl LiveLog {
    pub fn new(live_matches: Arc<LiveMatches>, id: MatchId, spec: &MatchSpec) -> LiveLog {
        LiveLog {
            live_matches,
            id,
            names: spec.bots.iter().map(|bot| bot.name.clone()).collect(),
            is_hidden: spec.game.outside().is_some_and(|game| game.hidden),
            log: MemorySink::default(),
            feed: None,
        }
    }

    /// The finished log. The feed stays.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.log.bytes)
    }

    fn open_feed(&mut self, first_lines: &[u8]) {
        let feed = Arc::new(Feed {
            id: self.id.clone(),
            names: self.names.clone(),
            began: Timestamp::now(),
            lines: Mutex::new(first_lines.into()),
        });
        lock(&self.live_matches.feeds).push(feed.clone());
        self.feed = Some(feed);
    }

    fn close_feed(&mut self) {
        if let Some(own) = self.feed.take() {
            lock(&self.live_matches.feeds).retain(|feed| !Arc::ptr_eq(feed, &own));
        }
    }
}

impl Sink for LiveLog {
    fn begin(&mut self) -> io::Result<()> {
        // Each attempt at the match has a feed of its own.
        self.close_feed();
        self.log.begin()
    }

    fn write(&mut self, lines: &[u8], flush: bool) -> io::Result<()> {
        if let Some(feed) = &self.feed {
            feed.append(lines);
        } else if !self.is_hidden && self.live_matches.is_on.load(Ordering::Relaxed) {
            self.open_feed(lines);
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

impl Drop for LiveLog {
    fn drop(&mut self) {
        self.close_feed();
    }
}
