//! Plays series in rounds, until every tier of every bot is finished.

use std::sync::Arc;

use mazearena_games::Game;
use mazearena_games::random::derive_seed;
use mazearena_kit::parallel;
use mazearena_league::commitment::GradingTerms;
use mazearena_league::event::{Event, Grading};
use mazearena_league::store::{GradedMatch, Store};
use mazearena_league::{Arena, LooseMatches, LooseResult, Result};
use mazearena_referee::MatchSpec;
use mazearena_referee::bot::Entrant;
use mazearena_referee::log::{MatchResult, Status};
use mazearena_text::{BadInput, count};
use serde_json::Value;

use super::bots::{DistinctBot, fingerprint};
use super::findings::TierFindings;
use super::seeds::MatchPlace;
use super::sequential::TierState;
use super::series::Series;

/// A round has about this many matches for each one that can be played at once, so that few cores
/// wait for its last.
const MATCHES_PER_SLOT: usize = 8;

/// How far grading has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GradingProgress {
    pub played: u64,
    /// About how many matches there will be in all.
    pub total: u64,
}

/// What it takes to play an event's grading matches.
pub struct Player<'a> {
    pub arena: &'a Arena,
    pub store: &'a Store,
    pub event: &'a Event,
    pub grading: &'a Grading,
    pub terms: &'a GradingTerms,
    /// For each tier, unless it is of solo play.
    pub staff_bots: &'a [Option<Entrant>],
}

/// The bots as they are to be run, and what else a match's spec is made of.
struct Cast {
    game: &'static dyn Game,
    maps: Vec<Arc<Value>>,
    bots: Vec<Entrant>,
    staff_bots: Vec<Option<Entrant>>,
}

