//! The dragon: a hero must reach the exit while a dragon gives chase.

mod map;
mod solve;
#[cfg(test)]
mod tests;

use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use serde_json::Value;

pub use self::map::Map;
pub use self::solve::{MAX_MEMORY, Outcome, solve};
use crate::grid::{Cell, Grid, Move};
use crate::json::Append;
use crate::puzzle::{IMPOSSIBLE, Puzzle, Solo, Verdict};
use crate::rules::{Reader, RuleError, Table};
use crate::scene::{Kind, Sprite};
use crate::{
    Description, Digest, Effect, Game, MapError, MapMaker, Opening, Play, Protocol, Question,
};

const TIES: &str = "all four directions, in order, such as \"up,left,down,right\"";

/// The order in which the dragon prefers steps that are equally good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ties(pub [Move; 4]);

impl Default for Ties {
    fn default() -> Ties {
        Ties(Move::MOVES)
    }
}

impl FromStr for Ties {
    type Err = String;

    fn from_str(text: &str) -> Result<Ties, String> {
        let ways: Option<Vec<Move>> = text
            .split([',', ' '])
            .filter(|word| !word.is_empty())
            .map(Move::from_word)
            .collect();
        let ways = ways.and_then(|ways| <[Move; 4]>::try_from(ways).ok());
        ways.filter(|ways| Move::MOVES.iter().all(|way| ways.contains(way)))
            .map(Ties)
            .ok_or_else(|| format!("expected {TIES}"))
    }
}

impl Ties {
    fn read(reader: &mut Reader<'_>) -> Result<Ties, RuleError> {
        reader.read("ties", "up,left,down,right", TIES, |value| {
            value.as_str()?.parse().ok()
        })
    }
}

/// The dragon's entry in the registry.
pub struct Dragon;

static DESCRIPTION: Description = Description {
    name: "dragon",
    rules_version: 1,
    seats: 1..=1,
    default_steps: 10_000,
    protocols: &[Protocol::OneShot],
    ranks_by_time: true,
};

impl MapMaker for Dragon {
    fn generate_file(&self, seed: u64, size: [u32; 2]) -> Result<String, MapError> {
        Ok(Map::generate(seed, size)?.text())
    }
}

impl Game for Dragon {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn rules(&self, given: &Table) -> Result<Table, RuleError> {
        let mut reader = Reader::new(given);
        Ties::read(&mut reader).map(|_| reader.finish())
    }

    fn read_map(&self, text: &str) -> Result<Value, MapError> {
        Ok(Map::read(text)?.to_log())
    }

    fn generate_map(&self, seed: u64, _seats: usize) -> Value {
        Map::generate(seed, [21, 21])
            .expect("the default size has room for an escape")
            .to_log()
    }

    fn map_maker(&self) -> Option<&dyn MapMaker> {
        Some(self)
    }

    fn start(&self, opening: Opening<'_>) -> Result<Box<dyn Play>, MapError> {
        let ties =
            Ties::read(&mut Reader::new(opening.rules)).map_err(|error| MapError(error.message))?;
        Ok(Solo::start(Chase::new(Map::from_log(opening.map)?, ties)))
    }
}

#[derive(Clone)]
struct Chase {
    map: Map,
    ties: Ties,
    hero: Cell,
    dragon: Cell,
    answer: Arc<OnceLock<Outcome>>,
}

impl Chase {
    fn new(map: Map, ties: Ties) -> Chase {
        Chase {
            hero: map.hero,
            dragon: map.dragon,
            map,
            ties,
            answer: Arc::default(),
        }
    }

    fn answer(&self) -> &Outcome {
        self.answer
            .get_or_init(|| solve(&self.map, self.ties, &|| false))
    }

    fn move_dragon(&mut self) {
        // When the search from the hero reaches the dragon, all of the dragon's nearer neighbours have been seen.
        let beside = self.ties.0.map(|way| self.grid().toward(self.dragon, way));
        let mut is_nearer = [false; 4];
        self.grid().flood(self.hero, &[], |cell, _| {
            for index in 0..4 {
                is_nearer[index] |= beside[index] == cell;
            }
            cell != self.dragon
        });
        self.dragon = is_nearer
            .iter()
            .position(|&is_nearer| is_nearer)
            .map_or(self.dragon, |index| beside[index]);
    }
}

impl Puzzle for Chase {
    fn grid(&self) -> &Arc<Grid> {
        &self.map.grid
    }

    fn setup(&self, out: &mut Vec<u8>) {
        self.grid()
            .write_board(out)
            .raw(r#","exit":"#)
            .value(&self.grid().position(self.map.exit));
        out.raw(r#","ties":"#)
            .value(&self.ties.0.map(Move::word))
            .raw("}");
    }

    fn view(&self, out: &mut Vec<u8>) {
        let [hero, dragon] = [self.hero, self.dragon].map(|cell| self.grid().position(cell));
        out.raw(r#"{"hero":"#)
            .value(&hero)
            .raw(r#","dragon":"#)
            .value(&dragon)
            .raw("}");
    }

    fn act(&mut self, action: Option<&str>) -> Verdict {
        let grid = self.grid();
        let failed = |reason: &str| Verdict::Failed(reason.into());
        let way = match (action, action.and_then(Move::from_word)) {
            (Some(IMPOSSIBLE), _) if matches!(self.answer(), Outcome::NoPath | Outcome::Dragon) => {
                return Verdict::Solved(1);
            }
            (Some(IMPOSSIBLE), _) => {
                return failed("said that there is no escape, which the solver does not bear out");
            }
            (None, _) => return failed("missed a step, and the hero can't wait"),
            (_, None | Some(Move::Wait)) => return failed("made no move, and the hero can't wait"),
            (_, Some(way)) => way,
        };
        let target = grid.toward(self.hero, way);
        let from = grid.position(self.hero);
        if !grid.is_free(target) {
            return failed(&format!("went {way} from {from:?}, into a wall"));
        }
        if target == self.dragon || grid.exits(self.dragon).any(|(_, near)| near == target) {
            return failed(&format!(
                "went {way} from {from:?}, within reach of the dragon at {:?}",
                grid.position(self.dragon)
            ));
        }
        self.hero = target;
        if target == self.map.exit {
            return Verdict::Solved(1);
        }
        self.move_dragon();
        Verdict::GoesOn(Effect::Done)
    }

    fn fewest_actions(&self) -> Option<u64> {
        match self.answer() {
            Outcome::Solved(route) => Some(route.len() as u64),
            Outcome::NoPath | Outcome::Dragon => Some(1),
            Outcome::OutOfMemory | Outcome::OutOfTime => None,
        }
    }

    fn digest(&self, digest: &mut Digest) {
        digest.add(u64::from(self.hero.0) << 32 | u64::from(self.dragon.0));
    }

    fn sprites(&self) -> Vec<Sprite> {
        let things = [
            (Kind::Goal, self.map.exit),
            (Kind::Dragon, self.dragon),
            (Kind::Bot(0), self.hero),
        ];
        things
            .map(|(kind, cell)| Sprite::at(kind, self.grid().position(cell)))
            .into()
    }

    fn question(&self) -> Question {
        Question {
            map: self.map.text(),
            count: None,
        }
    }
}
