//! Which version of its bot plays for one team in one event.

use jiff::Timestamp;
use mazearena_referee::bot::{Entrant, SnapshotStore};
use schemars::JsonSchema;
use serde::Serialize;

use crate::error::Result;
use crate::event::Event;
use crate::format::TeamStatus;
use crate::hand_in::{ChosenUpload, HandIn, Purpose};
use crate::history::{HistoryAction, HistoryEntry, TeamStatuses};
use crate::ruling::is_start_requested;
use crate::snapshots::TeamFolders;
use crate::store::Store;
use crate::substitutes::Substitutes;

/// One version of a team's bot, by where it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "source", rename_all = "lowercase")]
pub enum BotVersion {
    Upload {
        upload: i64,
    },
    /// What the event file enters for the team.
    Folder,
    /// What a ruling has put in place of the team's own.
    Substitute {
        /// It is here if the substitute is one of the team's own uploads.
        #[serde(skip_serializing_if = "Option::is_none")]
        upload: Option<i64>,
    },
}

impl BotVersion {
    /// The team's upload that it is, if it is one.
    pub fn upload(self) -> Option<i64> {
        match self {
            BotVersion::Upload { upload } => Some(upload),
            BotVersion::Substitute { upload } => upload,
            BotVersion::Folder => None,
        }
    }
}

/// One team's bots in one event.
pub struct Lineup {
    pub status: TeamStatus,
    /// Whether another cycle is to start.
    pub has_cycle_to_come: bool,
    pub is_cycle_under_way: bool,
    /// What would play in a cycle that began now.
    pub current: Option<BotVersion>,
    /// What plays, or played, in the latest cycle.
    pub entered: Option<BotVersion>,
    /// What would be graded now, in an event that gives marks.
    pub graded: Option<BotVersion>,
    /// The upload that plays unless a folder or a substitute does.
    pub chosen: Option<ChosenUpload>,
}

impl Lineup {
    /// A snapshot is taken only to see whether a substitute still stands.
    pub fn of(
        store: &Store,
        event: &Event,
        team: &str,
        snapshots: &SnapshotStore,
    ) -> Result<Lineup> {
        let history = store.history(&event.id)?;
        let hand_in = HandIn::of(store, event)?;
        let folders = TeamFolders::of(event, Some(store))?;
        let has_had_substitute = substitutes(&history, team).next().is_some();
        let version_for = |purpose, chosen: Option<&ChosenUpload>| -> Result<Option<BotVersion>> {
            if has_had_substitute {
                let found = bot_for(purpose, store, event, team, snapshots)?;
                return Ok(found.map(|(_, version)| version));
            }
            Ok(own_version(&folders, team, chosen))
        };
        let chosen = hand_in.chosen_upload(store, team, Purpose::Play)?;
        let graded = match event.grading {
            Some(_) => {
                let for_marks = hand_in.chosen_upload(store, team, Purpose::Grading)?;
                version_for(Purpose::Grading, for_marks.as_ref())?
            }
            None => None,
        };
        Ok(Lineup {
            status: TeamStatuses::now(&history).of(team),
            has_cycle_to_come: has_cycle_to_come(store, event)?,
            is_cycle_under_way: store.is_under_way(&event.id)?,
            current: version_for(Purpose::Play, chosen.as_ref())?,
            graded,
            entered: entered_version(store, event, team, &history, chosen.as_ref())?,
            chosen,
        })
    }

    /// The version that the event goes by: that of its next cycle, or else of its last.
    pub fn playing(&self) -> Option<BotVersion> {
        match self.status {
            TeamStatus::Active if self.has_cycle_to_come => self.current,
            TeamStatus::Active => self.entered,
            TeamStatus::Withdrawn | TeamStatus::Disqualified => None,
        }
    }

    /// The uploads that play, have played, are next in line or count for marks.
    pub fn upload_ids(&self) -> Vec<i64> {
        let mut ids = Vec::from_iter(self.chosen.as_ref().map(|chosen| chosen.upload.id));
        let versions = [self.current, self.entered, self.graded];
        ids.extend(
            versions
                .into_iter()
                .flatten()
                .filter_map(BotVersion::upload),
        );
        ids
    }
}

