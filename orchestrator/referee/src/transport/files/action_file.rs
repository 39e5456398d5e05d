//! One action file, followed as its writer changes it.

use std::io;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use cap_std::fs::{Dir, File, Metadata, OpenOptions};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::lines::{News, Seen};

/// The largest action file.
pub(super) const MAX_BYTES: u64 = 16 << 20;
/// A longer history is compared only at its two ends, so that a step's cost does not grow with the match.
const WINDOW: usize = 4096;
/// With no word that the writer has closed a file, it counts as finished after lying still this long.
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

/// When a file was last written. A bot can set its modification time, but not this.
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
    Instant::now().checked_sub(written.elapsed().ok()?)
}

/// A place in an action file that can be stored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bookmark {
    length: usize,
    digest: String,
    modified: Option<SystemTime>,
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// An action file that is followed by its name, since it may be replaced.
pub struct ActionFile {
    path: PathBuf,
    seen: Seen,
    /// The version last taken in full.
    taken: Option<Version>,
    /// A version that may be half written, and when it was first found.
    pending: Option<(Version, Instant)>,
    pub(super) stamp: Option<Instant>,
}

impl ActionFile {
    /// Follows the file at `path` inside some folder, from its first line.
    pub fn new(path: PathBuf) -> ActionFile {
        ActionFile {
            path,
            seen: Seen::default(),
            taken: None,
            pending: None,
            stamp: None,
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

    /// Goes on from `bookmark`, and returns the lines before it. A file that has been replaced starts afresh.
    pub fn resume(&mut self, folder: &Dir, bookmark: &Bookmark) -> Vec<String> {
        let lines = self.new_lines(folder, true).unwrap_or_default();
        let content = std::mem::take(&mut self.seen.bytes);
        let version = self.taken.take();
        let is_overwritten =
            lines.len() == 1 && version.map(|version| version.modified) != bookmark.modified;
        let ends = content
            .len()
            .checked_sub(bookmark.length)
            .map(|rest| [&content[..bookmark.length], &content[rest..]]);
        let known = ends
            .into_iter()
            .flatten()
            .find(|part| digest(part) == bookmark.digest && !is_overwritten);
        self.seen = Seen::default();
        self.taken = version.filter(|_| known == Some(&content));
        self.seen.append(known.unwrap_or_default(), true).lines
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether its writer has been adding lines that end in a newline, so that its closing the file tells nothing.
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

    /// Backdates the file, so that overwriting it with the same word shows even where timestamps are coarse.
    pub(super) fn mark(&mut self, folder: &Dir) {
        if self.seen.could_be_repeated()
            && let Ok((file, metadata)) =
                open_regular(folder, &self.path, OpenOptions::new().read(true))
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

    /// The lines written since the last call, oldest first. `is_closed` says that the writer is known to be done.
    ///
    /// # Errors
    /// The file is larger than the limit. One that is missing or unreadable just has no lines.
    pub fn new_lines(&mut self, folder: &Dir, is_closed: bool) -> io::Result<Vec<String>> {
        let Ok((mut file, metadata)) =
            open_regular(folder, &self.path, OpenOptions::new().read(true))
        else {
            return Ok(Vec::new());
        };
        let version = Version::of(&metadata);
        if self.taken == Some(version) {
            return Ok(Vec::new());
        }
        if version.length > MAX_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let since = self
            .pending
            .filter(|&(pending, _)| pending == version)
            .map(|(_, since)| since);
        let is_finished = is_closed || since.is_some_and(|since| since.elapsed() >= STILL);
        let news = self.read(&mut file, version, is_finished).unwrap_or(News {
            lines: Vec::new(),
            is_pending: true,
        });
        self.stamp = written_at(&metadata);
        if news.is_pending {
            self.pending = Some((version, since.unwrap_or_else(Instant::now)));
        } else {
            self.taken = Some(version);
            self.pending = None;
        }
        Ok(news.lines)
    }

    fn read(&mut self, file: &mut File, version: Version, is_finished: bool) -> io::Result<News> {
        let mut piece = |start: usize, end: usize| -> io::Result<Vec<u8>> {
            let mut bytes = vec![0; end - start];
            if start > 0 || self.seen.bytes.len() > 2 * WINDOW {
                file.seek(SeekFrom::Start(start as u64))?;
            }
            file.read_exact(&mut bytes).map(|()| bytes)
        };
        let old = &self.seen.bytes;
        let length = version.length as usize;
        if old.len() > 2 * WINDOW && length > old.len() && old.starts_with(&piece(0, WINDOW)?) {
            let end = piece(old.len() - WINDOW, length)?;
            if old.ends_with(&end[..WINDOW]) {
                return Ok(self.seen.append(&end[WINDOW..], is_finished));
            }
        }
        let content = piece(0, length)?;
        // Unless it has only grown, a file that changed while it was read may be a mixture of two versions.
        let has_grown =
            content.len() > old.len() && content.starts_with(old) && content.ends_with(b"\n");
        if !has_grown && Version::of(&file.metadata()?) != version {
            return Err(io::ErrorKind::Interrupted.into());
        }
        Ok(self.seen.compare(content, is_finished))
    }
}
