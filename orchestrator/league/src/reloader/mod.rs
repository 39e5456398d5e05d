//! Keeps the last good version of an event, and notices when its file, its maps or its bots change.

mod watcher;

use std::path::Path;
use std::sync::{Arc, Mutex};

use mazearena_referee::outside::GameLoader;

use self::watcher::{FileChanges, FolderWatcher};
use crate::arena::Arena;
use crate::error::{Error, Result};
use crate::event::Event;
use crate::lock::lock;

/// The version of a served event that is in force, and the means to read its files again.
pub struct Reloader {
    arena: Arc<Arena>,
    event: Mutex<Arc<Event>>,
    /// What was wrong at the last reload, so that it is said once. Reloads take turns by this lock.
    last_error: Mutex<Option<String>>,
    /// Each upload that is being stored holds a clone.
    upload_guard: Arc<()>,
}

impl Reloader {
    pub fn new(arena: Arc<Arena>, event: Event) -> Reloader {
        FolderWatcher::set_descriptors_aside(arena.host.descriptors());
        Reloader {
            arena,
            event: Mutex::new(Arc::new(event)),
            last_error: Mutex::new(None),
            upload_guard: Arc::default(),
        }
    }

    /// While this is held, no cycle starts after the deadline, since an upload that came in time is
    /// not in the store yet.
    pub fn hold_for_upload(&self) -> Arc<()> {
        self.upload_guard.clone()
    }

    pub(crate) fn has_uploads_being_stored(&self) -> bool {
        Arc::strong_count(&self.upload_guard) > 1
    }

    /// The last good version.
    pub fn current(&self) -> Arc<Event> {
        lock(&self.event).clone()
    }

    /// Reads the event's files again, and returns the version that is then in force.
    pub fn reload(&self) -> Arc<Event> {
        let mut last_error = lock(&self.last_error);
        let old = self.current();
        match self.load_and_register(&old) {
            Ok(event) => {
                if last_error.is_some() {
                    tracing::info!(event = old.id, "the event file is good again");
                }
                *last_error = None;
                *lock(&self.event) = Arc::new(event);
            }
            Err(error) => {
                let message = error.to_string();
                if last_error.as_ref() != Some(&message) {
                    tracing::error!(
                        event = old.id,
                        "{message}. The last good version stays in force"
                    );
                }
                *last_error = Some(message);
            }
        }
        self.current()
    }

    fn load_and_register(&self, old: &Event) -> Result<Event> {
        let loader = GameLoader {
            host: &self.arena.host,
            snapshots: &self.arena.snapshots,
            cancellation: &self.arena.cancellation,
        };
        let event = Event::load(&old.path, &|name, base, rules| {
            loader.find(name, base, rules)
        })?;
        let store = self.arena.store()?;
        // A league's edits are for its next cycle, but a cup has only the one.
        if event.is_cup() && old.is_cup() {
            self.arena.check_unchanged(&store, &event)?;
        }
        store.register(&event)?;
        if let Some(warning) = &event.unused_starts
            && event.unused_starts != old.unused_starts
        {
            tracing::warn!("{warning}");
        }
        Ok(event)
    }

    /// Reloads the event whenever its files change. It runs until it is dropped.
    pub async fn watch(self: Arc<Self>) -> Result<()> {
        let mut watcher = FolderWatcher::new(self.arena.host.descriptors());
        loop {
            let event = self.current();
            watcher.watch_folders_of(&event);
            let changes = watcher.next_changes().await;
            let reloader = self.clone();
            tokio::task::spawn_blocking(move || reloader.handle_changes(&event, &changes))
                .await
                .map_err(Error::lost_task)?;
        }
    }

    fn handle_changes(&self, event: &Event, changes: &FileChanges) {
        if changes.is_poll
            || changes
                .paths
                .iter()
                .any(|path| could_be_file_of(event, path))
        {
            self.reload();
        }
        for entry in event.entry_list.entries().unwrap_or_default() {
            if let Some(bot) = &entry.path
                && changes.paths.iter().any(|path| path.starts_with(bot))
            {
                tracing::info!(
                    event = event.id,
                    team = entry.id,
                    "the team's bot is new or has changed, and plays from the next cycle"
                );
            }
        }
    }
}

/// Whether `path` is the event file or its game's, or is in a folder of its maps. The daemon's own log may lie
/// beside the event file, so not every change there counts.
fn could_be_file_of(event: &Event, path: &Path) -> bool {
    let is_games = event.game_path.iter().any(|game| path.starts_with(game));
    is_games
        || event.files().any(|file| {
            let is_map = file != event.path;
            file == path || (is_map && file.parent() == path.parent())
        })
}
