//! Tells a team which of its bots plays in an event, and why.

use mazearena_league::event::Event;
use mazearena_league::format::TeamStatus;
use mazearena_league::hand_in::HandIn;
use mazearena_league::lineup::{BotVersion, Lineup};
use mazearena_league::store::{Store, Upload};
use mazearena_league::{Arena, Result};
use schemars::JsonSchema;
use serde::Serialize;

/// Which bot plays for a team.
#[derive(Default, Serialize, JsonSchema)]
pub struct BotStatus {
    pub status: TeamStatus,
    /// The version of the event's next cycle, or of its last if no other is to come. It is null if
    /// none plays.
    pub playing: Option<BotVersion>,
    /// The version that would play in a cycle that began now. Practice uses it.
    pub current: Option<BotVersion>,
    /// The version that would be graded now. It is null in an event that gives no marks.
    pub graded: Option<BotVersion>,
    /// Whether it is too late for any other version to play.
    pub settled: bool,
    /// What plays and why, in sentences. The first says the most.
    pub explanation: Vec<String>,
}

impl BotStatus {
    pub fn of(arena: &Arena, store: &Store, event: &Event, team: &str) -> Result<BotStatus> {
        let hand_in = HandIn::of(store, event)?;
        let lineup = Lineup::of(store, event, team, &arena.snapshots)?;
        let facts = Facts {
            event,
            uploads: hand_in.listed_uploads(store, team, &lineup.upload_ids())?,
            lineup,
        };
        Ok(BotStatus {
            status: facts.lineup.status,
            playing: facts.lineup.playing(),
            current: facts.lineup.current,
            graded: facts.lineup.graded,
            settled: !facts.lineup.has_cycle_to_come,
            explanation: facts.explain(),
        })
    }
}

struct Facts<'a> {
    event: &'a Event,
    lineup: Lineup,
    /// Newest first.
    uploads: Vec<Upload>,
}

impl Facts<'_> {
    fn explain(&self) -> Vec<String> {
        let first = match self.lineup.status {
            TeamStatus::Withdrawn => "Your team is withdrawn, so no bot plays for it here.".into(),
            TeamStatus::Disqualified => {
                "Your team is disqualified, so no bot plays for it here.".into()
            }
            TeamStatus::Active if self.lineup.has_cycle_to_come => self.next_cycle(),
            TeamStatus::Active => self.last_cycle(),
        };
        let others = [self.cycle_under_way(), self.left_out(), self.for_marks()];
        [first]
            .into_iter()
            .chain(others.into_iter().flatten())
            .collect()
    }

    /// As the subject of a sentence.
    fn name(&self, version: BotVersion) -> String {
        match version {
            BotVersion::Upload { upload } => self.name_of_upload(upload),
            BotVersion::Folder => "The folder that the organiser has for your team".into(),
            BotVersion::Substitute { upload: None } => {
                "A substitute that the organiser chose".into()
            }
            BotVersion::Substitute { upload: Some(id) } => {
                format!("{}, the organiser's substitute,", self.name_of_upload(id))
            }
        }
    }

    fn name_of_upload(&self, id: i64) -> String {
        let upload = self.uploads.iter().find(|upload| upload.id == id);
        match upload.and_then(|upload| upload.name.as_ref()) {
            Some(name) => format!("Upload {id} ({name})"),
            None => format!("Upload {id}"),
        }
    }

    fn latest_accepted(&self) -> Option<&Upload> {
        self.uploads.iter().find(|upload| upload.accepted)
    }

    fn next_cycle(&self) -> String {
        let Some(version) = self.lineup.current else {
            return match self.latest_accepted() {
                Some(_) => "You have no bot in this event.".into(),
                None => "You have no bot yet.".into(),
            };
        };
        let chosen = self.lineup.chosen.as_ref();
        let is_latest = |id| self.latest_accepted().is_some_and(|latest| latest.id == id);
        let why = match version {
            BotVersion::Upload { .. } if chosen.is_some_and(|it| it.is_picked) => "You chose it",
            BotVersion::Upload { upload } if is_latest(upload) => {
                "It is your latest accepted upload"
            }
            BotVersion::Upload { .. } => "None of your later uploads can play here",
            BotVersion::Folder if chosen.is_some_and(|it| is_latest(it.upload.id)) => {
                "It was saved after your latest upload"
            }
            BotVersion::Folder if chosen.is_some() => {
                "It was saved after the upload that would otherwise play"
            }
            BotVersion::Folder => "You have no upload that can play here",
            BotVersion::Substitute { .. } => "It stands in until your own bot changes",
        };
        let when = match self.event.schedule {
            Some(_) => "plays from the next cycle",
            None => "plays when the event starts",
        };
        format!("{} {when}. {why}.", self.name(version))
    }

    fn last_cycle(&self) -> String {
        let entered = self.lineup.entered.map(|version| self.name(version));
        match (self.lineup.is_cycle_under_way, entered) {
            (true, Some(name)) => format!("This event has started. {name} plays in it."),
            (true, None) => "This event has started without a bot of yours.".into(),
            (false, Some(name)) => format!("This event is over. {name} played in it."),
            (false, None) => "This event is over, and had no bot of yours.".into(),
        }
    }

    /// A league's cycle keeps the bots that it began with.
    fn cycle_under_way(&self) -> Option<String> {
        let lineup = &self.lineup;
        let is_between = lineup.is_cycle_under_way && lineup.has_cycle_to_come;
        let is_other = lineup.status == TeamStatus::Active && lineup.entered != lineup.current;
        let name = self.name(lineup.entered.filter(|_| is_between && is_other)?);
        Some(format!("{name} plays in the cycle that is under way."))
    }

    /// Why the latest accepted upload does not play, if the first sentence has not said.
    fn left_out(&self) -> Option<String> {
        let latest = self.latest_accepted()?;
        let is_latest =
            |version: Option<BotVersion>| version.and_then(BotVersion::upload) == Some(latest.id);
        if self.lineup.status != TeamStatus::Active || is_latest(self.lineup.playing()) {
            return None;
        }
        let chosen = self.lineup.chosen.as_ref();
        let is_passed_over = chosen.is_some_and(|it| it.upload.id != latest.id && !it.is_picked);
        let why = if latest.too_late || latest.late {
            "came after the deadline, too late to play here"
        } else if is_passed_over {
            "was sent to another assignment, so it plays here only if you choose it"
        } else if !self.lineup.has_cycle_to_come && is_latest(self.lineup.current) {
            "came too late to play in it"
        } else {
            return None;
        };
        Some(format!("{} {why}.", self.name_of_upload(latest.id)))
    }

    fn for_marks(&self) -> Option<String> {
        let has_marks = self.lineup.status != TeamStatus::Disqualified;
        let name = self.name(self.lineup.graded.filter(|_| has_marks)?);
        Some(format!("{name} counts for your marks."))
    }
}
