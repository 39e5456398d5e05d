//! Finds the outside game that a log was played in. Only the organiser can name one: on the command
//! line, or by having entered it in a data folder.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use anyhow::Result;
use mazearena_games::OutsideGame;
use mazearena_games::rules::Table;
use mazearena_league::store::Store;
use mazearena_referee::log::{Header, Reader, Verification, verify_rest};
use mazearena_referee::rules::{Rules, parse_setting};
use mazearena_referee::{Failure, Referee};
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
#[derive(Clone)]
pub struct FoundGame {
    pub game: &'static OutsideGame,
    pub host_rules: Table,
}

impl GameSource {
    pub fn given_rules(&self) -> Table {
        self.set.iter().cloned().collect()
    }

    /// The game that `header` gives this `hash`: the one that `--game` names, or else the store's.
    pub fn find(
        &self,
        bench: &Workbench,
        header: &Header,
        hash: &str,
        store: Option<&Store>,
    ) -> Result<FoundGame> {
        if let Some(argument) = &self.game {
            let host_rules = self.given_rules();
            let game = bench.games().find_version(argument, hash, &host_rules)?;
            return Ok(FoundGame { game, host_rules });
        }
        if let Some(store) = store
            && let Some(stored) = store.game(hash)?
        {
            bench.games().copy(&stored.facts, &store.snapshots())?;
            let mut host_rules = stored.host_rules;
            host_rules.extend(self.given_rules());
            Rules::of_outside_game(&host_rules)
                .and_then(|rules| rules.check_host())
                .map_err(|error| BadInput(format!("{error}; change it with --set")))?;
            let game = OutsideGame::of(&stored.facts);
            return Ok(FoundGame { game, host_rules });
        }
        let name = &header.game;
        let hash = printable(hash, 64);
        let cause =
            format!("{name} is no built-in game, so name its file with --game; its hash is {hash}");
        Err(BadInput(cause).into())
    }
}

/// Verifies logs, by running their games where those are outside ones.
pub struct LogVerifier<'a> {
    source: &'a GameSource,
    store: Option<&'a Store>,
    /// It is made only for an outside game.
    bench: &'a OnceCell<Workbench>,
    referee: Option<Referee<'a>>,
    /// By hash.
    games: BTreeMap<String, FoundGame>,
}

impl<'a> LogVerifier<'a> {
    pub fn new(
        source: &'a GameSource,
        store: Option<&'a Store>,
        bench: &'a OnceCell<Workbench>,
    ) -> LogVerifier<'a> {
        LogVerifier {
            source,
            store,
            bench,
            referee: None,
            games: BTreeMap::new(),
        }
    }

    /// The outer error is that the game can't be found or run. The inner one is the log's own.
    pub fn verify(&mut self, mut reader: Reader<'_>) -> Result<Result<Verification, BadInput>> {
        let start = match reader.begin() {
            Ok(start) => start,
            Err(unreadable) => return Ok(Err(unreadable)),
        };
        let Some(hash) = &start.header().game_hash else {
            return Ok(verify_rest(reader, start));
        };
        let bench = self.bench()?;
        let found = match self.games.get(hash) {
            Some(found) => found.clone(),
            None => self.source.find(bench, start.header(), hash, self.store)?,
        };
        self.games.insert(hash.clone(), found.clone());
        let referee = self.referee.get_or_insert_with(|| bench.referee());
        match referee.verify(reader, start, &found.game.facts, &found.host_rules) {
            Ok(verification) => Ok(Ok(verification)),
            Err(Failure::Organiser(unreadable)) => Ok(Err(unreadable)),
            Err(other) => Err(other.into()),
        }
    }

    fn bench(&self) -> Result<&'a Workbench> {
        if let Some(bench) = self.bench.get() {
            return Ok(bench);
        }
        let bench = Workbench::without_signals()?;
        Ok(self.bench.get_or_init(|| bench))
    }
}
