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
//! assert_eq!(play.score(0), 1);
//! ```

pub mod brains;
pub mod castle;
pub mod course;
pub mod dragon;
mod game;
pub mod grid;
pub mod json;
pub mod maze;
mod puzzle;
pub mod random;
pub mod rules;
pub mod scene;
pub mod text;
pub mod turrets;

pub use game::{Action, Digest, Effect, Game, MapError, Opening, Play, Question};
pub use puzzle::IMPOSSIBLE;

/// The registry: every game that can be played.
pub static GAMES: &[&dyn Game] = &[
    &maze::Maze,
    &dragon::Dragon,
    &castle::Castle,
    &turrets::Turrets,
    &brains::Brains,
];

/// The game that commands play unless told otherwise.
pub const DEFAULT_GAME: &str = "maze";

/// Looks a game up by name.
///
/// # Errors
/// There is no such game; the message lists those that there are.
pub fn find(name: &str) -> Result<&'static dyn Game, String> {
    let found = GAMES
        .iter()
        .copied()
        .find(|game| game.name().eq_ignore_ascii_case(name));
    found.ok_or_else(|| text::unknown("game", name, GAMES.iter().map(|game| game.name())))
}

/// A seat's place in the priority that breaks ties of move order, 0 first. Seat 0 leads step 1, seat 1 step 2, and so on.
pub fn priority(step: u64, seat: usize, seats: usize) -> usize {
    (seat + seats - (step.saturating_sub(1) % seats as u64) as usize) % seats
}
