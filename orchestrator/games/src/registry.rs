//! Which games there are, in which versions of their rules.

use mazearena_text::unknown;

use crate::game::Game;

/// A set of games.
///
/// A log must play out the same for ever. So a change to a game's rules is a new [`Game`] with a
/// higher `rules_version`, and the one that it replaces moves to `retired`.
#[derive(Clone, Copy)]
pub struct Registry {
    /// The latest version of each game, by which new matches are played.
    pub current: &'static [&'static dyn Game],
    /// Earlier versions, for the logs and match specs that name them.
    pub retired: &'static [&'static dyn Game],
}

impl Registry {
    /// The latest version of the game called `name`.
    ///
    /// # Errors
    /// There is no such game; the message lists those that there are.
    pub fn find(&self, name: &str) -> Result<&'static dyn Game, String> {
        for &game in self.current {
            if game.description().name.eq_ignore_ascii_case(name) {
                return Ok(game);
            }
        }
        let names = self.current.iter().map(|game| game.description().name);
        Err(unknown("game", name, names))
    }

    /// The game called `name`, as it was in `rules_version`.
    ///
    /// # Errors
    /// There is no such game, or this build does not have that version of it.
    pub fn find_version(
        &self,
        name: &str,
        rules_version: u32,
    ) -> Result<&'static dyn Game, String> {
        let latest = self.find(name)?.description();
        for &game in self.current.iter().chain(self.retired) {
            let description = game.description();
            if description.name == latest.name && description.rules_version == rules_version {
                return Ok(game);
            }
        }
        Err(format!(
            "it was played by version {rules_version} of the {name} rules, and this build has {}",
            latest.rules_version
        ))
    }
}
