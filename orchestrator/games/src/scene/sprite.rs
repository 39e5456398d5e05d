//! One thing on the board: a look, and where it stands.

use schemars::JsonSchema;
use serde::Serialize;

use super::kind::Kind;
use super::look::Look;
use crate::grid::Position;

/// A group of shapes at a place on the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    /// Its shapes, and all else that a renderer needs to draw it.
    pub look: &'static Look,
    /// The seat of the bot that it stands for.
    pub seat: Option<usize>,
    /// The column, or on a field, the distance from the left.
    pub x: f32,
    /// The row, or on a field, the distance from the bottom.
    pub y: f32,
    /// Tells a sprite with no seat from others of the same name, from step to step.
    pub number: u64,
    /// For something that faces a way.
    pub pose: Option<Pose>,
}

/// How an actor on a field stands. Angles are in degrees, with 0 upwards and 90 to the right.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Pose {
    /// The way that it faces.
    pub dir: f32,
    /// The share of its health that it has left.
    pub health: f32,
    /// How far to either side it sees, and to what distance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sight: Option<[f32; 2]>,
    /// The same for an attack that it has just made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attack: Option<[f32; 2]>,
}

impl Sprite {
    pub(crate) fn new(kind: Kind, x: f32, y: f32) -> Sprite {
        Sprite {
            look: kind.look(),
            seat: kind.seat(),
            x,
            y,
            number: 0,
            pose: None,
        }
    }

    /// A sprite on a grid cell.
    pub(crate) fn at(kind: Kind, [row, column]: Position) -> Sprite {
        Sprite::new(kind, column as f32, row as f32)
    }

    /// The seat whose colour and letter it is drawn with: its own, or else the first.
    pub fn colour_seat(&self) -> usize {
        self.seat.unwrap_or(0)
    }

    /// The sprite's character in a text drawing of a match with `seats` bots.
    pub fn symbol(&self, seats: usize) -> char {
        match self.look.glyph.character {
            Some(character) => character,
            None => seat_letter(self.colour_seat(), seats),
        }
    }
}

/// `X` for a bot alone, else `A`, `B` and so on.
pub fn seat_letter(seat: usize, seats: usize) -> char {
    if seats == 1 {
        'X'
    } else {
        (b'A' + (seat % 26) as u8) as char
    }
}
