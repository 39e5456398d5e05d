//! Gives each match of a cycle its seed and its map.

use std::sync::Arc;

use mazearena_games::Game;
use mazearena_games::random::derive_seed;
use mazearena_referee::MatchSpec;
use mazearena_referee::bot::Entrant;
use mazearena_referee::rules::Rules;
use mazearena_text::BadInput;
use serde_json::Value;

use crate::event::CycleSettings;
use crate::format::Slot;

/// Makes the specs of one cycle's matches.
pub(crate) struct SpecMaker {
    pub game: &'static dyn Game,
    pub rules: Rules,
    settings: CycleSettings,
    cycle: u32,
    /// With none, each match's map is generated from its seed.
    maps: Vec<Arc<Value>>,
}

impl SpecMaker {
    pub fn new(
        settings: &CycleSettings,
        cycle: u32,
        maps: Vec<Arc<Value>>,
    ) -> Result<SpecMaker, BadInput> {
        let (game, rules) = settings.rules()?;
        Ok(SpecMaker {
            game,
            rules,
            settings: settings.clone(),
            cycle,
            maps,
        })
    }

    pub fn spec(&self, slot: Slot, bots: Vec<Entrant>) -> MatchSpec {
        let seed = self.seed(slot);
        let map = match self.map_from_file(slot) {
            Some(map) => map,
            None => Arc::new(self.game.generate_map(seed, bots.len())),
        };
        MatchSpec {
            game: self.game,
            rules: self.rules.clone(),
            map,
            seed,
            bots,
        }
    }

    /// Each pair has its own seed, except that in solo play every team gets the same.
    fn seed(&self, slot: Slot) -> u64 {
        let secret = self.settings.secret.as_deref().unwrap_or_default();
        let cycle = self.cycle;
        let round = slot.round;
        let pairing = if self.settings.format.kind.is_solo() {
            0
        } else {
            slot.pairing
        };
        let pair = slot.pair();
        let label = format!("{secret}/cycle {cycle}/round {round}/pairing {pairing}/pair {pair}");
        derive_seed(self.settings.seed, &label)
    }

    /// Maps take turns from seed to seed, and each cycle starts one map further on.
    fn map_from_file(&self, slot: Slot) -> Option<Arc<Value>> {
        if self.maps.is_empty() {
            return None;
        }
        let format = &self.settings.format;
        let earlier_seeds = if format.kind.is_solo() {
            slot.round - 1
        } else {
            (slot.round - 1) * format.pairs + slot.pair()
        };
        let turn = (earlier_seeds + self.cycle - 1) as usize;
        Some(self.maps[turn % self.maps.len()].clone())
    }
}
