//! Starting a bot: its first moments, before its program is executed.
//!
//! The new process borrows the supervisor's memory, as `posix_spawn`'s child does, and it can be
//! killed at any point. So it must not allocate, lock or panic.
#![expect(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CString, c_char, c_int, c_void};
use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::sync::Arc;
use std::time::Duration;

use libc::sock_filter;
use rustix::io::{Errno, Result};
use rustix::process::{
    Pid, Resource, Rlimit, Signal, chdir, set_parent_process_death_signal, setpgid, setrlimit,
    setsid,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use super::channel::SupervisorReport;
use super::config::{Descriptors, SupervisorConfig};
use super::ruleset::BotRuleset;
use super::sys::{self, Stack};
use crate::linux::seccomp::{self, FilterOptions};
use crate::linux::sentinel::HARMLESS_TIMERS;

const STACK_BYTES: usize = 64 << 10;
/// How often, and how far apart, a busy program file is tried.
const EXECUTE_ATTEMPTS: u32 = 1000;
const EXECUTE_RETRY_DELAY: Duration = Duration::from_millis(1);
/// The exit code of a bot whose program was not executed, as in a shell.
const NOT_EXECUTED: c_int = 127;

/// What a supervisor needs to start its bot, any number of times.
pub(super) struct BotStarter<'a> {
    setup: BotSetup<'a>,
    stack: Stack,
}

impl<'a> BotStarter<'a> {
    pub fn new(
        config: &'a SupervisorConfig,
        descriptors: &'a Descriptors<'a>,
        ruleset: Option<BotRuleset>,
        has_broker: bool,
    ) -> Result<BotStarter<'a>> {
        let compile = |options| seccomp::filter(options).ok_or(Errno::NOSYS);
        let with_broker = config
            .seccomp
            .filter(|_| has_broker)
            .map(|options| FilterOptions {
                has_broker,
                ..options
            });
        let setup = BotSetup {
            config,
            descriptors,
            ruleset,
            seccomp_filter: config.seccomp.map(compile).transpose()?,
            brokered_filter: with_broker.map(compile).transpose()?,
            listener: Cell::new(None),
            arguments: null_terminated(&config.arguments),
            environment: null_terminated(&config.environment),
        };
        Ok(BotStarter {
            setup,
            stack: Stack::new(STACK_BYTES),
        })
    }

    /// Starts the bot. It returns once the program has been executed, or has been reported as not.
    pub fn start(&mut self) -> Result<StartedBot> {
        // The two share their descriptors until the program is executed, so that the listener,
        // which only the bot can make, stays with the supervisor.
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_FILES;
        let setup = (&raw const self.setup).cast();
        // SAFETY: `CLONE_VFORK` holds this process until the child has left its memory, and
        // `bot_main` keeps to the restrictions at the top of this file.
        let cloned = unsafe { sys::clone(bot_main, &mut self.stack, flags, setup) };
        let listener = self.setup.listener.take().map(|descriptor| {
            // SAFETY: the child made it in this process's table, and gave it no other owner.
            unsafe { OwnedFd::from_raw_fd(descriptor) }
        });
        Ok(StartedBot {
            pid: cloned.map_err(|_| Errno::AGAIN)?,
            listener,
        })
    }
}

pub(super) struct StartedBot {
    pub pid: Pid,
    /// What its brokered calls come by, if it has a broker.
    pub listener: Option<OwnedFd>,
}

fn null_terminated(strings: &[CString]) -> Vec<*const c_char> {
    let mut pointers: Vec<_> = strings.iter().map(|string| string.as_ptr()).collect();
    pointers.push(std::ptr::null());
    pointers
}

