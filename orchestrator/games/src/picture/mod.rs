//! What an outside game draws: a text, or shapes on a canvas.
//!
//! A picture comes from a program or a log, so all of it is checked here. What is left is numbers,
//! colours and plain text, none of which a renderer can take for markup.

mod change;
mod colour;
mod encoder;
mod model;
mod shape;
#[cfg(test)]
mod tests;

pub use self::change::{PictureChange, Piece};
pub use self::colour::Colour;
pub use self::encoder::{MAX_SCENE_BYTES, PictureEncoder};
pub use self::model::Picture;
pub use self::shape::{CanvasShape, Form};
