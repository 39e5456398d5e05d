//! Watching file bots' files, and the one watcher for all the bots that have none of their own.
//!
//! Events are hints: they say when to read a file, not what is in it.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
};

use crate::waker::Waker;

/// Tells the watcher's thread when the event that it has just been given came about.
pub(crate) type EventClock = Box<dyn FnMut() -> Instant + Send>;

/// What events have said of one bot's files. Each field has a bit for each file, in the order in
/// which they were subscribed.
pub struct Hints {
    /// Files that have changed since this was last taken.
    pub changed: AtomicU32,
    /// Files whose writer has closed them, and not written since.
    pub closed: AtomicU32,
    /// Files whose events are not worth waking for.
    pub muted: AtomicU32,
    /// Files whose closing is not worth waking for.
    pub closing_muted: AtomicU32,
    /// When each file's latest event came about.
    event_times: Mutex<Vec<Option<Instant>>>,
    waker: Waker,
}

impl Hints {
    pub(crate) fn new(files: usize, waker: Waker) -> Arc<Hints> {
        Arc::new(Hints {
            changed: AtomicU32::new(0),
            closed: AtomicU32::new(0),
            muted: AtomicU32::new(0),
            closing_muted: AtomicU32::new(0),
            event_times: Mutex::new(vec![None; files]),
            waker,
        })
    }

    /// When the latest event of the file at `index` came about, if that is known.
    pub fn event_time(&self, index: usize) -> Option<Instant> {
        lock(&self.event_times)[index]
    }

    pub(crate) fn record(&self, index: usize, change: FileChange, at: Option<Instant>) {
        let bit = 1 << index;
        lock(&self.event_times)[index] = at;
        if change == FileChange::Written {
            self.closed.fetch_and(!bit, Ordering::SeqCst);
        } else {
            self.closed.fetch_or(bit, Ordering::SeqCst);
        }

        let mut muted = self.muted.load(Ordering::SeqCst);
        if change == FileChange::Closed {
            muted |= self.closing_muted.load(Ordering::SeqCst);
        }
        if muted & bit != 0 {
            return;
        }

        // If earlier changes have not been taken yet, the reactor has been woken already.
        let changed_before = self.changed.fetch_or(bit, Ordering::SeqCst);
        if changed_before == 0 {
            (self.waker)();
        }
    }
}

/// What happened to a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileChange {
    Written,
    Closed,
    Renamed,
}

impl FileChange {
    fn of(event: &Event) -> FileChange {
        match event.kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => FileChange::Closed,
            EventKind::Modify(ModifyKind::Name(_)) => FileChange::Renamed,
            _ => FileChange::Written,
        }
    }
}

/// Where the events of one file are recorded.
struct WatchedFile {
    hints: Arc<Hints>,
    index: usize,
}

type WatchedFiles = HashMap<PathBuf, WatchedFile>;

fn dispatch(files: &WatchedFiles, event: notify::Result<Event>, at: Instant) {
    match event {
        Ok(event) if !event.need_rescan() => {
            let change = FileChange::of(&event);
            for file in event.paths.iter().filter_map(|path| files.get(path)) {
                file.hints.record(file.index, change, Some(at));
            }
        }
        // Events were lost, so any file may have changed.
        _ => {
            for file in files.values() {
                file.hints.record(file.index, FileChange::Written, None);
            }
        }
    }
}

/// A thread that turns the system's file events into [`Hints`].
pub struct FileWatcher {
    watcher: Mutex<RecommendedWatcher>,
    files: Arc<Mutex<WatchedFiles>>,
}

impl FileWatcher {
    /// `make_clock` runs once on the watcher's own thread.
    pub(crate) fn start(make_clock: fn() -> EventClock) -> notify::Result<FileWatcher> {
        let files = Arc::new(Mutex::default());
        let files_in_handler = files.clone();
        let mut clock = None;
        let handler = move |event| {
            let at = clock.get_or_insert_with(make_clock)();
            dispatch(&lock(&files_in_handler), event, at);
        };
        // Opens and reads are left out, or every read by either side would be an event.
        let kinds =
            EventKindMask::MODIFY_DATA | EventKindMask::MODIFY_NAME | EventKindMask::ACCESS_CLOSE;
        let watcher = RecommendedWatcher::new(handler, Config::default().with_event_kinds(kinds))?;
        Ok(FileWatcher {
            watcher: Mutex::new(watcher),
            files,
        })
    }

    /// Watches the folders of `files`, since a file may be replaced.
    pub fn subscribe(&self, files: Vec<PathBuf>, waker: Waker) -> notify::Result<Subscription<'_>> {
        let hints = Hints::new(files.len(), waker);
        for (index, path) in files.iter().enumerate() {
            let file = WatchedFile {
                hints: hints.clone(),
                index,
            };
            lock(&self.files).insert(path.clone(), file);
        }
        // It is made first, so that dropping it undoes the work if a watch fails.
        let watch = SharedWatch {
            file_watcher: self,
            files,
        };
        for folder in watch.folders() {
            lock(&self.watcher).watch(folder, RecursiveMode::NonRecursive)?;
        }
        Ok(Subscription::new(hints, Box::new(watch)))
    }
}

/// Where a subscription's events come from. Dropping it ends the watch.
pub(crate) trait EventSource {
    /// Records the events that have come, unless a thread does that.
    fn collect(&self, _hints: &Hints) {}
}

/// The watch on one bot's files. Dropping it ends the watch.
pub struct Subscription<'h> {
    pub hints: Arc<Hints>,
    source: Box<dyn EventSource + 'h>,
}

impl<'h> Subscription<'h> {
    pub(crate) fn new(hints: Arc<Hints>, source: Box<dyn EventSource + 'h>) -> Subscription<'h> {
        Subscription { hints, source }
    }

    /// Brings the hints up to date.
    pub fn refresh(&self) {
        self.source.collect(&self.hints);
    }
}

/// One bot's part in the [`FileWatcher`].
struct SharedWatch<'h> {
    file_watcher: &'h FileWatcher,
    files: Vec<PathBuf>,
}

impl EventSource for SharedWatch<'_> {}

impl SharedWatch<'_> {
    fn folders(&self) -> BTreeSet<&Path> {
        self.files.iter().filter_map(|file| file.parent()).collect()
    }
}

impl Drop for SharedWatch<'_> {
    fn drop(&mut self) {
        for folder in self.folders() {
            // A folder that has gone is no longer watched.
            _ = lock(&self.file_watcher.watcher).unwatch(folder);
        }
        let mut watched = lock(&self.file_watcher.files);
        for file in &self.files {
            watched.remove(file);
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
