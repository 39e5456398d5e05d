//! Unpacks what a team sent: a zip, a tarball or one file. Only plain files and folders come out,
//! beneath one folder.

mod bot_folder;
mod destination;
mod failures;
mod single_file;
mod tar_file;
#[cfg(test)]
mod tests;
mod zip_file;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use mazearena_referee::Failure;

use self::bot_folder::BotFolder;
use self::destination::UnpackFolder;
use self::failures::{host_fault, refused};

/// The largest upload.
pub const MAX_UPLOAD: u64 = 32 << 20;
/// How many of a file's first bytes are looked at to tell what it is.
const START_BYTES: u64 = 512;
/// Where a tar file says `ustar`.
const TAR_MAGIC: Range<usize> = 257..262;

/// Unpacks the file at `path`, which its sender called `name`, into `folder`. Returns where the bot
/// is in there.
///
/// # Errors
/// Whatever is wrong with the upload is the team's failure. A full disk and the like are the
/// host's.
pub fn unpack(path: &Path, name: Option<&str>, folder: &Path) -> Result<PathBuf, Failure> {
    let mut file = File::open(path).map_err(host_fault)?;
    let start = peek_at_start(&mut file).map_err(host_fault)?;
    let mut destination = UnpackFolder::create(folder)?;
    // An archive is told by its content, since its name is often wrong.
    match &start[..] {
        [] => return Err(refused("the file is empty")),
        [b'P', b'K', 3 | 5, 4 | 6, ..] => zip_file::unpack(file, &mut destination)?,
        [0x1f, 0x8b, ..] => tar_file::unpack(MultiGzDecoder::new(file), &mut destination)?,
        _ if start.get(TAR_MAGIC) == Some(b"ustar") => tar_file::unpack(file, &mut destination)?,
        _ => single_file::unpack(file, name, &start, &mut destination)?,
    }
    let bot_folder = BotFolder::find(folder).map_err(host_fault)?;
    bot_folder.add_manifest_if_stdio().map_err(host_fault)?;
    Ok(bot_folder.path)
}

fn peek_at_start(file: &mut File) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    file.take(START_BYTES).read_to_end(&mut start)?;
    file.rewind()?;
    Ok(start)
}
