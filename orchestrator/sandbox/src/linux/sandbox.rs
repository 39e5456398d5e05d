//! One bot's sandbox on Linux, once it has been set up.

use std::io;
use std::path::PathBuf;
use std::rc::Rc;

use rustix::net::AddressFamily;
use socket2::{Domain, Socket};

use super::cgroup::CgroupLease;
use super::cores::AllowedCores;
use super::limit_check::LimitCheck;
use super::pipes::{Pipes, READ_BYTES};
use super::poller::{Poller, Token};
use super::process_tree::ProcessTree;
use super::protections::Protections;
use super::supervisor::{Channel, Request, StartError, Supervisor, SupervisorReport};
use crate::fault::HostFault;
use crate::folders::TemporaryFolder;
use crate::limits::Breach;
use crate::meter::Meter;
use crate::sandbox::{Exit, Place, Sandbox};
use crate::shortage::is_shortage;
use crate::stderr_tail::Excerpt;

/// What a sandbox's supervisor has reported.
#[derive(Default)]
pub(super) struct SandboxStatus {
    /// Whether the mounts are made. Until then, the bot's home is still a folder of the host.
    is_set_up: bool,
    /// How the bot's last run ended.
    exit: Option<Exit>,
    /// Whether all the output of that run has been received.
    is_output_complete: bool,
    failure: Option<HostFault>,
}

impl SandboxStatus {
    fn record(&mut self, report: SupervisorReport) {
        match report {
            SupervisorReport::Ready => self.is_set_up = true,
            SupervisorReport::Ended { wait_status } => self.record_exit(exit_of(wait_status)),
            SupervisorReport::NeverStarted { errno } => {
                let reason = io::Error::from_raw_os_error(errno).to_string();
                self.record_exit(Exit::NeverStarted(reason));
            }
            SupervisorReport::Failed { errno } | SupervisorReport::NoNamespaces { errno } => {
                self.record_failure(io::Error::from_raw_os_error(errno))
            }
            // Whoever asks for a socket waits for the answer.
            SupervisorReport::Socket(_) | SupervisorReport::NoSocket { .. } => {}
        }
    }

    /// The first is kept, because a program that never started is then reported as ended too.
    fn record_exit(&mut self, exit: Exit) {
        self.exit.get_or_insert(exit);
    }

    fn record_failure(&mut self, cause: io::Error) {
        self.failure
            .get_or_insert(HostFault::cannot("run a bot")(cause));
    }
}

fn exit_of(wait_status: i32) -> Exit {
    if libc::WIFSIGNALED(wait_status) {
        Exit::Signal(libc::WTERMSIG(wait_status))
    } else {
        Exit::Code(libc::WEXITSTATUS(wait_status))
    }
}

/// A bot beneath a supervisor, with its pipes, its meter and its limits.
pub(super) struct LinuxSandbox<'h> {
    pub poller: Rc<Poller>,
    pub pipes: Pipes,
    pub channel: Channel,
    /// Ready when there is a report, or when stdin can take more of its backlog.
    pub channel_token: Token,
    pub status: SandboxStatus,
    /// Absent once the sandbox is closed.
    pub supervisor: Option<Supervisor<'h>>,
    /// Absent where `/proc` can't meter a bot.
    pub tree: Option<ProcessTree>,
    pub cgroup: Option<CgroupLease<'h>>,
    /// Absent with the sandbox off.
    pub limit_check: Option<LimitCheck>,
    pub protections: Protections,
    /// The bot's writable folder, by a path that the referee can use.
    pub home: PathBuf,
    pub working_folder: PathBuf,
    pub _temporary_folder: Option<TemporaryFolder>,
}

impl LinuxSandbox<'_> {
    /// Waits for the supervisor's first report, which says whether it could set the sandbox up.
    pub fn wait_until_set_up(&mut self) -> Result<(), StartError> {
        let cause = io::Error::from_raw_os_error;
        match self.channel.receive().map_err(StartError::System)? {
            SupervisorReport::NoNamespaces { errno } => Err(StartError::Namespaces(cause(errno))),
            SupervisorReport::Failed { errno } => Err(StartError::System(cause(errno))),
            report => {
                self.status.record(report);
                Ok(())
            }
        }
    }

    fn receive_report(&mut self) {
        match self.channel.try_receive() {
            Ok(Some(report)) => self.status.record(report),
            Ok(None) => {}
            Err(error) => self.status.record_failure(error),
        }
    }

    fn request_socket(&mut self, domain: Domain) -> io::Result<Socket> {
        let family = AddressFamily::from_raw(i32::from(domain) as u16);
        self.channel.send(Request::Socket(family))?;
        loop {
            match self.channel.receive()? {
                SupervisorReport::Socket(socket) => return Ok(socket.into()),
                SupervisorReport::NoSocket { errno } => {
                    return Err(io::Error::from_raw_os_error(errno));
                }
                other => self.status.record(other),
            }
        }
    }
}

