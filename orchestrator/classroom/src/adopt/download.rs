//! One source of submissions, a folder or a zip, as a list of files. It is only ever read.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use mazearena_referee::Failure;
use mazearena_sandbox::folders;
use mazearena_text::{BadInput, printable};

use crate::archive::{Allowance, EntryKind, UnpackFolder, Zip, refused};

const MAX_ENTRIES: usize = 1_000_000;
/// Files whose dates all lie within this were dated when they were downloaded or copied.
const TIME_TO_DOWNLOAD: SignedDuration = SignedDuration::from_mins(30);

/// One entry of a download.
pub(super) struct Entry {
    /// Its path in the source, with forward slashes. A folder's ends in one.
    pub name: String,
    pub kind: EntryKind,
    modified: Option<Timestamp>,
    place: Place,
}

enum Place {
    Disk(PathBuf),
    /// A folder that could not be listed, for this cause.
    Unreadable(String),
    Zip(usize),
}

impl Entry {
    pub fn is_folder(&self) -> bool {
        self.kind == EntryKind::Folder
    }
}

pub(super) struct Download {
    pub path: PathBuf,
    pub entries: Vec<Entry>,
    zip: Option<Mutex<Zip>>,
    has_telling_dates: bool,
}

impl Download {
    /// A zip's dates are taken to be in `zone`.
    pub fn open(path: &Path, zone: &TimeZone) -> Result<Download, BadInput> {
        let unreadable = |error| BadInput::at(path, error);
        let mut zip = None;
        let entries = if fs::metadata(path).map_err(unreadable)?.is_dir() {
            list_folder(path).map_err(unreadable)?
        } else {
            let file = File::open(path).map_err(unreadable)?;
            let not_a_zip =
                |cause| BadInput::at(path, format!("a source is a folder or a zip, and {cause}"));
            let opened = zip.insert(Zip::open(file).map_err(not_a_zip)?);
            list_zip(opened, zone).map_err(not_a_zip)?
        };
        if entries.len() > MAX_ENTRIES {
            return Err(BadInput::at(
                path,
                format!("a source may have at most {MAX_ENTRIES} files"),
            ));
        }
        let dates = || entries.iter().filter_map(|entry| entry.modified);
        let spread = dates().max().zip(dates().min());
        Ok(Download {
            path: path.into(),
            has_telling_dates: spread
                .is_some_and(|(last, first)| last.duration_since(first) > TIME_TO_DOWNLOAD),
            entries,
            zip: zip.map(Mutex::new),
        })
    }

    pub fn is_zip(&self) -> bool {
        self.zip.is_some()
    }

    /// How much of it one team may have.
    pub fn allowance(&self) -> Allowance {
        if self.is_zip() {
            Allowance::FOR_ARCHIVES
        } else {
            Allowance::FOR_FOLDER
        }
    }

    /// When the file at `index` was last changed, if its date can say that.
    pub fn date_of(&self, index: usize) -> Option<Timestamp> {
        self.entries[index]
            .modified
            .filter(|_| self.has_telling_dates)
    }

    /// At most `limit` bytes of the file at `index`, if it can be read.
    pub fn read(&self, index: usize, limit: u64) -> Option<Vec<u8>> {
        let entry = &self.entries[index];
        match &entry.place {
            Place::Disk(path) if entry.kind == EntryKind::File => {
                let mut bytes = Vec::new();
                File::open(path)
                    .ok()?
                    .take(limit)
                    .read_to_end(&mut bytes)
                    .ok()?;
                Some(bytes)
            }
            Place::Zip(index) => self.lock_zip().read(*index, limit),
            _ => None,
        }
    }

    /// Writes the file at `index` into `folder`, under `name`.
    pub fn extract(
        &self,
        index: usize,
        name: &str,
        folder: &mut UnpackFolder<'_>,
    ) -> Result<(), Failure> {
        let unreadable =
            |cause: &str| refused(format!("`{}` can't be read: {cause}", printable(name, 200)));
        match &self.entries[index].place {
            Place::Disk(path) => {
                let file = File::open(path).map_err(|error| unreadable(&error.to_string()))?;
                folder.add(name, EntryKind::File, file)
            }
            Place::Unreadable(cause) => Err(unreadable(cause)),
            Place::Zip(index) => self.lock_zip().extract(*index, name, folder),
        }
    }

    fn lock_zip(&self) -> MutexGuard<'_, Zip> {
        let zip = self.zip.as_ref().expect("only a zip has such entries");
        zip.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn list_zip(zip: &Zip, zone: &TimeZone) -> Result<Vec<Entry>, Failure> {
    let mut entries = Vec::new();
    for index in 0..zip.entry_count() {
        let entry = zip.entry(index)?;
        let name = entry.name.replace('\\', "/");
        let is_folder = name.ends_with('/');
        // A zip that was given no dates has the first day that the format can hold.
        let date = entry
            .modified
            .filter(|date| date.year() > 1980 && !is_folder);
        entries.push(Entry {
            name,
            kind: if is_folder {
                EntryKind::Folder
            } else {
                entry.kind
            },
            modified: date.and_then(|date| zone.to_timestamp(date).ok()),
            place: Place::Zip(index),
        });
    }
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

/// Only a link that is directly in `top` is followed, since the organiser made that one.
fn list_folder(top: &Path) -> std::io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for child in fs::read_dir(top)? {
        let child = child?.path();
        let mut walk = folders::walk(&child).follow_root_links(true).into_iter();
        while let Some(found) = walk.next()
            && entries.len() <= MAX_ENTRIES
        {
            let entry = match found {
                Ok(found) => {
                    let is_top = found.depth() == 0;
                    disk_entry(top, found.into_path(), is_top)
                }
                Err(error) => Entry {
                    name: name_in(top, error.path().unwrap_or(&child)) + "/",
                    kind: EntryKind::File,
                    modified: None,
                    place: Place::Unreadable(folders::cause_of(error).to_string()),
                },
            };
            // A clone's history is one entry, and no file of it is looked at.
            let is_history = entry.is_folder() && entry.name.rsplit('/').nth(1) == Some(".git");
            if is_history {
                walk.skip_current_dir();
            }
            entries.push(Entry {
                kind: if is_history {
                    EntryKind::File
                } else {
                    entry.kind
                },
                ..entry
            });
        }
    }
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

fn name_in(top: &Path, path: &Path) -> String {
    let inner = path.strip_prefix(top).unwrap_or(path);
    inner.to_string_lossy().replace('\\', "/")
}

fn disk_entry(top: &Path, path: PathBuf, follows_link: bool) -> Entry {
    let metadata = if follows_link {
        fs::metadata(&path)
    } else {
        fs::symlink_metadata(&path)
    };
    let mut entry = Entry {
        name: name_in(top, &path),
        kind: EntryKind::LinkOrDevice,
        modified: None,
        place: Place::Disk(path),
    };
    match metadata {
        Ok(metadata) if metadata.is_dir() => {
            entry.kind = EntryKind::Folder;
            entry.name.push('/');
        }
        Ok(metadata) if metadata.is_file() => {
            entry.kind = EntryKind::File;
            entry.modified = metadata
                .modified()
                .ok()
                .and_then(|time| time.try_into().ok());
        }
        _ => {}
    }
    entry
}
