//! Plays series in rounds, until every tier of every bot is finished.

use mazearena_league::commitment::GradingTerms;
use mazearena_league::event::{Event, Grading};
use mazearena_league::store::{GradedMatch, Store};
use mazearena_league::{Arena, LooseMatches, LooseResult, Result};
use mazearena_referee::bot::Entrant;
use mazearena_referee::log::{MatchResult, Status};
use mazearena_text::count;

use super::bots::{DistinctBot, fingerprint};
use super::cast::Cast;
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
                let seats = self.terms.rubric.tiers[tier].goal.seats();
                let key = Series::key_of(self.terms, bot, opponent.as_deref(), seats);
                match all.iter_mut().find(|series| series.key == key) {
                    Some(series) => series.tiers.push(tier),
                    None => all.push(Series::load(self.store, self.terms, key, index, tier)?),
                }
            }
        }
        Ok(all)
    }

    fn cast_of(&self, bots: &[DistinctBot]) -> Result<Cast<'_>> {
        Ok(Cast {
            event: self.event,
            terms: self.terms,
            game: self.event.terms.rules()?.0,
            rules: &self.grading.rules,
            maps: self.event.maps(),
            bots: bots.iter().map(|bot| bot.entrant.clone()).collect(),
            staff_bots: self.staff_bots.to_vec(),
        })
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
                None => {
                    let needed: Vec<&Series> = open.iter().map(|&index| &series[index]).collect();
                    cast.insert(self.cast_of(bots)?.ready_for(self.arena, &needed)?)
                }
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
        cast: &Cast<'_>,
        round: &[(usize, u32)],
        series: &mut [Series],
        report: &mut dyn FnMut(u64),
    ) -> Result<()> {
        let mut finished = Vec::new();
        let spec = |index: usize| {
            let (which, number) = round[index];
            cast.spec(&series[which], number)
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
            series[which].add(self.terms, number, &result);
        }
        Ok(())
    }
}

/// Each finished match comes after its series' index and its number.
fn warn_of_staff_forfeits(finished: &[(usize, u32, MatchResult)]) {
    let staff_bots = finished.iter().filter_map(|(_, number, result)| {
        let own_seat = MatchPlace::of(*number, result.players.len()).seat;
        result
            .rivals_of(own_seat)
            .find(|bot| bot.status == Status::Forfeited)
    });
    let failed: Vec<_> = staff_bots.collect();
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
