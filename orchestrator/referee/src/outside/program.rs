//! What to run for an outside game, and what it is allowed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mazearena_games::{GameFacts, OutsideGame};
use mazearena_sandbox::{
    Access, Cancellation, Host, HostFault, Limits, Messages, Program, SandboxConfig,
    TemporaryFolder,
};

use super::fault::{FaultCode, GameError, GameFault};
use crate::bot::toolchain;
use crate::bot::{Entrant, InferenceScope, Launch, Ready, SnapshotStore};
use crate::rules::Rules;

/// The scripts that run a Python game, with the one to start first.
const SCRIPTS: [(&str, &str); 4] = [
    (
        "mazearena_host.py",
        include_str!("../../python/mazearena_host.py"),
    ),
    (
        "mazearena_rerun.py",
        include_str!("../../python/mazearena_rerun.py"),
    ),
    (
        "mazearena_openspiel.py",
        include_str!("../../python/mazearena_openspiel.py"),
    ),
    (
        "mazearena_pettingzoo.py",
        include_str!("../../python/mazearena_pettingzoo.py"),
    ),
];
/// What is right for the teams' bots may be too little for a game. A larger limit still counts.
const LEAST_LIMITS: Limits = Limits {
    memory: 2 << 30,
    processes: 128,
    disk: 64 << 20,
};

/// Why a game is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To play or verify a match.
    Play,
    /// To see whether it follows from its seed alone. A Python game's sets are put in the order
    /// that has this `number`, where 0 is that of play, and with any other its clocks are wrong.
    Rerun { number: u32, is_traced: bool },
}

/// An outside game that is built and ready to run.
#[derive(Clone)]
pub struct GameProgram<'h> {
    pub(super) host: &'h Host,
    pub(super) cancellation: &'h Cancellation,
    pub(super) game: GameFacts,
    pub(super) rules: Rules,
    pub(super) purpose: Purpose,
    pub(super) folder: PathBuf,
}

impl<'h> GameProgram<'h> {
    /// Puts the game in `snapshots` if it is not there, and builds it if it has not been. The caller
    /// must hold no lease of descriptors.
    pub fn prepare(
        host: &'h Host,
        snapshots: &SnapshotStore,
        game: &GameFacts,
        rules: &Rules,
        cancellation: &'h Cancellation,
    ) -> Result<GameProgram<'h>, GameError> {
        if !snapshots.has(&game.hash)? {
            snapshots.keep_game(OutsideGame::of(game))?;
        }
        let folder = match snapshots.ready(host, &as_entrant(game), rules, cancellation)? {
            Ready::Folder(folder) => folder,
            Ready::BuildFailed { breakdown, output } => {
                let fault = GameFault::new(FaultCode::BadGame, breakdown.to_string());
                return Err(fault.quoting(&output).into());
            }
        };
        Ok(GameProgram {
            host,
            cancellation,
            game: game.clone(),
            rules: rules.clone(),
            purpose: Purpose::Play,
            folder,
        })
    }

    pub fn for_purpose(&self, purpose: Purpose) -> GameProgram<'h> {
        GameProgram {
            purpose,
            ..self.clone()
        }
    }

    /// How long it has for one call.
    pub(super) fn time_limit(&self) -> Duration {
        match self.purpose {
            Purpose::Rerun {
                is_traced: true, ..
            } => 3 * self.rules.game_time,
            _ => self.rules.game_time,
        }
    }

    /// Its sandbox, with the folder of our scripts if it is a Python game. That must outlast it.
    pub(super) fn config(&self) -> Result<(SandboxConfig<'_>, Option<TemporaryFolder>), GameError> {
        let mut scripts = None;
        let program = if self.game.command.is_empty() {
            let folder = scripts.insert(self.host.temporary_folder()?);
            self.python_program(folder.path())?
        } else {
            self.resolve(&self.game.command)?
        };
        let given = self.rules.limits;
        let config = SandboxConfig {
            program,
            folder: &self.folder,
            access: Access::Read,
            messages: Messages::Pipes,
            port: None,
            sandbox: self.rules.sandbox,
            limits: Limits {
                memory: given.memory.max(LEAST_LIMITS.memory),
                processes: given.processes.max(LEAST_LIMITS.processes),
                disk: given.disk.max(LEAST_LIMITS.disk),
            },
        };
        Ok((config, scripts))
    }

    fn resolve(&self, command: &[String]) -> Result<Program, GameFault> {
        let purpose = toolchain::Purpose::Play;
        let mut program = toolchain::resolve(command, &self.folder, &self.rules, purpose)
            .map_err(|cause| GameFault::new(FaultCode::BadGame, format!("it {cause}")))?;
        let number = match self.purpose {
            Purpose::Play => 0,
            Purpose::Rerun { number, .. } => number,
        };
        let environment = &mut program.environment;
        environment.push(("PYTHONHASHSEED", number.to_string().into()));
        if number > 0 {
            environment.push(("MAZEARENA_RERUN", "1".into()));
        }
        Ok(program)
    }

    fn python_program(&self, scripts: &Path) -> Result<Program, GameError> {
        for (name, source) in SCRIPTS {
            fs::write(scripts.join(name), source)
                .map_err(HostFault::cannot("write the script that runs a game"))?;
        }
        let (host_script, _) = SCRIPTS[0];
        let mut program = self.resolve(&["python3".into()])?;
        program.arguments = vec![scripts.join(host_script).into(), self.file_name().into()];
        program.readable.insert(scripts.into());
        let seconds = self.time_limit().as_secs_f64().to_string();
        let environment = &mut program.environment;
        environment.push(("MAZEARENA_GAME_TIME", seconds.into()));
        if let Purpose::Rerun {
            is_traced: true, ..
        } = self.purpose
        {
            environment.push(("MAZEARENA_TRACE", "1".into()));
        }
        Ok(program)
    }

    fn file_name(&self) -> &str {
        self.game.file.as_deref().unwrap_or("game.py")
    }
}

/// A game is built as a bot is.
fn as_entrant(game: &GameFacts) -> Entrant {
    Entrant {
        id: game.name.clone(),
        name: game.name.clone(),
        hash: Some(game.hash.clone()),
        launch: Launch::Stdio {
            command: game.command.clone(),
        },
        build: game.build.clone(),
        directory: String::new(),
        to_infer: InferenceScope::Nothing,
        uploaded: false,
    }
}
