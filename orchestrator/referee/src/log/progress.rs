//! A match so far. The live match, the replay and the verifier all advance it with the same function.

use std::sync::Arc;
use std::time::Duration;

use mazearena_games::{Digest, Effect, Opening, Play, Registry, priority};
use mazearena_text::BadInput;

use super::times::Histogram;
use super::{Fault, FaultCounts, FaultKind, Forfeit, Header, MatchResult, Player, Status, Step};
use crate::rules::{Order, Rules};

/// One seat's running totals.
#[derive(Clone, Debug, Default)]
struct Tally {
    actions: u64,
    faults: FaultCounts,
    times: Histogram,
    bank: Duration,
    missed_in_a_row: u64,
    forfeit: Option<Forfeit>,
    /// Its transport has no `ready`, so its start-up falls in step 1.
    starts_in_step_one: bool,
}

/// The game's state and the referee's totals after some number of steps.
pub struct Progress {
    header: Arc<Header>,
    rules: Arc<Rules>,
    play: Box<dyn Play>,
    next_step: u64,
    digest: Digest,
    tallies: Vec<Tally>,
    effects: Vec<Effect>,
}

impl Clone for Progress {
    fn clone(&self) -> Progress {
        Progress {
            header: self.header.clone(),
            rules: self.rules.clone(),
            play: self.play.duplicate(),
            tallies: self.tallies.clone(),
            effects: self.effects.clone(),
            ..*self
        }
    }
}

impl Progress {
    /// Sets up the match that a log's header describes.
    pub(crate) fn of_log(header: Header, games: &Registry) -> Result<Progress, BadInput> {
        let game = games
            .find_version(&header.game, header.rules_version)
            .map_err(BadInput)?;
        let rules = Rules::read(game, &header.rules).map_err(|error| BadInput(error.message))?;
        let names: Vec<String> = header.bots.iter().map(|bot| bot.name.clone()).collect();
        let opening = Opening {
            map: &header.map,
            rules: &rules.table,
            seed: header.seed,
            names: &names,
        };
        let play = crate::spec::open(game, opening)?;
        Ok(Progress::new(header, rules, play))
    }

    pub(crate) fn new(header: Header, rules: Rules, play: Box<dyn Play>) -> Progress {
        let tallies = header.bots.iter().map(|bot| Tally {
            bank: rules.bank,
            starts_in_step_one: ["files", "once"].contains(&bot.transport.as_str()),
            ..Tally::default()
        });
        Progress {
            tallies: tallies.collect(),
            effects: vec![Effect::Done; header.bots.len()],
            header: Arc::new(header),
            rules: Arc::new(rules),
            play,
            next_step: 0,
            digest: Digest::default(),
        }
    }

    /// The log's header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The game's state.
    pub fn play(&self) -> &dyn Play {
        &*self.play
    }

    /// How many steps have been played.
    pub fn steps(&self) -> u64 {
        self.next_step.saturating_sub(1)
    }

    pub(crate) fn next_step(&self) -> u64 {
        self.next_step
    }

    /// What became of the last action of `seat`.
    pub(crate) fn effect(&self, seat: usize) -> Effect {
        self.effects[seat]
    }

    pub(crate) fn missed_in_a_row(&self, seat: usize) -> u64 {
        self.tallies[seat].missed_in_a_row
    }

    /// What is left in the bank of `seat`.
    pub fn bank(&self, seat: usize) -> Duration {
        self.tallies[seat].bank
    }

    /// The time that `seat` has for the next step without drawing on its bank.
    fn free_time(&self, seat: usize) -> Duration {
        match self.next_step {
            1 if self.tallies[seat].starts_in_step_one => {
                self.rules.start_time + self.rules.move_time
            }
            _ => self.rules.move_time,
        }
    }

    /// All the time that `seat` has for the next step.
    pub(crate) fn allowance(&self, seat: usize) -> Duration {
        if self.next_step == 0 {
            self.rules.start_time
        } else {
            self.free_time(seat) + self.bank(seat)
        }
    }

