//! The portable sandbox, which gives a bot a copy of its folder and contains nothing.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::child::{ChildEvent, PipedChild};
use super::family::ProcessFamily;
use crate::config::{Access, Messages, SandboxConfig};
use crate::fault::HostFault;
use crate::folders::{self, TemporaryFolder};
use crate::limits::Breach;
use crate::meter::Meter;
use crate::sandbox::{Exit, Sandbox};
use crate::shortage::is_shortage;
use crate::stderr_tail::{Excerpt, StderrTail};
use crate::waker::Waker;

/// A team's token is its password, and a bot that a student tries may be somebody else's.
const TOKEN_VARIABLE: &str = "MAZEARENA_TOKEN";

/// A bot that runs as a plain child process.
pub(super) struct PortableSandbox {
    command: Command,
    working_folder: PathBuf,
    uses_stdio: bool,
    waker: Waker,
    child: Option<PipedChild>,
    exit: Option<Exit>,
    stderr_tail: Arc<Mutex<StderrTail>>,
    home: TemporaryFolder,
}

impl PortableSandbox {
    pub fn open(
        config: &SandboxConfig<'_>,
        home: TemporaryFolder,
        waker: Waker,
    ) -> Result<PortableSandbox, HostFault> {
        let folder = if config.access == Access::Build {
            config.folder
        } else {
            folders::copy(config.folder, home.path())
                .map_err(HostFault::cannot("copy a bot's folder"))?;
            home.path()
        };
        let directory = folder.join(&config.program.directory);
        let mut command = Command::new(directory.join(&config.program.path));
        command
            .args(&config.program.arguments)
            .current_dir(directory)
            .envs(config.own_variables(home.path()))
            .env_remove(TOKEN_VARIABLE)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        Ok(PortableSandbox {
            command,
            working_folder: folder.into(),
            uses_stdio: config.messages != Messages::None,
            waker,
            child: None,
            exit: None,
            stderr_tail: Arc::default(),
            home,
        })
    }

    fn stderr_tail(&self) -> MutexGuard<'_, StderrTail> {
        self.stderr_tail
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sandbox for PortableSandbox {
    fn launch(&mut self) -> Result<(), HostFault> {
        self.child = None;
        self.exit = None;
        match ProcessFamily::spawn(&mut self.command) {
            Ok((child, family)) => {
                let tail = &self.stderr_tail;
                let child = PipedChild::attach(child, family, self.uses_stdio, tail, &self.waker)
                    .map_err(HostFault::cannot("start a thread"))?;
                self.child = Some(child);
            }
            Err(error) if is_shortage(&error) => {
                return Err(HostFault::cannot("start a bot")(error));
            }
            Err(error) => self.exit = Some(Exit::NeverStarted(error.to_string())),
        }
        Ok(())
    }

    fn home(&self) -> PathBuf {
        self.home.path().into()
    }

    fn working_folder(&self) -> PathBuf {
        self.working_folder.clone()
    }

    fn send(&mut self, bytes: &[u8]) {
        if let Some(child) = &self.child {
            child.send(bytes);
        }
    }

    fn receive(&mut self, out: &mut Vec<u8>) {
        let Some(child) = &mut self.child else {
            return;
        };
        match child.poll() {
            Some(ChildEvent::Output(bytes)) => {
                out.extend(bytes);
                // More may be queued.
                (self.waker)();
            }
            Some(ChildEvent::Exited(exit)) => self.exit = Some(exit),
            None => {}
        }
    }

    fn take_new_stderr(&mut self) -> Option<Excerpt> {
        self.stderr_tail().take_new()
    }

    fn exit(&self) -> Option<&Exit> {
        self.exit.as_ref()
    }

    fn close_input(&mut self) {
        if let Some(child) = &mut self.child {
            child.close_input();
        }
    }

    fn breach(&mut self) -> Result<Option<Breach>, HostFault> {
        Ok(None)
    }

    fn meter(&mut self) -> Option<&mut dyn Meter> {
        None
    }

    fn protections(&self) -> Vec<String> {
        Vec::new()
    }

    fn kill(&mut self) {
        self.child = None;
    }

    fn close(&mut self) -> String {
        self.kill();
        self.stderr_tail().text()
    }
}
