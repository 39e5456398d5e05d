//! Moodle calls each submission `Full Name_N_assignsubmission_file`, which is either a folder or the
//! start of each file's name. In a group's, the name is `Group-Full Name`, once for each member.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use mazearena_text::{MAX_CONFIG_BYTES, printable};
use regex::Regex;

use super::listing::Listed;
use crate::adopt::download::Download;
use crate::adopt::submission::{Author, Submission};

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^(?<name>[^/]*?)_(?<number>\d+)_assignsubmission_(?:file|onlinetext)_?/?(?<file>.*)$",
    )
    .expect("the pattern is valid")
});

pub(super) fn read(download: &Download, listed: &[Listed<'_>]) -> Vec<Submission> {
    let mut by_number: BTreeMap<String, Submission> = BTreeMap::new();
    for entry in listed {
        let Some(parts) = NAME.captures(entry.path) else {
            continue;
        };
        let (name, number) = (&parts["name"], &parts["number"]);
        let submission = by_number
            .entry(format!("{number} {name}"))
            .or_insert_with(|| Submission {
                author: author_of(name, number),
                has_loose_files: true,
                ..Submission::default()
            });
        submission.files.extend(entry.handed_as(&parts["file"]));
    }
    let mut submissions: Vec<Submission> = by_number.into_values().collect();
    join_groups(&mut submissions, download);
    submissions
}

/// Any hyphen in `name` may be the one between a group and a student.
fn author_of(name: &str, number: &str) -> Author {
    let mut names = vec![name.to_owned()];
    let hyphens = || name.match_indices('-').map(|(at, _)| at);
    names.extend(hyphens().map(|at| name[at + 1..].to_owned()));
    names.extend(hyphens().rev().map(|at| name[..at].to_owned()));
    Author {
        key: format!("moodle {number} {name}"),
        label: if name.is_empty() { number } else { name }.into(),
        // That is how its grading worksheet names a student.
        ids: vec![format!("Participant {number}")],
        names,
    }
}

/// Without a roster, only this shows a group: the same files, under names that begin alike.
fn join_groups(submissions: &mut [Submission], download: &Download) {
    let content_of = |submission: &Submission| -> Vec<(String, Option<Vec<u8>>)> {
        let files = submission.files.iter();
        files
            .map(|file| {
                (
                    file.path.clone(),
                    download.read(file.index, MAX_CONFIG_BYTES),
                )
            })
            .collect()
    };
    let mut groups = Vec::new();
    for (index, submission) in submissions.iter().enumerate() {
        let others = submissions
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != index);
        let mut shared: Vec<(&str, &Submission)> = others
            .filter_map(|(_, other)| Some((shared_group(submission, other)?, other)))
            .collect();
        // `Team-1` and `Team-2` also share `Team`, so only the longest start counts.
        let longest = shared.iter().map(|(group, _)| group.len()).max();
        shared.retain(|(group, _)| Some(group.len()) == longest);
        let is_copy =
            |(_, other): &(&str, &Submission)| content_of(other) == content_of(submission);
        let group = shared.first().filter(|_| shared.iter().all(is_copy));
        groups.push(group.map(|(group, _)| group.to_string()));
    }
    let names: Vec<String> = submissions
        .iter()
        .map(|one| printable(&one.author.label, 100))
        .collect();
    for (submission, group) in submissions.iter_mut().zip(groups.clone()) {
        if let Some(group) = group {
            let in_group = names
                .iter()
                .zip(&groups)
                .filter(|(_, other)| other.as_ref() == Some(&group));
            let members: Vec<&str> = in_group.map(|(name, _)| name.as_str()).collect();
            let members = members.join(" and ");
            submission
                .notes
                .push(format!("{members} handed in the same files."));
            submission.author.key = format!("moodle group {group}");
            submission.author.label = group;
        }
    }
}

/// The longest start of both names that a hyphen follows.
fn shared_group<'a>(first: &'a Submission, second: &Submission) -> Option<&'a str> {
    let name = &first.author.label;
    let is_shared = |&at: &usize| second.author.label.starts_with(&name[..=at]);
    let at = name.rmatch_indices('-').map(|(at, _)| at).find(is_shared)?;
    Some(&name[..at])
}