impl Sandbox for LinuxSandbox<'_> {
    fn launch(&mut self) -> Result<(), HostFault> {
        self.status.exit = None;
        self.status.is_output_complete = false;
        self.channel
            .send(Request::Launch)
            .map_err(HostFault::cannot("start a bot"))
    }

    fn home(&self) -> PathBuf {
        self.home.clone()
    }

    fn working_folder(&self) -> PathBuf {
        self.working_folder.clone()
    }

    fn is_hosts_doing(&self, error: &io::Error) -> bool {
        // Only the bot can fill a tmpfs of its own, though it may have emptied it again since.
        let is_own_disk = self.protections.namespaces && error.kind() == io::ErrorKind::StorageFull;
        is_shortage(error) && !is_own_disk
    }

    fn send(&mut self, bytes: &[u8]) {
        if let Err(error) = self.pipes.write(bytes, self.channel_token) {
            self.status.failure = Some(HostFault::cannot("watch a pipe")(error));
        }
    }

    fn receive(&mut self, out: &mut Vec<u8>) {
        let is_channel_ready = self.poller.take_ready(self.channel_token);
        if is_channel_ready {
            self.receive_report();
            self.pipes.write_backlog();
        }
        self.pipes.read_stderr_if_ready();
        // The bot's last output may have come after the wait that found the report of its exit.
        let is_ending = self.status.exit.is_some() && !self.status.is_output_complete;
        let length = self.pipes.read_stdout(out, is_ending);
        if is_ending && length < READ_BYTES {
            self.status.is_output_complete = true;
        }
    }

    fn take_new_stderr(&mut self) -> Option<Excerpt> {
        self.pipes.take_new_stderr()
    }

    fn exit(&self) -> Option<&Exit> {
        if self.status.is_output_complete {
            self.status.exit.as_ref()
        } else {
            None
        }
    }

    fn failure(&self) -> Option<&HostFault> {
        self.status.failure.as_ref()
    }

    fn close_input(&mut self) {
        self.pipes.close_stdin();
    }

    fn has_own_network(&self) -> bool {
        self.protections.network
    }

    fn socket_in_own_network(&mut self, domain: Domain) -> Option<io::Result<Socket>> {
        if self.has_own_network() {
            Some(self.request_socket(domain))
        } else {
            None
        }
    }

    fn breach(&mut self) -> Result<Option<Breach>, HostFault> {
        let Some(check) = self.limit_check.as_mut().filter(|_| self.status.is_set_up) else {
            return Ok(None);
        };
        check.breach(
            self.status.exit.as_ref(),
            || self.pipes.stderr_text(),
            self.tree.as_mut(),
            self.cgroup.as_mut().map(|lease| &mut lease.cgroup),
        )
    }

    fn meter(&mut self) -> Option<&mut dyn Meter> {
        Some(self.tree.as_mut()?)
    }

    fn shares_memory(&self) -> bool {
        self.pipes.shares_memory()
    }

    fn place(&mut self, place: Place<'_>) {
        if let Some(tree) = &mut self.tree {
            tree.keep_to(&AllowedCores(place.cores.into()));
        }
        self.pipes.set_spinning(place.is_spinning);
    }

    fn protections(&self) -> Vec<String> {
        self.protections.names()
    }

    fn kill(&mut self) {
        self.channel.shut_down();
        self.poller.unwatch(&self.channel);
        self.pipes.unwatch();
    }

    fn close(&mut self) -> String {
        if let Some(supervisor) = self.supervisor.take() {
            self.kill();
            // This waits until every process has gone.
            drop(supervisor);
            self.tree = None;
            self.pipes.drain_stderr();
        }
        if let Some(lease) = self.cgroup.take() {
            lease.give_back();
        }
        self.pipes.stderr_text()
    }
}

impl Drop for LinuxSandbox<'_> {
    fn drop(&mut self) {
        self.close();
    }
}
