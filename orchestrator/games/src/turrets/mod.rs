//! Turrets: place as many as possible in a castle, so that no two see each other.

mod sight;
mod solve;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde_json::Value;

use self::sight::Sight;
pub use self::solve::{Effort, Placement, solve};
use crate::castle::{Castle, Map};
use crate::grid::{Cell, Grid, Position};
use crate::json::{Append, tree};
use crate::puzzle::answer::is_denial;
use crate::puzzle::{IMPOSSIBLE, Puzzle, Solo, Verdict};
use crate::random::Random;
use crate::rules::{Reader, RuleError, Table};
use crate::scene::{Kind, Sprite};
use crate::{
    Action, Description, Digest, Game, MapError, MapMaker, Opening, Play, Protocol, Question,
};

/// The most rows, and the most columns, of a map for turrets.
pub(crate) const MAX_SIDE: u32 = 512;
/// The referee's own search, which must give the same answer wherever a log is verified.
const JUDGE: Effort<'_> = Effort::Rounds(12);

/// Refuses a castle that is too large for turrets.
pub fn check_size(map: Map) -> Result<Map, MapError> {
    let width = map.grid.width();
    let height = map.grid.height();
    let too_large = || {
        MapError(format!(
            "the map is {width} wide and {height} high, but for turrets each must be at most {MAX_SIDE}"
        ))
    };
    (width.max(height) <= MAX_SIDE)
        .then_some(map)
        .ok_or_else(too_large)
}

/// The map's rows with `turrets` on it.
pub fn draw(map: &Map, turrets: &[Cell]) -> Vec<String> {
    let mut rows = map.rows();
    for [row, column] in turrets
        .iter()
        .map(|&cell| map.grid.position(cell).map(|at| at as usize))
    {
        rows[row].replace_range(column..=column, "p");
    }
    rows
}

/// Turrets put down in random order wherever they are still out of sight, the map's own first.
pub fn scatter(map: &Map, random: &mut Random) -> Vec<Cell> {
    let sight = Sight::new(map);
    let mut cells = sight.candidates();
    random.shuffle(&mut cells);
    let mut is_held = vec![false; sight.lines];
    cells.retain(|&cell| {
        let lines = sight.lines_of[cell as usize].map(|line| line as usize);
        let is_clear = lines.iter().all(|&line| !is_held[line]);
        lines.into_iter().for_each(|line| is_held[line] |= is_clear);
        is_clear
    });
    [sight.own]
        .into_iter()
        .chain(cells)
        .map(|cell| sight.cells[cell as usize])
        .collect()
}

/// The `k` rule: how many turrets are asked for, or 0 for the most.
fn asked(reader: &mut Reader<'_>) -> Result<u64, RuleError> {
    reader.whole("k", 0, 0..=u64::from(MAX_SIDE * MAX_SIDE))
}

/// The turrets' entry in the registry.
pub struct Turrets;

static DESCRIPTION: Description = Description {
    name: "turrets",
    rules_version: 1,
    seats: 1..=1,
    default_steps: 1,
    protocols: &[Protocol::OneShot],
    ranks_by_time: true,
};

impl MapMaker for Turrets {
    fn generate_file(&self, seed: u64, size: [u32; 2]) -> Result<String, MapError> {
        Castle
            .generate_file(seed, size)
            .and_then(|text| self.read_map(&text).map(|_| text))
    }
}

impl Game for Turrets {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn rules(&self, given: &Table) -> Result<Table, RuleError> {
        let mut reader = Reader::new(given);
        asked(&mut reader).map(|_| reader.finish())
    }

    fn read_map(&self, text: &str) -> Result<Value, MapError> {
        Ok(check_size(Map::read(text)?)?.to_log())
    }

    fn generate_map(&self, seed: u64, _seats: usize) -> Value {
        Map::generate(seed, [12, 12])
            .expect("the default size is allowed")
            .to_log()
    }

    fn map_maker(&self) -> Option<&dyn MapMaker> {
        Some(self)
    }

    fn start(&self, opening: Opening<'_>) -> Result<Box<dyn Play>, MapError> {
        let asked =
            asked(&mut Reader::new(opening.rules)).map_err(|error| MapError(error.message))?;
        let map = check_size(Map::from_log(opening.map)?)?;
        Ok(Solo::start(Garrison {
            turrets: vec![map.start],
            map,
            asked: (asked > 0).then_some(asked as usize),
        }))
    }
}

#[derive(Clone)]
struct Garrison {
    map: Map,
    asked: Option<usize>,
    turrets: Vec<Cell>,
}

/// The positions of `p` in rows of a map.
fn marked<'a>(rows: impl IntoIterator<Item = &'a str>) -> Vec<Position> {
    let of_row = |(row, text): (u32, &'a str)| {
        (0..)
            .zip(text.chars())
            .filter(|(_, symbol)| symbol.eq_ignore_ascii_case(&'p'))
            .map(move |(column, _)| [row, column])
    };
    (0..).zip(rows).flat_map(of_row).collect()
}

