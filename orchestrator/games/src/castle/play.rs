//! The castle's rules.

use std::sync::{Arc, OnceLock};

use super::map::Map;
use crate::digest::Digest;
use crate::grid::{Cell, Grid, Move};
use crate::json::Append;
use crate::play::{Effect, MapForm, Question};
use crate::puzzle::IMPOSSIBLE;
use crate::puzzle::solo::{Puzzle, PuzzleStatus};
use crate::scene::{Kind, Sprite};

/// The state of one walk through a castle.
#[derive(Clone)]
pub(super) struct CastlePuzzle {
    map: Map,
    here: Cell,
    /// Searched for when it is first needed, and shared by all copies of the play.
    shortest_length: Arc<OnceLock<Option<u32>>>,
}

impl CastlePuzzle {
    pub fn new(map: Map) -> CastlePuzzle {
        CastlePuzzle {
            here: map.start,
            map,
            shortest_length: Arc::default(),
        }
    }

    /// The length of a shortest route from the start, if there is a route.
    fn shortest_length(&self) -> Option<u32> {
        let search = || self.map.grid.distance(self.map.start, self.map.goal);
        *self.shortest_length.get_or_init(search)
    }

    fn claim_impossible(&self) -> PuzzleStatus {
        match self.shortest_length() {
            Some(_) => PuzzleStatus::Failed("said that there is no route, but there is one".into()),
            None => PuzzleStatus::Solved(1),
        }
    }
}

impl Puzzle for CastlePuzzle {
    fn grid(&self) -> &Arc<Grid> {
        &self.map.grid
    }

    fn setup(&self, out: &mut Vec<u8>) {
        self.map.write_setup(out);
        out.raw("}");
    }

    fn view(&self, out: &mut Vec<u8>) {
        let position = self.grid().position(self.here);
        out.raw(r#"{"pos":"#).value(&position).raw("}");
    }

    fn act(&mut self, action: Option<&str>) -> PuzzleStatus {
        if action == Some(IMPOSSIBLE) {
            return self.claim_impossible();
        }
        let way = action.and_then(Move::from_word).unwrap_or(Move::Wait);
        let target = self.grid().toward(self.here, way);
        if !self.grid().is_free(target) {
            return PuzzleStatus::InProgress(Effect::Blocked);
        }
        self.here = target;
        if target == self.map.goal {
            PuzzleStatus::Solved(1)
        } else {
            PuzzleStatus::InProgress(Effect::Done)
        }
    }

    fn fewest_actions(&self) -> Option<u64> {
        // Where there is no route, saying so takes one action.
        Some(self.shortest_length().unwrap_or(1).into())
    }

    fn digest(&self, digest: &mut Digest) {
        digest.add(self.here.0.into());
    }

    fn sprites(&self) -> Vec<Sprite> {
        let grid = self.grid();
        vec![
            Sprite::at(Kind::Goal, grid.position(self.map.goal)),
            Sprite::at(Kind::Bot(0), grid.position(self.here)),
        ]
    }

    fn question(&self, form: Option<MapForm>) -> Question {
        Question {
            map: self.map.text_in(form, 0),
            count: None,
        }
    }
}
