//! Snapshots of bots, named by content hash, and their builds.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use mazearena_sandbox::{Cancellation, Host, HostFault};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::build::{Build, FailedBuild, Ready};
use super::content_hash::{CopyError, check_size, copy_and_hash};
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
    /// By hash. A failure is not remembered beyond this process, since the host may be mended.
    tried: Mutex<BTreeMap<String, BuildSlot>>,
}

impl SnapshotStore {
    /// Uses the two folders, making them when first needed.
    pub fn new(snapshots: &Path, builds: &Path) -> SnapshotStore {
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into());
        SnapshotStore {
            snapshots: absolute(snapshots),
            builds: absolute(builds),
            tried: Mutex::default(),
        }
    }

    /// Takes a snapshot, so that later edits to the bot change nothing.
    pub fn add(&self, source: &Source) -> Result<Entrant, Failure> {
        let mut entrant = source.entrant.clone();
        if source.files.is_empty() {
            return Ok(entrant);
        }
        match self.take_snapshot(&source.folder, &source.files) {
            Ok(hash) => entrant.hash = Some(hash),
            Err(CopyError::Team(error)) => return Err(error.into()),
            Err(CopyError::Host(error)) => {
                let place = self.snapshots.display();
                return Err(HostFault(format!("can't copy a bot into {place}: {error}")).into());
            }
        }
        Ok(entrant)
    }

    /// A folder that is deleted unless it is renamed.
    fn new_draft(&self) -> io::Result<TempDir> {
        fs::create_dir_all(&self.snapshots)?;
        tempfile::Builder::new()
            .prefix(".draft-")
            .tempdir_in(&self.snapshots)
    }

    fn take_snapshot(&self, folder: &Path, files: &[PathBuf]) -> Result<String, CopyError> {
        check_size(folder, files).map_err(CopyError::Team)?;
        let draft = self.new_draft().map_err(CopyError::Host)?;
        let hash = copy_and_hash(folder, files, draft.path())?;
        let place = self.snapshots.join(&hash);
        match fs::rename(draft.path(), &place) {
            Err(error) if !place.is_dir() => Err(CopyError::Host(error)),
            _ => Ok(hash),
        }
    }

    /// Makes sure that a snapshot would survive a power cut.
    pub fn sync(&self, entrant: &Entrant) -> Result<(), HostFault> {
        let Some(folder) = self.folder(entrant) else {
            return Ok(());
        };
        // Only Unix can open a folder in order to flush it.
        if !cfg!(unix) {
            return Ok(());
        }
        let sync = |path: &Path| {
            File::open(path)
                .and_then(|file| file.sync_all())
                .map_err(HostFault::cannot("save a bot's snapshot"))
        };
        for entry in WalkDir::new(folder).into_iter().flatten() {
            if !entry.path_is_symlink() {
                sync(entry.path())?;
            }
        }
        sync(&self.snapshots)
    }

    /// Where a bot's snapshot is, if it has files.
    pub fn folder(&self, entrant: &Entrant) -> Option<PathBuf> {
        entrant.hash.as_ref().map(|hash| self.snapshots.join(hash))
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
        let draft = self.new_draft().map_err(&cannot)?;
        tar::Archive::new(archive)
            .unpack(draft.path())
            .map_err(&cannot)?;
        let mut files = Vec::new();
        for entry in WalkDir::new(draft.path())
            .min_depth(1)
            .into_iter()
            .flatten()
        {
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
            Err(CopyError::Team(error)) => Err(HostFault(error.0)),
            Err(CopyError::Host(error)) => Err(cannot(error)),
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
        let slot = self.build_slot(hash);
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
            folder: self.builds.join(hash),
            cancellation,
        };
        let ready = build.run_once(&snapshot)?;
        *slot = Some(ready.clone());
        Ok(ready)
    }

    fn build_slot(&self, hash: &str) -> BuildSlot {
        let mut tried = self.tried.lock().unwrap_or_else(PoisonError::into_inner);
        tried.entry(hash.into()).or_default().clone()
    }
}
