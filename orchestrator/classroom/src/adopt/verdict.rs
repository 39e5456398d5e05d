//! Tries a team's folder in the sandbox, and gives it a `bot.toml` if it needs one.

use std::convert::identity;

use mazearena_games::json::tree;
use mazearena_kit::check::{Checker, Diagnosis, Report};
use mazearena_referee::Failure;
use mazearena_referee::bot::{Launch, Source};
use sha2::{Digest, Sha256};

use super::outcome::Status;
use super::record::{FileHashes, Verdict};
use super::team_folder::{ManifestAuthor, TeamFolder, hash_files};
use crate::archive::host_fault;

/// The warnings whose advice is for the organiser, and not for the team.
const ABOUT_THE_CHOICE: [&str; 2] = ["several-bots", "likelier-bot-fails"];

/// The warnings that most of a course's bots get, and that would bury the others.
const USUAL_HABITS: [&str; 3] = ["silent-after-block", "relaunches", "polling-sleep"];

/// A hash of all that a verdict depends on.
pub(super) fn basis(checker: &Checker<'_>, files: &FileHashes) -> String {
    let game = match checker.game.outside() {
        Some(facts) => &facts.hash,
        None => checker.game.description().name,
    };
    let version = env!("CARGO_PKG_VERSION");
    let terms = tree((version, game, checker.is_solo, &checker.rules.table, files));
    hex::encode(Sha256::digest(terms.to_string()))
}

/// Returns the verdict, and whether the folder's `bot.toml` was changed.
pub(super) fn try_folder(
    checker: &Checker<'_>,
    folder: &TeamFolder,
    author: ManifestAuthor,
) -> Result<(Verdict, bool), Failure> {
    let mut has_changed = false;
    let diagnosis = diagnose(checker, folder, author).and_then(|diagnosis| {
        if author == ManifestAuthor::Adopt {
            let manifest = diagnosis.manifest.as_deref();
            has_changed = folder.set_manifest(manifest).map_err(host_fault)?;
            // An event must be able to read what has been written.
            Source::of_upload(&folder.path, checker.game)?;
        }
        Ok(diagnosis)
    });
    let mut verdict = Verdict {
        basis: String::new(),
        status: Status::Fails,
        program: None,
        notes: Vec::new(),
    };
    match diagnosis {
        Ok(diagnosis) => {
            let report = &diagnosis.report;
            let scores_anyway = !report.passed && checker.scores_despite_errors(&diagnosis.bot)?;
            if report.passed || scores_anyway {
                verdict.status = Status::Plays;
            }
            if scores_anyway {
                let note = match diagnosis.bot.launch {
                    Launch::Once { .. } => "It solves small maps, but it fails `check`.",
                    _ => "It scores in an ordinary game, but it fails `check`.",
                };
                verdict.notes.push(note.into());
            }
            verdict.notes.extend(notes_on(report, verdict.status));
            verdict.program = diagnosis.program;
        }
        Err(Failure::Team(error)) => verdict.notes.push(error.seen_from(&folder.path).0),
        Err(other) => return Err(other),
    }
    verdict.basis = basis(checker, &hash_files(&folder.path).map_err(host_fault)?);
    Ok((verdict, has_changed))
}

fn diagnose(
    checker: &Checker<'_>,
    folder: &TeamFolder,
    author: ManifestAuthor,
) -> Result<Diagnosis, Failure> {
    let mut source = match author {
        ManifestAuthor::Adopt => Source::to_infer_afresh(&folder.path)?,
        ManifestAuthor::Team => Source::of_upload(&folder.path, checker.game)?,
        ManifestAuthor::Organiser => Source::find(".", &folder.path, checker.game)?,
    };
    // Whoever wrote the bot.toml, nobody has read the code, so it gets the full sandbox.
    source.entrant.uploaded = true;
    checker.diagnose(&checker.snapshots.add(&source)?, &identity)
}

fn notes_on(report: &Report, status: Status) -> Vec<String> {
    let mut notes = Vec::new();
    for finding in &report.findings {
        if !finding.is_error() && USUAL_HABITS.contains(&finding.code) {
            continue;
        }
        let is_cause = finding.is_error() && status == Status::Fails;
        let mut note = finding.problem.clone();
        if is_cause || ABOUT_THE_CHOICE.contains(&finding.code) {
            note = format!("{}. {}", note.trim_end_matches('.'), finding.advice);
        }
        notes.push(note);
        notes.extend(finding.detail.clone().filter(|_| is_cause));
    }
    if let Some(inferred) = report.inferred.as_ref().filter(|_| status == Status::Fails) {
        notes.extend(inferred.tried.iter().map(|tried| format!("Tried: {tried}")));
    }
    notes
}
