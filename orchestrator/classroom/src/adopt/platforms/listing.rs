//! A download's entries, as seen from one of its folders.

use crate::adopt::download::Download;
use crate::adopt::submission::HandedFile;
use crate::archive::is_litter;

/// An entry, with its path from the folder that holds the submissions.
#[derive(Clone, Copy)]
pub(super) struct Listed<'a> {
    pub index: usize,
    pub path: &'a str,
    pub is_folder: bool,
}

impl Listed<'_> {
    /// This entry as a submission's file of that `path`, unless it is a folder.
    pub fn handed_as(&self, path: &str) -> Option<HandedFile> {
        (!self.is_folder).then(|| HandedFile {
            index: self.index,
            path: path.into(),
        })
    }
}

/// Every entry but for what archivers and tools add.
pub(super) fn list(download: &Download) -> Vec<Listed<'_>> {
    let mut listed = Vec::new();
    for (index, entry) in download.entries.iter().enumerate() {
        let path = entry.name.trim_start_matches("./");
        if !is_litter(path) && !path.is_empty() {
            let is_folder = entry.is_folder();
            listed.push(Listed {
                index,
                path,
                is_folder,
            });
        }
    }
    listed
}

/// The entries as seen from inside the one folder that holds them all, if there is one.
pub(super) fn inside_wrapper<'a>(listed: &[Listed<'a>]) -> Option<Vec<Listed<'a>>> {
    let (wrapper, _) = listed.first()?.path.split_once('/')?;
    let mut inside = Vec::new();
    for entry in listed {
        let path = entry.path.strip_prefix(wrapper)?.strip_prefix('/')?;
        if !path.is_empty() {
            inside.push(Listed { path, ..*entry });
        }
    }
    Some(inside)
}
