//! What commands need of the process: a host, Ctrl-C, places for files, and a seed.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use mazearena_games::Game;
use mazearena_games::random::MAX_SEED;
use mazearena_games::rules::Table;
use mazearena_kit::check::Checker;
use mazearena_referee::bot::SnapshotStore;
use mazearena_referee::outside::GameLoader;
use mazearena_referee::rules::Rules;
use mazearena_referee::{Failure, Referee};
use mazearena_sandbox::{Cancellation, Host, HostFault, TemporaryFolder};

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

/// What a command needs to play bots without a data folder.
pub struct Workbench {
    /// Its snapshots end with the command.
    pub snapshots: SnapshotStore,
    /// Where builds go: in the user's cache, or else with the snapshots.
    pub builds: PathBuf,
    _folder: TemporaryFolder,
    pub cancellation: Cancellation,
    pub host: Arc<Host>,
}

impl Workbench {
    pub fn new() -> Result<Workbench> {
        Workbench::cancelled_by(cancelled_by_signals()?)
    }

    /// One for short work, which leaves signals to the rest of the command.
    pub fn without_signals() -> Result<Workbench> {
        Workbench::cancelled_by(Cancellation::default())
    }

    fn cancelled_by(cancellation: Cancellation) -> Result<Workbench> {
        let host = host()?;
        let folder = host.temporary_folder()?;
        let builds = cache_folder("builds").unwrap_or_else(|| folder.path().join("builds"));
        Ok(Workbench {
            snapshots: SnapshotStore::temporary(folder.path(), &builds),
            builds,
            _folder: folder,
            cancellation,
            host,
        })
    }

    pub fn games(&self) -> GameLoader<'_> {
        GameLoader {
            host: &self.host,
            snapshots: &self.snapshots,
            cancellation: &self.cancellation,
        }
    }

    /// The game that a command line names, which is run by the `given` rules if it is an outside one.
    pub fn find_game(&self, argument: &str, given: &Table) -> Result<&'static dyn Game> {
        match self.games().find(argument, Path::new(""), given) {
            Err(_) if self.cancellation.is_cancelled() => bail!(exit::Interrupted),
            game => Ok(game?),
        }
    }

    pub fn referee(&self) -> Referee<'_> {
        Referee::new(&self.host, &self.snapshots, &self.cancellation)
    }

    pub fn checker<'a>(
        &'a self,
        game: &'static dyn Game,
        rules: &'a Rules,
        is_solo: bool,
    ) -> Checker<'a> {
        Checker {
            host: &self.host,
            cancellation: &self.cancellation,
            snapshots: &self.snapshots,
            game,
            rules,
            is_solo,
        }
    }
}

/// Loads a game for a command that has no workbench. It makes one only for an outside game.
pub fn find_game(name: &str, base: &Path, given: &Table) -> Result<&'static dyn Game, Failure> {
    if let Ok(game) = mazearena_games::find(name) {
        return Ok(game);
    }
    let bench = Workbench::without_signals().map_err(|error| HostFault(error.to_string()))?;
    bench.games().find(name, base, given)
}

/// A seed that nobody chose.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(std::process::id()) & MAX_SEED
}

/// How many matches to play at once unless told otherwise.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
