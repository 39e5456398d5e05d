//! The dragon's rules.

use std::sync::{Arc, OnceLock};

use super::map::Map;
use super::solve::{EscapeResult, solve};
use super::ties::Ties;
use crate::digest::Digest;
use crate::grid::{Cell, Grid, Move};
use crate::json::Append;
use crate::play::{Effect, MapForm, Question};
use crate::puzzle::IMPOSSIBLE;
use crate::puzzle::solo::{Puzzle, PuzzleStatus};
use crate::scene::{Kind, Sprite};

/// The state of one attempt to escape the dragon.
#[derive(Clone)]
pub(super) struct DragonPuzzle {
    pub map: Map,
    ties: Ties,
    pub hero: Cell,
    pub dragon: Cell,
    /// Searched for when it is first needed, and shared by all copies of the play.
    solution: Arc<OnceLock<EscapeResult>>,
}

impl DragonPuzzle {
    pub fn new(map: Map, ties: Ties) -> DragonPuzzle {
        DragonPuzzle {
            hero: map.hero,
            dragon: map.dragon,
            map,
            ties,
            solution: Arc::default(),
        }
    }

    /// What the solver finds from the start of the map.
    pub fn solution(&self) -> &EscapeResult {
        self.solution
            .get_or_init(|| solve(&self.map, self.ties, &|| false))
    }

    fn claim_impossible(&self) -> PuzzleStatus {
        match self.solution() {
            EscapeResult::NoPath | EscapeResult::NoSafePath => PuzzleStatus::Solved(1),
            _ => PuzzleStatus::Failed(
                "said that there is no escape, which the solver does not bear out".into(),
            ),
        }
    }

    /// Moves the hero, and then the dragon if the hero is still in the maze.
    fn play_move(&mut self, way: Move) -> PuzzleStatus {
        let grid = self.grid();
        let from = grid.position(self.hero);
        let target = grid.toward(self.hero, way);
        if !grid.is_free(target) {
            return PuzzleStatus::Failed(format!("went {way} from {from:?}, into a wall"));
        }
        if target == self.dragon || grid.leads_to(self.dragon, target) {
            let dragon = grid.position(self.dragon);
            return PuzzleStatus::Failed(format!(
                "went {way} from {from:?}, within reach of the dragon at {dragon:?}"
            ));
        }
        self.hero = target;
        if target == self.map.exit {
            return PuzzleStatus::Solved(1);
        }
        self.move_dragon();
        PuzzleStatus::InProgress(Effect::Done)
    }

    /// Moves the dragon one cell nearer to the hero, unless walls part them.
    fn move_dragon(&mut self) {
        let beside = self.ties.0.map(|way| self.grid().toward(self.dragon, way));
        let mut is_nearer = [false; 4];
        // When the search from the hero reaches the dragon, all of the dragon's nearer neighbours
        // have been seen.
        self.grid().flood(self.hero, &[], |cell, _| {
            if let Some(index) = beside.iter().position(|&near| near == cell) {
                is_nearer[index] = true;
            }
            cell != self.dragon
        });
        if let Some(index) = is_nearer.iter().position(|&is_nearer| is_nearer) {
            self.dragon = beside[index];
        }
    }
}

impl Puzzle for DragonPuzzle {
    fn grid(&self) -> &Arc<Grid> {
        &self.map.grid
    }

    fn setup(&self, out: &mut Vec<u8>) {
        let grid = self.grid();
        grid.write_board(out);
        out.raw(r#","exit":"#).value(&grid.position(self.map.exit));
        out.raw(r#","ties":"#).value(&self.ties.0.map(Move::word));
        out.raw("}");
    }

    fn view(&self, out: &mut Vec<u8>) {
        let grid = self.grid();
        out.raw(r#"{"hero":"#).value(&grid.position(self.hero));
        out.raw(r#","dragon":"#).value(&grid.position(self.dragon));
        out.raw("}");
    }

    fn act(&mut self, action: Option<&str>) -> PuzzleStatus {
        let Some(action) = action else {
            return PuzzleStatus::Failed("missed a step, and the hero can't wait".into());
        };
        if action == IMPOSSIBLE {
            return self.claim_impossible();
        }
        match Move::from_word(action) {
            None | Some(Move::Wait) => {
                PuzzleStatus::Failed("made no move, and the hero can't wait".into())
            }
            Some(way) => self.play_move(way),
        }
    }

    fn fewest_actions(&self) -> Option<u64> {
        match self.solution() {
            EscapeResult::Solved(route) => Some(route.len() as u64),
            EscapeResult::NoPath | EscapeResult::NoSafePath => Some(1),
            EscapeResult::OutOfMemory | EscapeResult::OutOfTime => None,
        }
    }

    fn digest(&self, digest: &mut Digest) {
        digest.add(u64::from(self.hero.0) << 32 | u64::from(self.dragon.0));
    }

    fn sprites(&self) -> Vec<Sprite> {
        let grid = self.grid();
        vec![
            Sprite::at(Kind::Goal, grid.position(self.map.exit)),
            Sprite::at(Kind::Dragon, grid.position(self.dragon)),
            Sprite::at(Kind::Bot(0), grid.position(self.hero)),
        ]
    }

    fn question(&self, form: Option<MapForm>) -> Question {
        Question {
            map: self.map.text_in(form),
            count: None,
        }
    }
}
