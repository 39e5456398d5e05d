//! One bot's matches against one opponent. Every tier that has that opponent reads the same series,
//! as far as it needs to.

use std::collections::BTreeMap;

use mazearena_games::json::tree;
use mazearena_league::Result;
use mazearena_league::commitment::GradingTerms;
use mazearena_league::store::Store;
use mazearena_referee::log::MatchResult;
use sha2::{Digest, Sha256};

use super::bots::DistinctBot;
use super::seeds::{MatchPlace, by_seed, value_of};
use super::sequential::{SeedResult, TierState, judge};

/// No tier is settled in fewer seeds.
const FIRST_SEEDS: u32 = 8;
/// A round adds at least this part to an open series. A larger part would play more matches past
/// the one that settles a tier, and a smaller one would leave cores idle between more rounds.
const GROWTH: u32 = 10;

pub struct Series {
    /// What it is stored under.
    pub key: String,
    /// The index of the bot that is graded.
    pub bot: usize,
    /// The indexes of the tiers that read it.
    pub tiers: Vec<usize>,
    pub seats: usize,
    /// By number. A run that was cut short may have left gaps.
    results: BTreeMap<u32, SeedResult>,
}

impl Series {
    /// The name of the series of `bot` against the opponent that has that fingerprint. It depends
    /// on nothing in the rubric, so a change of lines or marks plays nothing again.
    pub fn key_of(
        terms: &GradingTerms,
        bot: &DistinctBot,
        opponent: Option<&str>,
        seats: usize,
    ) -> String {
        let game = terms.game_hash.as_ref().unwrap_or(&terms.game);
        let matches = (game, terms.rules_version, &terms.rules, &terms.maps);
        let bots = (&bot.fingerprint, bot.regrades, opponent);
        let mut described = tree((&terms.seed_key, matches, bots)).to_string();
        if seats > 2 {
            described += &format!(" with {seats} seats");
        }
        hex::encode(Sha256::digest(described))
    }

    /// The series with what has been played of it.
    pub fn load(
        store: &Store,
        terms: &GradingTerms,
        key: String,
        bot: usize,
        tier: usize,
    ) -> Result<Series> {
        let stored = store.graded_results(&key)?;
        let mut series = Series {
            key,
            bot,
            tiers: vec![tier],
            seats: terms.rubric.tiers[tier].goal.seats(),
            results: BTreeMap::new(),
        };
        for (number, result) in stored {
            series.add(terms, number, &result);
        }
        Ok(series)
    }

    pub fn add(&mut self, terms: &GradingTerms, number: u32, result: &MatchResult) {
        let seat = MatchPlace::of(number, self.seats).seat;
        self.results
            .insert(number, value_of(terms.points, result, seat));
    }

    pub fn played(&self) -> u32 {
        self.results.len() as u32
    }

    /// The results up to the first gap.
    fn unbroken(&self) -> Vec<SeedResult> {
        let numbered = (0..).zip(&self.results);
        numbered
            .take_while(|(expected, (number, _))| expected == *number)
            .map(|(_, (_, result))| *result)
            .collect()
    }

    pub fn state_of(&self, terms: &GradingTerms, tier: usize) -> TierState {
        let rubric = &terms.rubric;
        let results = self.unbroken();
        let seeds = by_seed(&results, self.seats);
        judge(&rubric.tiers[tier].goal, rubric.max_pairs, seeds)
    }

    /// About how many more matches it needs. It is 0 only if every one of its tiers is finished.
    pub fn matches_left(&self, terms: &GradingTerms) -> u32 {
        let left_for = |&tier: &usize| match self.state_of(terms, tier) {
            TierState::Finished(_) => 0,
            TierState::Open { likely_seeds } => {
                let likely = likely_seeds * self.seats as u32;
                likely.saturating_sub(self.played()).max(1)
            }
        };
        self.tiers.iter().map(left_for).max().unwrap_or(0)
    }

    /// The numbers of the matches to play in the next round, which is of at least `least` matches
    /// unless that would pass `max_seeds`.
    pub fn next_numbers(&self, least: u32, max_seeds: u32) -> Vec<u32> {
        let seats = self.seats as u32;
        let seeds = self.unbroken().len() as u32 / seats;
        let wanted = seeds_after_round(seeds).max(seeds + least.div_ceil(seats));
        let numbers = seeds * seats..wanted.min(max_seeds) * seats;
        numbers
            .filter(|number| !self.results.contains_key(number))
            .collect()
    }
}

/// How many seeds an open series has after a round that begins with `seeds`.
pub fn seeds_after_round(seeds: u32) -> u32 {
    (seeds + (seeds / GROWTH).max(2)).max(FIRST_SEEDS)
}
