//! Who would play in a cycle that began now, and with which bot.

use mazearena_referee::bot::{Entrant, SnapshotStore};

use crate::error::Result;
use crate::event::{Event, MAX_TEAMS};
use crate::format::TeamStatus;
use crate::hand_in::{HandIn, Purpose};
use crate::history::{HistoryAction, HistoryEntry, TeamStatuses};
use crate::snapshots::TeamFolders;
use crate::store::{RosterTeam, Store};

/// The teams that are in, each with its substitute if one still stands. Snapshots of their folders
/// go to `snapshots`.
pub(crate) fn current_entrants(
    store: &Store,
    event: &Event,
    snapshots: &SnapshotStore,
) -> Result<Vec<Entrant>> {
    let history = store.history(&event.id)?;
    let uploads = HandIn::of(store, event)?.chosen_uploads(store, Purpose::Play)?;
    let mut entrants = TeamFolders::of(event, Some(store))?.snapshot_all(uploads, snapshots)?;
    if event.uploads.is_some() {
        name_from_roster(&mut entrants, store.teams()?);
    }
    let statuses = TeamStatuses::now(&history);
    entrants.retain(|entrant| statuses.of(&entrant.id) == TeamStatus::Active);
    entrants.truncate(MAX_TEAMS);
    for entrant in &mut entrants {
        if let Some(substitute) = substitute_in_force(&history, entrant) {
            *entrant = substitute.clone();
        }
    }
    Ok(entrants)
}

/// Gives its name on the roster to each team that has no other.
pub(crate) fn name_from_roster(entrants: &mut [Entrant], roster: Vec<RosterTeam>) {
    for team in roster {
        let unnamed = entrants
            .iter_mut()
            .find(|entrant| entrant.id == team.id && entrant.name == team.id);
        if let Some(entrant) = unnamed {
            entrant.name = team.name;
        }
    }
}

/// The team's latest substitute, unless the team has changed its own bot since.
pub(crate) fn substitute_in_force<'a>(
    history: &'a [HistoryEntry],
    own: &Entrant,
) -> Option<&'a Entrant> {
    for entry in history.iter().rev() {
        if let HistoryAction::Substitute {
            team,
            bot,
            replaces,
            ..
        } = &entry.act
            && *team == own.id
        {
            return if *replaces == own.hash {
                Some(bot)
            } else {
                None
            };
        }
    }
    None
}
