//! Everything that fixes a match.

use std::path::Path;
use std::sync::Arc;

use mazearena_games::rules::Table;
use mazearena_games::{BUILT_IN, Game, GameFacts, Opening, OutsideGame, Play};
use mazearena_text::{BadInput, MAX_MAP_BYTES, count, read_text};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

use crate::bot::{Entrant, Source};
use crate::rules::Rules;

/// A self-contained description of a match: playing it needs only this and the bots' snapshots.
///
/// It serialises with its game's name and `rules_version`, and is checked again when it is read.
/// `Map` is the whole map, except that a spec on its way to a worker names a large map instead.
#[derive(Clone)]
pub struct MatchSpec<Map = Arc<Value>> {
    pub game: &'static dyn Game,
    /// The referee's rules and the game's.
    pub rules: Rules,
    pub map: Map,
    /// The source of all randomness. Bots never learn it.
    pub seed: u64,
    /// The bots, in seat order.
    pub bots: Vec<Entrant>,
    /// Whether others than a bot's own team may read the log. It then quotes no bot's stray lines.
    pub has_public_log: bool,
}

/// A [`MatchSpec`] as it is serialised.
#[derive(Serialize, Deserialize)]
struct Serialised<Map> {
    game: String,
    rules_version: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    outside: Option<GameFacts>,
    rules: Table,
    map: Map,
    seed: u64,
    bots: Vec<Entrant>,
    #[serde(default)]
    has_public_log: bool,
}

impl<Map> MatchSpec<Map> {
    /// The hashes of the snapshots that playing it needs: its bots', and an outside game's.
    pub fn snapshot_hashes(&self) -> Vec<&String> {
        let bots = self.bots.iter().filter_map(|bot| bot.hash.as_ref());
        bots.chain(self.game.outside().map(|game| &game.hash))
            .collect()
    }

    /// The same match, with its map in another form.
    pub fn with_map<Other>(self, map: Other) -> MatchSpec<Other> {
        MatchSpec {
            game: self.game,
            rules: self.rules,
            map,
            seed: self.seed,
            bots: self.bots,
            has_public_log: self.has_public_log,
        }
    }
}

impl<Map: Serialize> Serialize for MatchSpec<Map> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let game = self.game.description();
        let serialised = Serialised {
            game: game.name.into(),
            rules_version: game.rules_version,
            outside: self.game.outside().cloned(),
            rules: self.rules.table.clone(),
            map: &self.map,
            seed: self.seed,
            bots: self.bots.clone(),
            has_public_log: self.has_public_log,
        };
        serialised.serialize(serializer)
    }
}

impl<'de, Map: Deserialize<'de>> Deserialize<'de> for MatchSpec<Map> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let serialised = Serialised::<Map>::deserialize(deserializer)?;
        let game = match &serialised.outside {
            Some(facts) => OutsideGame::of(facts),
            None => BUILT_IN
                .find_version(&serialised.game, serialised.rules_version)
                .map_err(de::Error::custom)?,
        };
        let rules = Rules::read(game, &serialised.rules)
            .map_err(|error| de::Error::custom(error.message))?;
        Ok(MatchSpec {
            game,
            rules,
            map: serialised.map,
            seed: serialised.seed,
            bots: serialised.bots,
            has_public_log: serialised.has_public_log,
        })
    }
}

impl MatchSpec {
    /// The bots' display names, in seat order.
    pub(crate) fn names(&self) -> Vec<String> {
        self.bots.iter().map(|bot| bot.name.clone()).collect()
    }

    /// Sets a built-in game up, which shows whether the map suits this many bots.
    pub fn open(&self) -> Result<Box<dyn Play>, BadInput> {
        let opening = Opening {
            map: &self.map,
            rules: &self.rules.table,
            seed: self.seed,
            names: &self.names(),
        };
        open(self.game, opening)
    }

    /// `bots`, and after them the game's best house bot in each seat that the game needs filled.
    pub fn fill_seats(game: &dyn Game, mut bots: Vec<Entrant>, seats: usize) -> Vec<Entrant> {
        let seats = seats.max(*game.description().seats.start());
        let house_bot = Source::house(mazearena_bots::best(game)).entrant;
        bots.resize(seats.max(bots.len()), house_bot);
        bots
    }

    /// Checks that `game` can seat that many bots.
    pub fn check_seats(game: &dyn Game, bots: usize) -> Result<(), BadInput> {
        let game = game.description();
        if game.seats.contains(&bots) {
            return Ok(());
        }
        let least = game.seats.start();
        let most = game.seats.end();
        let takes = if least == most {
            count(most, "bot")
        } else {
            format!("{least} to {most} bots")
        };
        Err(BadInput(format!("{} takes {takes}, not {bots}", game.name)))
    }
}

pub(crate) fn open(game: &dyn Game, opening: Opening<'_>) -> Result<Box<dyn Play>, BadInput> {
    MatchSpec::check_seats(game, opening.names.len())?;
    game.start(opening).map_err(|error| BadInput(error.0))
}

/// Reads a map file for `game`.
pub fn read_map(game: &dyn Game, path: &Path) -> Result<Value, BadInput> {
    game.read_map(&read_text(path, MAX_MAP_BYTES)?)
        .map_err(|error| BadInput::at(path, error))
}
