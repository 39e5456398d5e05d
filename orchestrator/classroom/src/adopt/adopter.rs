//! Adopts one team: copies its submission, and gives it its row.

use std::path::Path;

use mazearena_kit::check::Checker;
use mazearena_league::store::NewTeam;
use mazearena_referee::Failure;
use mazearena_sandbox::HostFault;

use super::deadline::Deadline;
use super::download::Download;
use super::outcome::{AdoptedTeam, Status};
use super::plan::{Sourced, TeamPlan};
use super::record::TeamRecord;
use super::staging::stage;
use super::submission::TimeSource;
use super::team_folder::{ManifestAuthor, TeamFolder, hash_files};
use super::verdict::{basis, try_folder};
use crate::archive::{host_fault, placing_failure};

/// What a run of `adopt` is to do.
pub struct Adopter<'a> {
    pub checker: Checker<'a>,
    /// The folder that is to hold a folder for each team.
    pub into: &'a Path,
    /// Empty if there is none.
    pub roster: &'a [NewTeam],
    pub deadline: &'a Deadline,
    /// Whether to try again a team that failed, though nothing of it has changed.
    pub retries: bool,
}

/// One team's row, its entry in the record if it has a folder, and whether its submission is there.
pub(super) struct TeamResult {
    pub row: AdoptedTeam,
    pub entry: Option<TeamRecord>,
    pub is_copied: bool,
}

impl Adopter<'_> {
    pub(super) fn adopt_team(
        &self,
        plan: &TeamPlan,
        downloads: &[Download],
        before: Option<&TeamRecord>,
    ) -> Result<TeamResult, Failure> {
        if self.checker.cancellation.is_cancelled() {
            return Err(HostFault("it was interrupted".into()).into());
        }
        let folder = TeamFolder::new(self.into, &plan.id);
        let mut result = TeamResult {
            row: AdoptedTeam {
                id: plan.id.clone(),
                status: Status::Missing,
                folder: None,
                late: false,
                handed_in: None,
                program: None,
                changed: false,
                notes: plan.notes.clone(),
            },
            entry: before.filter(|_| folder.path.is_dir()).cloned(),
            is_copied: false,
        };
        if let Some(latest) = &plan.latest {
            self.copy_submission(latest, &downloads[latest.download], &folder, &mut result)?;
        }
        let TeamResult { row, entry, .. } = &mut result;
        if let Some(entry) = entry {
            row.folder = Some(folder.path.clone());
            if row.status == Status::Missing {
                self.judge(&folder, entry, row)?;
            } else {
                row.notes
                    .push("Its folder keeps the submission that an earlier run gave it.".into());
            }
        }
        Ok(result)
    }

    /// If the submission can't be unpacked, the team fails, and its folder stays as it was.
    fn copy_submission(
        &self,
        latest: &Sourced,
        download: &Download,
        folder: &TeamFolder,
        result: &mut TeamResult,
    ) -> Result<(), Failure> {
        let submission = &latest.submission;
        let mut entry = TeamRecord {
            author: submission.author.key.clone(),
            handed_in: submission.handed_in,
            serial: submission.serial,
            is_marked_late: submission.is_marked_late,
            ..result.entry.clone().unwrap_or_default()
        };
        if result.entry.as_ref().is_some_and(|old| {
            old.handed_in != entry.handed_in || old.is_marked_late != entry.is_marked_late
        }) {
            entry.late = false;
        }
        let row = &mut result.row;
        row.notes.extend(submission.notes.clone());
        let scratch = self.checker.host.temporary_folder()?;
        let copied = stage(submission, download, scratch.path()).and_then(|notes| {
            row.notes.extend(notes);
            let staged = hash_files(scratch.path()).map_err(placing_failure)?;
            let update = folder.update(scratch.path(), &staged, &entry.files);
            Ok((staged, update.map_err(placing_failure)?))
        });
        match copied {
            Ok((staged, update)) => {
                row.changed = update.has_changed;
                row.notes.extend(update.notes);
                entry.files = staged;
            }
            Err(Failure::Team(cause)) => {
                row.status = Status::Fails;
                row.notes.push(format!("It can't be unpacked: {cause}."));
                self.judge_lateness(&mut entry, row);
                return Ok(());
            }
            Err(other) => {
                let folder = folder.path.display();
                return Err(HostFault(format!("can't write {folder}: {other}")).into());
            }
        }
        result.entry = Some(entry);
        result.is_copied = true;
        Ok(())
    }

    fn judge(
        &self,
        folder: &TeamFolder,
        entry: &mut TeamRecord,
        row: &mut AdoptedTeam,
    ) -> Result<(), Failure> {
        self.judge_lateness(entry, row);
        let present = hash_files(&folder.path).map_err(host_fault)?;
        let author = folder.manifest_author(&present, &entry.files);
        let standing = entry.verdict.clone().filter(|verdict| {
            let is_to_retry = self.retries && verdict.status == Status::Fails;
            verdict.basis == basis(&self.checker, &present) && !is_to_retry
        });
        let verdict = match standing {
            Some(verdict) => verdict,
            None => {
                let (verdict, has_new_manifest) = try_folder(&self.checker, folder, author)?;
                row.changed |= has_new_manifest;
                verdict
            }
        };
        if author == ManifestAuthor::Organiser {
            row.notes
                .push("Its bot.toml has been edited here, and is kept.".into());
        }
        row.status = verdict.status;
        row.program.clone_from(&verdict.program);
        row.notes.extend(verdict.notes.clone());
        entry.verdict = Some(verdict);
        Ok(())
    }

    /// A run with no deadline keeps what an earlier one found of the same submission.
    fn judge_lateness(&self, entry: &mut TeamRecord, row: &mut AdoptedTeam) {
        let is_past_deadline = entry
            .handed_in
            .is_some_and(|time| self.deadline.is_missed_at(time.at));
        let was_late = entry.late && !self.deadline.is_set();
        entry.late = entry.is_marked_late || is_past_deadline || was_late;
        entry.deadline = self.deadline.to_record().or(entry.deadline.take());
        row.late = entry.late;
        row.handed_in = entry.handed_in.map(|time| time.at);
        let known_from = entry.handed_in.map(|time| time.known_from);
        if entry.is_marked_late || !self.deadline.is_set() {
            return;
        }
        let note = match known_from {
            None => "The source does not say when it was handed in, so it is not counted as late.",
            Some(TimeSource::FileDates) if is_past_deadline => {
                "It is late by the dates of its files, which copying can change. Check that."
            }
            Some(_) => return,
        };
        row.notes.push(note.into());
    }
}
