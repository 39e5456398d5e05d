//! Who would play in a cycle that began now, and with which bot.

use mazearena_referee::bot::{Entrant, SnapshotStore};

use crate::error::Result;
use crate::event::{Event, MAX_TEAMS};
use crate::format::TeamStatus;
use crate::hand_in::{HandIn, Purpose};
use crate::history::TeamStatuses;
use crate::snapshots::TeamFolders;
use crate::store::{RosterTeam, Store};
use crate::substitutes::Substitutes;

/// The teams that are in, each with its substitute if one still stands. Snapshots of their folders
/// go to `snapshots`.
pub(crate) fn current_entrants(
    store: &Store,
    event: &Event,
    snapshots: &SnapshotStore,
) -> Result<Vec<Entrant>> {
    let history = store.history(&event.id)?;
    let uploads = HandIn::of(store, event)?.chosen_uploads(store, Purpose::Play)?;
    let folders = TeamFolders::of(event, Some(store))?;
    let mut entrants = folders.snapshot_all(uploads.clone(), snapshots)?;
    if event.uploads.is_some() {
        name_from_roster(&mut entrants, store.teams()?);
    }
    let statuses = TeamStatuses::now(&history);
    entrants.retain(|entrant| statuses.of(&entrant.id) == TeamStatus::Active);
    entrants.truncate(MAX_TEAMS);
    let substitutes = Substitutes {
        history: &history,
        folders: &folders,
        uploads: &uploads,
        purpose: Purpose::Play,
    };
    for entrant in &mut entrants {
        if let Some(substitute) = substitutes.in_force(entrant) {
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
