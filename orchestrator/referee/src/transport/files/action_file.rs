//! One action file, followed as its writer changes it.

use std::io;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use cap_std::fs::{Dir, File, Metadata, OpenOptions};
use mazearena_sandbox::shortage;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::lines::{NewLines, TakenLines};

/// The largest action file.
pub(super) const MAX_BYTES: u64 = 16 << 20;
/// A longer history is compared only at its two ends, so that a step's cost does not grow with the
/// match.
const WINDOW: usize = 4096;
/// With no word that the writer has closed a file, it counts as finished after lying still this
/// long.
const STILL: Duration = Duration::from_millis(10);

/// What tells one version of a file from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Version {
    pub length: u64,
    pub modified: SystemTime,
}

impl Version {
    pub fn of(metadata: &Metadata) -> Version {
        Version {
            length: metadata.len(),
            modified: metadata
                .modified()
                .map_or(SystemTime::UNIX_EPOCH, |time| time.into_std()),
        }
    }
}

/// Opens a regular file beneath `folder`, following no link and never blocking on a pipe.
pub(super) fn open_regular(
    folder: &Dir,
    path: &Path,
    options: &mut OpenOptions,
) -> io::Result<(File, Metadata)> {
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::custom_flags(options, libc::O_NOFOLLOW | libc::O_NONBLOCK);
    let file = folder.open_with(path, options)?;
    let metadata = file.metadata()?;
    if metadata.is_file() {
        Ok((file, metadata))
    } else {
        Err(io::ErrorKind::InvalidInput.into())
    }
}

/// Opens such a file for reading, if the bot has left it so that it can be.
pub(super) fn open_to_read(folder: &Dir, path: &Path) -> Option<(File, Metadata)> {
    shortage::ok_or_note(open_regular(folder, path, OpenOptions::new().read(true)))
}

/// A file's change time. A bot can set its modification time, but not this.
pub(super) fn written_at(metadata: &Metadata) -> Option<Instant> {
    #[cfg(unix)]
    let written = {
        use cap_std::fs::MetadataExt;
        SystemTime::UNIX_EPOCH
            + Duration::new(
                metadata.ctime().try_into().ok()?,
                metadata.ctime_nsec() as u32,
            )
    };
    #[cfg(not(unix))]
    let written = Version::of(metadata).modified;
    // A file is never later than the present, unless the clock has been set back.
    Instant::now().checked_sub(written.elapsed().unwrap_or_default())
}

/// A place in an action file that can be stored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bookmark {
    length: usize,
    digest: String,
    modified: Option<SystemTime>,
}

impl Bookmark {
    /// The part of `content` that was read before. A bot may have added to either end since.
    fn find_in<'a>(&self, content: &'a [u8]) -> Option<&'a [u8]> {
        let added = content.len().checked_sub(self.length)?;
        let candidates = [&content[..self.length], &content[added..]];
        candidates
            .into_iter()
            .find(|part| digest(part) == self.digest)
    }
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// A version of a file that may be half written.
#[derive(Clone, Copy)]
struct Pending {
    version: Version,
    first_seen: Instant,
}

/// An action file that is followed by its name, since it may be replaced.
pub struct ActionFile {
    path: PathBuf,
    seen: TakenLines,
    /// The version last taken in full.
    taken: Option<Version>,

    pending: Option<Pending>,
    /// The change time of the version that was last read.
    pub(super) written_at: Option<Instant>,
}

impl ActionFile {
    /// Follows the file at `path` inside some folder, from its first line.
    pub fn new(path: PathBuf) -> ActionFile {
        ActionFile {
            path,
            seen: TakenLines::default(),
            taken: None,
            pending: None,
            written_at: None,
        }
    }

    /// How far the file has been read.
    pub fn bookmark(&self) -> Bookmark {
        let modified = self.taken.map(|version| version.modified);
        Bookmark {
            length: self.seen.bytes.len(),
            digest: digest(&self.seen.bytes),
            modified,
        }
    }

