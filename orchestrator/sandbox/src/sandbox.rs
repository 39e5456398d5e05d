//! One bot's place on the host.

use std::io;
use std::path::PathBuf;

use socket2::{Domain, Socket};

use crate::fault::HostFault;
use crate::limits::Breach;
use crate::meter::Meter;
use crate::shortage::is_shortage;
use crate::stderr_tail::Excerpt;

/// How a program ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    Code(i32),
    Signal(i32),
    /// It could not be executed, for this reason.
    NeverStarted(String),
}

/// The cores that a sandbox's processes are to run on.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub cores: &'a [usize],
    /// Whether it has them to itself, so that it and the referee wait for each other by spinning.
    pub is_spinning: bool,
}

/// The place where one bot's processes run. Dropping it ends them all.
pub trait Sandbox {
    /// Starts the program, or starts it again after it has exited.
    fn launch(&mut self) -> Result<(), HostFault>;

    /// The bot's writable folder, by a path that the referee can use.
    fn home(&self) -> PathBuf;

    /// The folder that the program starts in, by the path that it uses.
    fn working_folder(&self) -> PathBuf;

    /// Whether it is the host's doing that the referee's write in [`Sandbox::home`] failed so.
    fn is_hosts_doing(&self, error: &io::Error) -> bool {
        is_shortage(error)
    }

    /// Writes to stdin. What does not fit now follows during later calls to `receive`.
    fn send(&mut self, bytes: &[u8]);

    /// Appends what has come on stdout, drains stderr, and notices an exit. It never blocks.
    fn receive(&mut self, out: &mut Vec<u8>);

    /// The end of what has come on stderr since this was last called, if anything has.
    fn take_new_stderr(&mut self) -> Option<Excerpt>;

    /// How the program ended, once all its output has been received.
    fn exit(&self) -> Option<&Exit>;

    /// What went wrong on the host's side, if anything has.
    fn failure(&self) -> Option<&HostFault> {
        None
    }

    fn close_input(&mut self);

    /// Whether it has a network of its own, in which any port is free.
    fn has_own_network(&self) -> bool {
        false
    }

    /// A new TCP socket in that network.
    fn socket_in_own_network(&mut self, _domain: Domain) -> Option<io::Result<Socket>> {
        None
    }

    /// The limit that the bot has passed, if any.
    ///
    /// # Errors
    /// The bot is within its limits, and the kernel shows that the host has failed it.
    fn breach(&mut self) -> Result<Option<Breach>, HostFault>;

    fn meter(&mut self) -> Option<&mut dyn Meter>;

    /// Whether its messages go through memory, so that it can spin.
    fn shares_memory(&self) -> bool {
        false
    }

    /// Moves its processes, and those that they start. This is for a [`crate::Reactor`] to call.
    fn place(&mut self, _place: Place<'_>) {}

    /// The names of the mechanisms that contain the bot, as a log lists them.
    fn protections(&self) -> Vec<String>;

    /// Begins to end every process, without waiting.
    fn kill(&mut self);

    /// Ends every process, and returns the end of stderr.
    fn close(&mut self) -> String;
}
