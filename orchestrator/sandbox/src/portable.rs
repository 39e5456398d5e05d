//! The fallback for any system: plain child processes and a thread a pipe, with the wall clock and no sandbox.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use std::{io, thread};

use tempfile::TempDir;

use super::{
    Access, Exit, Host, HostFault, Meter, Reactor, Sandbox, SandboxConfig, Tail, Waker, Wakeup,
};
use crate::{Breach, copy_folder};

/// After an exit, how long a grandchild that holds the pipes open can delay the news.
const LINGER: Duration = Duration::from_millis(50);

pub(super) struct Hall<'h> {
    host: &'h Host,
    thread: thread::Thread,
    previous: Instant,
}

impl<'h> Hall<'h> {
    pub fn new(host: &'h Host) -> Hall<'h> {
        Hall {
            host,
            thread: thread::current(),
            previous: Instant::now(),
        }
    }
}

impl<'h> Reactor<'h> for Hall<'h> {
    fn open(&mut self, plan: &SandboxConfig<'_>) -> Result<Box<dyn Sandbox + 'h>, HostFault> {
        self.host.tolerate(
            plan.sandbox,
            "on this system bots run with no sandbox, on the wall clock",
        )?;
        let home = self.host.temporary_folder()?;
        let folder = if plan.access == Access::Build {
            plan.folder
        } else {
            home.path()
        };
        if plan.access != Access::Build {
            copy_folder(plan.folder, folder).map_err(HostFault::cannot("copy a bot's folder"))?;
        }
        let mut command = Command::new(folder.join(&plan.program.path));
        command
            .args(&plan.program.arguments)
            .current_dir(folder)
            .envs(plan.environment(home.path()));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let waker = self.waker();
        let talks = plan.talks;
        Ok(Box::new(Room {
            command,
            talks,
            waker,
            running: None,
            exit: None,
            stderr: Arc::default(),
            home,
        }))
    }

    fn wait(&mut self, now: Instant, until: Instant) -> Wakeup {
        thread::park_timeout(until.saturating_duration_since(now));
        let now = Instant::now();
        Wakeup {
            previous: std::mem::replace(&mut self.previous, now),
            ..Wakeup::at(now)
        }
    }

    fn waker(&self) -> Waker {
        let thread = self.thread.clone();
        Arc::new(move || thread.unpark())
    }

    fn thread_meter(&self) -> Option<Box<dyn Meter>> {
        None
    }
}

struct Running {
    child: Child,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    readers: Vec<JoinHandle<()>>,
    exited: Option<Instant>,
}

impl Drop for Running {
    fn drop(&mut self) {
        // Each of these fails only if there is nothing left to end.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

struct Room {
    command: Command,
    talks: bool,
    waker: Waker,
    running: Option<Running>,
    exit: Option<Exit>,
    stderr: Arc<Mutex<Tail>>,
    home: TempDir,
}

impl Room {
    /// Passes what `pipe` gives to `take`, until either ends.
    fn pump(
        &self,
        mut pipe: impl Read + Send + 'static,
        mut take: impl FnMut(&[u8]) -> bool + Send + 'static,
    ) -> io::Result<JoinHandle<()>> {
        let waker = self.waker.clone();
        thread::Builder::new().spawn(move || {
            let mut buffer = [0; 8192];
            while pipe
                .read(&mut buffer)
                .is_ok_and(|length| length > 0 && take(&buffer[..length]))
            {
                waker();
            }
            waker();
        })
    }

    fn attach(&self, mut child: Child) -> io::Result<Running> {
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (input, to_write) = mpsc::channel::<Vec<u8>>();
        let (read, output) = mpsc::sync_channel(16);
        let mut running = Running {
            child,
            input: self.talks.then_some(input),
            output,
            readers: Vec::new(),
            exited: None,
        };
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        thread::Builder::new().spawn(move || {
            to_write
                .iter()
                .try_for_each(|bytes| stdin.write_all(&bytes))
        })?;
        let tail = self.stderr.clone();
        let keep = move |bytes: &[u8]| {
            tail.lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(bytes);
            true
        };
        running.readers.push(self.pump(stderr, keep.clone())?);
        let talks = self.talks;
        running.readers.push(self.pump(stdout, move |bytes| {
            if talks {
                read.send(bytes.into()).is_ok()
            } else {
                keep(bytes)
            }
        })?);
        Ok(running)
    }
}

impl Sandbox for Room {
    fn launch(&mut self) -> Result<(), HostFault> {
        self.running = None;
        self.exit = None;
        match self.command.spawn() {
            Ok(child) => {
                self.running = Some(
                    self.attach(child)
                        .map_err(HostFault::cannot("start a thread"))?,
                )
            }
            Err(error) => self.exit = Some(Exit::NeverStarted(error.to_string())),
        }
        Ok(())
    }

    fn home(&self) -> PathBuf {
        self.home.path().into()
    }

    fn send(&mut self, bytes: &[u8]) {
        if let Some(input) = self
            .running
            .as_ref()
            .and_then(|running| running.input.as_ref())
        {
            // A bot that has gone is found out by its exit.
            _ = input.send(bytes.into());
        }
    }

    fn receive(&mut self, out: &mut Vec<u8>) {
        let Some(running) = &mut self.running else {
            return;
        };
        let is_drained = running.readers.iter().all(JoinHandle::is_finished);
        match running.output.try_recv() {
            Ok(bytes) => {
                out.extend(bytes);
                (self.waker)();
            }
            Err(TryRecvError::Empty | TryRecvError::Disconnected) => {
                if let Ok(Some(status)) = running.child.try_wait()
                    && (running.exited.get_or_insert_with(Instant::now).elapsed() > LINGER
                        || is_drained)
                {
                    #[cfg(unix)]
                    let signal = std::os::unix::process::ExitStatusExt::signal(&status);
                    #[cfg(not(unix))]
                    let signal = None;
                    self.exit = signal.map(Exit::Signal).or(status.code().map(Exit::Code));
                }
            }
        }
    }

    fn exit(&self) -> Option<&Exit> {
        self.exit.as_ref()
    }

    fn close_input(&mut self) {
        for running in self.running.iter_mut() {
            running.input = None;
        }
    }

    fn breach(&mut self) -> Option<Breach> {
        None
    }

    fn meter(&mut self) -> Option<&mut dyn Meter> {
        None
    }

    fn protections(&self) -> Vec<String> {
        Vec::new()
    }

    fn kill(&mut self) {
        self.running = None;
    }

    fn close(&mut self) -> String {
        self.kill();
        self.stderr
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .text()
    }
}