/// A snapshot of the bot that would now play or be graded for `team`, if it has one.
pub(crate) fn bot_for(
    purpose: Purpose,
    store: &Store,
    event: &Event,
    team: &str,
    snapshots: &SnapshotStore,
) -> Result<Option<(Entrant, BotVersion)>> {
    let chosen = HandIn::of(store, event)?.chosen_upload(store, team, purpose)?;
    let folders = TeamFolders::of(event, Some(store))?;
    let Some(own) = folders.snapshot_team(team, chosen.clone(), snapshots)? else {
        return Ok(None);
    };
    store.note_bots(std::slice::from_ref(&own))?;
    let substitutes = Substitutes {
        history: &store.history(&event.id)?,
        folders: &folders,
        uploads: chosen.as_slice(),
        purpose,
    };
    if let Some(substitute) = substitutes.in_force(&own) {
        let upload = upload_of(substitute, store, event, None)?;
        let version = BotVersion::Substitute { upload };
        return Ok(Some((substitute.clone(), version)));
    }
    let version = own_version(&folders, team, chosen.as_ref());
    Ok(version.map(|version| (own, version)))
}

fn own_version(
    folders: &TeamFolders<'_>,
    team: &str,
    chosen: Option<&ChosenUpload>,
) -> Option<BotVersion> {
    if folders.has_newer_entry(team, chosen) {
        return Some(BotVersion::Folder);
    }
    let upload = chosen?.upload.id;
    Some(BotVersion::Upload { upload })
}

fn has_cycle_to_come(store: &Store, event: &Event) -> Result<bool> {
    let is_planned = match &event.schedule {
        Some(schedule) => schedule.next_after(Timestamp::now()).is_some(),
        None => store.last_cycle(&event.id)? == 0,
    };
    Ok(is_planned || is_start_requested(store, &event.id)?)
}

/// A ruling that gave a team a substitute.
struct Substitution<'a> {
    cycle: u32,
    round: u32,
    bot: &'a Entrant,
}

fn substitutes<'a>(
    history: &'a [HistoryEntry],
    wanted: &str,
) -> impl Iterator<Item = Substitution<'a>> {
    history.iter().filter_map(move |entry| match &entry.act {
        HistoryAction::Substitute {
            team, round, bot, ..
        } if team == wanted => Some(Substitution {
            cycle: entry.cycle,
            round: *round,
            bot,
        }),
        _ => None,
    })
}

fn entered_version(
    store: &Store,
    event: &Event,
    team: &str,
    history: &[HistoryEntry],
    chosen: Option<&ChosenUpload>,
) -> Result<Option<BotVersion>> {
    let cycle = store.last_cycle(&event.id)?;
    let Some(bot) = store.entrant(&event.id, cycle, team)? else {
        return Ok(None);
    };
    let last_round = match store.open_cycle(&event.id)? {
        Some(_) => u32::MAX,
        None => store.last_round(&event.id, cycle)?,
    };
    let is_substitute = substitutes(history, team).any(|ruling| {
        if ruling.cycle == cycle {
            ruling.round <= last_round
        } else {
            *ruling.bot == bot
        }
    });
    let upload = upload_of(&bot, store, event, chosen)?;
    Ok(if is_substitute {
        Some(BotVersion::Substitute { upload })
    } else if bot.uploaded {
        upload.map(|upload| BotVersion::Upload { upload })
    } else {
        Some(BotVersion::Folder)
    })
}

/// Which of its team's uploads `bot` is. A bot is known only by its hash, which is the same for a
/// file that was sent twice, so the `chosen` one is tried first.
fn upload_of(
    bot: &Entrant,
    store: &Store,
    event: &Event,
    chosen: Option<&ChosenUpload>,
) -> Result<Option<i64>> {
    if !bot.uploaded {
        return Ok(None);
    }
    let uploads = store.accepted_uploads(&event.terms.game, Some(&bot.id))?;
    let mut candidates = chosen.map(|it| &it.upload).into_iter().chain(&uploads);
    let found = candidates.find(|upload| upload.bot.hash == bot.hash);
    Ok(found.map(|found| found.id))
}