    /// Plays `step`, and fills in what follows from the rules: its `order`, its `blocked` faults and its `hash`.
    pub(crate) fn advance(&mut self, step: &mut Step) {
        let seats = self.tallies.len();
        for forfeit in &step.forfeits {
            self.play.remove(forfeit.seat);
            self.tallies[forfeit.seat].forfeit = Some(forfeit.clone());
        }
        step.order.clear();
        if step.step > 0 {
            step.order
                .extend((0..seats).filter(|&seat| self.play.is_live(seat)));
            let whole_ms = |seat: usize| match self.rules.order {
                Order::Quickest => step.us[seat].unwrap_or(0) / 1000,
                Order::Rotate => 0,
            };
            step.order
                .sort_unstable_by_key(|&seat| (whole_ms(seat), priority(step.step, seat, seats)));
            self.effects.fill(Effect::Done);
            self.play
                .step(&step.order, &step.actions, &mut self.effects);
            let blocked = step
                .order
                .iter()
                .filter(|&&seat| self.effects[seat] != Effect::Done);
            step.faults
                .extend(blocked.map(|&seat| Fault::new(seat, FaultKind::Blocked)));
            for seat in 0..seats {
                self.tally(seat, step);
            }
        }
        for fault in step.faults.iter() {
            self.tallies[fault.seat].faults.add(fault);
        }
        self.play.digest(&mut self.digest);
        step.hash = (self.digest.0 >> 48) as u16;
        self.next_step += 1;
    }

    fn tally(&mut self, seat: usize, step: &Step) {
        let free_time = self.free_time(seat);
        let tally = &mut self.tallies[seat];
        let has = |kind| {
            step.faults
                .iter()
                .any(|fault| fault.seat == seat && fault.kind == kind)
        };
        if let Some(micros) = step.us[seat] {
            tally.times.add(micros);
            tally.bank = tally
                .bank
                .saturating_sub(Duration::from_micros(micros).saturating_sub(free_time));
        }
        tally.missed_in_a_row = if has(FaultKind::Timeout) {
            tally.missed_in_a_row + 1
        } else {
            0
        };
        tally.actions += u64::from(step.actions[seat].is_some() && !step.retried.contains(&seat));
    }

    /// Why the match is over, if the log alone shows that it is.
    pub(crate) fn ending(&self) -> Option<&'static str> {
        let is_anyone_left = || (0..self.tallies.len()).any(|seat| self.play.is_live(seat));
        let by_referee = || match () {
            () if !is_anyone_left() => Some("none-left"),
            () => (self.steps() >= self.rules.steps).then_some("steps"),
        };
        self.play.ending().or_else(by_referee)
    }

    /// The result if the match stopped here.
    pub fn result(&self) -> MatchResult {
        let merit = |seat: usize| self.play.result(seat).merit;
        let players =
            self.header
                .bots
                .iter()
                .zip(&self.tallies)
                .enumerate()
                .map(|(seat, (bot, tally))| {
                    let (status, reason) =
                        match (&tally.forfeit, self.play.result(seat).elimination) {
                            (Some(forfeit), _) => (Status::Forfeited, Some(forfeit.reason.clone())),
                            (None, Some(reason)) => (Status::Eliminated, Some(reason)),
                            (None, None) => (Status::Finished, None),
                        };
                    Player {
                        id: bot.id.clone(),
                        name: bot.name.clone(),
                        rank: 1
                            + (0..self.tallies.len())
                                .filter(|&other| merit(other) > merit(seat))
                                .count(),
                        score: self.play.result(seat).score,
                        tie_break: self.play.result(seat).tie_break,
                        status,
                        reason,
                        forfeit_code: tally.forfeit.as_ref().and_then(|forfeit| forfeit.code),
                        actions: tally.actions,
                        fewest_actions: self.play.fewest_actions(),
                        faults: tally.faults,
                        time_ms: tally.times.times(),
                    }
                });
        MatchResult {
            game: self.header.game.clone(),
            seed: self.header.seed,
            steps: self.steps(),
            ending: self.ending().unwrap_or(MatchResult::UNFINISHED).into(),
            hash: format!("{:016x}", self.digest.0),
            players: players.collect(),
        }
    }
}
