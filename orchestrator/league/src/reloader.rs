//! Keeps the last good version of an event, and notices when its file, its maps or its bots change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;

use crate::Arena;
use crate::event::Event;

/// An editor or a copy touches files several times, so a change is left this long to finish.
const SETTLE: Duration = Duration::from_millis(200);
/// Where the file system gives no events, an edit is still found within this time.
const POLL: Duration = Duration::from_secs(30);
/// How many changed paths are remembered between two looks.
const MAX_PATHS: usize = 10_000;

pub struct Reloader {
    arena: Arc<Arena>,
    event: Mutex<Arc<Event>>,
    /// The last thing that was wrong, so that it is said once. Reloads take turns by this lock.
    complaint: Mutex<Option<String>>,
    /// Each upload in trial holds a copy.
    intake: Arc<()>,
}

impl Reloader {
    pub fn new(arena: Arc<Arena>, event: Event) -> Reloader {
        Reloader {
            arena,
            event: Mutex::new(Arc::new(event)),
            complaint: Mutex::new(None),
            intake: Arc::default(),
        }
    }

    /// While this is held, no cycle starts after the deadline, since an upload that came in time is still in trial.
    pub fn hold_for_upload(&self) -> Arc<()> {
        self.intake.clone()
    }

    pub fn has_uploads_in_trial(&self) -> bool {
        Arc::strong_count(&self.intake) > 1
    }

    pub fn current(&self) -> Arc<Event> {
        self.event
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// Reads the event's files again, and returns the version that is then in force.
    pub fn reload(&self) -> Arc<Event> {
        let mut complaint = self
            .complaint
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let old = self.current();
        let load = || -> crate::Result<Event> {
            let event = Event::load(&old.path)?;
            let store = self.arena.store()?;
            if event.schedule.is_none() && old.schedule.is_none() {
                self.arena.check_unchanged(&store, &event)?;
            }
            store.register(&event).map(|()| event)
        };
        match load() {
            Ok(event) => {
                complaint
                    .take()
                    .into_iter()
                    .for_each(|_| tracing::info!(event = old.id, "the event file is good again"));
                *self.event.lock().unwrap_or_else(PoisonError::into_inner) = Arc::new(event);
            }
            Err(error) if complaint.replace(error.to_string()) == Some(error.to_string()) => {}
            Err(error) => tracing::error!(
                event = old.id,
                "{error}. The last good version stays in force"
            ),
        }
        self.current()
    }

    /// Runs until it is cancelled.
    pub async fn watch(self: Arc<Self>) -> Result<()> {
        let changed = Arc::new(Mutex::new(BTreeSet::<PathBuf>::new()));
        let bell = Arc::new(Notify::new());
        let noted = changed.clone();
        let ring = bell.clone();
        let handler = move |event: notify::Result<notify::Event>| {
            let mut noted = noted.lock().unwrap_or_else(PoisonError::into_inner);
            let room = MAX_PATHS.saturating_sub(noted.len());
            noted.extend(event.into_iter().flat_map(|event| event.paths).take(room));
            ring.notify_one();
        };
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let watcher = RecommendedWatcher::new(handler, config);
        let mut watcher = watcher
            .inspect_err(|error| {
                tracing::warn!("no file events ({error}), so edits are found by polling")
            })
            .ok();
        let mut watched = BTreeSet::new();
        loop {
            let event = self.current();
            let parents = event
                .files()
                .filter_map(Path::parent)
                .map(|folder| (folder.to_path_buf(), false));
            for (folder, is_deep) in
                parents.chain(event.bot_folders().into_iter().map(|folder| (folder, true)))
            {
                let mode = if is_deep {
                    RecursiveMode::Recursive
                } else {
                    RecursiveMode::NonRecursive
                };
                let is_new = !watched.contains(&(folder.clone(), is_deep));
                if is_new
                    && watcher
                        .as_mut()
                        .is_some_and(|watcher| watcher.watch(&folder, mode).is_ok())
                {
                    watched.insert((folder, is_deep));
                }
            }
            let is_poll = tokio::time::timeout(POLL, bell.notified()).await.is_err();
            tokio::time::sleep(SETTLE).await;
            let paths =
                std::mem::take(&mut *changed.lock().unwrap_or_else(PoisonError::into_inner));
            watched.retain(|(folder, _)| !paths.contains(folder));
            let this = self.clone();
            tokio::task::spawn_blocking(move || this.take_in(&event, &paths, is_poll)).await?;
        }
    }

    fn take_in(&self, event: &Event, paths: &BTreeSet<PathBuf>, is_poll: bool) {
        // The daemon's own log may lie beside the event file, so only files that could be the event's count.
        let is_relevant = |path: &PathBuf| {
            event
                .files()
                .any(|file| file == path || (file != event.path && file.parent() == path.parent()))
        };
        if is_poll || paths.iter().any(is_relevant) {
            self.reload();
        }
        for (team, _) in event
            .bot_paths()
            .iter()
            .filter(|(_, bot)| paths.iter().any(|path| path.starts_with(bot)))
        {
            tracing::info!(
                event = event.id,
                team,
                "the team's bot is new or has changed, and plays from the next cycle"
            );
        }
    }
}
