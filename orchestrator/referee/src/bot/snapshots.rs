//! Snapshots of bots, named by content hash, and their builds.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

use bytesize::ByteSize;
use mazearena_sandbox::{Cancellation, Host, HostFault};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::{Entrant, Source, build};
use crate::failure::{BadBot, Failure};
use crate::forfeit::ForfeitReason;
use crate::rules::Rules;

/// The most bytes in one bot.
const MAX_BYTES: u64 = 1 << 30;

/// A bot's folder, built and ready to run, or why it is not.
#[derive(Clone, Debug)]
pub(crate) enum Ready {
    Folder(PathBuf),
    Failed(FailedBuild),
}

/// A build that failed.
#[derive(Clone, Debug)]
pub struct FailedBuild {
    pub reason: ForfeitReason,
    /// The end of what it printed.
    pub output: String,
}

/// Where snapshots and builds are kept.
pub struct SnapshotStore {
    snapshots: PathBuf,
    builds: PathBuf,
    /// Builds tried by this process. A failure is not remembered beyond it, since the host may be mended.
    tried: Mutex<BTreeMap<String, Arc<Mutex<Option<Ready>>>>>,
}

/// A failure to read the bot, or to write its copy.
enum Mishap {
    Bot(BadBot),
    Host(io::Error),
}

