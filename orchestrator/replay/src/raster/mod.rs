//! An outside game's picture as pixels, for GIFs and terminals.

mod image;
mod letters;
mod outline;
mod rasteriser;
mod tween;

pub(crate) use self::image::{Image, Rgb};
pub(crate) use self::rasteriser::{Rasteriser, Words, rgba_of};
pub(crate) use self::tween::between;
