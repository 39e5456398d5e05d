//! Starting, signalling and finding processes.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;

use super::output::Output;
use super::wait::TIMEOUT;

/// Runs `command` to its end.
pub fn run(command: &mut Command) -> Output {
    Running::start(command).finish()
}

/// A process of the test's own, killed if the test ends first.
pub struct Running {
    /// `None` once it is being waited for.
    child: Option<Child>,
}

impl Running {
    pub fn start(command: &mut Command) -> Running {
        Running::spawn(command.stderr(Stdio::piped()))
    }

    /// Starts `command` with its stderr going to the file `log`.
    pub fn start_logged(command: &mut Command, log: &Path) -> Running {
        Running::spawn(command.stderr(File::create(log).unwrap()))
    }

    fn spawn(command: &mut Command) -> Running {
        command.stdin(Stdio::null());
        command.stdout(Stdio::piped());
        Running {
            child: Some(command.spawn().unwrap()),
        }
    }

    pub fn id(&self) -> u32 {
        self.child.as_ref().unwrap().id()
    }

    pub fn signal(&self, name: &str) {
        signal(name, &[self.id()]);
    }

    /// Waits for it to end by itself. One that hangs is killed, and fails the test.
    pub fn finish(mut self) -> Output {
        let child = self.child.take().unwrap();
        let id = child.id();
        let (sender, receiver) = mpsc::channel();
        let watchdog = thread::spawn(move || {
            let has_hung = receiver.recv_timeout(2 * TIMEOUT).is_err();
            if has_hung {
                signal("KILL", &[id]);
            }
            has_hung
        });
        let output = child.wait_with_output().unwrap();
        _ = sender.send(());
        let has_hung = watchdog.join().unwrap();

        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(!has_hung, "gave up waiting for a process to end:\n{stderr}");
        Output {
            code: output.status.code(),
            stdout,
            stderr,
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            _ = child.kill();
            _ = child.wait();
        }
    }
}

/// Sends the signal `name`, such as `TERM`, to each of `processes` in turn.
pub fn signal(name: &str, processes: &[u32]) {
    let ids: Vec<String> = processes.iter().map(u32::to_string).collect();
    let script = format!("kill -{name} {}", ids.join(" "));
    let status = Command::new("sh").args(["-c", &script]).status().unwrap();
    assert!(status.success());
}

/// The live processes whose command line has `marker`.
pub fn processes_marked(marker: &str) -> Vec<u32> {
    let mut marked = Vec::new();
    for entry in fs::read_dir("/proc").unwrap().flatten() {
        let Ok(id) = entry.file_name().to_string_lossy().parse() else {
            continue;
        };
        let command_line = fs::read(entry.path().join("cmdline")).unwrap_or_default();
        if String::from_utf8_lossy(&command_line).contains(marker) {
            marked.push(id);
        }
    }
    marked
}
