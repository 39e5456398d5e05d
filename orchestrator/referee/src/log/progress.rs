//! A match so far. The live match, the replay and the verifier all advance it with the same
//! function.

use std::sync::Arc;
use std::time::Duration;

use mazearena_games::{
    Digest, Effect, MAX_OUTSIDE_SEATS, OUTSIDE_RULES_VERSION, Opening, Play, Registry, SeatResult,
};
use mazearena_text::BadInput;

use super::outside_play::OutsidePlay;
use super::times::Histogram;
use super::{Fault, FaultCounts, FaultKind, Forfeit, Header, MatchResult, Player, Status, Step};
use crate::rules::{MoveOrder, Rules};
use crate::step::{Moves, play_step};

/// A bot has the benefit of the doubt until it has been in doubt, or late, in this many steps of the
/// match. Logs are verified by it, so it may be raised but never lowered.
const MAX_DOUBTS: u64 = 10;

/// One seat's running totals.
#[derive(Clone, Debug, Default)]
struct SeatTotals {
    actions: u64,
    faults: FaultCounts,
    times: Histogram,
    bank: Duration,
    missed_in_a_row: u64,
    doubts: u64,
    forfeit: Option<Forfeit>,
    /// Its transport has no `ready`, so its start-up falls in step 1.
    starts_in_step_one: bool,
}

/// The game's state.
pub(crate) enum State {
    BuiltIn(Box<dyn Play>),
    Outside(OutsidePlay),
}

impl State {
    pub fn play(&self) -> &dyn Play {
        match self {
            State::BuiltIn(play) => &**play,
            State::Outside(play) => play,
        }
    }

    fn play_mut(&mut self) -> &mut dyn Play {
        match self {
            State::BuiltIn(play) => &mut **play,
            State::Outside(play) => play,
        }
    }
}

impl Clone for State {
    fn clone(&self) -> State {
        match self {
            State::BuiltIn(play) => State::BuiltIn(play.duplicate()),
            State::Outside(play) => State::Outside(play.clone()),
        }
    }
}

/// The game's state and the referee's totals after some number of steps.
#[derive(Clone)]
pub struct Progress {
    header: Arc<Header>,
    rules: Arc<Rules>,
    state: State,
    next_step: u64,
    digest: Digest,
    totals: Vec<SeatTotals>,
    effects: Vec<Effect>,
}

impl Progress {
    /// Sets up the match that a log's header describes.
    pub(crate) fn of_log(header: Header, games: &Registry) -> Result<Progress, BadInput> {
        if header.game_hash.is_some() {
            return Progress::of_outside_log(header);
        }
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
        Ok(Progress::new(header, rules, State::BuiltIn(play)))
    }

    fn of_outside_log(header: Header) -> Result<Progress, BadInput> {
        if header.rules_version != OUTSIDE_RULES_VERSION {
            let cause = "it was played by the rules of a later release; upgrade mazearena";
            return Err(BadInput(cause.into()));
        }
        let seats = header.bots.len();
        if !(1..=MAX_OUTSIDE_SEATS).contains(&seats) {
            return Err(BadInput(format!("no game is played by {seats} bots")));
        }
        let rules =
            Rules::of_outside_game(&header.rules).map_err(|error| BadInput(error.message))?;
        let state = State::Outside(OutsidePlay::new(seats));
        Ok(Progress::new(header, rules, state))
    }

