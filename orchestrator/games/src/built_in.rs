//! The list of built-in games. A new game is added here.

use crate::brains::Brains;
use crate::castle::Castle;
use crate::dragon::Dragon;
use crate::game::Game;
use crate::maze::Maze;
use crate::registry::Registry;
use crate::turrets::Turrets;

/// The latest version of every built-in game.
pub static GAMES: &[&dyn Game] = &[&Maze, &Dragon, &Castle, &Turrets, &Brains];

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
