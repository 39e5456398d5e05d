//! From what an organiser names as a game to a game that can be played.

use std::path::{Path, PathBuf};

use mazearena_games::rules::Table;
use mazearena_games::{Game, GameFacts, MAX_OUTSIDE_SEATS, OutsideGame};
use mazearena_sandbox::{Cancellation, Host, Work};
use mazearena_text::{BadInput, printable};

use super::answer::{Described, Seats};
use super::fault::{FaultCode, GameError, GameFault};
use super::files::{GameFiles, snapshot_of_folder};
use super::process::GameProcess;
use super::program::GameProgram;
use super::session::GameSession;
use crate::bot::SnapshotStore;
use crate::failure::Failure;
use crate::rules::{MAX_STEPS, Rules};

/// The `steps` rule of a game that does not give its own.
pub const DEFAULT_STEPS: u64 = 10_000;
/// The most of a game's rules in words, and of its rules as JSON.
const MAX_TEXT_BYTES: usize = 1 << 16;
const OTHER_FORMS: &str =
    "a game of your own is a .py file, a folder, openspiel:NAME or pettingzoo:MODULE";

/// Why an outside game could not be loaded.
pub enum LoadError {
    /// It was run, and failed.
    Game(Box<GameFault>),
    Other(Failure),
}

impl LoadError {
    fn into_failure(self, argument: &str) -> Failure {
        let name = printable(argument, 300);
        match self {
            LoadError::Game(fault) => {
                BadInput(format!("{name} can't be used as a game: {fault}")).into()
            }
            LoadError::Other(failure) => failure,
        }
    }
}

impl From<Failure> for LoadError {
    fn from(failure: Failure) -> LoadError {
        LoadError::Other(failure)
    }
}

impl From<GameError> for LoadError {
    fn from(error: GameError) -> LoadError {
        match error {
            GameError::Game(fault) => LoadError::Game(fault),
            GameError::Host(fault) => LoadError::Other(fault.into()),
        }
    }
}

/// What it takes to run an outside game, which is how its facts are learnt.
#[derive(Clone, Copy)]
pub struct GameLoader<'a> {
    pub host: &'a Host,
    pub snapshots: &'a SnapshotStore,
    pub cancellation: &'a Cancellation,
}

impl<'a> GameLoader<'a> {
    /// The file or the folder that `argument` names as a game, if it names one.
    pub fn path_of(argument: &str, base: &Path) -> Option<PathBuf> {
        Some(GameFiles::named(argument, base)?.path()?.into())
    }

