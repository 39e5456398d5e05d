//! The dragon's maps: rows of emoji, a matrix of them, or ASCII.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::grid::{Cell, Grid};
use crate::json;
use crate::map_error::MapError;
use crate::play::MapForm;
use crate::puzzle::legend::{Alphabet, Legend, LegendMarker};

const LEGEND: Legend<3> = Legend {
    floor: ".🟩",
    wall: "#🟫",
    markers: [
        LegendMarker {
            name: "hero",
            symbols: "H🏃",
        },
        LegendMarker {
            name: "dragon",
            symbols: "D🐉",
        },
        LegendMarker {
            name: "exit",
            symbols: "E❎",
        },
    ],
};

/// How a map file was written. A one-shot solver gets it in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Form {
    emoji: bool,
    /// A matrix's quotation mark.
    quote: Option<char>,
}

impl Form {
    fn of(text: &str) -> Form {
        let quote = match text.split_once('[') {
            Some((_, matrix)) => matrix.chars().find(|symbol| matches!(symbol, '\'' | '"')),
            None => None,
        };
        Form {
            emoji: text.contains('🐉'),
            quote,
        }
    }

    fn named(form: MapForm) -> Form {
        Form {
            emoji: !matches!(form, MapForm::Plain | MapForm::Header),
            quote: match form {
                MapForm::Matrix => Some('\''),
                MapForm::Json => Some('"'),
                _ => None,
            },
        }
    }

    fn alphabet(self) -> Alphabet {
        if self.emoji {
            Alphabet::Emoji
        } else {
            Alphabet::Ascii
        }
    }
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

/// The form that logs hold. Serde shows this type's name in the message about a damaged map.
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
        let (grid, marked) = LEGEND.read((1..).zip(text.lines()))?;
        Ok(Map {
            form: Form::of(text),
            ..Map::new(grid, marked)
        })
    }

    /// The map as a file.
    pub fn text(&self) -> String {
        self.text_in(None)
    }

    /// The map as a file for a solver that expects `form`.
    pub(super) fn text_in(&self, form: Option<MapForm>) -> String {
        let form = form.map_or(self.form, Form::named);
        let rows = self.rows(form.alphabet());
        match form.quote {
            Some(quote) => write_matrix(&rows, quote),
            None => rows.join("\n") + "\n",
        }
    }

    pub(super) fn to_log(&self) -> Value {
        json::tree(Logged {
            form: self.form,
            rows: self.rows(Alphabet::Ascii),
        })
    }

    pub(super) fn from_log(value: &Value) -> Result<Map, MapError> {
        let Logged { form, rows } = json::from_log(value)?;
        let (grid, marked) = LEGEND.read_rows(&rows)?;
        Ok(Map {
            form,
            ..Map::new(grid, marked)
        })
    }

    fn rows(&self, alphabet: Alphabet) -> Vec<String> {
        LEGEND.write(&self.grid, [self.hero, self.dragon, self.exit], alphabet)
    }
}

/// Writes rows as a list of lists of quoted symbols, with a line for each row.
fn write_matrix(rows: &[String], quote: char) -> String {
    let mut lists = Vec::new();
    for row in rows {
        let symbols: Vec<String> = row
            .chars()
            .map(|symbol| format!("{quote}{symbol}{quote}"))
            .collect();
        lists.push(format!("[{}]", symbols.join(", ")));
    }
    format!("[{}]\n", lists.join(",\n "))
}