    /// Goes on from `bookmark`, and returns the lines before it. A file that has been replaced
    /// starts afresh.
    pub fn resume(&mut self, folder: &Dir, bookmark: &Bookmark) -> Vec<String> {
        let lines = self.new_lines(folder, true).unwrap_or_default();
        let content = std::mem::take(&mut self.seen).bytes;
        let modified = self.taken.map(|version| version.modified);
        let is_overwritten = lines.len() == 1 && modified != bookmark.modified;
        let known = if is_overwritten {
            None
        } else {
            bookmark.find_in(&content)
        };
        if known != Some(&content) {
            self.taken = None;
        }
        self.seen.append(known.unwrap_or_default(), true).lines
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether its writer has been adding lines that end in a newline, so that its closing the file
    /// tells nothing.
    pub(super) fn appends_whole_lines(&self) -> bool {
        self.seen.appends && self.seen.bytes.ends_with(b"\n")
    }

    pub(super) fn is_pending(&self) -> bool {
        self.pending.is_some()
    }

    /// Replaces the file with an empty one.
    pub(super) fn empty(&mut self, folder: &Dir) -> io::Result<()> {
        *self = ActionFile::new(std::mem::take(&mut self.path));
        if let Some(parent) = self.path.parent().filter(|parent| *parent != Path::new("")) {
            folder.create_dir_all(parent)?;
        }
        _ = folder.remove_file(&self.path);
        let (_, metadata) = open_regular(
            folder,
            &self.path,
            OpenOptions::new().write(true).create_new(true),
        )?;
        self.taken = Some(Version::of(&metadata));
        Ok(())
    }

    /// Backdates the file, so that overwriting it with the same word shows even where timestamps
    /// are coarse.
    pub(super) fn backdate(&mut self, folder: &Dir) {
        // Windows sets the time only through a file that is open for writing.
        let mut options = OpenOptions::new();
        options.read(true).write(cfg!(windows));
        if self.seen.could_be_repeated()
            && let Some((file, metadata)) =
                shortage::ok_or_note(open_regular(folder, &self.path, &mut options))
            && self.taken == Some(Version::of(&metadata))
        {
            let modified = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
            if file.into_std().set_modified(modified).is_ok() {
                self.taken = Some(Version {
                    modified,
                    length: metadata.len(),
                });
            }
        }
    }

    /// The lines written since the last call, oldest first. `is_closed` says that the writer is
    /// known to be done.
    ///
    /// # Errors
    /// The file is larger than the limit. One that is missing or unreadable just has no lines.
    pub fn new_lines(&mut self, folder: &Dir, is_closed: bool) -> io::Result<Vec<String>> {
        let Some((mut file, metadata)) = open_to_read(folder, &self.path) else {
            return Ok(Vec::new());
        };
        let version = Version::of(&metadata);
        if self.taken == Some(version) {
            return Ok(Vec::new());
        }
        if version.length > MAX_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let now = Instant::now();
        let first_seen = match self.pending {
            Some(pending) if pending.version == version => pending.first_seen,
            _ => now,
        };
        let is_finished = is_closed || now - first_seen >= STILL;
        let unreadable = NewLines {
            lines: Vec::new(),
            is_pending: true,
        };
        let news = self
            .read(&mut file, version, is_finished)
            .inspect_err(shortage::note)
            .unwrap_or(unreadable);
        self.written_at = written_at(&metadata);
        if news.is_pending {
            self.pending = Some(Pending {
                version,
                first_seen,
            });
        } else {
            self.taken = Some(version);
            self.pending = None;
        }
        Ok(news.lines)
    }

    fn read(
        &mut self,
        file: &mut File,
        version: Version,
        is_finished: bool,
    ) -> io::Result<NewLines> {
        let length = version.length as usize;
        let old = &self.seen.bytes;
        let is_long = old.len() > 2 * WINDOW;
        if is_long && length > old.len() {
            if old.starts_with(&read_bytes(file, WINDOW)?) {
                let end_starts = old.len() - WINDOW;
                file.seek(SeekFrom::Start(end_starts as u64))?;
                let end = read_bytes(file, length - end_starts)?;
                let (overlap, added) = end.split_at(WINDOW);
                if old.ends_with(overlap) {
                    return Ok(self.seen.append(added, is_finished));
                }
            }
            file.rewind()?;
        }
        let content = read_bytes(file, length)?;
        // Unless it has only grown, a file that changed while it was read may mix two versions.
        let has_grown =
            content.len() > old.len() && content.starts_with(old) && content.ends_with(b"\n");
        if !has_grown && Version::of(&file.metadata()?) != version {
            return Err(io::ErrorKind::Interrupted.into());
        }
        Ok(self.seen.compare(content, is_finished))
    }
}

fn read_bytes(file: &mut File, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
