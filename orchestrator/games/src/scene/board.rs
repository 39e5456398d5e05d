//! The ground that sprites stand on.

use std::sync::Arc;

use super::sprite::Sprite;
use crate::grid::{Grid, Position};
use crate::picture::Picture;

/// How many units of a field one character stands for.
const FIELD_SCALE: u32 = 16;

/// What is under the sprites. In a built-in game it stays the same all match.
#[derive(Clone, Debug)]
pub enum Board {
    /// Cells, some of them walls.
    Grid(Arc<Grid>),
    /// Open ground, with y upwards.
    Field { width: u32, height: u32 },
    /// An outside game's whole picture, which has no sprites and changes from step to step.
    Picture(Arc<Picture>),
}

impl Board {
    /// How many steps a second an audience can follow, if the board alone tells.
    pub fn pace(&self) -> Option<f64> {
        match self {
            Board::Grid(_) => Some(15.0),
            Board::Field { .. } => Some(60.0),
            Board::Picture(_) => None,
        }
    }

    /// The columns and rows of a drawing in characters.
    pub fn text_size(&self) -> (u32, u32) {
        match self {
            Board::Grid(grid) => (grid.width(), grid.height()),
            Board::Field { width, height } => (width / FIELD_SCALE + 1, height / FIELD_SCALE + 1),
            Board::Picture(_) => (0, 0),
        }
    }

    /// Whether a drawing in characters has a wall at `position`.
    pub fn is_wall(&self, position: Position) -> bool {
        match self {
            Board::Grid(grid) => !grid.is_free(grid.cell(position)),
            Board::Field { .. } | Board::Picture(_) => false,
        }
    }

    /// Where a sprite goes in a drawing in characters, unless it is off the board.
    pub fn text_position(&self, sprite: &Sprite) -> Option<Position> {
        match *self {
            Board::Picture(_) => None,
            Board::Grid(_) => Some([sprite.y as u32, sprite.x as u32]),
            Board::Field { width, height } => {
                let is_on_board = (0.0..=width as f32).contains(&sprite.x)
                    && (0.0..=height as f32).contains(&sprite.y);
                if !is_on_board {
                    return None;
                }
                let row = (height - sprite.y as u32) / FIELD_SCALE;
                let column = sprite.x as u32 / FIELD_SCALE;
                Some([row, column])
            }
        }
    }
}
