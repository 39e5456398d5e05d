//! Brings a team's folder up to date, and keeps whatever the organiser has done in it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use mazearena_referee::bot::manifest::MANIFEST_NAMES;
use mazearena_sandbox::folders;
use mazearena_text::{MAX_CONFIG_BYTES, printable, read_text, save};
use sha2::{Digest, Sha256};

use super::record::FileHashes;

const MANIFEST: &str = "bot.toml";
/// Where files go that the organiser had edited and a newer submission replaced.
const SET_ASIDE: &str = ".replaced";
/// The first line of a `bot.toml` that `adopt` wrote. A hash of the rest follows it.
const SEAL: &str =
    "# Written by `mazearena adopt`, which never overwrites it once you edit it. Seal: ";
const SEAL_LENGTH: usize = 12;

/// Who wrote the `bot.toml` in a team's folder.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ManifestAuthor {
    /// There is none, or it is as `adopt` left it.
    Adopt,
    Team,
    Organiser,
}

/// What an update did.
#[derive(Default)]
pub(super) struct Update {
    pub has_changed: bool,
    pub notes: Vec<String>,
}

pub(super) struct TeamFolder {
    pub path: PathBuf,
    set_aside: PathBuf,
}

impl TeamFolder {
    pub fn new(parent: &Path, id: &str) -> TeamFolder {
        TeamFolder {
            path: parent.join(id),
            set_aside: parent.join(SET_ASIDE).join(id),
        }
    }

    /// Makes the folder hold the `staged` files, which are in `from`, in place of those that were
    /// `copied` before.
    pub fn update(
        &self,
        from: &Path,
        staged: &FileHashes,
        copied: &FileHashes,
    ) -> io::Result<Update> {
        let present = hash_files(&self.path)?;
        let is_manifest_edited =
            self.manifest_author(&present, copied) == ManifestAuthor::Organiser;
        let mut update = Update::default();
        let gone = copied.keys().filter(|path| !staged.contains_key(*path));
        for path in gone.chain(staged.keys()) {
            let (before, wanted, found) = (copied.get(path), staged.get(path), present.get(path));
            let is_edit_to_keep = found.is_some() && before == wanted;
            if found == wanted || is_edit_to_keep || (path == MANIFEST && is_manifest_edited) {
                continue;
            }
            if found.is_some() && found != before && path != MANIFEST {
                update.notes.push(self.set_aside(path)?);
            }
            match wanted {
                Some(_) => self.copy_in(from, path)?,
                None => self.remove(path)?,
            }
            update.has_changed = true;
        }
        Ok(update)
    }

    /// Moves the whole folder out of the teams' way, and says where to.
    pub fn set_all_aside(&self) -> io::Result<PathBuf> {
        fs::create_dir_all(&self.set_aside)?;
        let mut places = (1..).map(|number| self.set_aside.join(format!("folder-{number}")));
        let place = places.find(|place| !place.exists()).unwrap_or_default();
        fs::rename(&self.path, &place)?;
        Ok(place)
    }

    fn set_aside(&self, path: &str) -> io::Result<String> {
        let copy = self.set_aside.join(path);
        fs::create_dir_all(copy.parent().unwrap_or(&self.set_aside))?;
        fs::copy(self.path.join(path), &copy)?;
        Ok(format!(
            "Its {} had been edited here. That version is now {}.",
            printable(path, 200),
            printable(&copy.to_string_lossy(), 500)
        ))
    }

    /// A file appears whole or not at all, since a daemon may be taking a snapshot.
    fn copy_in(&self, from: &Path, path: &str) -> io::Result<()> {
        let place = self.path.join(path);
        let parent = place.parent().unwrap_or(&self.path);
        fs::create_dir_all(parent)?;
        let draft = parent.join(".adopting");
        fs::copy(from.join(path), &draft)?;
        fs::rename(draft, place)
    }

    /// Also removes the folders that this leaves empty.
    fn remove(&self, path: &str) -> io::Result<()> {
        let place = self.path.join(path);
        fs::remove_file(&place)?;
        for folder in place
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != self.path)
        {
            if fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }

    /// `present` are the folder's files now, and `copied` are those that the team handed in.
    pub fn manifest_author(&self, present: &FileHashes, copied: &FileHashes) -> ManifestAuthor {
        let is_manifest = |path: &&String| {
            MANIFEST_NAMES
                .iter()
                .any(|name| path.eq_ignore_ascii_case(name))
        };
        let mut author = ManifestAuthor::Adopt;
        for path in present.keys().filter(is_manifest) {
            if present.get(path) == copied.get(path) {
                author = ManifestAuthor::Team;
            } else if path != MANIFEST || !self.has_sealed_manifest() {
                return ManifestAuthor::Organiser;
            }
        }
        author
    }

    fn has_sealed_manifest(&self) -> bool {
        let text = read_text(&self.path.join(MANIFEST), MAX_CONFIG_BYTES).unwrap_or_default();
        text.split_once('\n')
            .is_some_and(|(_, body)| text == sealed(body))
    }

    /// Writes `body` as the `bot.toml`, or with `None` removes the one that `adopt` wrote. Says
    /// whether that changed anything. One that the organiser has edited meanwhile stays.
    pub fn set_manifest(&self, body: Option<&str>) -> io::Result<bool> {
        let path = self.path.join(MANIFEST);
        let wanted = body.map(sealed);
        let is_anothers = path.symlink_metadata().is_ok() && !self.has_sealed_manifest();
        if is_anothers || fs::read_to_string(&path).ok() == wanted {
            return Ok(false);
        }
        match wanted {
            Some(text) => save::replace(&path, text.as_bytes())?,
            None => fs::remove_file(path)?,
        }
        Ok(true)
    }
}

fn sealed(body: &str) -> String {
    let hash = hex::encode(Sha256::digest(body));
    format!("{SEAL}{}\n{body}", &hash[..SEAL_LENGTH])
}

/// The hashes of the files beneath `folder`, which need not exist.
pub(super) fn hash_files(folder: &Path) -> io::Result<FileHashes> {
    let mut hashes = FileHashes::new();
    if !folder.try_exists()? {
        return Ok(hashes);
    }
    let entries = folders::walk(folder).follow_root_links(true).into_iter();
    // Python leaves this behind when the organiser runs a bot by hand.
    for entry in entries.filter_entry(|entry| entry.file_name() != "__pycache__") {
        let entry = entry.map_err(folders::cause_of)?;
        if entry.path().is_file() {
            let inner = entry
                .path()
                .strip_prefix(folder)
                .map_err(io::Error::other)?;
            let path = inner.to_string_lossy().replace('\\', "/");
            hashes.insert(path, hash_file(entry.path())?);
        }
    }
    Ok(hashes)
}

fn hash_file(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut hasher = Sha256::new();
    let mut buffer = [0; 1 << 15];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            length => hasher.update(&buffer[..length]),
        }
    }
}
