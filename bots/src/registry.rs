//! The list of house bots. A new one is added here.

use mazearena_games::Game;
use mazearena_protocol::{Bot, Handler, Session};
use mazearena_text::unknown;

use crate::{brains, maze, outside, puzzles};

/// The family of the outside games that list their actions.
const LISTED: &str = "listed";
/// The family of those that do not.
const UNLISTED: &str = "unlisted";

/// One built-in bot.
pub struct HouseBot {
    /// The [`family`] of the games that it plays.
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
    house::<outside::RandomChooser>(LISTED, "random"),
    HouseBot {
        game: UNLISTED,
        name: "default",
        make: || Box::new(outside::DefaultChooser),
    },
];

/// The name under which a game's house bots and starters are kept. A built-in game is a family of
/// its own. An outside game may have any name, even that of a built-in one.
pub fn family(game: &dyn Game) -> &'static str {
    match game.outside() {
        None => game.description().name,
        Some(facts) if facts.lists_actions => LISTED,
        Some(_) => UNLISTED,
    }
}

/// The names of a game's house bots, best last.
pub fn names(game: &dyn Game) -> impl Iterator<Item = &'static str> + use<> {
    let family = family(game);
    HOUSE_BOTS
        .iter()
        .filter(move |bot| bot.game == family)
        .map(|bot| bot.name)
}

/// The name of a game's best house bot.
pub fn best(game: &dyn Game) -> &'static str {
    names(game).last().unwrap_or_default()
}

/// For a game that is played alone, a mean score that its best house bot reaches on generated maps,
/// and its weakest does not.
pub fn passing_score(game: &dyn Game) -> f64 {
    match family(game) {
        "turrets" => 20.0,
        _ => 0.99,
    }
}

/// Looks up `house:NAME` for a game.
///
/// # Errors
/// The game has no such bot; the message lists those that it has.
pub fn find(game: &dyn Game, name: &str) -> Result<&'static HouseBot, String> {
    let what = || format!("{} house bot", game.description().name);
    HOUSE_BOTS
        .iter()
        .find(|bot| bot.game == family(game) && bot.name.eq_ignore_ascii_case(name))
        .ok_or_else(|| unknown(&what(), name, names(game)))
}