/// Where a bot's process begins. It returns only if the program was not executed.
extern "C" fn bot_main(setup: *mut c_void) -> c_int {
    // SAFETY: `BotStarter::start` passed this, and is held for as long as it is used.
    let setup = unsafe { &*setup.cast::<BotSetup<'_>>() };
    let report = match setup.confine() {
        Ok(()) => report_of_execute_error(setup.execute_with_retries()),
        Err(error) => SupervisorReport::Failed {
            errno: error.raw_os_error(),
        },
    };
    _ = report.send(setup.descriptors.channel);
    NOT_EXECUTED
}

/// Decides whether the host or the bot is to blame that a program was not executed.
fn report_of_execute_error(error: Errno) -> SupervisorReport {
    let errno = error.raw_os_error();
    match error {
        Errno::NOMEM | Errno::AGAIN | Errno::MFILE | Errno::NFILE | Errno::IO | Errno::TXTBSY => {
            SupervisorReport::Failed { errno }
        }
        _ => SupervisorReport::NeverStarted { errno },
    }
}

/// All that a bot's new process reads, prepared so that it need not allocate.
struct BotSetup<'a> {
    config: &'a SupervisorConfig,
    descriptors: &'a Descriptors<'a>,
    ruleset: Option<BotRuleset>,
    seccomp_filter: Option<Arc<[sock_filter]>>,
    /// It is installed in place of the other, if the kernel allows.
    brokered_filter: Option<Arc<[sock_filter]>>,
    /// Where the bot leaves the listener of that filter.
    listener: Cell<Option<RawFd>>,
    /// These two point into `config`.
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
}

impl BotSetup<'_> {
    fn confine(&self) -> Result<()> {
        if self.brokered_filter.is_some() {
            // The broker lets it signal its own group, so it must not be able to join another's.
            setsid()?;
        } else {
            setpgid(None, None)?;
        }
        set_parent_process_death_signal(Some(Signal::KILL))?;
        for join_file in &self.descriptors.cgroup_join_files {
            rustix::io::write(join_file, b"0")?;
        }
        set_limit(Resource::Core, 0)?;
        if let Some(size) = self.config.max_file_size {
            // A lower hard limit of the organiser's own stays in force.
            _ = set_limit(Resource::Fsize, size);
        }
        if self.config.drops_privileges {
            // This limits the timers that need no descriptor. A lower limit stays in force.
            _ = set_limit(Resource::Sigpending, HARMLESS_TIMERS);
            drop_privileges()?;
        }
        if let Some(ruleset) = &self.ruleset {
            ruleset.restrict_self()?;
        }
        self.install_filter()?;
        sys::unblock_all_signals()
    }

    fn install_filter(&self) -> Result<()> {
        if let Some(filter) = &self.brokered_filter {
            match sys::install_brokered_filter(filter) {
                // A process can have one broker, and some containers have given it theirs.
                Err(Errno::BUSY) => {}
                installed => {
                    self.listener.set(Some(installed?));
                    return Ok(());
                }
            }
        }
        match &self.seccomp_filter {
            Some(filter) => sys::install_seccomp_filter(filter),
            None => Ok(()),
        }
    }

    /// A file that was just written stays busy while a child that another of the referee's threads
    /// is starting holds a copy of its descriptor.
    fn execute_with_retries(&self) -> Errno {
        for _ in 0..EXECUTE_ATTEMPTS {
            let error = self.execute();
            if error != Errno::TXTBSY {
                return error;
            }
            std::thread::sleep(EXECUTE_RETRY_DELAY);
        }
        Errno::TXTBSY
    }

    /// Returns only if it fails.
    fn execute(&self) -> Errno {
        // A bot that is started again may have locked itself out of its own folder.
        if let Err(error) = chdir(self.config.directory.as_c_str()) {
            return error;
        }
        // SAFETY: both lists end with a null pointer, and the rest point to strings in `config`.
        unsafe {
            libc::execve(
                self.config.program.as_ptr(),
                self.arguments.as_ptr(),
                self.environment.as_ptr(),
            );
        }
        sys::last_error()
    }
}

fn set_limit(resource: Resource, value: u64) -> Result<()> {
    let limit = Rlimit {
        current: Some(value),
        maximum: Some(value),
    };
    setrlimit(resource, limit)
}

fn drop_privileges() -> Result<()> {
    let none = CapabilitySets {
        effective: CapabilitySet::empty(),
        permitted: CapabilitySet::empty(),
        inheritable: CapabilitySet::empty(),
    };
    set_capabilities(None, none)?;
    set_no_new_privs(true)
}
