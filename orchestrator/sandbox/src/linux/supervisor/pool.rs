//! The referee's launchers.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::process::Pid;

use super::config::{Descriptors, SupervisorConfig};
use super::launcher;
use super::launcher_protocol::{StartReply, receive_reply, send_request};

/// What `ps` shows as the command of a launcher, and of its supervisors, which share its memory.
const COMMAND_NAME: &str = "bot-sandbox";

/// The referee's hold on a launcher. Dropping it ends the launcher.
pub(super) struct LauncherProcess {
    child: Child,
    socket: UnixStream,
}

impl LauncherProcess {
    fn spawn(program: &Path) -> io::Result<LauncherProcess> {
        let (socket, launcher_end) = UnixStream::pair()?;
        // Its own process group keeps Ctrl-C from it. It must not hold the referee's stdout or
        // stderr, whose reader may be waiting for them to close.
        let child = Command::new(program)
            .arg0(COMMAND_NAME)
            .arg(launcher::ARGUMENT)
            .process_group(0)
            .stdin(OwnedFd::from(launcher_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(LauncherProcess { child, socket })
    }

    /// Waits for the answer to the request that was sent.
    pub fn receive_reply(&self) -> io::Result<StartReply> {
        receive_reply(&self.socket)
    }
}

impl Drop for LauncherProcess {
    fn drop(&mut self) {
        // Each fails only if there is nothing left to end.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The launchers that no sandbox is using. Another is executed whenever none is idle, so no match
/// waits for another, and there are never more than the most sandboxes that were open at once.
pub(crate) struct LauncherPool {
    program: PathBuf,
    idle: Mutex<Vec<LauncherProcess>>,
}

impl LauncherPool {
    pub fn new(own_program: &Path) -> LauncherPool {
        LauncherPool {
            program: launcher::program(own_program),
            idle: Mutex::default(),
        }
    }

    /// Asks a launcher for a supervisor, and returns the launcher that will reply.
    pub(super) fn send_request(
        &self,
        config: &SupervisorConfig,
        descriptors: &Descriptors<'_>,
    ) -> io::Result<LauncherProcess> {
        while let Some(launcher) = self.take_idle() {
            // This thread sleeps until the reply, so its own core is the quickest to wake it on.
            let pid = Pid::from_child(&launcher.child);
            config.cores.hold_on_this_core(pid);
            // This fails if the launcher was killed while it was idle.
            let sent = send_request(&launcher.socket, config, descriptors);
            if sent.is_ok() {
                return Ok(launcher);
            }
        }
        let launcher = LauncherProcess::spawn(&self.program)?;
        send_request(&launcher.socket, config, descriptors)?;
        Ok(launcher)
    }

    /// Takes back a launcher that has no supervisor.
    pub(super) fn give_back(&self, launcher: LauncherProcess) {
        self.lock_idle().push(launcher);
    }

    /// Ends the idle launchers, and waits until they have gone.
    pub fn end_idle(&self) {
        self.lock_idle().clear();
    }

    fn take_idle(&self) -> Option<LauncherProcess> {
        self.lock_idle().pop()
    }

    fn lock_idle(&self) -> MutexGuard<'_, Vec<LauncherProcess>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
