//! Unpacks an upload.

use std::fs::File;
use std::path::{Path, PathBuf};

use mazearena_referee::Failure;

use super::destination::{Allowance, UnpackFolder};
use super::failures::{host_fault, placing_failure, refused};
use super::format::{Format, peek_at_start};
use super::inner::InnerArchives;
use super::{bot_folder, single_file};

/// The largest upload.
pub const MAX_UPLOAD: u64 = 32 << 20;

/// Unpacks the file at `path`, which its sender called `name`, into `folder`. Returns where the bot
/// is in there.
///
/// # Errors
/// Whatever is wrong with the upload is the team's failure. A full disk and the like are the
/// host's.
pub fn unpack(path: &Path, name: Option<&str>, folder: &Path) -> Result<PathBuf, Failure> {
    let mut file = File::open(path).map_err(host_fault)?;
    let start = peek_at_start(&mut file)?;
    let mut allowance = Allowance::FOR_ARCHIVES;
    let mut destination = UnpackFolder::create(folder, &mut allowance)?;
    match Format::of(&start) {
        _ if start.is_empty() => return Err(refused("the file is empty")),
        Some(format) => format.unpack(file, &mut destination)?,
        None => single_file::unpack(file, name, &start, &mut destination)?,
    }
    InnerArchives::new(folder, allowance).unpack_until_program_shows()?;
    bot_folder::find(folder).map_err(placing_failure)
}