    /// The game that `argument` names: a built-in one, a file, a folder or another library's. A
    /// relative path starts from `base`. `given` are the organiser's rules, which say how to run it.
    pub fn find(
        &self,
        argument: &str,
        base: &Path,
        given: &Table,
    ) -> Result<&'static dyn Game, Failure> {
        if GameFiles::named(argument, base).is_none() {
            return Ok(mazearena_games::find(argument).map_err(with_other_forms)?);
        }
        let game = self.find_outside(argument, base, given);
        Ok(game.map_err(|error| error.into_failure(argument))?)
    }

    /// The same where a built-in game will not do.
    pub fn find_outside(
        &self,
        argument: &str,
        base: &Path,
        given: &Table,
    ) -> Result<&'static OutsideGame, LoadError> {
        self.load(self.snapshot(argument, base)?, given)
    }

    /// The outside game that `argument` names, if its hash is `hash`. Otherwise it is not run.
    pub fn find_version(
        &self,
        argument: &str,
        hash: &str,
        given: &Table,
    ) -> Result<&'static OutsideGame, Failure> {
        let facts = self.snapshot(argument, Path::new(""))?;
        check_hash(Path::new(argument), &facts.hash, hash)?;
        let game = self.load(facts, given);
        game.map_err(|error| error.into_failure(argument))
    }

    fn snapshot(&self, argument: &str, base: &Path) -> Result<GameFacts, Failure> {
        match GameFiles::named(argument, base) {
            Some(files) => files.snapshot(self.host, self.snapshots),
            None => Err(BadInput::at(Path::new(argument), OTHER_FORMS).into()),
        }
    }

    /// Takes a game from another store of snapshots, such as a data folder's, and checks its hash.
    pub fn copy(&self, game: &GameFacts, from: &SnapshotStore) -> Result<(), Failure> {
        let folder = from.folder_of(&game.hash)?;
        let hash = snapshot_of_folder(&folder, self.snapshots)?;
        Ok(check_hash(&folder, &hash, &game.hash)?)
    }

    fn load(&self, facts: GameFacts, given: &Table) -> Result<&'static OutsideGame, LoadError> {
        let rules = Rules::of_outside_game(given)
            .and_then(|rules| rules.check_host().map(|()| rules))
            .map_err(|error| Failure::from(BadInput(error.message)))?;
        let facts = self.describe(facts, &rules)?;
        let game = OutsideGame::of(&facts);
        if game.archive.get().is_none() {
            let mut archive = Vec::new();
            let packed = self.snapshots.pack(&facts.hash, ".", &mut archive);
            packed.map_err(Failure::from)?;
            game.archive.get_or_init(|| archive);
        }
        Ok(game)
    }

    /// The program of `game`, built and ready to run.
    pub fn prepare(&self, game: &GameFacts, rules: &Rules) -> Result<GameProgram<'a>, GameError> {
        GameProgram::prepare(self.host, self.snapshots, game, rules, self.cancellation)
    }

    fn describe(&self, facts: GameFacts, rules: &Rules) -> Result<GameFacts, GameError> {
        let program = self.prepare(&facts, rules)?;
        let work = Work::OutsideMatch { bots: 0 };
        let _lease = self.host.descriptors().lease(work, self.cancellation)?;
        let (_, described) = GameProcess::launch_and_describe(program)?;
        with_description(facts, described)
            .map_err(|problem| GameFault::new(FaultCode::BadGame, problem).into())
    }

    /// An action that a starter can begin with, if `game` lists none.
    pub fn opening_action(
        &self,
        game: &dyn Game,
        rules: &Rules,
    ) -> Result<Option<String>, Failure> {
        let Some(facts) = game.outside().filter(|facts| !facts.lists_actions) else {
            return Ok(None);
        };
        self.first_default_action(facts, rules)
            .map_err(|error| error.into_failure(format!("{} failed", facts.name)))
    }

    /// The default action of the first seat to move, in one match of `game`.
    fn first_default_action(
        &self,
        game: &GameFacts,
        rules: &Rules,
    ) -> Result<Option<String>, GameError> {
        let program = self.prepare(game, rules)?;
        let work = Work::OutsideMatch { bots: 0 };
        let _lease = self.host.descriptors().lease(work, self.cancellation)?;
        let mut session = GameSession::new(GameProcess::launch(program)?, game.seats[0], 1);
        session.start()?;
        let first = session.prompts().first();
        Ok(first.and_then(|prompt| prompt.choices.default_action.clone()))
    }
}

fn with_other_forms(cause: String) -> BadInput {
    BadInput(format!("{cause}\nhelp: {OTHER_FORMS}"))
}

fn check_hash(name: &Path, found: &str, wanted: &str) -> Result<(), BadInput> {
    if found == wanted {
        return Ok(());
    }
    let wanted = printable(wanted, 64);
    let cause = format!(
        "this is not the version of the game that was played: its hash is {found}, and not {wanted}"
    );
    Err(BadInput::at(name, cause))
}

fn with_description(facts: GameFacts, described: Described) -> Result<GameFacts, String> {
    let [fewest, most] = match described.seats {
        Seats::Exactly(seats) => [seats, seats],
        Seats::Between(range) => range,
    };
    if fewest == 0 || fewest > most || most > MAX_OUTSIDE_SEATS {
        return Err(format!("`seats` must be from 1 to {MAX_OUTSIDE_SEATS}"));
    }
    let steps = described.steps.unwrap_or(DEFAULT_STEPS);
    if !(1..=MAX_STEPS).contains(&steps) {
        return Err(format!("`steps` must be from 1 to {MAX_STEPS}"));
    }
    if let Some(name) = described.rules.keys().find(|key| Rules::is_referees(key)) {
        return Err(format!(
            "its rule `{name}` has the name of one of the referee's; call it something else"
        ));
    }
    let rules_bytes = serde_json::json!(described.rules).to_string().len();
    if rules_bytes.max(described.about.len()) > MAX_TEXT_BYTES {
        return Err(format!(
            "its `rules` and its description may each have at most {MAX_TEXT_BYTES} bytes"
        ));
    }
    Ok(GameFacts {
        seats: [fewest, most],
        steps,
        rules: described.rules,
        hidden: described.hidden,
        lists_actions: described.lists_actions.unwrap_or(true),
        about: described.about,
        ..facts
    })
}
