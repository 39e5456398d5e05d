//! A watch on one bot's files whose events wake its match directly, with no thread in between.

use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustix::event::epoll::EventFlags;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

use super::poller::{Poller, Token};
use crate::file_watcher::{EventSource, FileChange, Hints, Subscription};

/// A user may have only 128 inotify instances, for all their programs. Bots beyond these share one.
const MOST_INSTANCES: usize = 16;
/// The most events that are taken at a time, so that a flood can't keep the referee from other bots.
const EVENT_BYTES: usize = 1 << 14;

/// The process's inotify instances. They are used again, because closing one takes milliseconds.
#[derive(Default)]
pub(super) struct InotifyPool(Mutex<Instances>);

#[derive(Default)]
struct Instances {
    idle: Vec<OwnedFd>,
    made: usize,
}

impl InotifyPool {
    fn lock(&self) -> MutexGuard<'_, Instances> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self) -> Option<OwnedFd> {
        let mut instances = self.lock();
        if instances.idle.is_empty() && instances.made < MOST_INSTANCES {
            let instance = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
            instances.idle.push(instance);
            instances.made += 1;
        }
        instances.idle.pop()
    }

    /// Watches the folders of `files` for `poller`, if there is an instance to spare.
    pub fn subscribe(&self, files: &[PathBuf], poller: &Rc<Poller>) -> Option<Subscription<'_>> {
        // It is made first, so that dropping it undoes the work if a watch fails.
        let mut watch = OwnWatch {
            pool: self,
            instance: Some(self.take()?),
            poller: poller.clone(),
            files: Vec::new(),
        };
        let instance = watch.instance.as_ref()?;
        let events = WatchFlags::MODIFY | WatchFlags::MOVED_TO | WatchFlags::CLOSE_WRITE;
        for file in files {
            watch.files.push(WatchedName {
                name: file.file_name()?.as_bytes().into(),
                folder: inotify::add_watch(instance, file.parent()?, events).ok()?,
            });
        }
        let readable = EventFlags::IN | EventFlags::ET;
        poller.watch(instance, Token::WAKER, readable).ok()?;
        let hints = Hints::new(files.len(), Arc::new(|| {}));
        Some(Subscription::new(hints, Box::new(watch)))
    }
}

/// A file, as events name it.
struct WatchedName {
    /// The number of the watch on its folder.
    folder: i32,
    name: Vec<u8>,
}

struct OwnWatch<'h> {
    pool: &'h InotifyPool,
    /// Absent once it has been given back.
    instance: Option<OwnedFd>,
    poller: Rc<Poller>,
    files: Vec<WatchedName>,
}

impl EventSource for OwnWatch<'_> {
    fn collect(&self, hints: &Hints) {
        let Some(instance) = &self.instance else {
            return;
        };
        let mut buffer = [MaybeUninit::uninit(); EVENT_BYTES];
        let mut reader = inotify::Reader::new(instance, &mut buffer);
        while let Ok(event) = reader.next() {
            let flags = event.events();
            let name = event.file_name().map(|name| name.to_bytes());
            for (index, file) in self.files.iter().enumerate() {
                let is_about_file = event.wd() == file.folder && name == Some(&file.name);
                if is_about_file || flags.contains(ReadFlags::QUEUE_OVERFLOW) {
                    hints.record(index, change_of(flags), None);
                }
            }
            if reader.is_buffer_empty() {
                return;
            }
        }
    }
}

fn change_of(flags: ReadFlags) -> FileChange {
    if flags.contains(ReadFlags::CLOSE_WRITE) {
        FileChange::Closed
    } else if flags.contains(ReadFlags::MOVED_TO) {
        FileChange::Renamed
    } else {
        FileChange::Written
    }
}

impl Drop for OwnWatch<'_> {
    fn drop(&mut self) {
        let Some(instance) = self.instance.take() else {
            return;
        };
        self.poller.unwatch(&instance);
        for file in &self.files {
            // Two files may share a folder, and a folder that has gone is no longer watched.
            _ = inotify::remove_watch(&instance, file.folder);
        }
        let mut unread_events = [0; EVENT_BYTES];
        while rustix::io::read(&instance, &mut unread_events).is_ok() {}
        self.pool.lock().idle.push(instance);
    }
}
