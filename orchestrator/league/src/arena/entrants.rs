//! Who plays in a cycle that begins now, and with which bot.

use mazearena_referee::bot::Entrant;

use super::data_folder::Arena;
use super::seeding;
use crate::error::Result;
use crate::event::{Event, MAX_TEAMS};
use crate::format::TeamStatus;
use crate::history::{HistoryAction, HistoryEntry, TeamStatuses};
use crate::snapshots::{snapshot_all, snapshot_team};
use crate::store::{RosterTeam, Store};

impl Arena {
    /// The bot that would play for `team` if a cycle began now, rulings aside: a snapshot of the
    /// newer of its folder and its upload, with the team's settings. `None` if it has neither.
    pub fn current_bot(&self, store: &Store, event: &Event, team: &str) -> Result<Option<Entrant>> {
        let uploads = store.latest_accepted_uploads(event)?;
        snapshot_team(event, team, uploads, &self.snapshots)
    }

    /// The teams that are in, in seeding order, each with its substitute if one still stands.
    pub(super) fn entrants(&self, store: &Store, event: &Event) -> Result<Vec<Entrant>> {
        let history = store.history(&event.id)?;
        let uploads = store.latest_accepted_uploads(event)?;
        let mut entrants = snapshot_all(event, uploads, &self.snapshots)?;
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
        seeding::sort(&mut entrants, store, event)?;
        Ok(entrants)
    }
}

/// Gives its name on the roster to each team that has no other.
fn name_from_roster(entrants: &mut [Entrant], roster: Vec<RosterTeam>) {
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
fn substitute_in_force<'a>(history: &'a [HistoryEntry], own: &Entrant) -> Option<&'a Entrant> {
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
