//! Watches the folders that hold an event's files and bots.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use mazearena_sandbox::DescriptorBudget;
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;

use crate::event::Event;
use crate::lock::lock;

/// An editor or a copy touches files several times, so a change is left this long to finish.
const SETTLE_TIME: Duration = Duration::from_millis(200);
/// Where the file system gives no events, an edit is still found within this time.
const POLL_INTERVAL: Duration = Duration::from_secs(30);
/// How many changed paths are remembered between two looks.
const MAX_PATHS: usize = 10_000;

/// What the system's watcher keeps open.
const DESCRIPTORS: usize = 3;

/// What has happened since the last look.
pub(super) struct FileChanges {
    pub paths: BTreeSet<PathBuf>,
    /// Nothing was reported for a long time, so the files should be read in case that is wrong.
    pub is_poll: bool,
}

/// A watcher of folders, which falls back on polling where the system can't watch.
pub(super) struct FolderWatcher {
    system_watcher: Option<RecommendedWatcher>,
    watched: BTreeSet<(PathBuf, RecursiveMode)>,
    reported: Arc<ReportedPaths>,
}

/// The paths that the system's watcher has reported, from its own thread.
#[derive(Default)]
struct ReportedPaths {
    paths: Mutex<BTreeSet<PathBuf>>,
    arrival: Notify,
}

impl ReportedPaths {
    fn add(&self, report: notify::Result<notify::Event>) {
        if let Ok(report) = report {
            let mut paths = lock(&self.paths);
            let space = MAX_PATHS.saturating_sub(paths.len());
            paths.extend(report.paths.into_iter().take(space));
        }
        self.arrival.notify_one();
    }
}

impl FolderWatcher {
    /// Makes room in the budget for a watcher that is to be made. With a tight one, it will poll.
    pub fn set_descriptors_aside(descriptors: &DescriptorBudget) {
        if !descriptors.is_tight() {
            descriptors.set_aside(DESCRIPTORS);
        }
    }

    pub fn new(descriptors: &DescriptorBudget) -> FolderWatcher {
        let reported = Arc::new(ReportedPaths::default());
        if descriptors.is_tight() {
            return FolderWatcher {
                system_watcher: None,
                watched: BTreeSet::new(),
                reported,
            };
        }
        let handler = {
            let reported = reported.clone();
            move |report| reported.add(report)
        };
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let system_watcher = match RecommendedWatcher::new(handler, config) {
            Ok(watcher) => Some(watcher),
            Err(error) => {
                tracing::warn!("no file events ({error}), so edits are found by polling");
                None
            }
        };
        FolderWatcher {
            system_watcher,
            watched: BTreeSet::new(),
            reported,
        }
    }

    /// Adds those of the event's folders that are not watched yet.
    pub fn watch_folders_of(&mut self, event: &Event) {
        for folder in event.files().filter_map(Path::parent) {
            self.watch(folder.into(), RecursiveMode::NonRecursive);
        }
        match &event.game_path {
            Some(folder) if folder.is_dir() => self.watch(folder.clone(), RecursiveMode::Recursive),
            Some(file) => self.watch(file.with_file_name(""), RecursiveMode::NonRecursive),
            None => {}
        }
        for folder in event.entry_list.folders() {
            self.watch(folder, RecursiveMode::Recursive);
        }
    }

    fn watch(&mut self, folder: PathBuf, mode: RecursiveMode) {
        let Some(watcher) = &mut self.system_watcher else {
            return;
        };
        if self.watched.contains(&(folder.clone(), mode)) {
            return;
        }
        // A folder that is not there yet is tried again at the next look.
        let started = watcher.watch(&folder, mode);
        if started.is_ok() {
            self.watched.insert((folder, mode));
        }
    }

    /// Waits until something has changed and has settled, or until it is time to poll.
    pub async fn next_changes(&mut self) -> FileChanges {
        let arrival = tokio::time::timeout(POLL_INTERVAL, self.reported.arrival.notified()).await;
        tokio::time::sleep(SETTLE_TIME).await;
        let paths = std::mem::take(&mut *lock(&self.reported.paths));
        // A folder that has itself changed may have been replaced, and so must be watched afresh.
        self.watched.retain(|(folder, _)| !paths.contains(folder));
        FileChanges {
            paths,
            is_poll: arrival.is_err(),
        }
    }
}
