//! The one file watcher that all file bots share. Its events are hints: they say when to look, not what is there.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, Once, PoisonError};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
};

use crate::Waker;

/// What has been heard of one bot's files: a bit for each, in the order that they were subscribed.
pub struct Hints {
    /// Files that have changed since this was last taken.
    pub changed: AtomicU32,
    /// Files whose writer has closed them, and not written since.
    pub closed: AtomicU32,
    /// Files whose changes, and files whose closing, are not worth waking for.
    pub muted: AtomicU32,
    pub closing_muted: AtomicU32,
    waker: Waker,
}

type Routes = Mutex<HashMap<PathBuf, (Arc<Hints>, u32)>>;

pub struct FileWatcher {
    watcher: Mutex<RecommendedWatcher>,
    routes: Arc<Routes>,
}

/// Ends the watch when dropped.
pub struct Subscription<'h> {
    pub hints: Arc<Hints>,
    watcher: &'h FileWatcher,
    files: Vec<PathBuf>,
}

fn route(routes: &Routes, event: notify::Result<Event>) {
    let routes = routes.lock().unwrap_or_else(PoisonError::into_inner);
    let hint = |(hints, bit): &(Arc<Hints>, u32), is_closing: bool, is_renaming: bool| {
        if is_closing || is_renaming {
            hints.closed.fetch_or(*bit, Ordering::SeqCst);
        } else {
            hints.closed.fetch_and(!bit, Ordering::SeqCst);
        }
        let muted = hints.muted.load(Ordering::SeqCst)
            | if is_closing {
                hints.closing_muted.load(Ordering::SeqCst)
            } else {
                0
            };
        if muted & bit == 0 && hints.changed.fetch_or(*bit, Ordering::SeqCst) == 0 {
            (hints.waker)();
        }
    };
    match event {
        Ok(event) if !event.need_rescan() => {
            let is_closing = event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write));
            let is_renaming = matches!(event.kind, EventKind::Modify(ModifyKind::Name(_)));
            for route in event.paths.iter().filter_map(|path| routes.get(path)) {
                hint(route, is_closing, is_renaming);
            }
        }
        _ => routes.values().for_each(|route| hint(route, false, false)),
    }
}

fn folders(files: &[PathBuf]) -> std::collections::BTreeSet<&Path> {
    files.iter().filter_map(|file| file.parent()).collect()
}

impl FileWatcher {
    /// `on_thread` runs once on the watcher's own thread.
    pub fn start(on_thread: fn()) -> notify::Result<FileWatcher> {
        let routes = Arc::new(Routes::default());
        let shared = routes.clone();
        let once = Once::new();
        let handler = move |event| {
            once.call_once(on_thread);
            route(&shared, event);
        };
        // Opens and reads are left out, or every look by either side would be an event.
        let kinds =
            EventKindMask::MODIFY_DATA | EventKindMask::MODIFY_NAME | EventKindMask::ACCESS_CLOSE;
        let watcher = RecommendedWatcher::new(handler, Config::default().with_event_kinds(kinds))?;
        Ok(FileWatcher {
            watcher: Mutex::new(watcher),
            routes,
        })
    }

    /// Watches the folders of `files`, since a file may be replaced.
    pub fn subscribe(&self, files: Vec<PathBuf>, waker: Waker) -> notify::Result<Subscription<'_>> {
        let hints = Arc::new(Hints {
            changed: AtomicU32::new(0),
            closed: AtomicU32::new(0),
            muted: AtomicU32::new(0),
            closing_muted: AtomicU32::new(0),
            waker,
        });
        let routes = files
            .iter()
            .enumerate()
            .map(|(index, file)| (file.clone(), (hints.clone(), 1 << index)));
        self.routes
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(routes);
        let subscription = Subscription {
            hints,
            watcher: self,
            files,
        };
        for folder in folders(&subscription.files) {
            self.watcher
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .watch(folder, RecursiveMode::NonRecursive)?;
        }
        Ok(subscription)
    }
}

impl Drop for Subscription<'_> {
    fn drop(&mut self) {
        for folder in folders(&self.files) {
            // A folder that has gone is no longer watched.
            _ = self
                .watcher
                .watcher
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .unwatch(folder);
        }
        let mut routes = self
            .watcher
            .routes
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        self.files.iter().for_each(|file| _ = routes.remove(file));
    }
}
