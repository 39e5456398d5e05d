//! The referee's hold on a supervisor.

use std::io;
use std::os::fd::{AsFd, OwnedFd};

use rustix::io::retry_on_intr;
use rustix::process::{
    Pid, PidfdFlags, Signal, WaitId, WaitIdOptions, WaitIdStatus, kill_process, pidfd_open,
    pidfd_send_signal, waitid,
};

use super::config::{Descriptors, SupervisorConfig};
use super::pool::{LauncherPool, LauncherProcess};

/// Why a sandbox could not be started. Either way the host is at fault.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StartError {
    /// No launcher could be executed or reached. This says nothing of what the kernel supports.
    #[error("its launcher failed: {0}")]
    Launcher(io::Error),
    /// New namespaces could not be made or set up.
    #[error("its namespaces failed: {0}")]
    Namespaces(io::Error),
    /// Another step of the set-up failed.
    #[error(transparent)]
    System(io::Error),
}

/// A running supervisor. Dropping this waits for it to end, so shut its channel down first.
pub(crate) struct Supervisor<'h> {
    pid: Pid,
    /// Absent where the kernel gives none. The process id then serves, since no other process can
    /// get it before this child is reaped.
    pidfd: Option<OwnedFd>,
    /// The launcher in whose memory it runs. It is absent only during the drop.
    launcher: Option<LauncherProcess>,
    pool: &'h LauncherPool,
}

impl<'h> Supervisor<'h> {
    /// Starts a supervisor. It sets the sandbox up while the caller goes on.
    pub fn start(
        pool: &'h LauncherPool,
        config: &SupervisorConfig,
        descriptors: &Descriptors<'_>,
    ) -> Result<Supervisor<'h>, StartError> {
        let launcher = pool
            .send_request(config, descriptors)
            .map_err(StartError::Launcher)?;
        match launcher.receive_reply().map_err(StartError::Launcher)? {
            Ok(pid) => Ok(Supervisor {
                pid,
                pidfd: pidfd_open(pid, PidfdFlags::empty()).ok(),
                launcher: Some(launcher),
                pool,
            }),
            Err(error) => {
                pool.give_back(launcher);
                match config.namespaces {
                    Some(_) => Err(StartError::Namespaces(error.into())),
                    None => Err(StartError::System(error.into())),
                }
            }
        }
    }

    pub fn pid(&self) -> i32 {
        self.pid.as_raw_pid()
    }

    /// Lets it run again, in case something has stopped it.
    fn resume(&self) {
        // One that has ended needs no signal.
        _ = match &self.pidfd {
            Some(pidfd) => pidfd_send_signal(pidfd, Signal::CONT),
            None => kill_process(self.pid, Signal::CONT),
        };
    }

    /// Waits for it to end, and reaps it.
    fn wait(&self) -> Option<WaitIdStatus> {
        // Linux 5.3 gives a pidfd, but can't wait for one.
        if let Some(pidfd) = &self.pidfd
            && let Some(status) = wait_for(WaitId::PidFd(pidfd.as_fd()))
        {
            return Some(status);
        }
        wait_for(WaitId::Pid(self.pid))
    }
}

fn wait_for(child: WaitId<'_>) -> Option<WaitIdStatus> {
    retry_on_intr(|| waitid(child.clone(), WaitIdOptions::EXITED)).ok()?
}

impl Drop for Supervisor<'_> {
    fn drop(&mut self) {
        self.resume();
        let exit_code = self.wait().and_then(|status| status.exit_status());
        let launcher = self.launcher.take();
        // A supervisor that was killed may have left its launcher's heap half changed.
        if let Some(launcher) = launcher
            && exit_code == Some(0)
        {
            self.pool.give_back(launcher);
        }
    }
}