impl Player<'_> {
    /// Plays what is left, and returns each bot's findings for each tier. It returns `None` if the
    /// arena is cancelled first.
    pub fn settle(
        &self,
        bots: &[DistinctBot],
        report: &mut dyn FnMut(GradingProgress),
    ) -> Result<Option<Vec<Vec<TierFindings>>>> {
        let mut series = self.load_series(bots)?;
        let played = self.play_rounds(bots, &mut series, report);
        if self.arena.cancellation.is_cancelled() {
            return Ok(None);
        }
        played?;
        self.arena.close_loose(self.event);
        let findings_of = |bot| self.findings_of(bot, &series);
        Ok(Some((0..bots.len()).map(findings_of).collect()))
    }

    fn load_series(&self, bots: &[DistinctBot]) -> Result<Vec<Series>> {
        let mut all: Vec<Series> = Vec::new();
        for (tier, staff_bot) in self.staff_bots.iter().enumerate() {
            let opponent = staff_bot
                .as_ref()
                .map(|bot| fingerprint(bot, &self.arena.snapshots))
                .transpose()?;
            for (index, bot) in bots.iter().enumerate() {
                let key = Series::key_of(self.terms, bot, opponent.as_deref());
                match all.iter_mut().find(|series| series.key == key) {
                    Some(series) => series.tiers.push(tier),
                    None => all.push(Series::load(self.store, self.terms, key, index, tier)?),
                }
            }
        }
        Ok(all)
    }

    fn findings_of(&self, bot: usize, series: &[Series]) -> Vec<TierFindings> {
        let mut findings = Vec::new();
        for tier in 0..self.staff_bots.len() {
            let is_its_own = |one: &&Series| one.bot == bot && one.tiers.contains(&tier);
            for one in series.iter().filter(is_its_own) {
                if let TierState::Finished(outcome) = one.state_of(self.terms, tier) {
                    let series = one.key.clone();
                    findings.push(TierFindings { series, outcome });
                }
            }
        }
        findings
    }

    fn play_rounds(
        &self,
        bots: &[DistinctBot],
        series: &mut [Series],
        report: &mut dyn FnMut(GradingProgress),
    ) -> Result<()> {
        let mut cast = None;
        while !self.arena.cancellation.is_cancelled() {
            let left: Vec<u32> = series
                .iter()
                .map(|one| one.matches_left(self.terms))
                .collect();
            let open: Vec<usize> = (0..series.len()).filter(|&index| left[index] > 0).collect();
            if open.is_empty() {
                break;
            }
            let cast = match &cast {
                Some(cast) => cast,
                None => cast.insert(self.prepare(bots, open.iter().map(|&index| &series[index]))?),
            };
            let least = (MATCHES_PER_SLOT * self.arena.slots(self.event)).div_ceil(open.len());
            let played: u64 = series.iter().map(|one| u64::from(one.played())).sum();
            let mut progress = GradingProgress {
                played,
                total: played,
            };
            let mut round = Vec::new();
            for index in open {
                let numbers = series[index].next_numbers(least as u32, self.terms.rubric.max_pairs);
                progress.total += u64::from(left[index]).max(numbers.len() as u64);
                round.extend(numbers.into_iter().map(|number| (index, number)));
            }
            report(progress);
            self.play_round(cast, &round, series, &mut |stored| {
                progress.played += stored;
                report(progress);
            })?;
        }
        Ok(())
    }

    /// Each match of `round` is a series' index and a number in that series.
    fn play_round(
        &self,
        cast: &Cast,
        round: &[(usize, u32)],
        series: &mut [Series],
        report: &mut dyn FnMut(u64),
    ) -> Result<()> {
        let mut finished = Vec::new();
        let rules = &self.grading.rules;
        let terms = self.terms;
        let spec = |index: usize| {
            let (which, number) = round[index];
            let one = &series[which];
            let place = MatchPlace::of(number, one.seats);
            let seed = place.seed(terms);
            let mut bots = Vec::from_iter(cast.staff_bots[one.tiers[0]].clone());
            bots.insert(place.seat, cast.bots[one.bot].clone());
            MatchSpec {
                game: cast.game,
                rules: rules.clone(),
                map: cast.map(place.map_index(terms), seed, one.seats),
                seed,
                bots,
            }
        };
        let matches = LooseMatches {
            event: self.event,
            size: round.len(),
            spec: &spec,
        };
        self.arena.play_loose(&matches, &mut |results| {
            let stored = results.len() as u64;
            self.store.write(|| {
                for result in results {
                    let (which, number) = round[result.index];
                    let graded = graded_match(&series[which], number, result);
                    self.store.add_graded_match(&self.event.id, &graded)?;
                    finished.push((which, number, graded.result));
                }
                Ok(())
            })?;
            report(stored);
            Ok(())
        })?;
        warn_of_staff_forfeits(&finished);
        for (which, number, result) in finished {
            series[which].add(terms, number, &result);
        }
        Ok(())
    }

    /// Finds how to run the bots that the `open` series need, and builds them.
    fn prepare<'s>(
        &self,
        bots: &[DistinctBot],
        open: impl Iterator<Item = &'s Series>,
    ) -> Result<Cast> {
        let mut cast = Cast {
            game: self.event.terms.rules()?.0,
            maps: self.event.maps(),
            bots: bots.iter().map(|bot| bot.entrant.clone()).collect(),
            staff_bots: self.staff_bots.to_vec(),
        };
        let (mut needed_bots, mut needed_tiers): (Vec<usize>, Vec<usize>) =
            open.map(|series| (series.bot, series.tiers[0])).unzip();
        for needed in [&mut needed_bots, &mut needed_tiers] {
            needed.sort_unstable();
            needed.dedup();
        }
        for tier in needed_tiers {
            if let Some(bot) = cast.staff_bots[tier].take() {
                let ready = self.make_ready(&[self.event.configure_bot(bot)])?.remove(0);
                self.check_staff_bot(&cast, tier, &ready)?;
                cast.staff_bots[tier] = Some(ready);
            }
        }
        let entrants: Vec<Entrant> = needed_bots
            .iter()
            .map(|&bot| cast.bots[bot].clone())
            .collect();
        for (bot, ready) in needed_bots.into_iter().zip(self.make_ready(&entrants)?) {
            cast.bots[bot] = ready;
        }
        Ok(cast)
    }

    /// A build that fails is its bot's forfeit later. Workers make their own.
    fn make_ready(&self, bots: &[Entrant]) -> Result<Vec<Entrant>> {
        let arena = self.arena;
        let rules = &self.grading.rules;
        let bots = arena.prepare(self.event, bots)?;
        if arena.fleet().is_none() {
            parallel::try_map(&bots, self.event.concurrency, |bot| {
                arena
                    .snapshots
                    .build(&arena.host, bot, rules, &arena.cancellation)
            })?;
        }
        Ok(bots)
    }

    /// A staff bot that can't play would hand every team the tier. It plays itself once, on a seed of
    /// its own.
    fn check_staff_bot(&self, cast: &Cast, tier: usize, bot: &Entrant) -> Result<()> {
        let seed = derive_seed(0, &format!("{}/trial", self.terms.seed_key));
        let spec = MatchSpec {
            game: cast.game,
            rules: self.grading.rules.clone(),
            map: cast.map((!cast.maps.is_empty()).then_some(0), seed, 2),
            seed,
            bots: vec![bot.clone(); 2],
        };
        let trial = LooseMatches {
            event: self.event,
            size: 1,
            spec: &|_| spec.clone(),
        };
        let mut players = Vec::new();
        self.arena.play_loose(&trial, &mut |mut results| {
            players = results.remove(0).played.result.players;
            Ok(())
        })?;
        let Some(failed) = players
            .iter()
            .find(|player| player.status == Status::Forfeited)
        else {
            return Ok(());
        };
        let name = self.terms.rubric.tiers[tier]
            .goal
            .against()
            .unwrap_or_default();
        let cause = format!(
            "the staff bot `{name}` forfeits a trial match: {}. `mazearena check` on it says more",
            failed.reason.as_deref().unwrap_or_default()
        );
        Err(BadInput::at(&self.event.path, cause).into())
    }
}

impl Cast {
    /// One of the event's maps, or else the one that `seed` generates.
    fn map(&self, index: Option<usize>, seed: u64, seats: usize) -> Arc<Value> {
        match index {
            Some(index) => self.maps[index].clone(),
            None => Arc::new(self.game.generate_map(seed, seats)),
        }
    }
}

/// Each finished match comes after its series' index and its number.
fn warn_of_staff_forfeits(finished: &[(usize, u32, MatchResult)]) {
    let staff_bots = finished.iter().filter_map(|(_, number, result)| {
        let own_seat = MatchPlace::of(*number, result.players.len()).seat;
        result.players.get(1 - own_seat)
    });
    let failed: Vec<_> = staff_bots
        .filter(|bot| bot.status == Status::Forfeited)
        .collect();
    if let Some(first) = failed.first() {
        tracing::warn!(
            "staff bots have forfeited {}, which the teams win. {}: {}",
            count(failed.len(), "more match"),
            first.id,
            first.reason.as_deref().unwrap_or_default()
        );
    }
}

fn graded_match(series: &Series, number: u32, result: LooseResult) -> GradedMatch {
    let seat = MatchPlace::of(number, series.seats).seat;
    GradedMatch {
        series: series.key.clone(),
        number,
        stderr: result
            .played
            .stderr
            .into_iter()
            .nth(seat)
            .unwrap_or_default(),
        result: result.played.result,
        log: result.log,
    }
}
