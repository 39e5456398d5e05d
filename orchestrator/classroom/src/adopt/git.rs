//! Asks Git when a clone was last committed to.

use std::path::Path;
use std::process::{Command, Stdio};

use jiff::Timestamp;

/// `None` if `folder` is no clone, has no commit, or Git is not installed.
pub(super) fn last_commit(folder: &Path) -> Option<Timestamp> {
    let repository = folder.join(".git");
    if repository.is_symlink() || !repository.join("HEAD").is_file() {
        return None;
    }
    // A student may have written the repository's settings, and those can name programs for `git
    // log` to run. `cat-file` runs none, as long as it can't fetch.
    let output = Command::new("git")
        .arg("--git-dir")
        .arg(repository)
        .args(["-c", "core.fsmonitor=false", "cat-file", "commit", "HEAD"])
        .env("GIT_ALLOW_PROTOCOL", "none")
        .stdin(Stdio::null())
        .output()
        .ok()?;
    let commit = String::from_utf8_lossy(&output.stdout);
    let committer = commit.lines().find(|line| line.starts_with("committer "))?;
    let seconds = committer.rsplit(' ').nth(1)?.parse().ok()?;
    Timestamp::from_second(seconds).ok()
}
