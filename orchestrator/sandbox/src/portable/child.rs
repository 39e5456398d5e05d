//! A child process whose pipes are served by threads.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStdin, ExitStatus};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::family::ProcessFamily;
use crate::sandbox::Exit;
use crate::stderr_tail::StderrTail;
use crate::waker::Waker;

/// How long a grandchild that holds the pipes open can delay the report of an exit.
const MAX_EXIT_DELAY: Duration = Duration::from_millis(50);
const LOOK_INTERVAL: Duration = Duration::from_micros(200);
/// How many reads of stdout may wait to be received before the child is made to wait.
const QUEUED_READS: usize = 16;

/// One run of a program. Dropping it kills the program and what it has started.
pub(super) struct PipedChild {
    child: Child,
    family: ProcessFamily,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    readers: Vec<JoinHandle<()>>,
    exit_seen_at: Option<Instant>,
}

impl PipedChild {
    /// Starts the threads for `child`. Unless it `uses_stdio` for messages, its stdin is closed and
    /// its stdout joins `stderr_tail`.
    pub fn attach(
        child: Child,
        family: ProcessFamily,
        uses_stdio: bool,
        stderr_tail: &Arc<Mutex<StderrTail>>,
        waker: &Waker,
    ) -> io::Result<PipedChild> {
        let (input_sender, input_receiver) = mpsc::channel();
        let (output_sender, output_receiver) = mpsc::sync_channel(QUEUED_READS);
        // It is made first, so that dropping it kills the child if a thread can't be started.
        let mut piped = PipedChild {
            child,
            family,
            input: uses_stdio.then_some(input_sender),
            output: output_receiver,
            readers: Vec::new(),
            exit_seen_at: None,
        };
        let stdin = piped.child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let stdout = piped.child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let stderr = piped.child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?;

        thread::Builder::new().spawn(move || write_input(&input_receiver, stdin))?;
        piped.start_reader(stderr, Destination::Tail(stderr_tail.clone()), waker)?;
        let destination = if uses_stdio {
            Destination::Queue(output_sender)
        } else {
            Destination::Tail(stderr_tail.clone())
        };
        piped.start_reader(stdout, destination, waker)?;
        Ok(piped)
    }

    fn start_reader(
        &mut self,
        pipe: impl Read + Send + 'static,
        destination: Destination,
        waker: &Waker,
    ) -> io::Result<()> {
        let waker = waker.clone();
        let reader =
            thread::Builder::new().spawn(move || read_output(pipe, &destination, &waker))?;
        self.readers.push(reader);
        Ok(())
    }

    pub fn send(&self, bytes: &[u8]) {
        if let Some(input) = &self.input {
            // A bot that has gone is found out by its exit.
            _ = input.send(bytes.into());
        }
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    fn have_pipes_ended(&self) -> bool {
        self.readers.iter().all(JoinHandle::is_finished)
    }

    /// The next piece of stdout, or else the exit, if either has come.
    pub fn poll(&mut self) -> Option<ChildEvent> {
        // This is read before the queue, so that no output can come between the two.
        let pipes_have_ended = self.have_pipes_ended();
        if let Ok(bytes) = self.output.try_recv() {
            return Some(ChildEvent::Output(bytes));
        }
        let Ok(Some(status)) = self.child.try_wait() else {
            return None;
        };
        let seen_at = self.exit_seen_at.get_or_insert_with(Instant::now);
        if pipes_have_ended || seen_at.elapsed() > MAX_EXIT_DELAY {
            exit_of(status).map(ChildEvent::Exited)
        } else {
            None
        }
    }
}

impl Drop for PipedChild {
    fn drop(&mut self) {
        self.family.kill();
        // These fail only if there is nothing left to end.
        _ = self.child.kill();
        _ = self.child.wait();
        // Its last words may still be in the pipes. No reader waits for the queue once it is gone.
        self.output = mpsc::sync_channel(0).1;
        let began = Instant::now();
        while !self.have_pipes_ended() && began.elapsed() < MAX_EXIT_DELAY {
            thread::sleep(LOOK_INTERVAL);
        }
    }
}

/// Something that a child has done.
pub(super) enum ChildEvent {
    Output(Vec<u8>),
    Exited(Exit),
}

/// Where the bytes of a pipe go.
enum Destination {
    Queue(SyncSender<Vec<u8>>),
    Tail(Arc<Mutex<StderrTail>>),
}

fn write_input(input: &Receiver<Vec<u8>>, mut stdin: ChildStdin) -> io::Result<()> {
    for bytes in input {
        stdin.write_all(&bytes)?;
    }
    Ok(())
}

/// Passes what `pipe` gives to `destination`, until either ends.
fn read_output(mut pipe: impl Read, destination: &Destination, waker: &Waker) {
    let mut buffer = [0; 8192];
    while let Ok(length @ 1..) = pipe.read(&mut buffer) {
        let bytes = &buffer[..length];
        match destination {
            Destination::Queue(queue) => {
                let sent = queue.send(bytes.into());
                if sent.is_err() {
                    break;
                }
            }
            Destination::Tail(tail) => {
                let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
                tail.push(bytes);
            }
        }
        waker();
    }
    waker();
}

fn exit_of(status: ExitStatus) -> Option<Exit> {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Some(Exit::Signal(signal));
    }
    status.code().map(Exit::Code)
}
