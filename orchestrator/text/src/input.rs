//! Reading users' files, and saying where they are wrong.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytesize::ByteSize;

use crate::decode::decode;
use crate::wording::printable;

/// The largest map file.
pub const MAX_MAP_BYTES: u64 = 256 << 20;
/// The largest `bot.toml` or event file.
pub const MAX_CONFIG_BYTES: u64 = 1 << 20;

/// The organiser's fault: something that the user gave can't be used. The message has the place and
/// the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

impl BadInput {
    /// An error in the file or folder at `path`.
    pub fn at(path: &Path, cause: impl Display) -> BadInput {
        BadInput(format!(
            "{}: {cause}",
            printable(&path.to_string_lossy(), 500)
        ))
    }
}

/// Reads a text file of at most `limit` bytes, however it was saved.
pub fn read_text(path: &Path, limit: u64) -> Result<String, BadInput> {
    let bytes = File::open(path)
        .and_then(|file| read_at_most(file, limit))
        .map_err(|error| BadInput::at(path, error))?;
    text_of(path, &bytes)
}

/// Reads all of `file`, or gives an error that states the `limit` if it has more bytes.
pub fn read_at_most(file: File, limit: u64) -> io::Result<Vec<u8>> {
    let too_large = || {
        let cause = format!("the file is larger than the limit of {}", ByteSize(limit));
        io::Error::new(io::ErrorKind::FileTooLarge, cause)
    };
    if file.metadata().is_ok_and(|metadata| metadata.len() > limit) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    Ok(bytes)
}

/// Decodes the content of the file at `path`.
pub fn text_of(path: &Path, bytes: &[u8]) -> Result<String, BadInput> {
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(BadInput::at(
            path,
            "this is a zip archive or an Excel workbook; save it as plain text or CSV",
        ));
    }
    Ok(decode(bytes).into_owned())
}
