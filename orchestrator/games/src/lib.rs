//! The games: rules, maps, generators and solvers. Nothing here does I/O, reads a clock or starts a
//! thread.
//!
//! ```
//! use mazearena_games::{Effect, Opening, find};
//!
//! let game = find("maze").unwrap();
//! let map = game.read_map("*****\n*X o*\n*****").unwrap();
//! let rules = game.rules(&Default::default()).unwrap();
//! let opening = Opening {
//!     map: &map,
//!     rules: &rules,
//!     seed: 7,
//!     names: &["ada".into()],
//! };
//! let mut play = game.start(opening).unwrap();
//! for _ in 0..2 {
//!     play.step(&[0], &[play.action("right")], &mut [Effect::Done]);
//! }
//! assert_eq!(play.result(0).score, 1);
//! ```

pub mod brains;
mod built_in;
mod carve;
pub mod castle;
pub mod course;
mod digest;
pub mod dragon;
mod facts;
mod game;
pub mod grid;
pub mod json;
mod map_error;
pub mod maze;
mod outside;
pub mod picture;
mod play;
mod priority;
mod puzzle;
pub mod random;
mod registry;
pub mod rules;
pub mod scene;
mod score;
pub mod turrets;

pub use built_in::{BUILT_IN, DEFAULT_GAME, GAMES, find};
pub use digest::Digest;
pub use facts::GameFacts;
pub use game::{Description, Game, MapMaker, Opening, Protocol};
pub use map_error::MapError;
pub use outside::{MAX_OUTSIDE_SEATS, OUTSIDE_RULES_VERSION, OutsideGame};
pub use play::{Action, Choices, Effect, MapForm, OneShot, Play, Question, SeatResult};
pub use priority::priority;
pub use puzzle::IMPOSSIBLE;
pub use registry::Registry;
pub use score::Score;
