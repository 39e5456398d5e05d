//! Everything that fixes a match.

use std::sync::Arc;

use mazearena_games::text::count;
use mazearena_games::{Game, Opening, Play};
use serde_json::Value;

use crate::bot::Entrant;
use crate::input::BadInput;
use crate::rules::Rules;

/// A self-contained description of a match: playing it needs only this and the bots' snapshots.
#[derive(Clone)]
pub struct Spec {
    /// The game.
    pub game: &'static dyn Game,
    /// The referee's rules and the game's.
    pub rules: Rules,
    /// The whole map.
    pub map: Arc<Value>,
    /// The source of all randomness. Bots never learn it.
    pub seed: u64,
    /// The bots, in seat order.
    pub bots: Vec<Entrant>,
}

impl Spec {
    /// Sets the game up, which shows whether the map suits this many bots.
    pub fn open(&self) -> Result<Box<dyn Play>, BadInput> {
        let names: Vec<String> = self.bots.iter().map(|bot| bot.name.clone()).collect();
        open(
            self.game,
            Opening {
                map: &self.map,
                rules: &self.rules.table,
                seed: self.seed,
                names: &names,
            },
        )
    }

    /// Checks that `game` can seat that many bots.
    pub fn check_seats(game: &dyn Game, bots: usize) -> Result<(), BadInput> {
        let (least, most) = game.seats().into_inner();
        let takes = if least == most {
            count(most, "bot")
        } else {
            format!("{least} to {most} bots")
        };
        let refusal = || BadInput(format!("{} takes {takes}, not {bots}", game.name()));
        game.seats()
            .contains(&bots)
            .then_some(())
            .ok_or_else(refusal)
    }
}

pub(crate) fn open(game: &dyn Game, opening: Opening<'_>) -> Result<Box<dyn Play>, BadInput> {
    Spec::check_seats(game, opening.names.len())?;
    game.start(opening).map_err(|error| BadInput(error.0))
}
