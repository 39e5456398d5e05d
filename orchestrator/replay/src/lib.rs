//! A match log as something to look at: frames, a web page, a GIF, a terminal view or a few words.
//!
//! The pictures are drawn from a game's [`Scene`](mazearena_games::scene::Scene) alone. Nothing
//! here knows what a sprite stands for, and `tests/renderers.rs` holds that.

mod assets;
mod chart;
mod colours;
mod frame;
pub mod gif;
pub mod html;
mod pace;
mod raster;
mod recording;
pub mod summary;
mod synopsis;
pub mod terminal;

pub use assets::ViewerAssets;
pub use frame::Frame;
pub use recording::{FRAME_BATCH, Recording};
pub use synopsis::Synopsis;
