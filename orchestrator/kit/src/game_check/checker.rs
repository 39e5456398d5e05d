//! Takes a game through its random matches, and gathers the findings.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use mazearena_games::GameFacts;
use mazearena_referee::outside::{
    DEFAULT_STEPS, FaultCode, GameError, GameFault, GameLoader, GameProcess, GameProgram,
    GameSession, Purpose,
};
use mazearena_referee::rules::Rules;
use mazearena_sandbox::HostFault;
use mazearena_text::count;

use super::random_match::RandomMatch;
use super::repeat;
use super::report::{GameFinding, GameReport};
use super::statistics::{Outcome, TableStatistics};

/// A slow game gets fewer matches: none begins after this long, once each number of seats has one.
const TIME: Duration = Duration::from_secs(20);
/// How many processes the matches are played again in. Each has its sets in another order.
const RERUNS: u64 = 8;
/// If this many matches have been played and none has ended, more would only take time.
const MATCHES_WITHOUT_END: usize = 5;

/// What a check of a game needs.
pub struct GameChecker<'a> {
    pub loader: GameLoader<'a>,
    pub game: &'a GameFacts,
    pub rules: &'a Rules,
    /// The most to play. The first has seed 1, and so on.
    pub matches: u64,
}

/// What has been seen so far.
#[derive(Default)]
struct Seen {
    /// By the number of seats.
    outcomes: BTreeMap<usize, Vec<Outcome>>,
    /// The first match that the game did not end.
    endless: Option<GameFault>,
}

impl Seen {
    fn matches(&self) -> usize {
        self.outcomes.values().map(Vec::len).sum()
    }

    fn endings(&self) -> usize {
        let outcomes = self.outcomes.values().flatten();
        outcomes.filter(|outcome| outcome.has_ended).count()
    }
}

/// A program that plays one match after another, in one process if it can.
struct Runner<'h> {
    program: GameProgram<'h>,
    idle: Option<GameProcess<'h>>,
}

impl<'h> Runner<'h> {
    fn new(program: GameProgram<'h>) -> Runner<'h> {
        Runner {
            program,
            idle: None,
        }
    }

    fn session(&mut self, seats: usize, seed: u64) -> Result<GameSession<'h>, GameError> {
        let process = match self.idle.take().filter(GameProcess::can_play_again) {
            Some(process) => process,
            None => GameProcess::launch(self.program.clone())?,
        };
        Ok(GameSession::new(process, seats, seed))
    }
}

impl GameChecker<'_> {
    pub fn check(&self) -> Result<GameReport, HostFault> {
        let mut seen = Seen::default();
        let mut findings = Vec::new();
        match self.play_matches(&mut seen) {
            Ok(()) => findings.extend(self.lack_of_end(&seen)),
            Err(GameError::Game(fault)) => findings.push(GameFinding::error(&fault)),
            Err(GameError::Host(fault)) => return Err(fault),
        }
        let by_seats = seen.outcomes.iter();
        let tables: Vec<TableStatistics> = by_seats
            .map(|(&seats, outcomes)| TableStatistics::of(seats, outcomes))
            .collect();
        if findings.is_empty() {
            findings.extend(tables.iter().filter_map(seat_bias));
        }
        Ok(GameReport::new(&self.game.name, findings, tables))
    }

    /// Stops at the first error.
    fn play_matches(&self, seen: &mut Seen) -> Result<(), GameError> {
        let program = self.loader.prepare(self.game, self.rules)?;
        let mut first = Runner::new(program.clone());
        let mut second = Runner::new(program.clone());
        let [fewest, most] = self.game.seats;
        let sizes = most - fewest + 1;
        let began = Instant::now();
        for (seed, seats) in (1..=self.matches).zip((fewest..=most).cycle()) {
            let is_endless = seen.matches() >= MATCHES_WITHOUT_END && seen.endings() == 0;
            let is_hopeless = is_endless && !self.has_own_step_limit();
            if seen.matches() >= sizes && (is_hopeless || began.elapsed() > TIME) {
                break;
            }
            let played = self.play_match(&mut first, seats, seed, seen)?;
            // The early matches each get a new order, in case there is time for only a few.
            let number = seed.min(RERUNS) as u32;
            if seed <= RERUNS {
                let is_traced = false;
                second = Runner::new(program.for_purpose(Purpose::Rerun { number, is_traced }));
            }
            let mut session = second.session(seats, seed)?;
            if let Some(mut fault) = repeat::difference(&mut session, &played)? {
                if self.game.command.is_empty() {
                    fault.place = repeat::straying_line(&program, &played, number)?.or(fault.place);
                }
                return Err(fault.into());
            }
            second.idle = Some(session.process);
        }
        Ok(())
    }

    fn play_match(
        &self,
        runner: &mut Runner<'_>,
        seats: usize,
        seed: u64,
        seen: &mut Seen,
    ) -> Result<RandomMatch, GameError> {
        let mut session = runner.session(seats, seed)?;
        let played = RandomMatch::play(&mut session, seats, seed, self.rules.steps)?;
        if let Some(blemish) = session.blemish() {
            let problem = format!("its scene can't all be drawn: {blemish}");
            let fault = GameFault::new(FaultCode::BadScene, problem).in_method("draw");
            return Err(session.placed(fault).into());
        }
        if !played.has_ended() && seen.endless.is_none() {
            seen.endless = Some(GameFault {
                place: session.process.place_of("to_move"),
                history: format!("The first had seed {seed} and {}.", count(seats, "seat")),
                ..GameFault::new(FaultCode::NoEnd, "")
            });
        }
        seen.outcomes.entry(seats).or_default().push(Outcome {
            steps: played.actions.len(),
            has_ended: played.has_ended(),
            scores: played.scores().into(),
        });
        runner.idle = Some(session.process);
        Ok(played)
    }

    /// Whether the game gives its own `steps`, which may be how it means matches to end.
    fn has_own_step_limit(&self) -> bool {
        self.game.steps != DEFAULT_STEPS
    }

    fn lack_of_end(&self, seen: &Seen) -> Option<GameFinding> {
        let mut fault = seen.endless.clone()?;
        fault.problem = format!(
            "{} of {} came to no end within the limit of {}",
            seen.matches() - seen.endings(),
            count(seen.matches(), "match"),
            count(self.rules.steps, "step")
        );
        if seen.endings() == 0 && !self.has_own_step_limit() {
            Some(GameFinding::error(&fault))
        } else {
            Some(GameFinding::warning(&fault))
        }
    }
}

fn seat_bias(table: &TableStatistics) -> Option<GameFinding> {
    let seat = table.favoured_seat()?;
    let problem = format!(
        "with {}, seat {seat} takes {:.0}% of the first places in random play",
        count(table.seats, "seat"),
        100.0 * table.seat_bias[seat].share
    );
    let fault = GameFault::new(FaultCode::SeatBias, problem);
    Some(GameFinding::warning(&fault))
}
