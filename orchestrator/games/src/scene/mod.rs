//! What a viewer draws: a board, and sprites that carry their own shapes.
//!
//! A scene is plain data, so no renderer holds a rule or knows what a sprite stands for. To draw
//! something new in a built-in game, give it a `Kind` and a [`Look`] in `kind.rs`.

mod board;
mod kind;
mod look;
mod shape;
mod sprite;

pub use self::board::Board;
pub(crate) use self::kind::Kind;
pub use self::look::{Burst, Drawing, Glyph, Look, Marker};
pub use self::shape::{Geometry, Paint, PoseLink, Shape};
pub use self::sprite::{Pose, Sprite, seat_letter};
use crate::grid::Position;

/// What a viewer draws at one step.
#[derive(Clone, Debug)]
pub struct Scene {
    pub board: Board,
    /// What is on the board, bottom first.
    pub sprites: Vec<Sprite>,
}

impl Scene {
    /// The course's text drawing of a match with `seats` bots: `*` for the border and the walls,
    /// and a character for each sprite. An outside game has only the text that it draws, if any.
    pub fn to_text(&self, seats: usize) -> String {
        if let Board::Picture(picture) = &self.board {
            return picture.to_text();
        }
        let (width, height) = self.board.text_size();
        // A line has a border at each end, and then a line break.
        let line_length = width as usize + 3;
        let offset =
            |[row, column]: Position| (row as usize + 1) * line_length + column as usize + 1;

        let mut solid_line = vec!['*'; line_length - 1];
        solid_line.push('\n');
        let mut text = solid_line.repeat(height as usize + 2);
        for row in 0..height {
            for column in 0..width {
                if !self.board.is_wall([row, column]) {
                    text[offset([row, column])] = ' ';
                }
            }
        }
        for sprite in &self.sprites {
            if let Some(position) = self.board.text_position(sprite) {
                text[offset(position)] = sprite.symbol(seats);
            }
        }
        text.into_iter().collect()
    }

    /// The grid cell of the bot in `seat`, if it is on the board.
    pub fn bot_position(&self, seat: usize) -> Option<Position> {
        let sprite = self
            .sprites
            .iter()
            .find(|sprite| sprite.seat == Some(seat))?;
        self.board.text_position(sprite)
    }

    /// The grid cell of the first sprite whose look is called `name`, such as `coin`.
    pub fn position_of(&self, name: &str) -> Option<Position> {
        let sprite = self
            .sprites
            .iter()
            .find(|sprite| sprite.look.name == name)?;
        self.board.text_position(sprite)
    }

    /// Takes the bot in `seat` out of the picture.
    pub fn remove_bot(&mut self, seat: usize) {
        self.sprites.retain(|sprite| sprite.seat != Some(seat));
    }
}
