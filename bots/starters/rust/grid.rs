//! Finding the way on a board. A position is `[row, column]`, counted from the top left.

use std::collections::{BTreeSet, VecDeque};

use mazearena_protocol::maze::{Action, Position};

/// The cells that can be walked on.
#[derive(Clone)]
pub struct Floor(pub BTreeSet<Position>);

impl Floor {
    pub fn new(width: u32, height: u32, obstacles: &[Position]) -> Floor {
        let board: BTreeSet<Position> = (0..height)
            .flat_map(|row| (0..width).map(move |column| [row, column]))
            .collect();
        Floor(&board - &obstacles.iter().copied().collect())
    }

    /// The cell that is `down` and `right` from another, if it is floor.
    pub fn beside(&self, [row, column]: Position, [down, right]: [i32; 2]) -> Option<Position> {
        self.0
            .get(&[
                row.wrapping_add_signed(down),
                column.wrapping_add_signed(right),
            ])
            .copied()
    }

    /// Each move that does not hit a wall, and where it leads.
    pub fn exits(&self, here: Position) -> impl Iterator<Item = (Action, Position)> {
        let moves = Action::MOVES
            .into_iter()
            .zip([[-1, 0], [0, -1], [1, 0], [0, 1]]);
        moves.filter_map(move |(action, offset)| Some((action, self.beside(here, offset)?)))
    }

    /// The first move of a shortest way, if there is one. It searches breadth first.
    pub fn towards(&self, here: Position, goal: Position) -> Option<Action> {
        let mut queue = VecDeque::from_iter(self.exits(here));
        let mut seen = BTreeSet::from([here]);
        while let Some((first, cell)) = queue.pop_front() {
            if cell == goal {
                return Some(first);
            }
            if seen.insert(cell) {
                queue.extend(self.exits(cell).map(|(_, near)| (first, near)));
            }
        }
        None
    }
}