    pub(crate) fn new(header: Header, rules: Rules, state: State) -> Progress {
        let totals = header.bots.iter().map(|bot| SeatTotals {
            bank: rules.bank,
            starts_in_step_one: ["files", "once"].contains(&bot.transport.as_str()),
            ..SeatTotals::default()
        });
        Progress {
            totals: totals.collect(),
            effects: vec![Effect::Done; header.bots.len()],
            header: Arc::new(header),
            rules: Arc::new(rules),
            state,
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
        self.state.play()
    }

    /// The same, if the game is an outside one.
    pub(crate) fn outside(&self) -> Option<&OutsidePlay> {
        match &self.state {
            State::BuiltIn(_) => None,
            State::Outside(play) => Some(play),
        }
    }

    pub(crate) fn outside_mut(&mut self) -> Option<&mut OutsidePlay> {
        match &mut self.state {
            State::BuiltIn(_) => None,
            State::Outside(play) => Some(play),
        }
    }

    /// Whether `seat` misses `step`. In an outside game, an illegal answer is a miss too.
    pub(crate) fn is_missed(&self, step: &Step, seat: usize) -> bool {
        let is_illegal = self.outside().is_some()
            && step.step > 0
            && step.fault(seat, FaultKind::InvalidAction).is_some();
        is_illegal || step.fault(seat, FaultKind::Timeout).is_some()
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
        self.totals[seat].missed_in_a_row
    }

    /// Whether `seat` can have the benefit of the doubt in the next step.
    pub(crate) fn has_benefit_of_doubt(&self, seat: usize) -> bool {
        let totals = &self.totals[seat];
        totals.doubts.saturating_add(totals.faults.timeout) < MAX_DOUBTS
    }

    /// What is left in the bank of `seat`.
    pub fn bank(&self, seat: usize) -> Duration {
        self.totals[seat].bank
    }

    /// The time that `seat` has for the next step without drawing on its bank.
    fn free_time(&self, seat: usize) -> Duration {
        match self.next_step {
            1 if self.totals[seat].starts_in_step_one => {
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

    /// Plays `step`, and fills in what follows from the rules: its `order`, its `blocked` faults
    /// and its `hash`.
    pub(crate) fn advance(&mut self, step: &mut Step) {
        for forfeit in &step.forfeits {
            self.state.play_mut().remove(forfeit.seat);
            self.totals[forfeit.seat].forfeit = Some(forfeit.clone());
        }
        step.order.clear();
        if step.step > 0 {
            self.play_actions(step);
            for seat in 0..self.totals.len() {
                self.add_to_totals(seat, step);
            }
        }
        for fault in &step.faults {
            self.totals[fault.seat].faults.add(fault);
        }
        for (seat, totals) in self.totals.iter_mut().enumerate() {
            if step.is_in_doubt(seat) {
                totals.doubts += 1;
            }
        }
        if let Some(play) = self.outside_mut() {
            play.follow(step);
        }
        self.state.play().digest(&mut self.digest);
        step.hash = (self.digest.0 >> 48) as u16;
        self.next_step += 1;
    }

    fn play_actions(&mut self, step: &mut Step) {
        let moves = Moves {
            step: step.step,
            actions: &step.actions,
            whole_ms: |seat: usize| match self.rules.order {
                MoveOrder::Quickest => step.us[seat].unwrap_or(0) / 1000,
                MoveOrder::Rotate => 0,
            },
        };
        play_step(
            self.state.play_mut(),
            moves,
            &mut step.order,
            &mut self.effects,
        );
        for &seat in &step.order {
            if self.effects[seat] != Effect::Done {
                step.faults.push(Fault::new(seat, FaultKind::Blocked));
            }
        }
    }

    fn add_to_totals(&mut self, seat: usize, step: &Step) {
        let free_time = self.free_time(seat);
        let is_missed = self.is_missed(step, seat);
        let totals = &mut self.totals[seat];
        if let Some(micros) = step.us[seat] {
            totals.times.add(micros);
            let from_bank = Duration::from_micros(micros).saturating_sub(free_time);
            totals.bank = totals.bank.saturating_sub(from_bank);
        }
        // A step in which the seat was not to move does not break a run of missed ones.
        if is_missed {
            totals.missed_in_a_row += 1;
        } else if step.actions[seat].is_some() {
            totals.missed_in_a_row = 0;
        }
        let is_illegal = step.fault(seat, FaultKind::InvalidAction).is_some();
        if step.has_own_action(seat) || (is_illegal && step.played_for.contains(&seat)) {
            totals.actions += 1;
        }
    }

    /// Why the match is over, if the log alone shows that it is.
    pub(crate) fn ending(&self) -> Option<&'static str> {
        if let Some(ending) = self.play().ending() {
            return Some(ending);
        }
        let is_anyone_left = (0..self.totals.len()).any(|seat| self.play().is_live(seat));
        if !is_anyone_left {
            return Some("none-left");
        }
        (self.steps() >= self.rules.steps).then_some("steps")
    }

    /// The result if the match stopped here.
    pub fn result(&self) -> MatchResult {
        let seats = 0..self.totals.len();
        let results: Vec<SeatResult> = seats.clone().map(|seat| self.play().result(seat)).collect();
        MatchResult {
            game: self.header.game.clone(),
            seed: self.header.seed,
            steps: self.steps(),
            ending: self.ending().unwrap_or(MatchResult::UNFINISHED).into(),
            hash: format!("{:016x}", self.digest.0),
            players: seats.map(|seat| self.player(seat, &results)).collect(),
        }
    }

    fn player(&self, seat: usize, results: &[SeatResult]) -> Player {
        let bot = &self.header.bots[seat];
        let totals = &self.totals[seat];
        let own = &results[seat];
        let (status, reason) = match (&totals.forfeit, &own.elimination) {
            (Some(forfeit), _) => (Status::Forfeited, Some(forfeit.reason.clone())),
            (None, Some(reason)) => (Status::Eliminated, Some(reason.clone())),
            (None, None) => (Status::Finished, None),
        };
        let ahead = results
            .iter()
            .filter(|other| other.merit > own.merit)
            .count();
        Player {
            id: bot.id.clone(),
            name: bot.name.clone(),
            rank: ahead + 1,
            score: own.score,
            tie_break: own.tie_break,
            status,
            reason,
            forfeit_code: totals.forfeit.as_ref().and_then(|forfeit| forfeit.code),
            actions: totals.actions,
            fewest_actions: self.play().fewest_actions(),
            faults: totals.faults,
            doubts: (totals.doubts > 0).then_some(totals.doubts),
            time_ms: totals.times.times(),
        }
    }
}
