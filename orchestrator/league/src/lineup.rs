//! Which version of its bot plays for one team in one event.

use jiff::Timestamp;
use mazearena_referee::bot::{Entrant, SnapshotStore};
use schemars::JsonSchema;
use serde::Serialize;

use crate::entrants::substitute_in_force;
use crate::error::Result;
use crate::event::Event;
use crate::format::TeamStatus;
use crate::hand_in::{ChosenUpload, HandIn, Purpose};
use crate::history::{HistoryAction, HistoryEntry, TeamStatuses};
use crate::ruling::is_start_requested;
use crate::snapshots::TeamFolders;
use crate::store::Store;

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
    Substitute,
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
        let chosen = chosen_upload(store, event, team)?;
        let has_had_substitute = substitutes(&history, team).next().is_some();
        let current = if has_had_substitute {
            current_bot(store, event, team, snapshots)?.map(|(_, version)| version)
        } else {
            let folders = TeamFolders::of(event, Some(store))?;
            own_version(&folders, team, chosen.as_ref())
        };
        Ok(Lineup {
            status: TeamStatuses::now(&history).of(team),
            has_cycle_to_come: has_cycle_to_come(store, event)?,
            is_cycle_under_way: store.is_under_way(&event.id)?,
            current,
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

    /// The uploads that play, have played or are next in line.
    pub fn upload_ids(&self) -> Vec<i64> {
        let mut ids = Vec::from_iter(self.chosen.as_ref().map(|chosen| chosen.upload.id));
        if let Some(BotVersion::Upload { upload }) = self.entered {
            ids.push(upload);
        }
        ids
    }
}

/// A snapshot of the bot that would play for `team` in a cycle that began now, if it has one.
pub(crate) fn current_bot(
    store: &Store,
    event: &Event,
    team: &str,
    snapshots: &SnapshotStore,
) -> Result<Option<(Entrant, BotVersion)>> {
    let chosen = chosen_upload(store, event, team)?;
    let folders = TeamFolders::of(event, Some(store))?;
    let version = own_version(&folders, team, chosen.as_ref());
    let Some(own) = folders.snapshot_team(team, chosen, snapshots)? else {
        return Ok(None);
    };
    store.note_bots(std::slice::from_ref(&own))?;
    let history = store.history(&event.id)?;
    Ok(match substitute_in_force(&history, &own) {
        Some(substitute) => Some((substitute.clone(), BotVersion::Substitute)),
        None => version.map(|version| (own, version)),
    })
}

fn chosen_upload(store: &Store, event: &Event, team: &str) -> Result<Option<ChosenUpload>> {
    HandIn::of(store, event)?.chosen_upload(store, team, Purpose::Play)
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
    if is_substitute {
        return Ok(Some(BotVersion::Substitute));
    }
    if !bot.uploaded {
        return Ok(Some(BotVersion::Folder));
    }
    // A cycle knows a bot only by its hash, which is the same for a file that was sent twice.
    let uploads = store.accepted_uploads(&event.terms.game, Some(team))?;
    let mut candidates = chosen.map(|it| &it.upload).into_iter().chain(&uploads);
    let found = candidates.find(|upload| upload.bot.hash == bot.hash);
    Ok(found.map(|found| BotVersion::Upload { upload: found.id }))
}
