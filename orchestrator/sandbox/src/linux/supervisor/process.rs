//! What a supervisor does, from its start to its end.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::{fs, io};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Result, retry_on_intr};
use rustix::net::{AddressFamily, SocketFlags, SocketType, socket_with};
use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process, kill_process_group, set_child_subreaper,
    setpgid, wait,
};

use super::bot::BotStarter;
use super::broker::{Broker, OwnFolders};
use super::channel::{Request, SupervisorReport};
use super::config::{Descriptors, SupervisorConfig};
use super::namespaces::{self, Proc};
use super::ruleset::BotRuleset;
use super::{sys, working_copy};
use crate::linux::procfs::numbers;
use crate::linux::seccomp::FilterOptions;

/// Waits for children of every kind, whichever signal they send when they end.
const ANY_CHILD: WaitOptions = WaitOptions::from_bits_retain(libc::__WALL as u32);

/// A supervisor's whole life. When this returns, no process is left beneath it.
pub(super) fn run(config: &SupervisorConfig, descriptors: Descriptors<'_>) {
    let proc = match &config.namespaces {
        Some(namespaces) => namespaces::set_up(namespaces),
        None => Ok(Proc::Hosts),
    };
    let failure = match proc {
        Ok(proc) => set_up_and_serve(config, &descriptors, proc)
            .err()
            .map(|error| {
                let errno = error.raw_os_error().unwrap_or(libc::EIO);
                SupervisorReport::Failed { errno }
            }),
        Err(error) => Some(SupervisorReport::NoNamespaces {
            errno: error.raw_os_error(),
        }),
    };
    if let Some(report) = failure {
        _ = report.send(descriptors.channel);
    }
    kill_descendants(config);
}

fn set_up_and_serve(
    config: &SupervisorConfig,
    descriptors: &Descriptors<'_>,
    proc: Proc,
) -> io::Result<()> {
    take_over_process(descriptors)?;
    if let Some(copy) = &config.copy {
        working_copy::make(copy, config.working_folder())?;
    }
    let ruleset = match &config.landlock {
        Some(landlock) => Some(BotRuleset::new(config, landlock, proc)?),
        None => None,
    };
    let brokered_folders = brokered_folders(config, proc)?;
    let mut server = RequestServer {
        config,
        channel: descriptors.channel,
        child_signals: sys::child_signalfd()?,
        starter: BotStarter::new(config, descriptors, ruleset, brokered_folders.is_some())?,
        bot: None,
        brokered_folders: brokered_folders.as_ref(),
        broker: None,
    };
    _ = SupervisorReport::Ready.send(descriptors.channel);
    Ok(server.serve()?)
}

fn take_over_process(descriptors: &Descriptors<'_>) -> Result<()> {
    // The bot inherits these. They replace all that this process has of the launcher's.
    rustix::stdio::dup2_stdin(descriptors.stdin)?;
    rustix::stdio::dup2_stdout(descriptors.stdout)?;
    rustix::stdio::dup2_stderr(descriptors.stderr)?;
    setpgid(None, None)?;
    // A name of its own keeps `pkill mazearena` from it.
    rustix::thread::set_name(c"bot-supervisor")?;
    set_child_subreaper(Some(getpid()))
}

/// The folders in which a broker is to act for the bot, if it is to have one. A broker finds the
/// bot's threads in `/proc`.
fn brokered_folders(config: &SupervisorConfig, proc: Proc) -> io::Result<Option<OwnFolders>> {
    if proc == Proc::Foreign || !config.seccomp.is_some_and(FilterOptions::wants_broker) {
        return Ok(None);
    }
    let shared_memory = (proc == Proc::Hosts).then_some(Path::new(&config.home));
    OwnFolders::new(config.own_folders(), shared_memory).map(Some)
}

