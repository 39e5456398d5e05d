//! The games: rules, maps, generators and solvers. Nothing here does I/O, reads a clock or starts a thread.
//!
//! ```
//! use mazearena_games::{Effect, Opening, find};
//!
//! let game = find("maze").unwrap();
//! let map = game.read_map("*****\n*X o*\n*****").unwrap();
//! let rules = game.rules(&Default::default()).unwrap();
//! let mut play = game.start(Opening { map: &map, rules: &rules, seed: 7, names: &["ada".into()] }).unwrap();
//! for _ in 0..2 {
//!     play.step(&[0], &[play.action("right")], &mut [Effect::Done]);
//! }
//! assert_eq!(play.result(0).score, 1);
//! ```

pub mod brains;
pub mod castle;
pub mod course;
mod digest;
pub mod dragon;
mod game;
pub mod grid;
pub mod json;
pub mod maze;
mod play;
mod puzzle;
pub mod random;
mod registry;
pub mod rules;
pub mod scene;
pub mod turrets;

pub use digest::Digest;
pub use game::{Description, Game, MapError, MapMaker, Opening, Protocol};
pub use play::{Action, Effect, OneShot, Play, Question, SeatResult};
pub use puzzle::IMPOSSIBLE;
pub use registry::Registry;

/// The latest version of every built-in game.
pub static GAMES: &[&dyn Game] = &[
    &maze::Maze,
    &dragon::Dragon,
    &castle::Castle,
    &turrets::Turrets,
    &brains::Brains,
];

/// The built-in games. No game's rules have changed yet, so none is retired.
pub static BUILT_IN: Registry = Registry {
    current: GAMES,
    retired: &[],
};

/// The game that commands play unless told otherwise.
pub const DEFAULT_GAME: &str = "maze";

/// Looks a built-in game up by name.
///
/// # Errors
/// There is no such game; the message lists those that there are.
pub fn find(name: &str) -> Result<&'static dyn Game, String> {
    BUILT_IN.find(name)
}

/// A seat's place in the priority that breaks ties of move order, 0 first. Seat 0 leads step 1, seat 1 step 2, and so on.
pub fn priority(step: u64, seat: usize, seats: usize) -> usize {
    (seat + seats - (step.saturating_sub(1) % seats as u64) as usize) % seats
}
