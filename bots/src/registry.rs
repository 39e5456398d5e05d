//! The list of house bots. A new one is added here.

use mazearena_protocol::{Bot, Handler, Session};
use mazearena_text::unknown;

use crate::{brains, maze, puzzles};

/// One built-in bot.
pub struct HouseBot {
    /// The game that it plays.
    pub game: &'static str,
    /// What follows `house:`.
    pub name: &'static str,
    /// Makes it for one seat.
    pub make: fn() -> Box<dyn Handler>,
}

const fn house<B: Bot + 'static>(game: &'static str, name: &'static str) -> HouseBot {
    HouseBot {
        game,
        name,
        make: || Box::new(Session::<B>::default()),
    }
}

/// Every house bot, with each game's best last.
pub static HOUSE_BOTS: &[HouseBot] = &[
    house::<maze::RandomBot>("maze", "random"),
    house::<maze::SloppyBot>("maze", "sloppy"),
    house::<maze::ShortestBot>("maze", "shortest"),
    house::<maze::ChampionBot>("maze", "champion"),
    house::<puzzles::RandomWalker>("dragon", "random"),
    house::<puzzles::ShortestWalker>("dragon", "shortest"),
    house::<puzzles::RandomWalker>("castle", "random"),
    house::<puzzles::ShortestWalker>("castle", "shortest"),
    house::<puzzles::RandomTurrets>("turrets", "random"),
    house::<puzzles::ChampionTurrets>("turrets", "champion"),
    house::<brains::IdleRobot>("brains", "idle"),
    house::<brains::RandomRobot>("brains", "random"),
    house::<brains::ChampionRobot>("brains", "champion"),
];

/// The names of a game's house bots, best last.
pub fn names(game: &str) -> impl Iterator<Item = &'static str> {
    HOUSE_BOTS
        .iter()
        .filter(move |bot| bot.game == game)
        .map(|bot| bot.name)
}

/// For a game that is played alone, a mean score that its best house bot reaches on generated maps,
/// and its weakest does not.
pub fn passing_score(game: &str) -> f64 {
    match game {
        "turrets" => 20.0,
        _ => 0.99,
    }
}

/// Looks up `house:NAME` for a game.
///
/// # Errors
/// The game has no such bot; the message lists those that it has.
pub fn find(game: &str, name: &str) -> Result<&'static HouseBot, String> {
    HOUSE_BOTS
        .iter()
        .find(|bot| bot.game == game && bot.name.eq_ignore_ascii_case(name))
        .ok_or_else(|| unknown(&format!("{game} house bot"), name, names(game)))
}
