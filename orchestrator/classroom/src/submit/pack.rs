//! Packs a bot's folder as a zip, without what is no part of the bot.

use std::fs::{self, File};
use std::path::Path;

use bytesize::ByteSize;
use mazearena_referee::bot::{Source, bot_files};
use mazearena_referee::{BadBot, Failure};
use mazearena_sandbox::HostFault;
use mazearena_text::{printable, read_at_most};

use crate::archive::{MAX_BYTES, MAX_ENTRIES, MAX_UPLOAD, is_litter};
use crate::zip_writer::ZipInMemory;

/// A file that is ready to be uploaded.
pub struct Packed {
    pub name: String,
    pub content: Vec<u8>,
    /// How many files it was made from.
    pub files: usize,
}

impl Packed {
    /// Packs the folder at `path`. A single file, such as a script or an archive, is sent as it is.
    pub fn of(path: &Path) -> Result<Packed, Failure> {
        let packed = if path.is_dir() {
            Packed::of_folder(path)?
        } else if path.is_file() {
            Packed::of_file(path)?
        } else {
            return Err(BadBot::at(path, "there is no folder or file of this name").into());
        };
        if packed.content.len() as u64 > MAX_UPLOAD {
            return Err(too_large(path, ByteSize(MAX_UPLOAD)));
        }
        Ok(packed)
    }

    fn of_file(path: &Path) -> Result<Packed, Failure> {
        let content = File::open(path).and_then(|file| read_at_most(file, MAX_UPLOAD));
        let name = path.file_name().unwrap_or_default();
        Ok(Packed {
            name: name.to_string_lossy().into_owned(),
            content: content.map_err(|error| BadBot::at(path, error))?,
            files: 1,
        })
    }

    fn of_folder(folder: &Path) -> Result<Packed, Failure> {
        let names = names_to_send(folder)?;
        let cannot = HostFault::cannot("pack the folder");
        let mut zip = ZipInMemory::default();
        for name in &names {
            let path = folder.join(name);
            let content = fs::read(&path).map_err(|error| BadBot::at(&path, error))?;
            zip.add(name, &content).map_err(&cannot)?;
        }
        Ok(Packed {
            name: format!("{}.zip", Source::id_of(folder)),
            content: zip.finish().map_err(&cannot)?,
            files: names.len(),
        })
    }
}

/// The regular files of the bot in `folder`, with forward slashes.
fn names_to_send(folder: &Path) -> Result<Vec<String>, Failure> {
    let mut names = Vec::new();
    let mut bytes = 0;
    for file in bot_files(folder, &is_environment)? {
        let name = file.to_string_lossy().replace('\\', "/");
        let path = folder.join(&file);
        let metadata = fs::symlink_metadata(&path).map_err(|error| BadBot::at(&path, error))?;
        if metadata.is_dir() || is_litter(&name) {
            continue;
        }
        if !metadata.is_file() || file.to_str().is_none() {
            let name = printable(&name, 200);
            tracing::warn!("{name} is left out, since it is a link or not an ordinary file");
            continue;
        }
        bytes += metadata.len();
        names.push(name);
    }
    if names.is_empty() {
        return Err(BadBot::at(folder, "the folder has no files to send").into());
    }
    if names.len() > MAX_ENTRIES {
        return Err(too_large(folder, format!("{MAX_ENTRIES} files")));
    }
    if bytes > MAX_BYTES {
        return Err(too_large(folder, ByteSize(MAX_BYTES)));
    }
    Ok(names)
}

/// Whether `folder` is a virtual environment, of Python's or of conda's, whatever it is called.
fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file() || folder.join("conda-meta").is_dir()
}

fn too_large(path: &Path, limit: impl std::fmt::Display) -> Failure {
    let cause = format!("an upload may have at most {limit}; take out what the bot does not need");
    BadBot::at(path, cause).into()
}
