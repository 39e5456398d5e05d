//! A plain folder of submissions. Each of its subfolders is one, and so is each archive or program
//! that lies beside them.

use std::collections::BTreeMap;

use super::listing::Listed;
use crate::adopt::download::Download;
use crate::adopt::git;
use crate::adopt::submission::{Author, HandedIn, Submission, TimeSource, may_be_program};
use crate::archive::is_archive_name;

/// GitHub adds the branch to a repository's name when it makes a zip.
const BRANCHES: [&str; 2] = ["-main", "-master"];

pub(super) fn read(download: &Download, listed: &[Listed<'_>]) -> Vec<Submission> {
    let mut submissions: BTreeMap<&str, Submission> = BTreeMap::new();
    for entry in listed.iter().filter(|entry| !entry.path.starts_with('.')) {
        let (name, path) = match entry.path.split_once('/') {
            Some(parts) => parts,
            None if may_be_program(entry.path) => (without_suffix(entry.path), entry.path),
            None => continue,
        };
        let submission = submissions
            .entry(name)
            .or_insert_with(|| named(name, download));
        submission.files.extend(entry.handed_as(path));
    }
    submissions.into_values().collect()
}

pub(super) fn are_all_archives(listed: &[Listed<'_>]) -> bool {
    listed.len() > 1 && listed.iter().all(|entry| is_archive_name(entry.path))
}

fn without_suffix(name: &str) -> &str {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.trim_end_matches(".tar").trim_end_matches(".py")
}

fn named(name: &str, download: &Download) -> Submission {
    let commit = git::last_commit(&download.path.join(name));
    Submission {
        author: author_of(name),
        handed_in: commit.map(|at| HandedIn {
            at,
            known_from: TimeSource::Commit,
        }),
        ..Submission::default()
    }
}

/// A Git classroom calls a clone `ASSIGNMENT-TEAM`, and either part may have hyphens of its own.
fn author_of(folder: &str) -> Author {
    let mut names = vec![folder.to_owned()];
    let repository = BRANCHES
        .iter()
        .find_map(|branch| folder.strip_suffix(branch));
    for name in [Some(folder), repository].into_iter().flatten() {
        let endings = name
            .match_indices(['-', '_'])
            .map(|(at, _)| &name[at + 1..]);
        names.extend([name].into_iter().chain(endings).map(String::from));
    }
    Author {
        key: format!("folder {folder}"),
        label: folder.into(),
        ids: Vec::new(),
        names,
    }
}
