//! Runs a bot's build command in the sandbox, once for each version of the bot.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mazearena_sandbox::{
    Access, Cancellation, Exit, Host, HostFault, Limits, SandboxConfig, copy_folder,
};

use super::entrant::Entrant;
use super::toolchain::{self, Purpose};
use crate::forfeit::{Breakdown, ForfeitReason};
use crate::rules::Rules;

const TIME_LIMIT: Duration = Duration::from_secs(600);
const CHECK_INTERVAL: Duration = Duration::from_millis(100);
/// Compilers need more than bots do. A larger limit in the rules still counts.
const LEAST_LIMITS: Limits = Limits {
    memory: 4 << 30,
    processes: 1024,
    disk: 4 << 30,
};

/// A bot's folder, built and ready to run, or why it is not.
#[derive(Clone, Debug)]
pub(crate) enum Ready {
    Folder(PathBuf),
    BuildFailed {
        breakdown: Breakdown,
        output: String,
    },
}

impl Ready {
    fn failed(cause: Breakdown, output: String) -> Ready {
        Ready::BuildFailed {
            breakdown: Breakdown::BuildFailed(Box::new(cause)),
            output,
        }
    }
}

/// A build that failed.
#[derive(Clone, Debug)]
pub struct FailedBuild {
    /// What the bot will forfeit its matches for.
    pub reason: ForfeitReason,
    /// The end of what the build printed.
    pub output: String,
}

/// The build of one version of one bot.
pub(super) struct Build<'a> {
    pub host: &'a Host,
    pub entrant: &'a Entrant,
    pub rules: &'a Rules,
    /// Where it is built, and stays, since build tools record their paths.
    pub folder: PathBuf,
    pub cancellation: &'a Cancellation,
}

impl Build<'_> {
    /// Builds a copy of `snapshot`, unless a marker beside the folder says that this has been done.
    pub fn run_once(&self, snapshot: &Path) -> Result<Ready, HostFault> {
        let fault = |error: io::Error| {
            HostFault(format!(
                "can't build {} in {}: {error}",
                self.entrant.id,
                self.folder.display()
            ))
        };
        let _lock = self.lock().map_err(fault)?;
        let marker = self.folder.with_extension("built");
        if marker.exists() && self.folder.is_dir() {
            return Ok(Ready::Folder(self.folder.clone()));
        }
        tracing::info!("building {}", self.entrant.id);
        self.start_from(snapshot).map_err(fault)?;
        let ready = self.run_command()?;
        if let Ready::Folder(_) = ready {
            File::create(marker).map_err(fault)?;
        }
        Ok(ready)
    }

    /// Keeps other processes from the same build.
    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(self.folder.parent().unwrap_or(&self.folder))?;
        let lock = File::create(self.folder.with_extension("lock"))?;
        lock.lock()?;
        Ok(lock)
    }

    fn start_from(&self, snapshot: &Path) -> io::Result<()> {
        if self.folder.exists() {
            fs::remove_dir_all(&self.folder)?;
        }
        fs::create_dir(&self.folder)?;
        copy_folder(snapshot, &self.folder)
    }

    fn limits(&self) -> Limits {
        let given = self.rules.limits;
        Limits {
            memory: given.memory.max(LEAST_LIMITS.memory),
            processes: given.processes.max(LEAST_LIMITS.processes),
            disk: given.disk.max(LEAST_LIMITS.disk),
        }
    }

    fn run_command(&self) -> Result<Ready, HostFault> {
        let program = match toolchain::resolve(
            &self.entrant.build,
            &self.folder,
            self.rules,
            Purpose::Build,
        ) {
            Ok(program) => program,
            Err(cause) => return Ok(Ready::failed(cause, String::new())),
        };
        let mut reactor = self.host.reactor()?;
        let mut sandbox = reactor.open(&SandboxConfig {
            program,
            folder: &self.folder,
            access: Access::Build,
            uses_stdio: false,
            port: None,
            sandbox: self.entrant.sandbox_policy(self.rules),
            limits: self.limits(),
        })?;
        sandbox.launch()?;
        let began = Instant::now();
        let cause = loop {
            let wakeup = reactor.wait(Instant::now(), Instant::now() + CHECK_INTERVAL);
            sandbox.receive(&mut Vec::new());
            if self.cancellation.is_cancelled() {
                return Err(HostFault("interrupted while building".into()));
            }
            if let Some(fault) = sandbox.failure() {
                return Err(fault.clone());
            }
            if let Some(breach) = sandbox.breach() {
                break Breakdown::PassedLimit(breach);
            }
            match sandbox.exit() {
                Some(Exit::Code(0)) => return Ok(Ready::Folder(self.folder.clone())),
                Some(exit) => break exit.clone().into(),
                None if wakeup.now - began > TIME_LIMIT => break Breakdown::RanTooLong(TIME_LIMIT),
                None => {}
            }
        };
        Ok(Ready::failed(cause, sandbox.close()))
    }
}
