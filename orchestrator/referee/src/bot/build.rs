//! Runs a bot's build command in the sandbox, once for each version of the bot.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mazearena_sandbox::{
    Access, Cancellation, Exit, Host, HostFault, Limits, Messages, Reactor, Sandbox, SandboxConfig,
    Turn, Work, folders, shortage,
};

use super::build_clock::BuildClock;
use super::built_folder::{self, SealError};
use super::entrant::Entrant;
use super::shared_crates::{self, CrateStub};
use super::toolchain::{self, Purpose};
use crate::forfeit::{Breakdown, ForfeitReason};
use crate::host_paths::HostPaths;
use crate::rules::Rules;

const CHECK_INTERVAL: Duration = Duration::from_millis(100);
/// How often a build that has given way looks for room.
const RETURN_INTERVAL: Duration = Duration::from_secs(2);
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

    /// Whether the build failed by taking too long, and so would be slow to try again.
    pub fn has_run_out_of_time(&self) -> bool {
        let Ready::BuildFailed {
            breakdown: Breakdown::BuildFailed(cause),
            ..
        } = self
        else {
            return false;
        };
        matches!(**cause, Breakdown::RanTooLong(_) | Breakdown::Hung(_))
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

/// How one try at a build ended.
enum Attempt {
    Finished(Ready),
    /// It was doing nothing while other work waited for its descriptors, and is to start again.
    GaveWay,
}

/// How a build's command ended.
enum CommandEnd {
    Succeeded,
    Failed(Breakdown),
    GaveWay,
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
    /// Builds a copy of `snapshot`, unless that has been done.
    pub fn run_once(&self, snapshot: &Path) -> Result<Ready, HostFault> {
        let descriptors = self.host.descriptors();
        let lease = descriptors.lease(Work::Files, self.cancellation)?;
        if self.is_done()? {
            return Ok(Ready::Folder(self.folder.clone()));
        }
        drop(lease);

        let shared = self.build_shared_crates(snapshot)?;
        loop {
            match self.attempt(snapshot, shared.as_deref())? {
                Attempt::Finished(ready) => return Ok(ready),
                Attempt::GaveWay => self.wait_for_spare_room(),
            }
        }
    }

    /// Builds the crates that a Rust bot depends on, unless an earlier bot had the same ones, and
    /// gives the folder of that build. If it fails, the bot's own build says why.
    fn build_shared_crates(&self, snapshot: &Path) -> Result<Option<PathBuf>, HostFault> {
        let Some(stub) = CrateStub::for_bot(self.entrant, snapshot) else {
            return Ok(None);
        };
        let project = self.host.temporary_folder()?;
        stub.write(project.path())
            .map_err(|error| self.fault(error))?;
        let build = Build {
            entrant: &stub.entrant(self.entrant),
            folder: self.folder.with_file_name(stub.build_name()),
            ..*self
        };
        Ok(match build.run_once(project.path())? {
            Ready::Folder(folder) => Some(folder),
            Ready::BuildFailed { .. } => None,
        })
    }

    fn attempt(&self, snapshot: &Path, shared: Option<&Path>) -> Result<Attempt, HostFault> {
        let turn = self.host.builds.wait(self.cancellation)?;
        let descriptors = self.host.descriptors();
        let _lease = descriptors.lease(Work::Build, self.cancellation)?;
        let _lock = self.lock().map_err(|error| self.fault(error))?;
        if self.is_done()? {
            return Ok(Attempt::Finished(Ready::Folder(self.folder.clone())));
        }
        tracing::info!("building {}", self.entrant.id);
        let attempt = self.build_afresh(snapshot, shared, turn);
        if !matches!(attempt, Ok(Attempt::Finished(Ready::Folder(_)))) {
            // It may be what filled the disk. If it stays, the next try removes it.
            _ = folders::remove(&self.folder);
        }
        attempt
    }

    /// It waits outside the line, so that two idle builds do not keep making each other give way.
    fn wait_for_spare_room(&self) {
        while !self.cancellation.is_cancelled() {
            self.cancellation.sleep(RETURN_INTERVAL);
            if self.host.descriptors().has_room_for(Work::Build) {
                return;
            }
        }
    }

    fn is_done(&self) -> Result<bool, HostFault> {
        built_folder::is_sealed(&self.folder).map_err(|error| self.fault(error))
    }

    fn fault(&self, error: io::Error) -> HostFault {
        let folder = self.folder.display();
        HostFault(format!(
            "can't build {} in {folder}: {error}",
            self.entrant.id
        ))
    }

    /// Keeps other processes from the same build.
    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(self.folder.parent().unwrap_or(&self.folder))?;
        let lock = File::create(self.folder.with_extension("lock"))?;
        lock.lock()?;
        Ok(lock)
    }

    fn build_afresh(
        &self,
        snapshot: &Path,
        shared: Option<&Path>,
        turn: Turn<'_>,
    ) -> Result<Attempt, HostFault> {
        built_folder::remove(&self.folder)
            .and_then(|()| folders::copy(snapshot, &self.folder))
            .map_err(|error| self.fault(error))?;
        if let Some(shared) = shared {
            shared_crates::copy_target(shared, &self.working_folder())
                .map_err(|error| self.fault(error))?;
        }
        shortage::forget();
        let (end, output) = self.run_command(turn)?;
        shortage::check()?;
        Ok(match end {
            CommandEnd::Succeeded => Attempt::Finished(self.seal()?),
            CommandEnd::Failed(cause) => Attempt::Finished(Ready::failed(cause, output)),
            CommandEnd::GaveWay => Attempt::GaveWay,
        })
    }

    fn working_folder(&self) -> PathBuf {
        self.folder.join(&self.entrant.directory)
    }

    fn seal(&self) -> Result<Ready, HostFault> {
        match built_folder::seal(&self.folder) {
            Ok(()) => Ok(Ready::Folder(self.folder.clone())),
            Err(SealError::Team(cause)) => Ok(Ready::failed(cause, String::new())),
            Err(SealError::Host(error)) => Err(self.fault(error)),
        }
    }

    fn limits(&self) -> Limits {
        let given = self.rules.limits;
        Limits {
            memory: given.memory.max(LEAST_LIMITS.memory),
            processes: given.processes.max(LEAST_LIMITS.processes),
            disk: given.disk.max(LEAST_LIMITS.disk),
        }
    }

    /// Returns how the command ended, and what it printed. None of its processes is left by then.
    fn run_command(&self, turn: Turn<'_>) -> Result<(CommandEnd, String), HostFault> {
        let mut program = match toolchain::resolve(
            &self.entrant.build,
            &self.working_folder(),
            self.rules,
            Purpose::Build,
        ) {
            Ok(program) => program,
            Err(cause) => return Ok((CommandEnd::Failed(cause), String::new())),
        };
        program.directory = self.entrant.directory.as_str().into();
        let mut reactor = self.host.reactor()?;
        let mut sandbox = reactor.open(&SandboxConfig {
            program,
            folder: &self.folder,
            access: Access::Build,
            messages: Messages::None,
            port: None,
            sandbox: self.entrant.sandbox_policy(self.rules),
            limits: self.limits(),
        })?;
        let end = self.watch(&mut *reactor, &mut *sandbox, turn);
        let host_paths = HostPaths::new(self.rules, &self.folder).in_sandbox(&*sandbox);
        let output = host_paths.hide_in(sandbox.close());
        let end = end.map_err(|fault| self.fault(io::Error::other(fault)))?;
        Ok((end, output))
    }

    /// Launches the command and waits for its end.
    fn watch(
        &self,
        reactor: &mut dyn Reactor<'_>,
        sandbox: &mut dyn Sandbox,
        turn: Turn<'_>,
    ) -> Result<CommandEnd, HostFault> {
        let mut turn = Some(turn);
        let mut clock = BuildClock::start(Instant::now());
        sandbox.launch()?;
        loop {
            let wakeup = reactor.wait(Instant::now(), Instant::now() + CHECK_INTERVAL);
            sandbox.receive(&mut Vec::new());
            if self.cancellation.is_cancelled() {
                return Err(HostFault("it was interrupted".into()));
            }
            if let Some(fault) = sandbox.failure() {
                return Err(fault.clone());
            }
            if let Some(breach) = sandbox.breach()? {
                return Ok(CommandEnd::Failed(Breakdown::PassedLimit(breach)));
            }
            match sandbox.exit() {
                Some(Exit::Code(0)) => return Ok(CommandEnd::Succeeded),
                Some(exit) => return Ok(CommandEnd::Failed(exit.clone().into())),
                None => {}
            }
            clock.advance(wakeup.now, sandbox.meter().map(|meter| meter.read()));
            if let Some(overrun) = clock.overrun() {
                return Ok(CommandEnd::Failed(overrun));
            }
            if clock.is_idle() {
                // A build that is only waiting takes nothing from the next.
                turn.take();
                if self.host.descriptors().is_sought() {
                    return Ok(CommandEnd::GaveWay);
                }
            }
        }
    }
}
