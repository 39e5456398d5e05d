//! An event whose file has been read and checked.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use mazearena_referee::bot::manifest::MAX_NAME;
use mazearena_referee::bot::{Entrant, Source};
use mazearena_referee::rules::Rules;
use mazearena_text::printable;
use serde_json::Value;

use super::entry_list::EntryList;
use super::hand_in_terms::HandInTerms;
use super::rubric::Rubric;
use super::settings::CycleSettings;
use crate::schedule::Schedule;

/// A checked event file, with its maps read. [`Event::load`] makes one.
#[derive(Clone, Debug)]
pub struct Event {
    /// The file's stem.
    pub id: String,
    pub path: PathBuf,
    pub name: String,
    /// What the next cycle will be played under.
    pub terms: CycleSettings,
    /// How many matches to play at once.
    pub concurrency: usize,
    /// Present for a league. An event without one is a cup.
    pub schedule: Option<Schedule>,
    /// Present if the teams of the roster can upload their bots.
    pub uploads: Option<Uploads>,
    /// The staff bots that teams may practise against.
    pub opponents: Vec<StaffOpponent>,
    /// Whether the public sees a result only once the show has reached it.
    pub is_staged: bool,
    /// Whether only its teams and the organiser may see its results.
    pub is_private: bool,
    pub hand_in: HandInTerms,
    /// Present if the event gives marks.
    pub grading: Option<Grading>,
    /// A warning if its maps are for more teams than a match has.
    pub unused_starts: Option<String>,
    /// The event, or the JSON file of standings, that gives the seeding.
    pub(crate) seeding: Option<String>,
    /// The file or the folder of an outside game.
    pub(crate) game_path: Option<PathBuf>,
    /// In the order of their hashes in the settings.
    pub(crate) maps: Vec<MapFile>,
    pub(crate) entry_list: EntryList,
}

/// The `[uploads]` table.
#[derive(Clone, Copy, Debug)]
pub struct Uploads {
    /// Only what arrives before this plays.
    pub deadline: Option<Timestamp>,
}

/// A staff bot that is offered for practice.
#[derive(Clone, Debug)]
pub struct StaffOpponent {
    /// Its folder's or its file's. Teams see only this.
    pub name: String,
    pub path: PathBuf,
}

/// How an event gives marks.
#[derive(Clone, Debug)]
pub struct Grading {
    pub rubric: Rubric,
    /// What is mixed into the grading seeds alone.
    pub(crate) seed: u64,
    /// The rules of grading matches.
    pub rules: Rules,
    /// For each tier, its `against` as the file has it.
    pub(crate) staff_bots: Vec<Option<String>>,
}

/// A map that an event file names.
#[derive(Clone, Debug)]
pub(crate) struct MapFile {
    pub path: PathBuf,
    pub content: Arc<Value>,
}

impl Event {
    /// A team's bot as it would play in this event: with the name, the trust and the file options
    /// that the event file gives the team.
    pub fn configure_bot(&self, mut bot: Entrant) -> Entrant {
        if let Some(name) = self.entry_list.names.get(&bot.id) {
            bot.name = printable(name, MAX_NAME);
        }
        self.terms.apply_to(bot)
    }

    /// `stored` settings as they are now that the event's folder may have been moved. A path in
    /// their rules follows the event file if the file still gives it, from its own folder.
    pub(crate) fn after_move(&self, mut stored: CycleSettings) -> CycleSettings {
        let mut rules_now = self.terms.rules.clone();
        let paths_now = Rules::paths_in(&mut rules_now);
        for (then, now) in Rules::paths_in(&mut stored.rules)
            .into_iter()
            .zip(paths_now)
        {
            if let Ok(as_written) = Path::new(now).strip_prefix(&self.entry_list.base)
                && Path::new(then).is_absolute()
                && Path::new(then).ends_with(as_written)
            {
                then.clone_from(now);
            }
        }
        stored
    }

    /// Whether the event has no schedule, and so only the one cycle unless another is asked for.
    pub(crate) fn is_cup(&self) -> bool {
        self.schedule.is_none()
    }

    pub(crate) fn upload_deadline(&self) -> Option<Timestamp> {
        self.uploads?.deadline
    }

    /// The folder that the file's paths start from.
    pub(crate) fn folder(&self) -> &Path {
        &self.entry_list.base
    }

    /// The maps, in the order of their hashes in the settings.
    pub fn maps(&self) -> Vec<Arc<Value>> {
        self.maps.iter().map(|map| map.content.clone()).collect()
    }

    /// Whether its `secret` is the advice on how to make one, copied from the manual.
    pub fn has_placeholder_secret(&self) -> bool {
        let secret = self.terms.secret.as_deref().unwrap_or_default();
        secret.contains("openssl rand")
    }

    /// Where the staff bots are: the rubric's, and those for practice.
    pub(crate) fn staff_paths(&self) -> impl Iterator<Item = PathBuf> {
        let named = self.grading.iter().flat_map(|grading| &grading.staff_bots);
        named
            .flatten()
            .filter(|bot| !Source::is_pathless(bot))
            .map(|bot| self.folder().join(bot))
            .chain(self.opponents.iter().map(|staff| staff.path.clone()))
    }

    /// The event file and the maps.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let maps = self.maps.iter().map(|map| map.path.as_path());
        std::iter::once(self.path.as_path()).chain(maps)
    }
}
