//! Blackboard calls each file `Assignment_USERNAME_attempt_2027-04-09-17-59-01_file.py`, and gives
//! each attempt a receipt that has the same start and `.txt`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use mazearena_text::{MAX_CONFIG_BYTES, decode};
use regex::Regex;

use super::listing::Listed;
use crate::adopt::download::Download;
use crate::adopt::submission::{Author, HandedIn, Submission};

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<stem>[^/]+?)_attempt_(?<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?<file>[^/]+))$")
        .expect("the pattern is valid")
});

#[derive(Default)]
struct Attempt<'a> {
    receipt: String,
    /// Each with the name that follows the time.
    files: Vec<(Listed<'a>, &'a str)>,
}

pub(super) fn read(download: &Download, listed: &[Listed<'_>], zone: &TimeZone) -> Vec<Submission> {
    // By the part before `_attempt_`, and the time.
    let mut attempts: BTreeMap<(&str, &str), Attempt<'_>> = BTreeMap::new();
    for entry in listed {
        let Some(parts) = NAME.captures(entry.path) else {
            continue;
        };
        let part = |name| parts.name(name).map(|found| found.as_str());
        let key = (
            part("stem").unwrap_or_default(),
            part("time").unwrap_or_default(),
        );
        let attempt = attempts.entry(key).or_default();
        match part("file") {
            Some(name) => attempt.files.push((*entry, name)),
            None => {
                let bytes = download
                    .read(entry.index, MAX_CONFIG_BYTES)
                    .unwrap_or_default();
                attempt.receipt = decode(&bytes).into_owned();
            }
        }
    }
    let stems: Vec<&str> = attempts.keys().map(|(stem, _)| *stem).collect();
    let assignment = assignment_of(&stems);
    let submission_of = |((stem, time), attempt): (&(&str, &str), &Attempt<'_>)| {
        let serial = time.replace('-', "").parse().unwrap_or(0);
        let time =
            DateTime::strptime("%Y-%m-%d-%H-%M-%S", time).and_then(|time| zone.to_timestamp(time));
        let files = attempt.files.iter().filter_map(|(entry, name)| {
            entry.handed_as(original_name(&attempt.receipt, entry.path).unwrap_or(name))
        });
        Submission {
            author: author_of(stem, assignment, &attempt.receipt),
            files: files.collect(),
            handed_in: time.ok().map(HandedIn::by_platform),
            serial,
            has_loose_files: true,
            ..Submission::default()
        }
    };
    attempts.iter().map(submission_of).collect()
}

/// The start that all `stems` share, up to and with an underscore.
fn assignment_of<'a>(stems: &[&'a str]) -> &'a str {
    let first = stems.first().copied().unwrap_or_default();
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let is_shared = |start: &&str| stems.iter().all(|stem| stem.starts_with(start));
    starts.find(is_shared).unwrap_or_default()
}

/// Both the assignment and the user name may have underscores. A receipt settles it, with a line
/// such as `Name: Ada Lovelace (ada)`.
fn author_of(stem: &str, assignment: &str, receipt: &str) -> Author {
    let on_receipt = receipt
        .lines()
        .find_map(|line| {
            line.strip_prefix("Name:")?
                .trim()
                .strip_suffix(')')?
                .rsplit_once('(')
        })
        .filter(|(_, user)| stem.ends_with(&format!("_{user}")));
    let user = on_receipt.map_or(&stem[assignment.len()..], |(_, user)| user);
    let mut names = vec![user.to_owned()];
    names.extend(on_receipt.map(|(name, _)| name.trim().to_owned()));
    names.extend(
        stem.match_indices('_')
            .map(|(at, _)| stem[at + 1..].to_owned()),
    );
    Author {
        key: format!("blackboard {stem}"),
        label: user.into(),
        ids: vec![user.into()],
        names,
    }
}

/// Blackboard changes spaces and accents in a file's name. The receipt has both forms.
fn original_name<'a>(receipt: &'a str, stored_name: &str) -> Option<&'a str> {
    let lines: Vec<&str> = receipt.lines().map(str::trim).collect();
    let pair = lines
        .windows(2)
        .rfind(|pair| pair[1].strip_prefix("Filename: ") == Some(stored_name))?;
    let path = pair[0].strip_prefix("Original filename: ")?;
    path.rsplit(['/', '\\']).next()
}
