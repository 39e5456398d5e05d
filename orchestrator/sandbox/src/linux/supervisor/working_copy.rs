//! Copies a bot's folder for it to work in, while the referee goes on to the next bot.

use std::collections::BTreeSet;
use std::io;
use std::os::unix::fs::symlink;
use std::path::Path;

use super::config::CopyConfig;
use crate::folders;

/// What is too large to copy becomes a link to the original, which can only be read.
pub(super) fn make(config: &CopyConfig, working_folder: &Path) -> io::Result<()> {
    let original = Path::new(&config.original);
    let too_large: BTreeSet<&Path> = config.too_large.iter().map(Path::new).collect();
    folders::copy_except(original, working_folder, &too_large)?;
    for inner in too_large {
        symlink(original.join(inner), working_folder.join(inner))?;
    }
    Ok(())
}
