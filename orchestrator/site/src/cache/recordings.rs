//! The cache of matches that are ready to be drawn.

use std::collections::VecDeque;
use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, Mutex};

use mazearena_league::live::Feed;
use mazearena_referee::log::{MatchResult, Reader};
use mazearena_replay::Recording;
use mazearena_text::BadInput;

use crate::lock::lock;

const MAX_RECORDINGS: usize = 6;

/// Where a recording comes from.
enum LogSource {
    /// A finished match, by its id and its result, since a ruling can give the id to another.
    StoredMatch(String, MatchResult),
    /// A match that is played again has the same id, so a live one is known by its feed.
    Live(Arc<Feed>),
}

impl PartialEq for LogSource {
    fn eq(&self, other: &LogSource) -> bool {
        match (self, other) {
            (
                LogSource::StoredMatch(id, result),
                LogSource::StoredMatch(other_id, other_result),
            ) => id == other_id && result == other_result,
            (LogSource::Live(feed), LogSource::Live(other)) => Arc::ptr_eq(feed, other),
            _ => false,
        }
    }
}

struct Entry {
    source: LogSource,
    /// Empty until the log has been read.
    recording: Mutex<Option<Recording>>,
}

/// The recordings of the matches that were drawn last, latest first.
#[derive(Default)]
pub struct RecordingCache(Mutex<VecDeque<Arc<Entry>>>);

impl RecordingCache {
    /// Calls `view` with the recording of a finished match.
    pub fn with_stored<T>(
        &self,
        id: &str,
        result: MatchResult,
        log: Vec<u8>,
        view: impl FnOnce(&mut Recording) -> T,
    ) -> Result<T, BadInput> {
        let open_log = || Reader::new(Path::new(id), Cursor::new(log));
        self.with_recording(LogSource::StoredMatch(id.into(), result), open_log, view)
    }

    /// Calls `view` with the recording of a live match, as far as it has been played.
    pub fn with_live<T>(
        &self,
        feed: &Arc<Feed>,
        view: impl FnOnce(&mut Recording) -> T,
    ) -> Result<T, BadInput> {
        let open_log = || Reader::new(Path::new("the live log"), feed.clone().listen());
        self.with_recording(LogSource::Live(feed.clone()), open_log, view)
    }

    fn with_recording<T>(
        &self,
        source: LogSource,
        open_log: impl FnOnce() -> Result<Reader<'static>, BadInput>,
        view: impl FnOnce(&mut Recording) -> T,
    ) -> Result<T, BadInput> {
        let entry = self.move_to_front(source);
        let mut cached = lock(&entry.recording);
        // It is taken out, so that a recording whose log can't be read is not kept.
        let mut recording = match cached.take() {
            Some(recording) => recording,
            None => Recording::read(open_log()?)?,
        };
        recording.catch_up()?;
        let recording = cached.insert(recording);
        Ok(view(recording))
    }

    /// Finds or makes the entry for `source`, and marks it as the latest used.
    fn move_to_front(&self, source: LogSource) -> Arc<Entry> {
        let mut entries = lock(&self.0);
        let position = entries.iter().position(|entry| entry.source == source);
        let existing = position.and_then(|position| entries.remove(position));
        let entry = existing.unwrap_or_else(|| {
            Arc::new(Entry {
                source,
                recording: Mutex::default(),
            })
        });
        entries.push_front(entry.clone());
        entries.truncate(MAX_RECORDINGS);
        entry
    }
}
