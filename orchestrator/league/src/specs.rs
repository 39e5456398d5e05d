//! Gives each match of a cycle its seed and its map.

use std::sync::Arc;

use mazearena_games::Game;
use mazearena_games::random::derive_seed;
use mazearena_referee::bot::Entrant;
use mazearena_referee::rules::Rules;
use mazearena_referee::{MapGenerator, MatchSpec};
use mazearena_text::BadInput;
use serde_json::Value;

use crate::event::{CycleSettings, SeedScheme};
use crate::format::Slot;

/// Makes the specs of one cycle's matches.
pub(crate) struct SpecMaker {
    pub game: &'static dyn Game,
    pub rules: Rules,
    settings: CycleSettings,
    event: String,
    cycle: u32,
    /// With none, each match's map is generated from its seed.
    maps: Vec<Arc<Value>>,
    generator: MapGenerator,
}

impl SpecMaker {
    pub fn new(
        settings: &CycleSettings,
        event: &str,
        cycle: u32,
        maps: Vec<Arc<Value>>,
    ) -> Result<SpecMaker, BadInput> {
        let (game, rules) = settings.rules()?;
        Ok(SpecMaker {
            game,
            rules,
            settings: settings.clone(),
            event: event.into(),
            cycle,
            maps,
            generator: MapGenerator::default(),
        })
    }

    pub fn spec(&self, slot: Slot, bots: Vec<Entrant>) -> MatchSpec {
        let seed = self.seed_of(slot);
        let map = match self.map_from_file(self.slot_for_seed(slot)) {
            Some(map) => map,
            None => self.generator.map(self.game, seed, bots.len()),
        };
        MatchSpec {
            game: self.game,
            rules: self.rules.clone(),
            map,
            seed,
            bots,
            has_public_log: true,
        }
    }

    pub fn seed_of(&self, slot: Slot) -> u64 {
        self.seed(self.slot_for_seed(slot))
    }

    /// The slot whose seed and map `slot` is played on.
    fn slot_for_seed(&self, slot: Slot) -> Slot {
        let settings = &self.settings;
        if settings.seed_scheme.has_common_pairs(settings.format.kind) {
            Slot::new(1, 1, slot.number)
        } else {
            slot
        }
    }

    /// What makes the seeds hard to guess, and different from those of any other event that has the
    /// same secret.
    fn secret(&self) -> String {
        match (&self.settings.secret, self.settings.seed_scheme) {
            (None, _) => String::new(),
            (Some(secret), SeedScheme::V1) => secret.clone(),
            (Some(secret), SeedScheme::V2) => format!("{secret}/event {}", self.event),
        }
    }

    /// Each pair has its own seed, except that in solo play every team gets the same.
    fn seed(&self, slot: Slot) -> u64 {
        let secret = self.secret();
        let cycle = self.cycle;
        let round = slot.round;
        let pairing = if self.settings.format.kind.is_solo() {
            0
        } else {
            slot.pairing
        };
        let pair = slot.pair(self.settings.format.seats());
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
            (slot.round - 1) * format.pairs + slot.pair(format.seats())
        };
        let turn = (earlier_seeds + self.cycle - 1) as usize;
        Some(self.maps[turn % self.maps.len()].clone())
    }
}
