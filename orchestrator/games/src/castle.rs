//! The castle: walk from the start to the goal. Its maps also serve the turrets game.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::grid::{Cell, Grid, Move};
use crate::json::{Append, from_log, tree};
use crate::maze::generate::{Style, carve};
use crate::puzzle::symbols::Legend;
use crate::puzzle::{IMPOSSIBLE, Puzzle, Solo, Verdict};
use crate::random::Random;
use crate::rules::{RuleError, Table};
use crate::scene::{Kind, Sprite};
use crate::{
    Description, Digest, Effect, Game, MapError, MapMaker, Opening, Play, Protocol, Question,
};

const LEGEND: Legend<2> = Legend {
    floor: ".",
    wall: "X",
    things: [("start", "p"), ("goal", "@")],
};

/// A castle.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub grid: Arc<Grid>,
    pub start: Cell,
    pub goal: Cell,
    /// The assignment's three lines above the map. They may be stale, and are kept only for solvers that skip them.
    header: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Logged {
    header: Vec<String>,
    rows: Vec<String>,
}

impl Map {
    /// A castle with no header.
    pub fn new(grid: Grid, start: Cell, goal: Cell) -> Map {
        Map {
            grid: Arc::new(grid),
            start,
            goal,
            header: Vec::new(),
        }
    }

    /// Reads a map file, with or without the header.
    pub fn read(text: &str) -> Result<Map, MapError> {
        let lines = (1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.trim().is_empty());
        let top: Vec<&str> = lines.clone().take(3).map(|(_, line)| line.trim()).collect();
        let has_header = matches!(top[..], [_, flag, _] if ["true", "false"].contains(&flag.to_lowercase().as_str()));
        let header: Vec<String> = top
            .into_iter()
            .filter(|_| has_header)
            .map(String::from)
            .collect();
        let (grid, [start, goal]) = LEGEND.read(lines.skip(header.len()))?;
        Ok(Map {
            grid: Arc::new(grid),
            start,
            goal,
            header,
        })
    }

    /// A castle with scattered walls, whose goal is as far from its start as can be.
    pub fn generate(seed: u64, [width, height]: [u32; 2]) -> Result<Map, MapError> {
        let mut random = Random::new(seed, "castle map");
        let grid = carve(Style::Scatter, width, height, false, &mut random)?;
        let start = grid.random_free_cell(&mut random);
        let goal = grid.farthest_from(start);
        Ok(Map::new(grid, start, goal))
    }

    /// A shortest route.
    pub fn solve(&self) -> Option<Vec<Move>> {
        self.grid.route(self.start, self.goal, &[])
    }

    /// The rows of the map, as a file has them.
    pub fn rows(&self) -> Vec<String> {
        LEGEND.write(&self.grid, [self.start, self.goal], 0)
    }

    /// The map as a file.
    pub fn text(&self) -> String {
        self.header
            .iter()
            .chain(&self.rows())
            .flat_map(|line| [line, "\n"])
            .collect()
    }

    pub(crate) fn to_log(&self) -> Value {
        tree(Logged {
            header: self.header.clone(),
            rows: self.rows(),
        })
    }

    pub(crate) fn from_log(value: &Value) -> Result<Map, MapError> {
        let Logged { header, rows } = from_log(value)?;
        let (grid, [start, goal]) = LEGEND.read_rows(&rows)?;
        Ok(Map {
            grid: Arc::new(grid),
            start,
            goal,
            header,
        })
    }

    /// Appends the start of a `setup`, up to and including its `goal`.
    pub(crate) fn write_setup<'a>(&self, out: &'a mut Vec<u8>) -> &'a mut Vec<u8> {
        self.grid
            .write_board(out)
            .raw(r#","goal":"#)
            .value(&self.grid.position(self.goal))
    }
}

/// The castle's entry in the registry.
pub struct Castle;

static DESCRIPTION: Description = Description {
    name: "castle",
    rules_version: 1,
    seats: 1..=1,
    default_steps: 10_000,
    protocols: &[Protocol::OneShot],
    ranks_by_time: true,
};

impl MapMaker for Castle {
    fn generate_file(&self, seed: u64, size: [u32; 2]) -> Result<String, MapError> {
        Ok(Map::generate(seed, size)?.text())
    }
}

impl Game for Castle {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn rules(&self, _given: &Table) -> Result<Table, RuleError> {
        Ok(Table::new())
    }

    fn read_map(&self, text: &str) -> Result<Value, MapError> {
        Ok(Map::read(text)?.to_log())
    }

    fn generate_map(&self, seed: u64, _seats: usize) -> Value {
        Map::generate(seed, [21, 21])
            .expect("the default size is allowed")
            .to_log()
    }

    fn map_maker(&self) -> Option<&dyn MapMaker> {
        Some(self)
    }

    fn start(&self, opening: Opening<'_>) -> Result<Box<dyn Play>, MapError> {
        let map = Map::from_log(opening.map)?;
        Ok(Solo::start(Walk {
            here: map.start,
            map,
            shortest: Arc::default(),
        }))
    }
}

#[derive(Clone)]
struct Walk {
    map: Map,
    here: Cell,
    shortest: Arc<OnceLock<Option<u32>>>,
}

impl Walk {
    fn shortest(&self) -> Option<u32> {
        *self
            .shortest
            .get_or_init(|| self.map.grid.distance(self.map.start, self.map.goal))
    }
}

impl Puzzle for Walk {
    fn grid(&self) -> &Arc<Grid> {
        &self.map.grid
    }

    fn setup(&self, out: &mut Vec<u8>) {
        self.map.write_setup(out).raw("}");
    }

    fn view(&self, out: &mut Vec<u8>) {
        out.raw(r#"{"pos":"#)
            .value(&self.grid().position(self.here))
            .raw("}");
    }

    fn act(&mut self, action: Option<&str>) -> Verdict {
        if action == Some(IMPOSSIBLE) {
            return self.shortest().map_or(Verdict::Solved(1), |_| {
                Verdict::Failed("said that there is no route, but there is one".into())
            });
        }
        let target = self.grid().toward(
            self.here,
            action.and_then(Move::from_word).unwrap_or(Move::Wait),
        );
        if !self.grid().is_free(target) {
            return Verdict::GoesOn(Effect::Blocked);
        }
        self.here = target;
        if target == self.map.goal {
            Verdict::Solved(1)
        } else {
            Verdict::GoesOn(Effect::Done)
        }
    }

    fn fewest_actions(&self) -> Option<u64> {
        Some(self.shortest().unwrap_or(1).into())
    }

    fn digest(&self, digest: &mut Digest) {
        digest.add(self.here.0.into());
    }

    fn sprites(&self) -> Vec<Sprite> {
        [(Kind::Goal, self.map.goal), (Kind::Bot(0), self.here)]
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
