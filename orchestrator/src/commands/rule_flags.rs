//! The flags that choose a game, a map and rules.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use mazearena_games::random::MAX_SEED;
use mazearena_games::rules::Table;
use mazearena_games::{DEFAULT_GAME, Game};
use mazearena_referee::bot::Entrant;
use mazearena_referee::rules::{Rules, parse_setting, parse_time};
use mazearena_referee::{MatchSpec, read_map};
use mazearena_text::BadInput;
use serde_json::Value;

use crate::runtime::fresh_seed;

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
    /// The game
    #[arg(long, default_value = DEFAULT_GAME)]
    game: String,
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

impl GameFlags {
    /// The game and its checked rules.
    pub fn rules(&self) -> Result<(&'static dyn Game, Rules), BadInput> {
        let game = mazearena_games::find(&self.game).map_err(BadInput)?;
        let mut given: Table = self.set.iter().cloned().collect();
        if let Some(steps) = self.steps {
            given.insert("steps".into(), steps.into());
        }
        if let Some(time) = &self.move_time {
            given.insert("move_time".into(), time.as_str().into());
        }
        let rules = Rules::read(game, &given).map_err(|error| BadInput(error.message))?;
        rules
            .check_host()
            .map_err(|error| BadInput(error.message))?;
        Ok((game, rules))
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
    pub fn rules(&self) -> Result<(&'static dyn Game, Rules), BadInput> {
        self.game.rules()
    }

    pub fn has_map(&self) -> bool {
        self.map.is_some()
    }

    /// A checked spec for `bots`.
    pub fn spec(&self, bots: Vec<Entrant>) -> Result<MatchSpec, BadInput> {
        let (game, rules) = self.game.rules()?;
        MatchSpec::check_seats(game, bots.len())?;
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let Some(path) = &self.map else {
            return Ok(MatchSpec {
                game,
                rules,
                map: Arc::new(game.generate_map(seed, bots.len())),
                seed,
                bots,
            });
        };
        let spec = MatchSpec {
            game,
            rules,
            map: Arc::new(read_map(game, path)?),
            seed,
            bots,
        };
        spec.open().map_err(|error| BadInput::at(path, error))?;
        Ok(spec)
    }
}
