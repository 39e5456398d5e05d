//! Finds the bot among what has been unpacked.

use std::path::{Path, PathBuf};
use std::{fs, io};

use mazearena_kit::is_program_name;

/// People pack the bot's folder, or the folder around that, as often as its content. So this goes
/// down from `top` while there is one way to go and no sign of a bot.
pub(super) fn find(top: &Path) -> io::Result<PathBuf> {
    descend(top, |file| !is_program_name(&file.to_string_lossy()))
}

/// Goes down from `top` while a folder holds one folder and nothing else.
pub(super) fn inside_wrappers(top: &Path) -> io::Result<PathBuf> {
    descend(top, |_| false)
}

fn descend(top: &Path, may_pass: impl Fn(&Path) -> bool) -> io::Result<PathBuf> {
    let mut folder = top.to_path_buf();
    loop {
        let entries = fs::read_dir(&folder)?.map(|entry| Ok(entry?.path()));
        let paths: Vec<PathBuf> = entries.collect::<io::Result<_>>()?;
        let (mut subfolders, files): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| path.is_dir());
        if subfolders.len() != 1 || !files.iter().all(|file| may_pass(file)) {
            return Ok(folder);
        }
        folder = subfolders.remove(0);
    }
}
