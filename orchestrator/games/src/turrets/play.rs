//! The turrets' rules.

use std::sync::Arc;

use super::map::drawn_turrets;
use super::sight::{SightLines, Spot};
use super::solve::{Effort, solve};
use crate::castle::Map;
use crate::digest::Digest;
use crate::grid::{Cell, Grid, Position, write_position};
use crate::json::{Append, tree};
use crate::play::{Action, MapForm, Question};
use crate::puzzle::answer::{IMPOSSIBLE, says_impossible, suggests_impossible};
use crate::puzzle::solo::{Puzzle, PuzzleStatus};
use crate::scene::{Kind, Sprite};

/// The referee's own search, which must give the same answer wherever a log is verified.
const REFEREE_EFFORT: Effort<'_> = Effort::Rounds(12);

/// A castle, and the turrets that stand in it.
#[derive(Clone)]
pub(super) struct TurretsPuzzle {
    map: Map,
    /// How many turrets are asked for, or `None` for the most.
    wanted: Option<usize>,
    /// The map's own comes first.
    turrets: Vec<Cell>,
    /// Two that see each other, if any do.
    clash: Option<[Cell; 2]>,
}

impl TurretsPuzzle {
    pub fn new(map: Map, wanted: Option<usize>) -> TurretsPuzzle {
        TurretsPuzzle {
            turrets: vec![map.start],
            clash: None,
            map,
            wanted,
        }
    }

    /// How many turrets the referee's own search places.
    fn placed_by_referee(&self) -> usize {
        solve(&self.map, self.wanted, REFEREE_EFFORT).turrets.len()
    }

    /// The claim stands unless the referee's own search refutes it with a placement.
    fn claim_impossible(&self) -> PuzzleStatus {
        match self.wanted {
            Some(wanted) if self.placed_by_referee() < wanted => {
                PuzzleStatus::Solved(wanted as i64)
            }
            _ => PuzzleStatus::Failed("said that the turrets don't fit, but they do".into()),
        }
    }

    fn place(&mut self, positions: &[Position]) -> PuzzleStatus {
        let sight = SightLines::new(&self.map);
        let mut spots = vec![sight.own_turret];
        for &position in positions {
            let Some(spot) = self.spot_at(&sight, position) else {
                return PuzzleStatus::Failed(format!(
                    "put a turret at {position:?}, which is not floor"
                ));
            };
            if spot != sight.own_turret {
                spots.push(spot);
            }
        }
        self.turrets = spots.iter().map(|&spot| sight.cell(spot)).collect();

        self.clash = sight
            .clash(&spots)
            .map(|pair| pair.map(|spot| sight.cell(spot)));
        if let Some(pair) = self.clash {
            let [one, other] = pair.map(|cell| self.grid().position(cell));
            return PuzzleStatus::Failed(format!(
                "put turrets at {one:?} and {other:?}, which see each other"
            ));
        }
        let placed = spots.len();
        match self.wanted {
            Some(wanted) if wanted != placed => PuzzleStatus::Failed(format!(
                "placed {placed} turrets, and {wanted} were asked for"
            )),
            _ => PuzzleStatus::Solved(placed as i64),
        }
    }

    fn spot_at(&self, sight: &SightLines, [row, column]: Position) -> Option<Spot> {
        let grid = self.grid();
        if row >= grid.height() || column >= grid.width() {
            return None;
        }
        sight.spot(grid.cell([row, column]))
    }

    /// Whether a line of a solver's output could be a row of this map.
    fn is_map_row(&self, line: &str) -> bool {
        line.len() == self.grid().width() as usize
            && line.chars().all(|symbol| ".XxpP@".contains(symbol))
    }

    fn sprite(&self, kind: Kind, cell: Cell) -> Sprite {
        Sprite {
            number: cell.0.into(),
            ..Sprite::at(kind, self.grid().position(cell))
        }
    }
}

/// Reads a JSON list of positions, or of the map's rows with the turrets on them.
fn read_positions(reply: &str) -> Option<Vec<Position>> {
    if let Ok(positions) = serde_json::from_str(reply) {
        return Some(positions);
    }
    let rows: Vec<&str> = serde_json::from_str(reply).ok()?;
    Some(drawn_turrets(&rows))
}

impl Puzzle for TurretsPuzzle {
    fn grid(&self) -> &Arc<Grid> {
        &self.map.grid
    }

    fn setup(&self, out: &mut Vec<u8>) {
        self.map.write_setup(out);
        out.raw(r#","k":"#).value(&self.wanted).raw("}");
    }

    fn view(&self, out: &mut Vec<u8>) {
        let positions = self.turrets.iter().map(|&cell| self.grid().position(cell));
        out.raw(r#"{"turrets":"#).list(positions, write_position);
        out.raw("}");
    }

    fn action(&self, reply: &str) -> Option<Action> {
        let mut positions = read_positions(reply)?;
        positions.sort_unstable();
        positions.dedup();
        Some(tree(positions).to_string().into())
    }

    fn act(&mut self, action: Option<&str>) -> PuzzleStatus {
        if action == Some(IMPOSSIBLE) {
            return self.claim_impossible();
        }
        match action.map(serde_json::from_str::<Vec<Position>>) {
            Some(Ok(positions)) => self.place(&positions),
            _ => PuzzleStatus::Failed("gave no placement".into()),
        }
    }

    fn fewest_actions(&self) -> Option<u64> {
        Some(1)
    }

    fn digest(&self, digest: &mut Digest) {
        for turret in &self.turrets {
            digest.add(turret.0.into());
        }
    }

    fn sprites(&self) -> Vec<Sprite> {
        let mut sprites = vec![self.sprite(Kind::Goal, self.map.goal)];
        for &turret in &self.turrets {
            let kind = match self.clash {
                Some(pair) if pair.contains(&turret) => Kind::ClashingTurret,
                _ => Kind::Turret,
            };
            sprites.push(self.sprite(kind, turret));
        }
        sprites
    }

    fn question(&self, form: Option<MapForm>) -> Question {
        let count = self.wanted.unwrap_or_else(|| self.placed_by_referee());
        Question {
            map: self.map.text_in(form, count),
            count: Some(count),
        }
    }

    /// Takes the last full map, or the last line that says that the turrets don't fit.
    fn read_answer(&self, output: &str) -> Option<Vec<String>> {
        // A row may be printed with spaces, or as a list.
        let is_filler = |symbol: char| symbol.is_whitespace() || "[]'\",|".contains(symbol);
        let lines: Vec<String> = output
            .lines()
            .map(|line| line.replace(is_filler, ""))
            .collect();
        let height = self.grid().height() as usize;
        let mut consecutive_rows = 0;
        for (index, line) in lines.iter().enumerate().rev() {
            if says_impossible(line) {
                return Some(vec![IMPOSSIBLE.into()]);
            }
            if self.is_map_row(line) {
                consecutive_rows += 1;
            } else {
                consecutive_rows = 0;
            }
            if consecutive_rows == height {
                let positions = drawn_turrets(&lines[index..index + height]);
                return Some(vec![tree(positions).to_string()]);
            }
        }
        let has_given_up = output.lines().any(suggests_impossible);
        has_given_up.then(|| vec![IMPOSSIBLE.into()])
    }
}
