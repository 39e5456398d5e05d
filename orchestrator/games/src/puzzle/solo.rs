//! The rules of a puzzle for one bot, and the play that is made of them.

use std::sync::Arc;

use super::answer::{self, IMPOSSIBLE};
use crate::digest::Digest;
use crate::grid::{Grid, Move};
use crate::play::{Action, Effect, MapForm, OneShot, Play, Question, SeatResult};
use crate::scene::{Board, Scene, Sprite};

/// Where an action leaves a puzzle.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PuzzleStatus {
    /// It goes on, and the action had this effect.
    InProgress(Effect),
    /// It is solved, with this score.
    Solved(i64),
    /// It is lost. The reason completes the sentence "it …".
    Failed(String),
}

/// The rules of one puzzle. [`SoloPlay`] makes a [`Play`] of it.
pub(crate) trait Puzzle: Clone + Send + 'static {
    /// The board.
    fn grid(&self) -> &Arc<Grid>;

    /// See [`Play::setup`].
    fn setup(&self, out: &mut Vec<u8>);

    /// See [`Play::view`].
    fn view(&self, out: &mut Vec<u8>);

    /// Reads any action but `wait` and `impossible`.
    fn action(&self, reply: &str) -> Option<Action> {
        Move::from_word(reply).map(|way| way.word().into())
    }

    /// Plays one action. `None` is a missed step.
    fn act(&mut self, action: Option<&str>) -> PuzzleStatus;

    /// See [`Play::fewest_actions`].
    fn fewest_actions(&self) -> Option<u64>;

    /// Mixes in everything that an action can change.
    fn digest(&self, digest: &mut Digest);

    /// What is on the board, bottom first.
    fn sprites(&self) -> Vec<Sprite>;

    /// See [`OneShot::question`].
    fn question(&self, form: Option<MapForm>) -> Question;

    /// See [`OneShot::read_answer`]. Unless the puzzle says otherwise, the answer is a route.
    fn read_answer(&self, output: &str) -> Option<Vec<String>> {
        answer::route(output)
    }
}

/// One bot's play of a puzzle.
#[derive(Clone)]
pub(crate) struct SoloPlay<P> {
    puzzle: P,
    status: PuzzleStatus,
    has_forfeited: bool,
}

impl<P: Puzzle> SoloPlay<P> {
    pub fn start(puzzle: P) -> Box<dyn Play> {
        Box::new(SoloPlay {
            puzzle,
            status: PuzzleStatus::InProgress(Effect::Done),
            has_forfeited: false,
        })
    }

    fn score(&self) -> i64 {
        match self.status {
            PuzzleStatus::Solved(score) => score,
            _ => 0,
        }
    }
}

impl<P: Puzzle> Play for SoloPlay<P> {
    fn setup(&self, out: &mut Vec<u8>) {
        self.puzzle.setup(out);
    }

    fn view(&self, _seat: usize, out: &mut Vec<u8>) {
        self.puzzle.view(out);
    }

    fn action(&self, reply: &str) -> Option<Action> {
        for word in ["wait", IMPOSSIBLE] {
            if word.eq_ignore_ascii_case(reply) {
                return Some(word.into());
            }
        }
        self.puzzle.action(reply)
    }

    fn step(&mut self, order: &[usize], actions: &[Option<Action>], effects: &mut [Effect]) {
        if !order.is_empty() {
            self.status = self.puzzle.act(actions[0].as_deref());
        }
        if let PuzzleStatus::InProgress(effect) = self.status {
            effects[0] = effect;
        }
    }

    fn remove(&mut self, _seat: usize) {
        self.has_forfeited = true;
    }

    fn is_live(&self, _seat: usize) -> bool {
        !self.has_forfeited && !matches!(self.status, PuzzleStatus::Failed(_))
    }

    fn result(&self, _seat: usize) -> SeatResult {
        let score = self.score();
        let elimination = match &self.status {
            PuzzleStatus::Failed(reason) => Some(reason.clone()),
            _ => None,
        };
        SeatResult {
            score: score.into(),
            tie_break: None,
            merit: [score, 0],
            elimination,
        }
    }

    fn ending(&self) -> Option<&'static str> {
        match self.status {
            PuzzleStatus::InProgress(_) => None,
            PuzzleStatus::Solved(_) => Some("solved"),
            PuzzleStatus::Failed(_) => Some("failed"),
        }
    }

    fn fewest_actions(&self) -> Option<u64> {
        self.puzzle.fewest_actions()
    }

    fn digest(&self, digest: &mut Digest) {
        self.puzzle.digest(digest);
        let live_bit = if self.is_live(0) { 1 } else { 0 };
        digest.add((self.score() as u64) << 1 | live_bit);
    }

    fn scene(&self) -> Scene {
        Scene {
            board: Board::Grid(self.puzzle.grid().clone()),
            sprites: self.puzzle.sprites(),
        }
    }

    fn duplicate(&self) -> Box<dyn Play> {
        Box::new(self.clone())
    }

    fn one_shot(&self) -> Option<&dyn OneShot> {
        Some(self)
    }
}

impl<P: Puzzle> OneShot for SoloPlay<P> {
    fn question(&self, form: Option<MapForm>) -> Question {
        self.puzzle.question(form)
    }

    fn read_answer(&self, output: &str) -> Option<Vec<String>> {
        self.puzzle.read_answer(output)
    }
}
