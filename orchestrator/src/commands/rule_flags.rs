//! The flags that choose a game, a map and rules.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use mazearena_games::random::MAX_SEED;
use mazearena_games::rules::Table;
use mazearena_games::{DEFAULT_GAME, Game};
use mazearena_referee::bot::Entrant;
use mazearena_referee::rules::{Rules, parse_setting, parse_time};
use mazearena_referee::{MatchSpec, read_map};
use mazearena_text::BadInput;
use serde_json::Value;

use crate::output;
use crate::runtime::{Workbench, find_game, fresh_seed};

/// Reads `--seed`.
pub fn seed_parser() -> clap::builder::RangedU64ValueParser {
    clap::value_parser!(u64).range(..=MAX_SEED)
}

/// Reads a flag that is a time.
pub fn time_parser(text: &str) -> Result<Duration, &'static str> {
    parse_time(text).ok_or("expected a time with its unit, such as 250ms")
}

#[derive(clap::Args)]
pub struct GameFlags {
    /// A built-in game, or one of your own: FILE.py, a folder, openspiel:NAME or pettingzoo:MODULE
    #[arg(long, default_value = DEFAULT_GAME)]
    pub game: String,
    #[command(flatten)]
    settings: Settings,
}

/// The flags that change rules.
#[derive(clap::Args)]
pub struct Settings {
    /// The most steps to play; short for --set steps=N
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// The time for each action, such as 100ms; short for --set move_time=T
    #[arg(long, value_name = "T")]
    move_time: Option<String>,
    /// Change a rule, such as collision=block
    #[arg(long, value_name = "RULE=VALUE", value_parser = parse_setting)]
    set: Vec<(String, Value)>,
}

impl Settings {
    /// The rules that these flags give, unchecked.
    pub fn given(&self) -> Table {
        let mut given: Table = self.set.iter().cloned().collect();
        if let Some(steps) = self.steps {
            given.insert("steps".into(), steps.into());
        }
        if let Some(time) = &self.move_time {
            given.insert("move_time".into(), time.as_str().into());
        }
        given
    }

    /// The same, checked for `game` and for this host.
    pub fn rules(&self, game: &dyn Game) -> Result<Rules, BadInput> {
        let rules = Rules::read(game, &self.given()).map_err(|error| BadInput(error.message))?;
        rules
            .check_host()
            .map_err(|error| BadInput(error.message))?;
        Ok(rules)
    }
}

impl GameFlags {
    /// The game and its checked rules.
    pub fn rules(&self, bench: &Workbench) -> Result<(&'static dyn Game, Rules)> {
        let game = bench.find_game(&self.game, &self.settings.given())?;
        Ok((game, self.settings.rules(game)?))
    }
}

#[derive(clap::Args)]
pub struct RuleFlags {
    #[command(flatten)]
    game: GameFlags,
    /// A map file [default: generated from the seed]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// The source of all the match's randomness [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = seed_parser())]
    seed: Option<u64>,
}

impl RuleFlags {
    pub fn rules(&self, bench: &Workbench) -> Result<(&'static dyn Game, Rules)> {
        self.game.rules(bench)
    }

    pub fn has_map(&self) -> bool {
        self.map.is_some()
    }

    /// A checked spec for `bots`.
    pub fn spec(
        &self,
        game: &'static dyn Game,
        rules: Rules,
        bots: Vec<Entrant>,
    ) -> Result<MatchSpec, BadInput> {
        MatchSpec::check_seats(game, bots.len())?;
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let Some(path) = &self.map else {
            return Ok(MatchSpec {
                game,
                rules,
                map: Arc::new(game.generate_map(seed, bots.len())),
                seed,
                bots,
                has_public_log: false,
            });
        };
        let spec = MatchSpec {
            game,
            rules,
            map: Arc::new(read_map(game, path)?),
            seed,
            bots,
            has_public_log: false,
        };
        spec.open().map_err(|error| BadInput::at(path, error))?;
        Ok(spec)
    }
}

/// The game of a command that plays no match, but must run an outside game to know it.
#[derive(clap::Args)]
pub struct GameChoice {
    /// A built-in game, or one of your own: FILE.py, a folder, openspiel:NAME or pettingzoo:MODULE
    #[arg(long, default_value = DEFAULT_GAME)]
    pub game: String,
    /// Say how to run a game of your own, such as python=venv
    #[arg(long, value_name = "RULE=VALUE", value_parser = parse_setting)]
    set: Vec<(String, Value)>,
}

impl GameChoice {
    pub fn find(&self) -> Result<&'static dyn Game> {
        Ok(find_game(&self.game, Path::new(""), &self.given())?)
    }

    pub fn given(&self) -> Table {
        self.set.iter().cloned().collect()
    }

    /// The flag that chooses the same game, with a space before it, unless none is needed.
    pub fn as_flag(&self) -> String {
        if self.game == DEFAULT_GAME {
            return String::new();
        }
        format!(" --game {}", output::shell_word(Path::new(&self.game)))
    }
}
