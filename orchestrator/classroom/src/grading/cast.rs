//! Makes the bots of grading matches ready, and gives each match its spec.

use std::collections::BTreeSet;
use std::sync::Arc;

use mazearena_games::Game;
use mazearena_games::random::derive_seed;
use mazearena_kit::parallel;
use mazearena_league::commitment::GradingTerms;
use mazearena_league::event::Event;
use mazearena_league::{Arena, LooseMatches, Result};
use mazearena_referee::MatchSpec;
use mazearena_referee::bot::Entrant;
use mazearena_referee::log::Status;
use mazearena_referee::rules::Rules;
use mazearena_text::BadInput;
use serde_json::Value;

use super::seeds::MatchPlace;
use super::series::Series;

/// The bots of an event's grading matches, and what else their specs are made of.
pub struct Cast<'a> {
    pub event: &'a Event,
    pub terms: &'a GradingTerms,
    pub game: &'static dyn Game,
    pub rules: &'a Rules,
    pub maps: Vec<Arc<Value>>,
    /// The distinct bots that are graded.
    pub bots: Vec<Entrant>,
    /// For each tier, unless it is of solo play.
    pub staff_bots: Vec<Option<Entrant>>,
}

impl<'a> Cast<'a> {
    /// Finds how to run the bots that the `needed` series have, and builds them.
    pub fn ready_for(mut self, arena: &Arena, needed: &[&Series]) -> Result<Cast<'a>> {
        let tiers: BTreeSet<usize> = needed.iter().map(|series| series.tiers[0]).collect();
        for tier in tiers {
            if let Some(bot) = self.staff_bots[tier].take() {
                let configured = self.event.configure_bot(bot);
                let ready = self.make_ready(arena, &[configured])?.remove(0);
                self.check_staff_bot(arena, tier, &ready)?;
                self.staff_bots[tier] = Some(ready);
            }
        }
        let indexes: BTreeSet<usize> = needed.iter().map(|series| series.bot).collect();
        let bots: Vec<Entrant> = indexes.iter().map(|&bot| self.bots[bot].clone()).collect();
        for (index, ready) in indexes.into_iter().zip(self.make_ready(arena, &bots)?) {
            self.bots[index] = ready;
        }
        Ok(self)
    }

    /// The match of `series` that has `number`.
    pub fn spec(&self, series: &Series, number: u32) -> MatchSpec {
        let place = MatchPlace::of(number, series.seats);
        let staff_bot = self.staff_bots[series.tiers[0]].iter();
        let mut bots = Vec::from_iter(staff_bot.cycle().take(series.seats - 1).cloned());
        bots.insert(place.seat, self.bots[series.bot].clone());
        self.spec_on(place.seed(self.terms), place.map_index(self.terms), bots)
    }

    /// Without a `map_index`, the map is generated from the seed.
    fn spec_on(&self, seed: u64, map_index: Option<usize>, bots: Vec<Entrant>) -> MatchSpec {
        let map = match map_index {
            Some(index) => self.maps[index].clone(),
            None => Arc::new(self.game.generate_map(seed, bots.len())),
        };
        MatchSpec {
            game: self.game,
            rules: self.rules.clone(),
            map,
            seed,
            bots,
            has_public_log: false,
        }
    }

    /// A build that fails is its bot's forfeit later. Workers make their own.
    fn make_ready(&self, arena: &Arena, bots: &[Entrant]) -> Result<Vec<Entrant>> {
        let bots = arena.prepare(self.event, bots)?;
        if arena.fleet().is_none() {
            let snapshots = &arena.snapshots;
            parallel::try_map(&bots, self.event.concurrency, |bot| {
                snapshots.build(&arena.host, bot, self.rules, &arena.cancellation)
            })?;
        }
        Ok(bots)
    }

    /// A staff bot that can't play would hand every team the tier. It plays itself once, on a seed of
    /// its own.
    fn check_staff_bot(&self, arena: &Arena, tier: usize, bot: &Entrant) -> Result<()> {
        let seed = derive_seed(0, &format!("{}/trial", self.terms.seed_key));
        let first_map = (!self.maps.is_empty()).then_some(0);
        let goal = &self.terms.rubric.tiers[tier].goal;
        let trial = LooseMatches {
            event: self.event,
            size: 1,
            spec: &|_| self.spec_on(seed, first_map, vec![bot.clone(); goal.seats()]),
        };
        let mut players = Vec::new();
        arena.play_loose(&trial, &mut |mut results| {
            players = results.remove(0).played.result.players;
            Ok(())
        })?;
        players.retain(|player| player.status == Status::Forfeited);
        let Some(failed) = players.first() else {
            return Ok(());
        };
        let cause = format!(
            "the staff bot `{}` forfeits a trial match: {}. `mazearena check` on it says more",
            goal.against().unwrap_or_default(),
            failed.reason.as_deref().unwrap_or_default()
        );
        Err(BadInput::at(&self.event.path, cause).into())
    }
}
