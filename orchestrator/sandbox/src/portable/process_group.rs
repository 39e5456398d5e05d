//! A Unix process group, which holds a program and the processes that it starts.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process_group};

/// A program's processes, but for any that leave its group.
pub(super) struct ProcessFamily(Pid);

impl ProcessFamily {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, ProcessFamily)> {
        let child = command.process_group(0).spawn()?;
        let family = ProcessFamily(Pid::from_child(&child));
        Ok((child, family))
    }

    /// Ends every process.
    pub fn kill(&self) {
        // It fails only if there is nothing left to end.
        _ = kill_process_group(self.0, Signal::KILL);
    }
}
