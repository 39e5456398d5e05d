//! The dragon's maps: rows of emoji, a matrix of them, or ASCII.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Ties;
use super::solve::{Outcome, solve};
use crate::MapError;
use crate::grid::{Cell, Grid};
use crate::json::{from_log, tree};
use crate::maze::generate::{Style, carve};
use crate::puzzle::symbols::Legend;
use crate::random::Random;

const LEGEND: Legend<3> = Legend {
    floor: ".🟩",
    wall: "#🟫",
    things: [("hero", "H🏃"), ("dragon", "D🐉"), ("exit", "E❎")],
};

/// How a map file was written. A one-shot solver gets it in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Form {
    emoji: bool,
    /// A matrix's quotation mark.
    quote: Option<char>,
}

/// A dragon's maze.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub grid: Arc<Grid>,
    pub hero: Cell,
    pub dragon: Cell,
    pub exit: Cell,
    form: Form,
}

#[derive(Serialize, Deserialize)]
struct Logged {
    form: Form,
    rows: Vec<String>,
}

impl Map {
    /// A map that is written in emoji.
    pub fn new(grid: Grid, [hero, dragon, exit]: [Cell; 3]) -> Map {
        Map {
            grid: Arc::new(grid),
            hero,
            dragon,
            exit,
            form: Form {
                emoji: true,
                quote: None,
            },
        }
    }

    /// Reads a map file in any of its forms.
    pub fn read(text: &str) -> Result<Map, MapError> {
        let (grid, things) = LEGEND.read((1..).zip(text.lines()))?;
        let quote = text
            .split_once('[')
            .and_then(|(_, matrix)| matrix.chars().find(|symbol| ['\'', '"'].contains(symbol)));
        Ok(Map {
            form: Form {
                emoji: text.contains('🐉'),
                quote,
            },
            ..Map::new(grid, things)
        })
    }

    /// A braided maze that the hero can escape, with the dragon nearer the exit than the hero where that can be done.
    pub fn generate(seed: u64, [width, height]: [u32; 2]) -> Result<Map, MapError> {
        let mut random = Random::new(seed, "dragon map");
        for attempt in 0..200 {
            let grid = carve(Style::Braided, width, height, false, &mut random)?;
            let exit = grid.random_free_cell(&mut random);
            let far = grid.farthest_from(exit);
            let other = grid.random_free_cell(&mut random);
            // A dragon that starts behind the hero never catches up, so that always works in the end.
            let is_large = width * height > 250_000;
            let things = if attempt < 10 && !is_large {
                [far, other, exit]
            } else {
                [other, far, exit]
            };
            let map = Map::new(grid, things);
            if other != exit
                && other != far
                && matches!(solve(&map, Ties::default(), &|| false), Outcome::Solved(_))
            {
                return Ok(map);
            }
        }
        Err(MapError(format!(
            "no maze of {width} by {height} with an escape was found"
        )))
    }

    /// The map as a file.
    pub fn text(&self) -> String {
        let rows = LEGEND.write(
            &self.grid,
            [self.hero, self.dragon, self.exit],
            self.form.emoji.into(),
        );
        let Some(quote) = self.form.quote else {
            return rows.join("\n") + "\n";
        };
        let bracketed = |row: &String| {
            format!(
                "[{}]",
                row.chars()
                    .map(|symbol| format!("{quote}{symbol}{quote}"))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        };
        format!(
            "[{}]\n",
            rows.iter().map(bracketed).collect::<Vec<_>>().join(",\n ")
        )
    }

    pub(super) fn to_log(&self) -> Value {
        tree(Logged {
            form: self.form,
            rows: LEGEND.write(&self.grid, [self.hero, self.dragon, self.exit], 0),
        })
    }

    pub(super) fn from_log(value: &Value) -> Result<Map, MapError> {
        let Logged { form, rows } = from_log(value)?;
        LEGEND.read_rows(&rows).map(|(grid, things)| Map {
            form,
            ..Map::new(grid, things)
        })
    }
}
