//! The house bots. They speak the same messages as any other bot, and run inside the referee.

mod brains;
mod champion;
mod maze;
mod puzzles;
pub mod starter;

pub use maze::Navigator;
use mazearena_protocol::{Bot, Handler, Session};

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
    house::<maze::Wanderer>("maze", "random"),
    house::<maze::Sloppy>("maze", "sloppy"),
    house::<maze::Shortest>("maze", "shortest"),
    house::<champion::Champion>("maze", "champion"),
    house::<puzzles::Stroller>("dragon", "random"),
    house::<puzzles::Guide>("dragon", "shortest"),
    house::<puzzles::Stroller>("castle", "random"),
    house::<puzzles::Guide>("castle", "shortest"),
    house::<puzzles::Planner<false>>("turrets", "random"),
    house::<puzzles::Planner<true>>("turrets", "champion"),
    house::<brains::Idler>("brains", "idle"),
    house::<brains::Fidget>("brains", "random"),
    house::<brains::Survivor>("brains", "champion"),
];

/// The names of a game's house bots, best last.
pub fn names(game: &str) -> impl Iterator<Item = &'static str> {
    HOUSE_BOTS
        .iter()
        .filter(move |bot| bot.game == game)
        .map(|bot| bot.name)
}

/// Looks up `house:NAME` for a game.
///
/// # Errors
/// The game has no such bot; the message lists those that it has.
pub fn find(game: &str, name: &str) -> Result<&'static HouseBot, String> {
    let unknown = || mazearena_text::unknown(&format!("{game} house bot"), name, names(game));
    HOUSE_BOTS
        .iter()
        .find(|bot| bot.game == game && bot.name.eq_ignore_ascii_case(name))
        .ok_or_else(unknown)
}
