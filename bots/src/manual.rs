//! The pages of the manual that a bot's author needs, as Markdown.

use mazearena_games::Game;

macro_rules! page {
    ($path:literal) => {
        include_str!(concat!(env!("MAZEARENA_MANUAL"), "/", $path))
    };
}

/// How bots are laid out, and how they talk to the referee.
pub const BOTS: &str = page!("bots.md");
/// The rules that all games share.
pub const RULES: &str = page!("rules.md");
/// What an organiser's own game adds to the messages.
pub const OWN_GAMES: &str = page!("own-games.md");

/// The page of a built-in game.
pub fn of_game(game: &dyn Game) -> Option<&'static str> {
    match crate::family(game) {
        "maze" => Some(page!("games/maze.md")),
        "dragon" => Some(page!("games/dragon.md")),
        "castle" => Some(page!("games/castle.md")),
        "turrets" => Some(page!("games/turrets.md")),
        "brains" => Some(page!("games/brains.md")),
        _ => None,
    }
}