impl From<io::Error> for Mishap {
    fn from(error: io::Error) -> Mishap {
        Mishap::Host(error)
    }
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
        if source.files.is_empty() {
            return Ok(source.entrant.clone());
        }
        match self.snapshot(&source.folder, &source.files) {
            Ok(hash) => Ok(Entrant {
                hash: Some(hash),
                ..source.entrant.clone()
            }),
            Err(Mishap::Bot(error)) => Err(error.into()),
            Err(Mishap::Host(error)) => Err(HostFault(format!(
                "can't copy a bot into {}: {error}",
                self.snapshots.display()
            ))
            .into()),
        }
    }

    fn snapshot(&self, folder: &Path, files: &[PathBuf]) -> Result<String, Mishap> {
        let size = |file: &PathBuf| {
            fs::symlink_metadata(folder.join(file)).map_or(0, |metadata| metadata.len())
        };
        if files.iter().map(size).sum::<u64>() > MAX_BYTES {
            let cause = format!("a bot may hold at most {}", ByteSize(MAX_BYTES));
            return Err(Mishap::Bot(BadBot::at(folder, cause)));
        }
        fs::create_dir_all(&self.snapshots)?;
        // The hash is of the bytes copied, so it is right even if the author is saving at this moment.
        let draft = tempfile::Builder::new()
            .prefix(".draft-")
            .tempdir_in(&self.snapshots)?;
        let mut hasher = Sha256::new();
        for file in files {
            let Some(content) = copy_entry(&folder.join(file), &draft.path().join(file))? else {
                continue;
            };
            hasher.update(file.to_string_lossy().replace('\\', "/"));
            hasher.update(format!("\0{content}\0"));
        }
        let hash = hex::encode(hasher.finalize());
        let place = self.snapshots.join(&hash);
        match fs::rename(draft.path(), &place) {
            Err(error) if !place.is_dir() => Err(error.into()),
            _ => Ok(hash),
        }
    }

    /// Makes sure that a snapshot would survive a power cut.
    pub fn sync(&self, entrant: &Entrant) -> Result<(), HostFault> {
        let Some(hash) = &entrant.hash else {
            return Ok(());
        };
        let entries = WalkDir::new(self.snapshots.join(hash))
            .into_iter()
            .flatten()
            .filter(|entry| !entry.path_is_symlink());
        let mut paths = entries
            .map(walkdir::DirEntry::into_path)
            .chain([self.snapshots.clone()])
            .filter(|_| cfg!(unix));
        paths
            .try_for_each(|path| File::open(path)?.sync_all())
            .map_err(HostFault::cannot("save a bot's snapshot"))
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
        let packed = archive
            .append_dir_all(top, self.snapshots.join(hash))
            .and_then(|()| archive.finish());
        packed.map_err(HostFault::cannot("pack a bot's snapshot"))
    }

    /// Whether a snapshot is here. It is an error if `hash` is no hash.
    pub fn has(&self, hash: &str) -> Result<bool, HostFault> {
        let is_hash = hex::decode_to_slice(hash, &mut [0; 32]).is_ok();
        is_hash
            .then(|| self.snapshots.join(hash).is_dir())
            .ok_or_else(|| HostFault("a bot's hash is malformed".into()))
    }

    /// The inverse of [`SnapshotStore::pack`] with `.` for its top. What comes out must have `hash`.
    pub fn unpack(&self, hash: &str, archive: impl Read) -> Result<(), HostFault> {
        let cannot = HostFault::cannot("unpack a bot's snapshot");
        let draft = fs::create_dir_all(&self.snapshots).and_then(|()| {
            tempfile::Builder::new()
                .prefix(".draft-")
                .tempdir_in(&self.snapshots)
        });
        let draft = draft
            .and_then(|draft| {
                tar::Archive::new(archive)
                    .unpack(draft.path())
                    .map(|()| draft)
            })
            .map_err(&cannot)?;
        let entries = WalkDir::new(draft.path())
            .min_depth(1)
            .into_iter()
            .flatten();
        let mut files: Vec<PathBuf> = entries
            .filter_map(|entry| Some(entry.path().strip_prefix(draft.path()).ok()?.into()))
            .collect();
        files.sort();
        match self.snapshot(draft.path(), &files) {
            Ok(found) if found == hash => Ok(()),
            Ok(found) => Err(HostFault(format!(
                "the bot that came for {hash} has the hash {found}"
            ))),
            Err(Mishap::Bot(error)) => Err(HostFault(error.0)),
            Err(Mishap::Host(error)) => Err(cannot(error)),
        }
    }

    /// Builds the bot unless this version is built already, and says why it can't play, if it can't.
    pub fn build(
        &self,
        host: &Host,
        entrant: &Entrant,
        rules: &Rules,
        cancellation: &Cancellation,
    ) -> Result<Option<FailedBuild>, HostFault> {
        Ok(match self.ready(host, entrant, rules, cancellation)? {
            Ready::Folder(_) => None,
            Ready::Failed(build) => Some(build),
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
        let slot = self
            .tried
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(hash.clone())
            .or_default()
            .clone();
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        // People clear their caches, even under a worker.
        slot.take_if(|ready| matches!(ready, Ready::Folder(folder) if !folder.is_dir()));
        match &*slot {
            Some(ready) => Ok(ready.clone()),
            None => Ok(slot
                .insert(build::once(
                    host,
                    entrant,
                    rules,
                    &snapshot,
                    &self.builds.join(hash),
                    cancellation,
                )?)
                .clone()),
        }
    }
}

/// Copies a file, folder or link, and describes its content for the hash. Sockets, pipes and devices are left out.
fn copy_entry(from: &Path, to: &Path) -> Result<Option<String>, Mishap> {
    let unreadable = |error: io::Error| Mishap::Bot(BadBot::at(from, error));
    let kind = fs::symlink_metadata(from).map_err(unreadable)?.file_type();
    if kind.is_dir() {
        fs::create_dir_all(to)?;
        return Ok(Some("folder".into()));
    }
    #[cfg(unix)]
    if kind.is_symlink() {
        let target = fs::read_link(from).map_err(unreadable)?;
        std::os::unix::fs::symlink(&target, to)?;
        return Ok(Some(format!("link {}", target.display())));
    }
    if !kind.is_file() {
        return Ok(None);
    }
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NOFOLLOW | libc::O_NONBLOCK,
    );
    let mut reader = options
        .read(true)
        .open(from)
        .map_err(unreadable)?
        .take(MAX_BYTES);
    let mut buffer = vec![0; 1 << 16];
    let mut length = reader.read(&mut buffer).map_err(unreadable)?;
    let mut options = File::options();
    // Archives and Windows lose the executable bit, so content decides it.
    #[cfg(unix)]
    if [&b"#!"[..], b"\x7fELF", b"\xcf\xfa\xed\xfe"]
        .iter()
        .any(|magic| buffer[..length].starts_with(magic))
    {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    }
    let mut writer = options.write(true).create_new(true).open(to)?;
    let mut hasher = Sha256::new();
    while length > 0 {
        hasher.update(&buffer[..length]);
        writer.write_all(&buffer[..length])?;
        length = reader.read(&mut buffer).map_err(unreadable)?;
    }
    Ok(Some(hex::encode(hasher.finalize())))
}
