//! Snapshots of bots, named by content hash, and their builds.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use mazearena_games::OutsideGame;
use mazearena_sandbox::{Cancellation, Host, HostFault, folders};
use sha2::{Digest, Sha256};

use super::build::{Build, FailedBuild, Ready};
use super::content_hash::{check_size, copy_and_hash};
use super::draft::{self, Draft};
use super::durable;
use super::entrant::Entrant;
use super::source::Source;
use crate::failure::Failure;
use crate::forfeit::ForfeitReason;
use crate::rules::Rules;

/// What came of one bot's build, once it has been tried. It is locked during the build.
type BuildSlot = Arc<Mutex<Option<Ready>>>;

/// Where snapshots and builds are kept.
pub struct SnapshotStore {
    snapshots: PathBuf,
    builds: PathBuf,
    /// Whether snapshots must survive a power cut.
    is_durable: bool,
    /// By the name of the build. Only a failure that is the team's is remembered, and only by this
    /// process.
    tried: Mutex<BTreeMap<String, BuildSlot>>,
}

impl SnapshotStore {
    /// Uses the two folders, making them when first needed.
    pub fn new(snapshots: &Path, builds: &Path) -> SnapshotStore {
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into());
        SnapshotStore {
            snapshots: absolute(snapshots),
            builds: absolute(builds),
            is_durable: true,
            tried: Mutex::default(),
        }
    }

    /// As [`SnapshotStore::new`], for snapshots that end with this process.
    pub fn temporary(snapshots: &Path, builds: &Path) -> SnapshotStore {
        SnapshotStore {
            is_durable: false,
            ..SnapshotStore::new(snapshots, builds)
        }
    }

    /// Removes what a process left that was killed while it took a snapshot.
    pub fn remove_abandoned_drafts(&self) {
        draft::remove_abandoned(&self.snapshots);
    }

    /// Takes a snapshot, so that later edits to the bot change nothing.
    pub fn add(&self, source: &Source) -> Result<Entrant, Failure> {
        let mut entrant = source.entrant.clone();
        if source.files.is_empty() {
            return Ok(entrant);
        }
        entrant.hash = Some(self.take_snapshot(&source.folder, &source.files)?);
        Ok(entrant)
    }

    /// A snapshot gets its name only once all of it is on the disk.
    pub(crate) fn take_snapshot(
        &self,
        folder: &Path,
        files: &[PathBuf],
    ) -> Result<String, Failure> {
        let action = format!("copy a bot into {}", self.snapshots.display());
        let cannot = HostFault::cannot(&action);
        check_size(folder, files)?;
        let draft = Draft::new(&self.snapshots).map_err(&cannot)?;
        let hash = copy_and_hash(folder, files, draft.path())?;
        let place = self.snapshots.join(&hash);
        if self.is_durable && !place.is_dir() {
            durable::sync_tree(draft.path()).map_err(&cannot)?;
        }
        if let Err(error) = fs::rename(draft.path(), &place)
            && !place.is_dir()
        {
            return Err(cannot(error).into());
        }
        if self.is_durable {
            durable::sync(&self.snapshots).map_err(&cannot)?;
        }
        Ok(hash)
    }

    /// Where a bot's snapshot is, if it has files.
    pub fn folder(&self, entrant: &Entrant) -> Option<PathBuf> {
        entrant.hash.as_ref().map(|hash| self.snapshots.join(hash))
    }

    /// Where the snapshot with `hash` is, or would be.
    pub(crate) fn folder_of(&self, hash: &str) -> Result<PathBuf, HostFault> {
        self.has(hash).map(|_| self.snapshots.join(hash))
    }

    /// Adds an outside game whose files this process has read, unless it is here already.
    pub fn keep_game(&self, game: &OutsideGame) -> Result<(), HostFault> {
        match game.archive.get() {
            Some(archive) if !self.has(&game.facts.hash)? => {
                self.unpack(&game.facts.hash, &archive[..])
            }
            _ => Ok(()),
        }
    }

    /// Removes a snapshot and every build of it, if they are there.
    pub fn remove(&self, hash: &str) -> Result<(), HostFault> {
        let cannot = HostFault::cannot("remove a bot's files");
        if self.has(hash)? {
            folders::remove(&self.snapshots.join(hash)).map_err(&cannot)?;
        }
        for entry in fs::read_dir(&self.builds).into_iter().flatten().flatten() {
            let is_its_own = entry
                .file_name()
                .to_string_lossy()
                .starts_with(half_of(hash));
            if is_its_own && entry.path().is_dir() {
                folders::remove(&entry.path()).map_err(&cannot)?;
            }
        }
        Ok(())
    }

    /// Writes a snapshot as a tar archive, with its files under `top`.
    pub fn pack(&self, hash: &str, top: &str, out: impl Write) -> Result<(), HostFault> {
        let mut archive = tar::Builder::new(out);
        archive.follow_symlinks(false);
        archive.mode(tar::HeaderMode::Deterministic);
        archive
            .append_dir_all(top, self.snapshots.join(hash))
            .and_then(|()| archive.finish())
            .map_err(HostFault::cannot("pack a bot's snapshot"))
    }

    /// Whether a snapshot is here. It is an error if `hash` is no hash.
    pub fn has(&self, hash: &str) -> Result<bool, HostFault> {
        if hex::decode_to_slice(hash, &mut [0; 32]).is_err() {
            return Err(HostFault("a bot's hash is malformed".into()));
        }
        Ok(self.snapshots.join(hash).is_dir())
    }

    /// The inverse of [`SnapshotStore::pack`] with `.` for its top. What comes out must have
    /// `hash`. The archive was a good snapshot once, so no failure here is the team's.
    pub fn unpack(&self, hash: &str, archive: impl Read) -> Result<(), HostFault> {
        let cannot = HostFault::cannot("unpack a bot's snapshot");
        let draft = Draft::new(&self.snapshots).map_err(&cannot)?;
        tar::Archive::new(archive)
            .unpack(draft.path())
            .map_err(&cannot)?;
        let mut files = Vec::new();
        for entry in folders::walk(draft.path()).min_depth(1) {
            let entry = entry.map_err(folders::cause_of).map_err(&cannot)?;
            if let Ok(file) = entry.path().strip_prefix(draft.path()) {
                files.push(file.to_path_buf());
            }
        }
        files.sort();
        match self.take_snapshot(draft.path(), &files) {
            Ok(found) if found == hash => Ok(()),
            Ok(found) => Err(HostFault(format!(
                "the bot that came for {hash} has the hash {found}"
            ))),
            Err(failure) => Err(HostFault(failure.to_string())),
        }
    }

    /// Builds the bot unless this version is built already, and says why it can't play, if it
    /// can't.
    pub fn build(
        &self,
        host: &Host,
        entrant: &Entrant,
        rules: &Rules,
        cancellation: &Cancellation,
    ) -> Result<Option<FailedBuild>, HostFault> {
        Ok(match self.ready(host, entrant, rules, cancellation)? {
            Ready::Folder(_) => None,
            Ready::BuildFailed { breakdown, output } => Some(FailedBuild {
                reason: ForfeitReason::BrokeDown(breakdown),
                output,
            }),
        })
    }

    /// Builds the bot in the same way, and gives the folder that it plays from, unless the build
    /// failed.
    pub fn built_folder(
        &self,
        host: &Host,
        entrant: &Entrant,
        rules: &Rules,
        cancellation: &Cancellation,
    ) -> Result<Option<PathBuf>, HostFault> {
        Ok(match self.ready(host, entrant, rules, cancellation)? {
            Ready::Folder(folder) => Some(folder),
            Ready::BuildFailed { .. } => None,
        })
    }

    pub(crate) fn ready(
        &self,
        host: &Host,
        entrant: &Entrant,
        rules: &Rules,
        cancellation: &Cancellation,
    ) -> Result<Ready, HostFault> {
        let Some(hash) = &entrant.hash else {
            return Ok(Ready::Folder(PathBuf::new()));
        };
        let snapshot = self.snapshots.join(hash);
        if !snapshot.is_dir() {
            return Err(HostFault(format!(
                "the snapshot of {} is missing from {}",
                entrant.id,
                snapshot.display()
            )));
        }
        if entrant.build.is_empty() {
            return Ok(Ready::Folder(snapshot));
        }
        let name = build_name(hash, entrant);
        let slot = self.build_slot(&name);
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        match &*slot {
            // People clear their caches, even under a worker.
            Some(Ready::Folder(folder)) if !folder.is_dir() => {}
            Some(ready) => return Ok(ready.clone()),
            None => {}
        }
        let build = Build {
            host,
            entrant,
            rules,
            folder: self.builds.join(name),
            cancellation,
        };
        let ready = build.run_once(&snapshot)?;
        *slot = Some(ready.clone());
        Ok(ready)
    }

    /// Has failed builds tried again, since a missing tool may have been installed. Those that ran
    /// out of time would only hold things up again.
    pub fn forget_failed_builds(&self) {
        let tried = self.tried.lock().unwrap_or_else(PoisonError::into_inner);
        for mut slot in tried.values().filter_map(|slot| slot.try_lock().ok()) {
            slot.take_if(|ready| {
                matches!(ready, Ready::BuildFailed { .. }) && !ready.has_run_out_of_time()
            });
        }
    }

    fn build_slot(&self, name: &str) -> BuildSlot {
        let mut tried = self.tried.lock().unwrap_or_else(PoisonError::into_inner);
        tried.entry(name.into()).or_default().clone()
    }
}

/// A snapshot that has no `bot.toml` may be built in several ways, so its hash alone won't do. The
/// name begins as the hash does, so that all of a snapshot's builds can be found.
fn build_name(hash: &str, entrant: &Entrant) -> String {
    let words = [
        &[hash.to_owned(), entrant.directory.clone()],
        &entrant.build[..],
    ]
    .concat();
    let way = hex::encode(Sha256::digest(words.join("\0")));
    format!("{}{}", half_of(hash), half_of(&way))
}

fn half_of(hash: &str) -> &str {
    hash.get(..hash.len() / 2).unwrap_or(hash)
}
