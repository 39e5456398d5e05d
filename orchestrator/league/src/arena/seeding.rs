//! The event file's `seeding`: an order of teams that is taken from earlier standings.

use std::path::Path;

use mazearena_referee::bot::Entrant;
use mazearena_text::{BadInput, MAX_MAP_BYTES, json_error, read_text};
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::event::Event;
use crate::standings::Standings;
use crate::store::{Audience, Store};

/// What seeding needs of a saved `standings --json`.
#[derive(Deserialize)]
struct SavedStandings {
    standings: Vec<SavedRow>,
}

#[derive(Deserialize)]
struct SavedRow {
    id: String,
}

/// Puts `entrants` in the order that the event's `seeding` gives, if it has one. Teams that are not
/// in that order come last.
pub(super) fn sort(entrants: &mut [Entrant], store: &Store, event: &Event) -> Result<()> {
    let Some(source) = &event.seeding else {
        return Ok(());
    };
    let order = if source.to_lowercase().ends_with(".json") {
        order_in_file(&event.entry_list.base.join(source))
    } else {
        order_in_event(store, source.trim_end_matches(".toml"))
    };
    let ids = match order {
        Ok(ids) => ids,
        Err(Error::Organiser(cause)) => {
            return Err(BadInput::at(&event.path, format!("`seeding`: {cause}")).into());
        }
        Err(other) => return Err(other),
    };
    entrants.sort_by_key(|entrant| {
        let place = ids.iter().position(|id| *id == entrant.id);
        place.unwrap_or(usize::MAX)
    });
    Ok(())
}

/// Teams' ids, best first.
fn order_in_file(path: &Path) -> Result<Vec<String>> {
    let text = read_text(path, MAX_MAP_BYTES)?;
    let saved: SavedStandings = serde_json::from_str(&text)
        .map_err(|error| BadInput::at(path, json_error::describe(&error)))?;
    Ok(saved.standings.into_iter().map(|row| row.id).collect())
}

/// Teams' ids, best first.
fn order_in_event(store: &Store, id: &str) -> Result<Vec<String>> {
    let event = store.event(Some(id))?;
    if event.is_staged {
        let public = store.open_for_organiser()?.seen_by(Audience::Public);
        if public.is_under_way(id)? {
            return Err(Error::organiser(format!(
                "{id} is staged, and its order would give its results away; show it first"
            )));
        }
    }
    let rows = Standings::of(store, &event)?.standings;
    Ok(rows.into_iter().map(|row| row.id).collect())
}
