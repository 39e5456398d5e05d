//! Finds the outside game that a log was played in. Only the organiser can name one: on the command
//! line, or by having played it into a data folder.

use anyhow::Result;
use mazearena_games::OutsideGame;
use mazearena_games::rules::Table;
use mazearena_league::store::Store;
use mazearena_referee::rules::parse_setting;
use mazearena_text::{BadInput, printable};
use serde_json::Value;

use crate::runtime::Workbench;

#[derive(clap::Args)]
pub struct GameSource {
    /// The game of your own that was played: FILE.py, a folder, openspiel:NAME or pettingzoo:MODULE
    #[arg(long)]
    pub game: Option<String>,
    /// Change a rule for what is run here, such as python=venv
    #[arg(long, value_name = "RULE=VALUE", value_parser = parse_setting)]
    set: Vec<(String, Value)>,
}

/// An outside game that is on a workbench, with the rules that say how to run it.
pub struct FoundGame {
    pub game: &'static OutsideGame,
    pub host_rules: Table,
}

impl GameSource {
    pub fn given_rules(&self) -> Table {
        self.set.iter().cloned().collect()
    }

    /// The game that a log calls `name`, and gives this `hash`.
    pub fn find(
        &self,
        bench: &Workbench,
        name: &str,
        hash: &str,
        store: Option<&Store>,
    ) -> Result<FoundGame> {
        if let Some(found) = self.named(bench, hash)? {
            return Ok(found);
        }
        let hash = printable(hash, 64);
        Err(BadInput(format!(
            "{name} is no built-in game, so name its file with --game; its hash is {hash}"
        ))
        .into())
    }

    /// The game that `--game` names, which must have `hash`.
    pub fn named(&self, bench: &Workbench, hash: &str) -> Result<Option<FoundGame>> {
        let Some(argument) = &self.game else {
            return Ok(None);
        };
        let host_rules = self.given_rules();
        let game = bench.games().find_version(argument, hash, &host_rules)?;
        Ok(Some(FoundGame { game, host_rules }))
    }
}
