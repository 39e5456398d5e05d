//! A match log as something to look at: frames, a web page, a GIF, a terminal view or a few words.

mod assets;
mod chart;
mod frame;
pub mod gif;
pub mod html;
mod recording;
pub mod summary;
pub mod terminal;

pub use assets::ViewerAssets;
pub use frame::Frame;
pub use recording::{FRAME_BATCH, Recording, Synopsis};
