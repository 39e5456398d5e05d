//! What a supervisor does, from its start to its end.

use std::fs;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Result, retry_on_intr};
use rustix::net::{AddressFamily, SocketFlags, SocketType, socket_with};
use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process, kill_process_group, set_child_subreaper,
    setpgid, wait,
};

use super::bot::BotStarter;
use super::channel::{Request, SupervisorReport};
use super::config::{Descriptors, SupervisorConfig};
use super::{namespaces, sys};
use crate::linux::procfs::numbers;

/// Waits for children of every kind, whichever signal they send when they end.
const ANY_CHILD: WaitOptions = WaitOptions::from_bits_retain(libc::__WALL as u32);

/// A supervisor's whole life. When this returns, no process is left beneath it.
pub(super) fn run(config: &SupervisorConfig, descriptors: Descriptors<'_>) {
    if let Err(error) = set_up_and_serve(config, &descriptors) {
        let errno = error.raw_os_error();
        _ = SupervisorReport::Failed { errno }.send(descriptors.channel);
    }
    kill_descendants(config);
}

fn set_up_and_serve(config: &SupervisorConfig, descriptors: &Descriptors<'_>) -> Result<()> {
    set_up(config, descriptors)?;
    let mut server = RequestServer {
        config,
        channel: descriptors.channel,
        child_signals: sys::child_signalfd()?,
        starter: BotStarter::new(config, descriptors)?,
        bot: None,
    };
    _ = SupervisorReport::Ready.send(descriptors.channel);
    server.serve()
}

fn set_up(config: &SupervisorConfig, descriptors: &Descriptors<'_>) -> Result<()> {
    // The bot inherits these. They replace all that this process has of the launcher's.
    rustix::stdio::dup2_stdin(descriptors.stdin)?;
    rustix::stdio::dup2_stdout(descriptors.stdout)?;
    rustix::stdio::dup2_stderr(descriptors.stderr)?;
    setpgid(None, None)?;
    // A name of its own keeps `pkill mazearena` from it.
    rustix::thread::set_name(c"bot-supervisor")?;
    set_child_subreaper(Some(getpid()))?;
    namespaces::set_up(config, descriptors)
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
}

impl RequestServer<'_> {
    /// Does what the referee asks, and reports the bot's exits, until the channel closes.
    fn serve(&mut self) -> Result<()> {
        loop {
            let mut sources = [self.channel, self.child_signals.as_fd()]
                .map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
            retry_on_intr(|| poll(&mut sources, None))?;
            let [has_request, has_signal] = sources.map(|source| !source.revents().is_empty());

            if has_request {
                match Request::receive(self.channel) {
                    Some(Request::Launch) => self.launch()?,
                    Some(Request::Socket(family)) => self.send_socket(family),
                    None => return Ok(()),
                }
            }
            if has_signal {
                self.reap_children();
            }
        }
    }

    fn launch(&mut self) -> Result<()> {
        if self.bot.is_some() {
            kill_descendants(self.config);
        }
        self.bot = Some(self.starter.start()?);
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
