//! Finds which platform a download is from.

use std::collections::BTreeSet;

use jiff::tz::TimeZone;
use mazearena_text::{BadInput, count, printable};

use super::listing::{Listed, inside_wrapper, list};
use super::{blackboard, canvas, folders, gradescope, moodle};
use crate::adopt::download::Download;
use crate::adopt::submission::{HandedIn, Submission, TimeSource};
use crate::archive::EntryKind;

/// The submissions in `download`. Times that name no zone are taken to be in `zone`.
pub fn submissions_in(download: &Download, zone: &TimeZone) -> Result<Vec<Submission>, BadInput> {
    let mut submissions = sort(download, zone)?;
    for submission in &mut submissions {
        leave_out_environments(submission);
        leave_out_links(submission, download);
        let dates = submission
            .files
            .iter()
            .filter_map(|file| download.date_of(file.index));
        let by_dates = dates.max().map(|at| HandedIn {
            at,
            known_from: TimeSource::FileDates,
        });
        submission.handed_in = submission.handed_in.or(by_dates);
    }
    Ok(submissions)
}

fn sort(download: &Download, zone: &TimeZone) -> Result<Vec<Submission>, BadInput> {
    let top = list(download);
    let inside = inside_wrapper(&top).unwrap_or_default();
    for listed in [&top, &inside] {
        let mut found = from_platform(download, listed, zone)?;
        if found.is_empty() {
            continue;
        }
        // An organiser may have added a folder for a student who sent their work by mail.
        let taken: BTreeSet<usize> = found
            .iter()
            .flat_map(|submission| &submission.files)
            .map(|file| file.index)
            .collect();
        let mut rest = listed.clone();
        rest.retain(|entry| {
            !entry.is_folder && entry.path.contains('/') && !taken.contains(&entry.index)
        });
        found.extend(folders::read(download, &rest));
        return Ok(found);
    }
    // People zip the folder of submissions as often as its content.
    let has_only_folders = inside.iter().all(|entry| entry.path.contains('/'));
    let inner_submissions = folders::read(download, &inside);
    if download.is_zip()
        && (inner_submissions.len() > 1 && has_only_folders || folders::are_all_archives(&inside))
    {
        return Ok(inner_submissions);
    }
    Ok(folders::read(download, &top))
}

/// Empty if no platform names its files so.
fn from_platform(
    download: &Download,
    listed: &[Listed<'_>],
    zone: &TimeZone,
) -> Result<Vec<Submission>, BadInput> {
    let by_each = [
        gradescope::read(download, listed)?,
        moodle::read(download, listed),
        blackboard::read(download, listed, zone),
        canvas::read(download, listed),
    ];
    let found = by_each.into_iter().find(|found| !found.is_empty());
    Ok(found.unwrap_or_default())
}

/// A virtual environment is made for its author's machine, and can hold thousands of files.
fn leave_out_environments(submission: &mut Submission) {
    let environments: Vec<String> = submission
        .files
        .iter()
        .filter_map(|file| file.path.strip_suffix("/pyvenv.cfg"))
        .map(|folder| format!("{folder}/"))
        .collect();
    for folder in environments {
        submission
            .files
            .retain(|file| !file.path.starts_with(&folder));
        let shown = printable(&folder, 200);
        submission
            .notes
            .push(format!("Its virtual environment {shown} is left out."));
    }
}

fn leave_out_links(submission: &mut Submission, download: &Download) {
    let before = submission.files.len();
    submission
        .files
        .retain(|file| download.entries[file.index].kind == EntryKind::File);
    let links = before - submission.files.len();
    if links > 0 {
        let links = count(links, "link");
        submission.notes.push(format!(
            "Only plain files are copied, which leaves out {links}."
        ));
    }
}
