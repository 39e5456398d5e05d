//! `match --watch`: the match plays on its own thread, and its log is shown as it is written.

use std::path::Path;
use std::sync::mpsc::Receiver;
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;
use std::{io, thread};

use mazearena_referee::Failure;
use mazearena_referee::log::{Reader, Replay, Sink};
use mazearena_sandbox::{Cancellation, HostFault};

use super::log_tee::{LogStream, LogTee};
use super::panel;
use super::playhead::{KeyRequest, Playhead};
use super::screen::Screen;

/// How long the view stays on the last step.
const TIME_AT_END: Duration = Duration::from_secs(2);

/// The latest attempt at the match as far as it has been read, once there is one.
#[derive(Default)]
struct SharedReplay(Mutex<Option<Replay>>);

impl SharedReplay {
    fn lock(&self) -> MutexGuard<'_, Option<Replay>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs `play` while showing its match. Leaving the view with `q` lets the match finish, and Ctrl-C
/// stops it.
pub fn watch<T: Send>(
    cancellation: &Cancellation,
    sink: &mut (dyn Sink + Send),
    play: impl FnOnce(&mut dyn Sink) -> T + Send,
) -> Result<T, Failure> {
    let (sender, attempts) = mpsc::channel();
    let shared = SharedReplay::default();
    thread::scope(|scope| {
        let referee = scope.spawn(move || play(&mut LogTee::new(sink, sender)));
        let reader = scope.spawn(|| read_attempts(attempts, &shared));
        let shown = show(cancellation, &shared, || reader.is_finished());
        if shown.is_err() {
            cancellation.cancel();
        }
        let played = referee
            .join()
            .map_err(|_| HostFault("the referee failed".into()))?;
        let read = reader
            .join()
            .map_err(|_| HostFault("the view failed".into()))?;
        shown.map_err(|error| HostFault(error.to_string()))?;
        read?;
        Ok(played)
    })
}

fn read_attempts(attempts: Receiver<LogStream>, shared: &SharedReplay) -> Result<(), Failure> {
    for stream in attempts {
        let mut reader = Reader::new(Path::new("the live log"), stream)?;
        let start = reader.begin()?;
        *shared.lock() = Some(Replay::new(start));
        while let Some(line) = reader.next_line()? {
            if let Some(replay) = shared.lock().as_mut() {
                replay.add(&line).map_err(HostFault)?;
            }
        }
    }
    Ok(())
}

fn show(
    cancellation: &Cancellation,
    shared: &SharedReplay,
    is_over: impl Fn() -> bool,
) -> io::Result<()> {
    // Builds report on the ordinary screen first.
    while shared.lock().is_none() && !is_over() {
        thread::sleep(Duration::from_millis(10));
    }
    let mut screen = Screen::open()?;
    let mut playhead = Playhead::new(None);
    while !cancellation.is_cancelled() {
        let is_live = !is_over();
        match shared.lock().as_mut() {
            Some(replay) => {
                let playback = playhead.advance(replay.latest(), is_live);
                screen.draw(|frame| panel::draw(frame, replay, &playback))?;
            }
            None => break,
        }
        let request = match screen.next_key()? {
            Some(key) => playhead.press(key),
            None => KeyRequest::Stay,
        };
        match request {
            KeyRequest::Interrupt => cancellation.cancel(),
            KeyRequest::Leave => break,
            KeyRequest::Stay if playhead.time_at_end() > TIME_AT_END => break,
            KeyRequest::Stay => {}
        }
    }
    Ok(())
}
