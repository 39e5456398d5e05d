//! What commands need of the process: a host, Ctrl-C, places for files, and a seed.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use mazearena_games::random::MAX_SEED;
use mazearena_referee::bot::SnapshotStore;
use mazearena_sandbox::{Cancellation, Host, TemporaryFolder};

use crate::exit;

/// A host whose helpers are hidden commands of this binary.
pub fn host() -> Result<Arc<Host>> {
    let program = std::env::current_exe().context("can't find mazearena's own program")?;
    Ok(Arc::new(Host::new(program)))
}

/// Is cancelled by Ctrl-C, SIGTERM or SIGHUP. A second signal ends the process, for a trusted
/// library that hangs.
pub fn cancelled_by_signals() -> Result<Cancellation> {
    let cancellation = Cancellation::default();
    let in_handler = cancellation.clone();
    ctrlc::set_handler(move || {
        if in_handler.is_cancelled() {
            mazearena_replay::terminal::restore();
            std::process::exit(exit::INTERRUPTED.into());
        }
        in_handler.cancel();
    })?;
    Ok(cancellation)
}

/// A folder in the user's cache, if one can be made.
pub fn cache_folder(name: &str) -> Option<PathBuf> {
    let folder = dirs::cache_dir()?.join("mazearena").join(name);
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder)
}

/// A store for one command. Its snapshots go with the folder, and its builds stay in the user's
/// cache.
pub fn temporary_snapshots(host: &Host) -> Result<(SnapshotStore, TemporaryFolder)> {
    let folder = host.temporary_folder()?;
    let snapshots = SnapshotStore::temporary(folder.path(), &builds_folder(&folder));
    Ok((snapshots, folder))
}

/// Where a command's builds go: in the user's cache, or else in its `temporary` folder.
pub fn builds_folder(temporary: &TemporaryFolder) -> PathBuf {
    cache_folder("builds").unwrap_or_else(|| temporary.path().join("builds"))
}

/// A seed that nobody chose.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(std::process::id()) & MAX_SEED
}

/// How many matches to play at once unless told otherwise.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
