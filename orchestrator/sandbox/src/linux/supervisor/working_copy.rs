//! Copies a bot's folder for it to work in, while the referee goes on to the next bot.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::{fs, io};

use super::config::CopyConfig;
use crate::folders;

pub(super) fn make(config: &CopyConfig, working_folder: &Path) -> io::Result<()> {
    let linked: BTreeSet<&OsString> = config.linked.iter().collect();
    fs::create_dir_all(working_folder)?;
    for entry in fs::read_dir(&config.original)? {
        let entry = entry?;
        let copy = working_folder.join(entry.file_name());
        if linked.contains(&entry.file_name()) {
            symlink(entry.path(), copy)?;
        } else {
            folders::copy(&entry.path(), &copy)?;
        }
    }
    Ok(())
}
