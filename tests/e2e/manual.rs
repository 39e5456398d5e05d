//! The commands in the guides, run as they are written.

use std::path::Path;

use crate::support::{BINARY, Output, Scratch, assert_has, project};

/// Runs a page's `sh` blocks in order, and saves each block that begins with a comment naming its file.
/// Returns what each `sh` block printed.
fn follow(scratch: &Scratch, page: &str) -> Vec<String> {
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut printed = Vec::new();
    for block in std::fs::read_to_string(project(page)).unwrap().split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        if language == "sh" {
            printed.push(Output::of(scratch.command_for("sh").args(["-ec", text]).env("PATH", &path)).ok().stdout);
        } else if let Some(file) = text.lines().next().and_then(|line| line.strip_prefix("# ")) {
            scratch.write(file, text);
        }
    }
    printed
}

#[test]
fn the_tutorial_leads_from_nothing_to_beating_the_shortest_way() {
    let printed = follow(&Scratch::new(), "docs/tutorial.md").concat();
    assert_has(&printed, "my-bot passes the check");
    assert_has(&printed, "agreed with the log for");
    assert_has(&printed, "my-bot is better:");
}
