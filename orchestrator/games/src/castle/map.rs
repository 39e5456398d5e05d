//! The castle's maps: rows of ASCII, perhaps under a header.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::carve::{Style, Symmetry, carve};
use crate::grid::{Cell, Grid, Move};
use crate::json::{self, Append};
use crate::map_error::MapError;
use crate::play::MapForm;
use crate::puzzle::legend::{Alphabet, Legend, LegendMarker};
use crate::random::Random;

const LEGEND: Legend<2> = Legend {
    floor: ".",
    wall: "X",
    markers: [
        LegendMarker {
            name: "start",
            symbols: "p",
        },
        LegendMarker {
            name: "goal",
            symbols: "@",
        },
    ],
};

/// A castle: a grid with a start and a goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub grid: Arc<Grid>,
    pub start: Cell,
    pub goal: Cell,
    /// The assignment's three lines above the map. They may be stale, and are kept only for solvers
    /// that skip them.
    header: Vec<String>,
}

/// The form that logs hold. Serde shows this type's name in the message about a damaged map.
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
        let header = read_header(text);
        let lines = (1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.trim().is_empty());
        let (grid, [start, goal]) = LEGEND.read(lines.skip(header.len()))?;
        Ok(Map {
            header,
            ..Map::new(grid, start, goal)
        })
    }

    /// A castle with scattered walls, whose goal is as far from its start as can be.
    pub fn generate(seed: u64, [width, height]: [u32; 2]) -> Result<Map, MapError> {
        let mut random = Random::new(seed, "castle map");
        let grid = carve(Style::Scatter, width, height, Symmetry::None, &mut random)?;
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
        LEGEND.write(&self.grid, [self.start, self.goal], Alphabet::Ascii)
    }

    /// The map as a file.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for line in self.header.iter().chain(&self.rows()) {
            text.push_str(line);
            text.push('\n');
        }
        text
    }

    /// The map as a file for a solver that expects `form`. A header that has to be made up gives
    /// the number of `turrets` to place, but not the length of the route.
    pub(crate) fn text_in(&self, form: Option<MapForm>, turrets: usize) -> String {
        let header = match form {
            Some(MapForm::Header) if self.header.is_empty() => {
                vec!["0".into(), "True".into(), turrets.to_string()]
            }
            Some(MapForm::Header) | None => self.header.clone(),
            Some(_) => Vec::new(),
        };
        Map {
            header,
            ..self.clone()
        }
        .text()
    }

    pub(crate) fn to_log(&self) -> Value {
        json::tree(Logged {
            header: self.header.clone(),
            rows: self.rows(),
        })
    }

    pub(crate) fn from_log(value: &Value) -> Result<Map, MapError> {
        let Logged { header, rows } = json::from_log(value)?;
        let (grid, [start, goal]) = LEGEND.read_rows(&rows)?;
        Ok(Map {
            header,
            ..Map::new(grid, start, goal)
        })
    }

    /// Appends the start of a `setup`, up to and including its `goal`.
    pub(crate) fn write_setup(&self, out: &mut Vec<u8>) {
        self.grid.write_board(out);
        out.raw(r#","goal":"#).value(&self.grid.position(self.goal));
    }
}

/// A file's header, or no lines if it has none. A header is three lines, of which the second is
/// `True` or `False`.
fn read_header(text: &str) -> Vec<String> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let top: Vec<String> = lines.take(3).map(String::from).collect();
    if top.len() == 3 && matches!(top[1].to_lowercase().as_str(), "true" | "false") {
        top
    } else {
        Vec::new()
    }
}
