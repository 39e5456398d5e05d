//! The house bots. They speak the same messages as any other bot, and run inside the referee.

mod brains;
mod maze;
mod puzzles;

use mazearena_protocol::{Bot, Handler, Session};

pub use maze::Navigator;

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
    HouseBot { game, name, make: || Box::new(Session::<B>::default()) }
}

/// Every house bot.
pub static HOUSE_BOTS: &[HouseBot] = &[
    house::<maze::Wanderer>("maze", "random"),
    house::<maze::Sloppy>("maze", "sloppy"),
    house::<maze::Shortest>("maze", "shortest"),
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

/// Looks up `house:NAME` for a game.
///
/// # Errors
/// The game has no such bot; the message lists those that it has.
pub fn find(game: &str, name: &str) -> Result<&'static HouseBot, String> {
    let of_game = || HOUSE_BOTS.iter().filter(|bot| bot.game == game);
    let unknown = || mazearena_games::text::unknown(&format!("{game} house bot"), name, of_game().map(|bot| bot.name));
    of_game().find(|bot| bot.name.eq_ignore_ascii_case(name)).ok_or_else(unknown)
}
