//! Lays a submission out in a scratch folder, as its author had it.

use std::path::Path;

use mazearena_kit::holds_program;
use mazearena_referee::Failure;

use super::download::Download;
use super::submission::Submission;
use crate::archive::{Allowance, InnerArchives, UnpackFolder};

/// Writes `submission` into `folder`, with its archives unpacked, and returns any notes.
pub(super) fn stage(
    submission: &Submission,
    download: &Download,
    folder: &Path,
) -> Result<Vec<String>, Failure> {
    let mut allowance = download.allowance();
    let mut destination = UnpackFolder::create(folder, &mut allowance)?;
    for file in &submission.files {
        download.extract(file.index, &file.path, &mut destination)?;
    }
    let mut archives = InnerArchives::new(folder, Allowance::FOR_ARCHIVES);
    if submission.has_loose_files {
        match archives.unpack_top_level() {
            // The program may well play without what was handed in beside it.
            Err(Failure::Team(cause)) if holds_program(folder) => {
                return Ok(vec![format!("An archive is copied as it is. {cause}.")]);
            }
            unpacked => unpacked?,
        }
    }
    archives.unpack_until_program_shows()?;
    Ok(Vec::new())
}
