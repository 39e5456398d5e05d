//! Owning a data folder.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use mazearena_referee::Referee;
use mazearena_referee::bot::SnapshotStore;
use mazearena_sandbox::shortage::is_shortage;
use mazearena_sandbox::{Cancellation, Host, HostFault, Work};
use mazearena_text::BadInput;

use crate::dispatch::{Dispatcher, FleetStatus};
use crate::error::{Error, Result};
use crate::live::LiveMatches;
use crate::preparation::PreparedBots;
use crate::store::{Audience, Store};

/// The file that the owner keeps locked. It holds the owner's process id.
const LOCK_FILE: &str = "owner.lock";
/// The same for the process that grades, which may work beside the owner.
const GRADER_LOCK_FILE: &str = "grader.lock";
/// The system takes a moment to release the lock of an owner that has just been killed.
const LOCK_ATTEMPTS: u32 = 50;
const LOCK_RETRY_DELAY: Duration = Duration::from_millis(10);

/// A data folder that this process owns, with what it takes to play matches into it.
pub struct Arena {
    folder: PathBuf,
    pub host: Arc<Host>,
    /// Stops its matches and builds.
    pub cancellation: Cancellation,
    pub snapshots: SnapshotStore,
    /// The matches under way, for whoever would watch them.
    pub live_matches: Arc<LiveMatches>,
    pub(super) prepared: PreparedBots,
    pub(super) remote: Option<RemoteRunner>,
    _lock: File,
}

/// Where matches go when they are not played here.
pub(super) struct RemoteRunner {
    pub dispatcher: Box<dyn Dispatcher>,
    /// Tells this data folder from every other, and from a copy of itself.
    folder_id: String,
}

impl RemoteRunner {
    /// The name of the event's queue.
    pub fn event_key(&self, event: &str) -> String {
        format!("{} {event}", self.folder_id)
    }
}

impl Arena {
    /// Takes ownership of `folder`, making it if need be.
    pub fn own(folder: &Path, host: Arc<Host>, cancellation: Cancellation) -> Result<Arena> {
        Arena::locking(LOCK_FILE, folder, host, cancellation)
    }

    /// Takes `folder` for grading alone. It must start no cycle and take no upload, since a daemon
    /// may own the folder meanwhile.
    pub fn for_grading(
        folder: &Path,
        host: Arc<Host>,
        cancellation: Cancellation,
    ) -> Result<Arena> {
        Arena::locking(GRADER_LOCK_FILE, folder, host, cancellation)
    }

    /// Whether some process owns `folder` now.
    pub fn is_owned(folder: &Path) -> bool {
        File::open(folder.join(LOCK_FILE))
            .is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
    }

    fn locking(
        lock_file: &str,
        folder: &Path,
        host: Arc<Host>,
        cancellation: Cancellation,
    ) -> Result<Arena> {
        let lock = lock_folder(folder, lock_file)?;
        let snapshots = Store::create(folder)?.snapshots();
        snapshots.remove_abandoned_drafts();
        Ok(Arena {
            folder: folder.into(),
            host,
            cancellation,
            snapshots,
            live_matches: Arc::default(),
            prepared: PreparedBots::default(),
            remote: None,
            _lock: lock,
        })
    }

    /// This arena, having `dispatcher` play all its matches.
    pub fn dispatching(mut self, dispatcher: Box<dyn Dispatcher>) -> Result<Arena> {
        let path =
            dunce::canonicalize(&self.folder).map_err(|error| BadInput::at(&self.folder, error))?;
        let folder_id = format!("{} {}", self.store()?.identity()?, path.display());
        self.remote = Some(RemoteRunner {
            dispatcher,
            folder_id,
        });
        Ok(self)
    }

    /// The workers, if there is a dispatcher.
    pub fn fleet(&self) -> Option<FleetStatus> {
        self.remote.as_ref().map(|remote| remote.dispatcher.fleet())
    }

    /// The calling thread's means to play matches here.
    pub fn referee(&self) -> Referee<'_> {
        Referee::new(&self.host, &self.snapshots, &self.cancellation)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Runs `work` with a connection to the store, once there are descriptors for that and for a
    /// few files.
    pub fn with_store<T>(&self, work: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        let _lease = self
            .host
            .descriptors()
            .lease(Work::Files, &self.cancellation)?;
        work(&self.store()?)
    }

    /// The same, with a connection that sees only what the public does.
    pub fn with_public_store<T>(&self, work: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        let descriptors = self.host.descriptors();
        let _lease = descriptors.lease(Work::Files, &self.cancellation)?;
        work(&self.store()?.seen_by(Audience::Public))
    }

    /// A new connection to the folder's store.
    pub fn store(&self) -> Result<Store> {
        Store::open(&self.folder)
    }
}

/// Makes the folder if need be, and returns its lock file, locked.
fn lock_folder(folder: &Path, lock_file: &str) -> Result<File> {
    let unusable = |error| unusable_folder(folder, error);
    fs::create_dir_all(folder).map_err(unusable)?;
    let path = folder.join(lock_file);
    let mut file = File::options()
        .create(true)
        .append(true)
        .open(&path)
        .map_err(unusable)?;
    let is_locked = try_lock_for_a_while(&file).map_err(unusable)?;
    if !is_locked {
        let owner = fs::read_to_string(&path).unwrap_or_default();
        let owner = owner.trim();
        let cause =
            format!("another mazearena (process {owner}) is already using this data folder");
        return Err(BadInput::at(folder, cause).into());
    }
    file.set_len(0).map_err(unusable)?;
    write!(file, "{}", std::process::id()).map_err(unusable)?;
    Ok(file)
}

/// Returns false if another process keeps the lock.
fn try_lock_for_a_while(file: &File) -> io::Result<bool> {
    for attempt in 0..LOCK_ATTEMPTS {
        if attempt > 0 {
            std::thread::sleep(LOCK_RETRY_DELAY);
        }
        match file.try_lock() {
            Ok(()) => return Ok(true),
            Err(TryLockError::WouldBlock) => {}
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    Ok(false)
}

/// A shortage is the host's failure. Anything else is wrong with the folder that the organiser
/// chose.
fn unusable_folder(folder: &Path, error: io::Error) -> Error {
    if error.kind() == io::ErrorKind::StorageFull {
        Error::Host(HostFault(format!("{}: the disk is full", folder.display())))
    } else if is_shortage(&error) {
        Error::Host(HostFault(format!("{}: {error}", folder.display())))
    } else {
        let cause = format!("can't be used as a data folder: {error}");
        Error::Organiser(BadInput::at(folder, cause))
    }
}