impl Garrison {
    fn place(&mut self, positions: &[Position]) -> Result<usize, String> {
        let sight = Sight::new(&self.map);
        let grid = self.map.grid.clone();
        let mut turrets = vec![sight.own];
        for position in positions {
            let cell = grid
                .cell_on_board("", position.map(i64::from))
                .ok()
                .and_then(|cell| sight.cells.binary_search(&cell).ok());
            let turret = cell
                .ok_or_else(|| format!("put a turret at {position:?}, which is not floor"))?
                as u32;
            turrets.extend((turret != sight.own).then_some(turret));
        }
        self.turrets = turrets
            .iter()
            .map(|&turret| sight.cells[turret as usize])
            .collect();
        if let Some([a, b]) = sight
            .clash(&turrets)
            .map(|pair| pair.map(|turret| grid.position(sight.cells[turret as usize])))
        {
            return Err(format!(
                "put turrets at {a:?} and {b:?}, which see each other"
            ));
        }
        match self.asked {
            Some(asked) if asked != turrets.len() => Err(format!(
                "placed {} turrets, and {asked} were asked for",
                turrets.len()
            )),
            _ => Ok(turrets.len()),
        }
    }
}

impl Puzzle for Garrison {
    fn grid(&self) -> &Arc<Grid> {
        &self.map.grid
    }

    fn setup(&self, out: &mut Vec<u8>) {
        self.map
            .write_setup(out)
            .raw(r#","k":"#)
            .value(&self.asked)
            .raw("}");
    }

    fn view(&self, out: &mut Vec<u8>) {
        out.raw(r#"{"turrets":"#)
            .list(&self.turrets, |out, &cell| {
                _ = out.value(&self.grid().position(cell))
            })
            .raw("}");
    }

    /// A list of positions, or of the map's rows with the turrets on them.
    fn action(&self, reply: &str) -> Option<Action> {
        let drawn = || Some(marked(serde_json::from_str::<Vec<&str>>(reply).ok()?));
        let mut positions: Vec<Position> = serde_json::from_str(reply).ok().or_else(drawn)?;
        positions.sort_unstable();
        positions.dedup();
        Some(tree(positions).to_string().into())
    }

    fn act(&mut self, action: Option<&str>) -> Verdict {
        let outcome = match (action, self.asked) {
            // The claim stands unless the referee's own search refutes it with a placement.
            (Some(IMPOSSIBLE), Some(asked))
                if solve(&self.map, Some(asked), JUDGE).turrets.len() < asked =>
            {
                Ok(asked)
            }
            (Some(IMPOSSIBLE), _) => Err("said that the turrets don't fit, but they do".into()),
            _ => match action.and_then(|action| serde_json::from_str::<Vec<Position>>(action).ok())
            {
                Some(positions) => self.place(&positions),
                None => Err("gave no placement".into()),
            },
        };
        outcome.map_or_else(Verdict::Failed, |count| Verdict::Solved(count as i64))
    }

    fn fewest_actions(&self) -> Option<u64> {
        Some(1)
    }

    fn digest(&self, digest: &mut Digest) {
        for turret in self.turrets.iter() {
            digest.add(turret.0.into());
        }
    }

    fn sprites(&self) -> Vec<Sprite> {
        let things = [(Kind::Goal, self.map.goal)]
            .into_iter()
            .chain(self.turrets.iter().map(|&cell| (Kind::Turret, cell)));
        things
            .map(|(kind, cell)| Sprite {
                number: cell.0.into(),
                ..Sprite::at(kind, self.grid().position(cell))
            })
            .collect()
    }

    fn question(&self) -> Question {
        let count = self
            .asked
            .unwrap_or_else(|| solve(&self.map, None, JUDGE).turrets.len());
        Question {
            map: self.map.text(),
            count: Some(count),
        }
    }

    /// The last full map, or the last denial.
    fn read_answer(&self, output: &str) -> Option<Vec<String>> {
        let lines: Vec<String> = output
            .lines()
            .map(|line| line.split_whitespace().collect())
            .collect();
        let width = self.grid().width() as usize;
        let height = self.grid().height() as usize;
        let mut rows_below = 0;
        for (index, line) in lines.iter().enumerate().rev() {
            if is_denial(line) {
                return Some(vec![IMPOSSIBLE.into()]);
            }
            rows_below =
                if line.len() == width && line.chars().all(|symbol| ".XxpP@".contains(symbol)) {
                    rows_below + 1
                } else {
                    0
                };
            if rows_below == height {
                return Some(vec![
                    tree(marked(
                        lines[index..index + height].iter().map(String::as_str),
                    ))
                    .to_string(),
                ]);
            }
        }
        None
    }
}
