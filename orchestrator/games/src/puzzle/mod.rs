//! What the solo puzzles share: reading their maps, reading a solver's answer, and the frame of a play.

pub(crate) mod answer;
pub(crate) mod symbols;

use std::sync::Arc;

use crate::grid::{Grid, Move};
use crate::scene::{Board, Scene, Sprite};
use crate::{Action, Digest, Effect, OneShot, Play, Question, SeatResult};

/// The action by which a bot claims that the puzzle has no solution.
pub const IMPOSSIBLE: &str = "impossible";

/// Where an action leaves a puzzle.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verdict {
    GoesOn(Effect),
    /// With this score.
    Solved(i64),
    /// Why, completing the sentence "it …".
    Failed(String),
}

/// The rules of one puzzle. [`Solo`] makes a [`Play`] of it.
pub(crate) trait Puzzle: Clone + Send + 'static {
    fn grid(&self) -> &Arc<Grid>;
    fn setup(&self, out: &mut Vec<u8>);
    fn view(&self, out: &mut Vec<u8>);
    /// Reads any action but `wait` and `impossible`.
    fn action(&self, reply: &str) -> Option<Action> {
        Move::from_word(reply).map(|way| way.word().into())
    }
    /// `None` is a missed step.
    fn act(&mut self, action: Option<&str>) -> Verdict;
    fn fewest_actions(&self) -> Option<u64>;
    fn digest(&self, digest: &mut Digest);
    fn sprites(&self) -> Vec<Sprite>;
    fn question(&self) -> Question;
    fn read_answer(&self, output: &str) -> Option<Vec<String>> {
        answer::route(output)
    }
}

#[derive(Clone)]
pub(crate) struct Solo<P> {
    puzzle: P,
    verdict: Verdict,
    has_left: bool,
}

impl<P: Puzzle> Solo<P> {
    pub fn start(puzzle: P) -> Box<dyn Play> {
        Box::new(Solo {
            puzzle,
            verdict: Verdict::GoesOn(Effect::Done),
            has_left: false,
        })
    }
}

impl<P: Puzzle> Play for Solo<P> {
    fn setup(&self, out: &mut Vec<u8>) {
        self.puzzle.setup(out);
    }

    fn view(&self, _seat: usize, out: &mut Vec<u8>) {
        self.puzzle.view(out);
    }

    fn action(&self, reply: &str) -> Option<Action> {
        let word = ["wait", IMPOSSIBLE]
            .into_iter()
            .find(|word| word.eq_ignore_ascii_case(reply));
        word.map(Action::from).or_else(|| self.puzzle.action(reply))
    }

    fn step(&mut self, order: &[usize], actions: &[Option<Action>], effects: &mut [Effect]) {
        if !order.is_empty() {
            self.verdict = self.puzzle.act(actions[0].as_deref());
        }
        if let Verdict::GoesOn(effect) = self.verdict {
            effects[0] = effect;
        }
    }

    fn remove(&mut self, _seat: usize) {
        self.has_left = true;
    }

    fn is_live(&self, _seat: usize) -> bool {
        !self.has_left && !matches!(self.verdict, Verdict::Failed(_))
    }

    fn result(&self, _seat: usize) -> SeatResult {
        let score = match self.verdict {
            Verdict::Solved(score) => score,
            _ => 0,
        };
        let elimination = match &self.verdict {
            Verdict::Failed(reason) => Some(reason.clone()),
            _ => None,
        };
        SeatResult {
            score,
            tie_break: None,
            merit: [score, 0],
            elimination,
        }
    }

    fn ending(&self) -> Option<&'static str> {
        match self.verdict {
            Verdict::GoesOn(_) => None,
            Verdict::Solved(_) => Some("solved"),
            Verdict::Failed(_) => Some("failed"),
        }
    }

    fn fewest_actions(&self) -> Option<u64> {
        self.puzzle.fewest_actions()
    }

    fn digest(&self, digest: &mut Digest) {
        self.puzzle.digest(digest);
        digest.add((self.result(0).score as u64) << 1 | u64::from(self.is_live(0)));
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

impl<P: Puzzle> OneShot for Solo<P> {
    fn question(&self) -> Question {
        self.puzzle.question()
    }

    fn read_answer(&self, output: &str) -> Option<Vec<String>> {
        self.puzzle.read_answer(output)
    }
}
