//! Finding the way on a board. A position is `[row, column]`, counted from the top left.

use std::collections::{BTreeSet, VecDeque};

use mazearena_protocol::maze::{Action, Position};

/// Each move, and how far down and right it goes.
const MOVES: [(Action, [i32; 2]); 4] = [
    (Action::Up, [-1, 0]),
    (Action::Left, [0, -1]),
    (Action::Down, [1, 0]),
    (Action::Right, [0, 1]),
];

/// The cells that can be walked on.
#[derive(Clone)]
pub struct Floor {
    pub cells: BTreeSet<Position>,
}

impl Floor {
    pub fn new(width: u32, height: u32, obstacles: &[Position]) -> Floor {
        let mut cells = BTreeSet::new();
        for row in 0..height {
            for column in 0..width {
                cells.insert([row, column]);
            }
        }
        for wall in obstacles {
            cells.remove(wall);
        }
        Floor { cells }
    }

    /// The cell that is `down` and `right` from another, if it is floor.
    pub fn beside(&self, [row, column]: Position, [down, right]: [i32; 2]) -> Option<Position> {
        let row = row.checked_add_signed(down)?;
        let column = column.checked_add_signed(right)?;
        self.cells.get(&[row, column]).copied()
    }

    /// Each move that does not hit a wall, and where it leads.
    pub fn exits(&self, here: Position) -> Vec<(Action, Position)> {
        let mut exits = Vec::new();
        for (action, offset) in MOVES {
            if let Some(near) = self.beside(here, offset) {
                exits.push((action, near));
            }
        }
        exits
    }

    /// The first move of a shortest way, if there is one. It searches breadth first, and ties go
    /// in the order of `MOVES`.
    pub fn towards(&self, here: Position, goal: Position) -> Option<Action> {
        let mut queue = VecDeque::from(self.exits(here));
        let mut seen = BTreeSet::from([here]);
        while let Some((first_move, cell)) = queue.pop_front() {
            if cell == goal {
                return Some(first_move);
            }
            if seen.contains(&cell) {
                continue;
            }
            seen.insert(cell);
            for (_, near) in self.exits(cell) {
                queue.push_back((first_move, near));
            }
        }
        None
    }
}
