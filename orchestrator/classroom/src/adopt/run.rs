//! One run of `adopt`, over all the teams.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use mazearena_kit::parallel;
use mazearena_league::event::MAX_TEAMS;
use mazearena_referee::Failure;
use mazearena_sandbox::HostFault;
use mazearena_text::BadInput;

use super::adopter::{Adopter, TeamResult};
use super::download::Download;
use super::outcome::Adoption;
use super::plan::{Sourced, displaced, plan};
use super::platforms::submissions_in;
use super::record::Record;
use super::team_folder::TeamFolder;

impl Adopter<'_> {
    /// Adopts the submissions in `sources`. `on_progress` is told how many teams are done, and of
    /// how many.
    ///
    /// # Errors
    /// A source can't be read, or the host failed. What is wrong with a team is in its row. The
    /// teams that were done stay done.
    pub fn adopt(
        &self,
        sources: &[PathBuf],
        on_progress: impl FnMut(usize, usize) + Send,
    ) -> Result<Adoption, Failure> {
        let mut downloads = Vec::new();
        let mut submissions = Vec::new();
        for (index, source) in sources.iter().enumerate() {
            self.check_apart_from(source)?;
            let download = Download::open(source, &self.deadline.zone)?;
            let found = submissions_in(&download, &self.deadline.zone)?;
            submissions.extend(found.into_iter().map(|submission| Sourced {
                download: index,
                submission,
            }));
            downloads.push(download);
        }
        let _lock = self.lock()?;
        let mut record = Record::load(self.into)?;
        for id in displaced(&submissions, self.roster, &record) {
            self.retire(&id, &mut record)?;
        }
        let plans = plan(submissions, self.roster, &record);
        if plans.len() > MAX_TEAMS {
            let cause = format!(
                "there are {} teams, and the limit is {MAX_TEAMS}",
                plans.len()
            );
            return Err(BadInput(cause).into());
        }

        let shared = Mutex::new((record.clone(), 0, on_progress));
        let results = parallel::try_map(&plans, parallel::checks_at_once(), |plan| {
            let result = self.adopt_team(plan, &downloads, record.teams.get(&plan.id))?;
            let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
            let (record, done, on_progress) = &mut *shared;
            self.keep(record, &result)?;
            *done += 1;
            on_progress(*done, plans.len());
            Ok::<_, Failure>(result)
        })?;

        let copied = plans
            .iter()
            .zip(&results)
            .filter(|(_, result)| result.is_copied);
        Ok(Adoption {
            unused: unused_files(
                &downloads,
                copied.filter_map(|(plan, _)| plan.latest.as_ref()),
            ),
            teams: results.into_iter().map(|result| result.row).collect(),
        })
    }

    /// A source is never changed, so the teams' folders can't go into one, or be one.
    fn check_apart_from(&self, source: &Path) -> Result<(), BadInput> {
        let real_source =
            dunce::canonicalize(source).map_err(|error| BadInput::at(source, error))?;
        let into =
            std::path::absolute(self.into).map_err(|error| BadInput::at(self.into, error))?;
        let nearest = into
            .ancestors()
            .find_map(|folder| dunce::canonicalize(folder).ok());
        let is_inside_source = nearest.is_some_and(|folder| folder.starts_with(&real_source));
        let holds_source =
            dunce::canonicalize(&into).is_ok_and(|into| real_source.starts_with(into));
        if is_inside_source || (holds_source && real_source.is_dir()) {
            let cause = "this source and the folder of --into lie one inside the other; choose a folder apart";
            return Err(BadInput::at(source, cause));
        }
        Ok(())
    }

    /// Makes the folder, and keeps other runs out of it where the system can lock a folder.
    fn lock(&self) -> Result<Option<File>, BadInput> {
        fs::create_dir_all(self.into).map_err(|error| BadInput::at(self.into, error))?;
        let folder = File::open(self.into).ok();
        if let Some(Err(TryLockError::WouldBlock)) = folder.as_ref().map(File::try_lock) {
            return Err(BadInput::at(
                self.into,
                "another `adopt` is writing here; wait for it",
            ));
        }
        Ok(folder)
    }

    /// Otherwise one submission would play for two teams.
    fn retire(&self, id: &str, record: &mut Record) -> Result<(), HostFault> {
        let folder = TeamFolder::new(self.into, id);
        if folder.path.exists() {
            let action = format!("move {}", folder.path.display());
            let place = folder.set_all_aside().map_err(HostFault::cannot(&action))?;
            tracing::warn!(
                "the roster gives the submission of {id} to another team, so its folder is now {}",
                place.display()
            );
        }
        record.teams.remove(id);
        record.save(self.into)
    }

    fn keep(&self, record: &mut Record, result: &TeamResult) -> Result<(), HostFault> {
        let id = &result.row.id;
        if record.teams.get(id) == result.entry.as_ref() {
            return Ok(());
        }
        match result.entry.clone() {
            Some(entry) => record.teams.insert(id.clone(), entry),
            None => record.teams.remove(id),
        };
        record.save(self.into)
    }
}

/// The names of the files in `downloads` that are in none of the `copied` submissions.
fn unused_files<'a>(
    downloads: &[Download],
    copied: impl Iterator<Item = &'a Sourced>,
) -> Vec<String> {
    let mut used = BTreeSet::new();
    for sourced in copied {
        let files = sourced.submission.files.iter();
        used.extend(files.map(|file| (sourced.download, file.index)));
    }
    let mut unused = Vec::new();
    for (number, download) in downloads.iter().enumerate() {
        for (index, entry) in download.entries.iter().enumerate() {
            if !entry.is_folder() && !used.contains(&(number, index)) {
                unused.push(entry.name.clone());
            }
        }
    }
    unused
}
