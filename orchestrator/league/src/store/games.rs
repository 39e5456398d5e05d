//! The outside games that events have been played in, and the mending of one that has failed.

use mazearena_games::rules::Table;
use mazearena_games::{GameFacts, OutsideGame};
use mazearena_referee::rules::Rules;
use rusqlite::params;

use super::columns::{read_json, to_json};
use super::connection::Store;
use crate::error::Result;
use crate::event::{CycleSettings, Event};
use crate::history::HistoryAction;

/// One version of an outside game that the organiser has entered in the data folder.
pub struct StoredGame {
    pub facts: GameFacts,
    /// Those of its event's rules that said how to run it.
    pub host_rules: Table,
}

impl Store {
    /// The game that has `hash`, if an event file has named it. A team's snapshot is never one.
    pub fn game(&self, hash: &str) -> Result<Option<StoredGame>> {
        let select = "SELECT facts, host_rules FROM games WHERE hash = ?";
        self.select_optional(select, [hash], |row| {
            Ok(StoredGame {
                facts: read_json(row, 0)?,
                host_rules: read_json(row, 1)?,
            })
        })
    }

    /// Puts the files of the event's game among the snapshots, if it is an outside one.
    pub(super) fn keep_game_files(&self, event: &Event) -> Result<()> {
        if let Some(facts) = &event.terms.outside {
            self.snapshots().keep_game(OutsideGame::of(facts))?;
        }
        Ok(())
    }

    /// Notes the event's game, and has it play the rest of a cycle in which the game has failed.
    pub(super) fn save_game(&self, event: &Event) -> Result<()> {
        let Some(facts) = &event.terms.outside else {
            return Ok(());
        };
        let host_rules = Rules::host_rules(&event.terms.rules);
        let upsert = "INSERT OR REPLACE INTO games VALUES (?, ?, ?)";
        let values = params![facts.hash, to_json(facts), to_json(&host_rules)];
        self.connection.execute(upsert, values)?;

        let Some((number, mended)) = self.mended_cycle(event)? else {
            return Ok(());
        };
        let update = "UPDATE cycles SET terms = ?, has_game_failed = 0
                      WHERE event = ? AND number = ?";
        let values = params![to_json(&mended), event.id, number];
        self.connection.execute(update, values)?;
        let reason = format!("the game failed, and a mended one plays the rest of cycle {number}");
        tracing::info!(event = event.id, "{reason}");
        self.add_to_history(&event.id, &HistoryAction::RulesChanged, &reason)
    }

    /// Whether a cycle is open, and its game has hidden information.
    pub(crate) fn is_open_with_secrets(&self, event: &str, cycle: u32) -> Result<bool> {
        let select = "SELECT 1 FROM cycles
                      WHERE event = ? AND number = ? AND is_open AND terms ->> '$.outside.hidden'";
        self.exists(select, params![event, cycle])
    }

    pub(crate) fn note_game_failure(&self, event: &str, cycle: u32) -> Result<()> {
        let update = "UPDATE cycles SET has_game_failed = 1 WHERE event = ? AND number = ?";
        self.write(|| {
            self.connection.execute(update, params![event, cycle])?;
            Ok(())
        })
    }

    /// The open cycle's number, and its settings with the game and the rules that the event has now,
    /// if its game has failed and they have changed since. Otherwise no cycle's rules ever change.
    pub(crate) fn mended_cycle(&self, event: &Event) -> Result<Option<(u32, CycleSettings)>> {
        let select = "SELECT number, terms FROM cycles
                      WHERE event = ? AND is_open AND has_game_failed";
        let read = |row: &rusqlite::Row<'_>| Ok((row.get(0)?, read_json(row, 1)?));
        let Some((number, failed)) = self.select_optional(select, [&event.id], read)? else {
            return Ok(None);
        };
        let mended = CycleSettings {
            outside: event.terms.outside.clone(),
            rules: event.terms.rules.clone(),
            ..CycleSettings::clone(&failed)
        };
        let seats = &event.terms.game()?.description().seats;
        let is_same_game =
            event.terms.game == failed.game && seats.contains(&failed.format.seats());
        Ok((is_same_game && mended != failed).then_some((number, mended)))
    }
}
