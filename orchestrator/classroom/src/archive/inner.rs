//! Unpacks the archives that are among a team's files, each in its place.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use mazearena_kit::holds_program;
use mazearena_referee::Failure;
use mazearena_sandbox::folders;
use mazearena_text::printable;

use super::bot_folder;
use super::destination::{Allowance, UnpackFolder};
use super::failures::{host_fault, placing_failure, refused};
use super::format::{Format, peek_at_start};

/// How deep archives may lie within one another.
const MAX_LEVELS: usize = 3;
/// A jar, a document or a data file may be a zip too, so only these names count.
const SUFFIXES: [&str; 10] = [
    ".zip", ".tar", ".gz", ".tgz", ".rar", ".7z", ".xz", ".txz", ".bz2", ".zst",
];

pub(crate) fn is_archive_name(name: &str) -> bool {
    let name = name.to_lowercase();
    SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}

/// The archives in one team's folder, and how much may still come out of them.
pub(crate) struct InnerArchives<'a> {
    folder: &'a Path,
    allowance: Allowance,
}

impl<'a> InnerArchives<'a> {
    pub fn new(folder: &'a Path, allowance: Allowance) -> InnerArchives<'a> {
        InnerArchives { folder, allowance }
    }

    /// Unpacks every archive that is directly in the folder.
    pub fn unpack_top_level(&mut self) -> Result<(), Failure> {
        self.unpack_all(&self.find(1)?)
    }

    /// An archive beside a program is that program's data, or an old copy. So archives are unpacked
    /// only while the folder holds no program.
    pub fn unpack_until_program_shows(&mut self) -> Result<(), Failure> {
        for level in 0.. {
            let archives = self.find(usize::MAX)?;
            if archives.is_empty() || holds_program(self.folder) {
                break;
            }
            if level == MAX_LEVELS {
                return Err(refused(format!(
                    "its archives lie more than {MAX_LEVELS} deep, which is the limit"
                )));
            }
            self.unpack_all(&archives)?;
        }
        Ok(())
    }

    fn find(&self, depth: usize) -> Result<Vec<PathBuf>, Failure> {
        let mut archives = Vec::new();
        for entry in folders::walk(self.folder)
            .max_depth(depth)
            .sort_by_file_name()
        {
            let entry = entry.map_err(folders::cause_of).map_err(placing_failure)?;
            if entry.file_type().is_file() && is_archive_name(&entry.file_name().to_string_lossy())
            {
                archives.push(entry.into_path());
            }
        }
        Ok(archives)
    }

    fn unpack_all(&mut self, archives: &[PathBuf]) -> Result<(), Failure> {
        for archive in archives {
            self.unpack(archive, archives.len() == 1)
                .map_err(|failure| match failure {
                    Failure::Team(cause) => {
                        let name = archive.strip_prefix(self.folder).unwrap_or(archive);
                        refused(format!(
                            "{}: {cause}",
                            printable(&name.to_string_lossy(), 200)
                        ))
                    }
                    other => other,
                })?;
        }
        Ok(())
    }

    /// Replaces an archive with its content. One that can't be unpacked stays as it is.
    fn unpack(&mut self, archive: &Path, is_only_one: bool) -> Result<(), Failure> {
        let mut file = File::open(archive).map_err(placing_failure)?;
        let Some(format) = Format::of(&peek_at_start(&mut file)?) else {
            return Err(refused(
                "it is damaged, or is no kind of archive that is known; make it again as a plain zip",
            ));
        };
        let scratch = tempfile::tempdir_in(self.folder).map_err(host_fault)?;
        let unpacked = scratch.path().join("unpacked");
        format.unpack(
            file,
            &mut UnpackFolder::create(&unpacked, &mut self.allowance)?,
        )?;
        put_in_place(&unpacked, archive, is_only_one).map_err(placing_failure)
    }
}

/// Moves what was `unpacked` to where its `archive` is. It gets a folder of its own if there are
/// other archives, or if it would replace a file.
fn put_in_place(unpacked: &Path, archive: &Path, is_only_one: bool) -> io::Result<()> {
    let content = bot_folder::inside_wrappers(unpacked)?;
    let entries = fs::read_dir(&content)?.map(|entry| Ok(entry?.file_name()));
    let names: Vec<_> = entries.collect::<io::Result<_>>()?;
    fs::remove_file(archive)?;
    let is_free = |name| !archive.with_file_name(name).exists();
    if is_only_one && names.iter().all(is_free) {
        for name in names {
            fs::rename(content.join(&name), archive.with_file_name(name))?;
        }
        return Ok(());
    }
    let own_folder = archive.with_extension("");
    // The archive's own name has just been freed.
    let place = if own_folder.exists() {
        archive
    } else {
        &own_folder
    };
    fs::rename(content, place)
}
