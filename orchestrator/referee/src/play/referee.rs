//! Plays matches one after another on one thread.

use std::time::Duration;

use mazearena_games::GameFacts;
use mazearena_games::rules::Table;
use mazearena_sandbox::{Cancellation, Host};
use mazearena_text::BadInput;

use super::match_loop::Match;
use super::outside_steps::check_step;
use super::seat_output::TranscriptLine;
use crate::bot::SnapshotStore;
use crate::failure::Failure;
use crate::log::{Progress, Reader, Sink, Verification, verify_steps};
use crate::outside::pool::IdleGame;
use crate::outside::{GameProgram, GameSession};
use crate::played::PlayedMatch;
use crate::prints::{self, PrintKeeper};
use crate::rules::Rules;
use crate::spec::MatchSpec;

/// How long a failing host is given to recover before each further attempt at a match.
const RETRY_DELAYS: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(1)];

/// One thread's means to play and verify matches. It keeps an outside game's process between them.
pub struct Referee<'h> {
    host: &'h Host,
    snapshots: &'h SnapshotStore,
    cancellation: &'h Cancellation,
    idle_game: IdleGame<'h>,
    /// How much to keep of each bot's prints in a match.
    pub print_bytes: usize,
    /// If it is present, each match replaces it with the first lines that passed between the
    /// referee and seat 0, and the end message.
    pub transcript: Option<Vec<TranscriptLine>>,
}

/// Plays one match, as [`Referee::play`] does.
pub fn play(
    host: &Host,
    snapshots: &SnapshotStore,
    spec: &MatchSpec,
    sink: &mut dyn Sink,
    cancellation: &Cancellation,
) -> Result<PlayedMatch, Failure> {
    Referee::new(host, snapshots, cancellation).play(spec, sink)
}

impl<'h> Referee<'h> {
    pub fn new(
        host: &'h Host,
        snapshots: &'h SnapshotStore,
        cancellation: &'h Cancellation,
    ) -> Referee<'h> {
        Referee {
            host,
            snapshots,
            cancellation,
            idle_game: IdleGame::default(),
            print_bytes: prints::USUAL_BYTES,
            transcript: None,
        }
    }

    /// Plays a match, writing its log to `sink`. A match that a fault of the host voids is played
    /// again, a few times at most.
    ///
    /// # Errors
    /// The host kept failing, an outside game failed, or the spec's map does not suit its bots,
    /// which [`MatchSpec::open`] tells beforehand. Whatever a bot does ends in a result, and never
    /// in an error.
    pub fn play(&mut self, spec: &MatchSpec, sink: &mut dyn Sink) -> Result<PlayedMatch, Failure> {
        let mut delays = RETRY_DELAYS.into_iter();
        loop {
            let attempt = self.attempt(spec, sink);
            let Err(Failure::Host(fault)) = &attempt else {
                return attempt;
            };
            let Some(delay) = delays.next().filter(|_| !self.cancellation.is_cancelled()) else {
                return attempt;
            };
            tracing::warn!("the match is void, and is played again: {fault}");
            std::thread::sleep(delay);
        }
    }

    fn attempt(&mut self, spec: &MatchSpec, sink: &mut dyn Sink) -> Result<PlayedMatch, Failure> {
        let mut attempt = Match::set_up(
            self.host,
            self.snapshots,
            spec,
            0..spec.bots.len(),
            self.cancellation,
            &mut self.idle_game,
        )?;
        for seat in &mut attempt.seats {
            seat.output.prints = PrintKeeper::new(self.print_bytes);
        }
        attempt.seats[0].output.transcript = self.transcript.as_ref().map(|_| Vec::new());
        let played = attempt.run(sink)?;
        self.transcript = attempt.seats[0].output.transcript.take();
        if let Some(session) = attempt.outside.take() {
            if let Some(blemish) = session.blemish() {
                let name = spec.game.description().name;
                self.host
                    .warn_once(&format!("a scene of {name} is drawn in part: {blemish}"));
            }
            self.idle_game.keep(session.process);
        }
        Ok(played)
    }

    /// As [`crate::log::verify_rest`], but an outside game is run to see that it gives the same frames.
    /// The caller chooses the `game`, and gives the rules that say how to run it on this host.
    pub fn verify(
        &mut self,
        reader: Reader<'_>,
        progress: Progress,
        game: &GameFacts,
        host_rules: &Table,
    ) -> Result<Verification, Failure> {
        let header = progress.header();
        if header.game_hash.as_ref() != Some(&game.hash) {
            return Err(reader.error("the log is of another game").into());
        }
        let [fewest, most] = game.seats;
        let seats = header.bots.len();
        if !(fewest..=most).contains(&seats) {
            let place = format!("line 1: the game is not played by {seats}");
            return Ok(Verification::Departs(place));
        }
        let mut given = Rules::without_host_rules(&header.rules);
        given.extend(host_rules.clone());
        let rules = Rules::of_outside_game(&given).map_err(|error| BadInput(error.message))?;
        let cannot_run = format!("the game {} failed", game.name);
        let program =
            GameProgram::prepare(self.host, self.snapshots, game, &rules, self.cancellation)
                .map_err(|error| error.into_failure(&cannot_run))?;
        let _lease = self.idle_game.lease(&program, 0)?;
        let process = self.idle_game.take(program);
        let process = process.map_err(|error| error.into_failure(&cannot_run))?;
        let mut session = GameSession::new(process, seats, header.seed);
        let verification = verify_steps(reader, progress, |step| check_step(&mut session, step))?;
        if matches!(verification, Verification::Sound(_)) {
            self.idle_game.keep(session.process);
        }
        Ok(verification)
    }
}