/// The state of a supervisor whose sandbox is set up.
struct RequestServer<'a> {
    config: &'a SupervisorConfig,
    channel: BorrowedFd<'a>,
    /// Readable when a child has ended.
    child_signals: OwnedFd,
    starter: BotStarter<'a>,
    /// The process that was last launched, which may have ended.
    bot: Option<Pid>,
    brokered_folders: Option<&'a OwnFolders>,
    /// Present while a process is left that could call on it.
    broker: Option<Broker<'a>>,
}

impl RequestServer<'_> {
    /// Does what the referee asks, and reports the bot's exits, until the channel closes.
    fn serve(&mut self) -> Result<()> {
        loop {
            let [request, signal, call] = self.wait()?;
            if let Some(broker) = &self.broker
                && call.contains(PollFlags::IN)
            {
                broker.answer_call();
            } else if !call.is_empty() {
                self.broker = None;
            }
            if !request.is_empty() {
                match Request::receive(self.channel) {
                    Some(Request::Launch) => self.launch()?,
                    Some(Request::Socket(family)) => self.send_socket(family),
                    None => return Ok(()),
                }
            }
            if !signal.is_empty() {
                self.reap_children();
            }
        }
    }

    /// Sleeps, and returns what has come from the referee, from children and for the broker.
    fn wait(&self) -> Result<[PollFlags; 3]> {
        let listener = self.broker.as_ref().map(AsFd::as_fd);
        let watched = if listener.is_some() { 3 } else { 2 };
        let mut sources = [
            self.channel,
            self.child_signals.as_fd(),
            listener.unwrap_or(self.channel),
        ]
        .map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        retry_on_intr(|| poll(&mut sources[..watched], None))?;
        Ok(sources.map(|source| source.revents()))
    }

    fn launch(&mut self) -> Result<()> {
        if self.bot.is_some() {
            kill_descendants(self.config);
        }
        let started = self.starter.start()?;
        self.bot = Some(started.pid);
        self.broker = match (started.listener, self.brokered_folders) {
            (Some(listener), Some(folders)) => Some(Broker::new(listener, folders)),
            _ => None,
        };
        Ok(())
    }

    /// Makes a socket in the bot's network, and sends it to the referee.
    fn send_socket(&self, family: AddressFamily) {
        let sent = socket_with(family, SocketType::STREAM, SocketFlags::CLOEXEC, None)
            .and_then(|socket| SupervisorReport::Socket(socket).send(self.channel));
        if let Err(error) = sent {
            let errno = error.raw_os_error();
            _ = SupervisorReport::NoSocket { errno }.send(self.channel);
        }
    }

    fn reap_children(&self) {
        let mut signal = [0; size_of::<libc::signalfd_siginfo>()];
        _ = rustix::io::read(&self.child_signals, &mut signal);
        // One signal can stand for many children.
        while let Ok(Some((child, status))) = wait(ANY_CHILD | WaitOptions::NOHANG) {
            if Some(child) == self.bot {
                let wait_status = status.as_raw();
                _ = SupervisorReport::Ended { wait_status }.send(self.channel);
            }
        }
    }
}

/// Kills and reaps every descendant.
fn kill_descendants(config: &SupervisorConfig) {
    loop {
        let killed_any = if config.namespaces.is_some() {
            sys::kill_rest_of_pid_namespace().is_ok()
        } else {
            kill_children()
        };
        let options = if killed_any {
            ANY_CHILD
        } else {
            ANY_CHILD | WaitOptions::NOHANG
        };
        let Ok(Some(_reaped)) = wait(options) else {
            return;
        };
    }
}

/// Kills each child and its process group, and says whether there were any. Their orphans become
/// children, for the next pass.
fn kill_children() -> bool {
    let list = fs::read("/proc/thread-self/children").unwrap_or_default();
    for child in numbers(&list).filter_map(|child| Pid::from_raw(child as i32)) {
        // The process group 1 would mean all of the user's processes.
        if !child.is_init() {
            _ = kill_process_group(child, Signal::KILL);
            _ = kill_process(child, Signal::KILL);
        }
    }
    !list.is_empty()
}
