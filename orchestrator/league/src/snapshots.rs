//! Takes the snapshots with which teams play, from their folders or from their uploads.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use mazearena_games::Game;
use mazearena_kit::holds_program;
use mazearena_referee::bot::manifest::MAX_NAME;
use mazearena_referee::bot::{Entrant, Launch, OthersFiles, SnapshotStore, Source, place_of};
use mazearena_referee::{BadBot, Failure};
use mazearena_text::printable;

use crate::error::Result;
use crate::event::{Event, TeamEntry};
use crate::hand_in::ChosenUpload;
use crate::store::Store;

type FoundSource = std::result::Result<Source, Failure>;

/// The bots that an event file enters now, and where each team's files and the organiser's are.
pub(crate) struct TeamFolders<'a> {
    event: &'a Event,
    game: &'static dyn Game,
    entries: Vec<TeamEntry>,
    places: Vec<PathBuf>,
    /// Those of the places that hold the staff bots.
    staff_places: Vec<PathBuf>,
    team_ids: Vec<String>,
}

impl<'a> TeamFolders<'a> {
    pub fn of(event: &'a Event, store: Option<&Store>) -> Result<TeamFolders<'a>> {
        let entries = event.entry_list.entries()?;
        let bots = entries.iter().filter_map(|entry| entry.path.as_deref());
        let organisers = event
            .files()
            .chain(event.game_path.as_deref())
            .chain(store.map(Store::folder));
        let mut places: Vec<PathBuf> = bots.filter_map(place_of).collect();
        places.extend(organisers.filter_map(|path| dunce::canonicalize(path).ok()));
        let staff_places: Vec<PathBuf> = event
            .staff_paths()
            .filter_map(|path| place_of(&path))
            .collect();
        places.extend_from_slice(&staff_places);
        Ok(TeamFolders {
            event,
            game: event.terms.rules()?.0,
            team_ids: entries.iter().map(|entry| entry.id.clone()).collect(),
            entries,
            places,
            staff_places,
        })
    }

    /// Where the event file finds a team's bot, if it has files there.
    pub fn path_of(&self, team: &str) -> Option<&Path> {
        let entry = self.entries.iter().find(|entry| entry.id == team)?;
        entry.path.as_deref()
    }

    /// The ids under which the staff bots also play in the event's cycles.
    pub fn staff_ids(&self) -> Vec<String> {
        let mut ids = self.team_ids.clone();
        ids.retain(|id| self.is_staff(id));
        ids
    }

    fn is_staff(&self, team: &str) -> bool {
        let place = self.path_of(team).and_then(place_of);
        place.is_some_and(|place| self.staff_places.contains(&place))
    }

    /// Takes a snapshot of every team's bot, and gives it the team's settings. Teams that have only
    /// an upload come last.
    pub fn snapshot_all(
        &self,
        mut uploads: Vec<ChosenUpload>,
        snapshots: &SnapshotStore,
    ) -> Result<Vec<Entrant>> {
        let mut bots: Vec<Entrant> = Vec::new();
        for entry in &self.entries {
            if bots.iter().any(|bot| bot.id == entry.id) {
                let path = printable(&entry.bot, 300);
                tracing::warn!(
                    "{path} is left out, since another team has the id {}",
                    entry.id
                );
                continue;
            }
            let upload = uploads
                .extract_if(.., |chosen| chosen.upload.team == entry.id)
                .next();
            bots.push(self.newer_bot(entry, upload, snapshots)?);
        }
        bots.extend(uploads.into_iter().map(|chosen| chosen.upload.bot));
        Ok(bots
            .into_iter()
            .map(|bot| self.event.configure_bot(bot))
            .collect())
    }

    /// The same for one team. It is `None` if the team has neither an entry nor an upload.
    pub fn snapshot_team(
        &self,
        team: &str,
        upload: Option<ChosenUpload>,
        snapshots: &SnapshotStore,
    ) -> Result<Option<Entrant>> {
        let bot = match self.entries.iter().find(|entry| entry.id == team) {
            Some(entry) => Some(self.newer_bot(entry, upload, snapshots)?),
            None => upload.map(|chosen| chosen.upload.bot),
        };
        Ok(bot.map(|bot| self.event.configure_bot(bot)))
    }

    /// Whether the event file enters a bot for `team` that plays in place of its `upload`.
    pub fn has_newer_entry(&self, team: &str, upload: Option<&ChosenUpload>) -> bool {
        let Some(entry) = self.entries.iter().find(|entry| entry.id == team) else {
            return false;
        };
        upload.is_none_or(|chosen| !gives_way(&self.source_of(entry), entry, chosen))
    }

    /// Whether `team` has a folder in which nothing has been saved or removed since `moment`.
    pub fn is_untouched_since(&self, team: &str, moment: Timestamp) -> bool {
        let Some(entry) = self.entries.iter().find(|entry| entry.id == team) else {
            return false;
        };
        let listing = entry.path.as_ref().and_then(|path| path.metadata().ok());
        let listing_changed = listing.and_then(|listing| listing.modified().ok());
        let is_earlier = |time| Timestamp::try_from(time).is_ok_and(|time| time <= moment);
        let source = self.source_of(entry);
        listing_changed.is_some_and(is_earlier)
            && source.is_ok_and(|source| !was_saved_after(&source, moment))
    }

    fn source_of(&self, entry: &TeamEntry) -> FoundSource {
        let others = OthersFiles {
            places: &self.places,
            team_ids: &self.team_ids,
        };
        match &entry.path {
            Some(path) => Source::at(path, self.game, &others),
            None => Source::find(&entry.bot, Path::new(""), self.game),
        }
    }

    /// The newer of a team's folder and its upload. A folder that can't be read is entered all the
    /// same, to forfeit.
    fn newer_bot(
        &self,
        entry: &TeamEntry,
        upload: Option<ChosenUpload>,
        snapshots: &SnapshotStore,
    ) -> Result<Entrant> {
        let source = self.source_of(entry);
        if let Some(chosen) = upload.filter(|chosen| gives_way(&source, entry, chosen)) {
            return Ok(chosen.upload.bot);
        }
        let mut bot = match source.and_then(|source| snapshots.add(&source)) {
            Ok(bot) => bot,
            Err(Failure::Team(error)) => self.broken_bot(entry, error),
            Err(other) => return Err(other.into()),
        };
        let has_own_name = bot.name != bot.id;
        if !has_own_name {
            bot.name = printable(&entry.id, MAX_NAME);
        }
        bot.id.clone_from(&entry.id);
        Ok(bot)
    }

    /// The reason is shown to everyone, so it leaves out where the organiser keeps things.
    fn broken_bot(&self, entry: &TeamEntry, mut error: BadBot) -> Entrant {
        let path = entry.path.as_deref().unwrap_or(Path::new(""));
        let base = &self.event.entry_list.base;
        if path.starts_with(base) {
            error = error.seen_from(base);
        }
        let real = dunce::canonicalize(path).unwrap_or_default();
        for folder in [path.parent(), real.parent()].into_iter().flatten() {
            error = error.seen_from(folder);
        }
        Source::broken(&entry.id, error.0).entrant
    }
}

/// Whether a team's `upload` plays in place of what its `entry` names.
fn gives_way(source: &FoundSource, entry: &TeamEntry, upload: &ChosenUpload) -> bool {
    match source {
        Ok(source) => !was_saved_after(source, upload.latest_at) || !could_play(source, entry),
        Err(failure) => matches!(failure, Failure::Team(_)),
    }
}

/// A folder that has only notes in it must not displace an upload.
fn could_play(source: &Source, entry: &TeamEntry) -> bool {
    let is_broken = matches!(source.entrant.launch, Launch::Broken { .. });
    !is_broken || entry.path.as_deref().is_some_and(holds_program)
}

fn was_saved_after(source: &Source, moment: Timestamp) -> bool {
    let Some(saved) = source.saved() else {
        return false;
    };
    Timestamp::try_from(saved).is_ok_and(|saved| saved > moment)
}
