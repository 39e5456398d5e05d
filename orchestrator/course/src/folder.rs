//! Waiting for files in the shared folder to change.

use std::fs::File;
use std::path::Path;
use std::sync::mpsc;
use std::sync::mpsc::{Receiver, SyncSender};
use std::time::{Duration, Instant};

use mazearena_text::{BadInput, MAX_MAP_BYTES, read_text, save};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::metadata::Metadata;

/// Some file systems give no events, so a wait is never longer than this.
const POLL: Duration = Duration::from_millis(20);
/// How long metadata may stay unreadable before it counts as wrong and not as half written.
const HALF_WRITTEN: Duration = Duration::from_millis(500);

/// The folder that holds `file`.
pub fn parent(file: &Path) -> &Path {
    file.parent()
        .filter(|parent| *parent != Path::new(""))
        .unwrap_or(Path::new("."))
}

/// Keeps our own programs from undoing each other's changes to `file`, until it is dropped.
pub fn lock(file: &Path) -> Option<File> {
    // Windows can't lock a folder, and a lock on the file itself would keep bots from reading it.
    let opened = if cfg!(windows) {
        File::create(save::companion(file, "lock"))
    } else {
        File::open(parent(file))
    };
    let lock = opened.ok()?;
    lock.lock().ok()?;
    Some(lock)
}

/// A watch on the folders of some files.
pub struct SharedFolder {
    events: Receiver<()>,
    _watcher: Option<RecommendedWatcher>,
    _keep_open: SyncSender<()>,
}

impl SharedFolder {
    pub fn watch(files: &[&Path]) -> SharedFolder {
        let (sender, events) = mpsc::sync_channel(1);
        let notifier = sender.clone();
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let mut watcher = RecommendedWatcher::new(move |_| _ = notifier.try_send(()), config).ok();
        if let Some(watcher) = &mut watcher {
            for file in files {
                // A folder that cannot be watched is still polled.
                let _ = watcher.watch(parent(file), RecursiveMode::NonRecursive);
            }
        }
        SharedFolder {
            events,
            _watcher: watcher,
            _keep_open: sender,
        }
    }

    /// Returns when something may have changed.
    pub fn wait(&self) {
        _ = self.events.recv_timeout(POLL);
    }

    /// Reads the metadata, waiting out a write that is under way.
    pub fn read(&self, file: &Path) -> Result<Metadata, BadInput> {
        let mut last_text = None;
        let mut unchanged_since = Instant::now();
        loop {
            let text = read_text(file, MAX_MAP_BYTES);
            let error = match text.clone().and_then(|text| Metadata::parse(file, &text)) {
                Ok(metadata) => return Ok(metadata),
                Err(error) => error,
            };
            if last_text.as_ref() != Some(&text) {
                last_text = Some(text);
                unchanged_since = Instant::now();
            } else if unchanged_since.elapsed() >= HALF_WRITTEN {
                return Err(error);
            }
            self.wait();
        }
    }

    /// Changes the metadata, unless the maze has moved on since it was `seen`.
    pub fn edit_if_current(
        &self,
        file: &Path,
        seen: &Metadata,
        edit: impl FnOnce(&mut Metadata),
    ) -> Result<(), BadInput> {
        let _lock = lock(file);
        let mut latest = self.read(file)?;
        if latest.map != seen.map {
            return Ok(());
        }
        edit(&mut latest);
        latest.write(file)
    }

    /// Waits for a displayer to set `screen` to true.
    pub fn wait_for_screen(&self, file: &Path) {
        while !self.read(file).is_ok_and(|metadata| metadata.screen()) {
            self.wait();
        }
    }
}
