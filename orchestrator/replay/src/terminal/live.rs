//! `match --watch`: the match plays on its own thread, and its log is shown as it is written.

use std::io::Read;
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;
use std::{io, thread};

use anyhow::{Result, anyhow};
use mazearena_referee::log::{Reader, Replay, Sink};
use mazearena_sandbox::Cancellation;

use super::player::{Player, Wish};
use super::{SPEED, Screen};

/// Passes the log on, and sends a copy to the view: a new stream for each attempt at the match.
struct Tee<'a> {
    inner: &'a mut (dyn Sink + Send),
    attempts: Sender<Receiver<Vec<u8>>>,
    copy: Option<Sender<Vec<u8>>>,
}

impl Sink for Tee<'_> {
    fn begin(&mut self) -> io::Result<()> {
        let (copy, stream) = mpsc::channel();
        self.copy = self.attempts.send(stream).is_ok().then_some(copy);
        self.inner.begin()
    }

    fn write(&mut self, lines: &[u8], flush: bool) -> io::Result<()> {
        self.copy.take_if(|copy| copy.send(lines.into()).is_err());
        self.inner.write(lines, flush)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.copy = None;
        self.inner.finish()
    }

    fn patience(&self) -> Duration {
        Duration::from_millis(20)
    }
}

/// Reads chunks from a channel, waiting for each.
struct Stream {
    chunks: Receiver<Vec<u8>>,
    chunk: io::Cursor<Vec<u8>>,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match (self.chunk.read(buffer)?, &self.chunks) {
                (0, chunks) => match chunks.recv() {
                    Ok(chunk) => self.chunk = io::Cursor::new(chunk),
                    Err(_) => return Ok(0),
                },
                (length, _) => return Ok(length),
            }
        }
    }
}

fn follow(attempts: Receiver<Receiver<Vec<u8>>>, shared: &Mutex<Option<Replay>>) -> Result<()> {
    let replay = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    for chunks in attempts {
        let mut reader = Reader::new(
            Path::new("the live log"),
            Stream {
                chunks,
                chunk: io::Cursor::default(),
            },
        )?;
        let start = reader.begin()?;
        *replay() = Some(Replay::new(start));
        while let Some(line) = reader.next_line()? {
            replay()
                .as_mut()
                .map_or(Ok(()), |replay| replay.add(&line))
                .map_err(|cause| anyhow!(cause))?;
        }
    }
    Ok(())
}

/// Runs `play` while showing its match. Leaving the view with `q` lets the match finish, and Ctrl-C stops it.
pub fn watch<T: Send>(
    cancellation: &Cancellation,
    sink: &mut (dyn Sink + Send),
    play: impl FnOnce(&mut dyn Sink) -> T + Send,
) -> Result<T> {
    let (attempts, streams) = mpsc::channel();
    let shared = Mutex::new(None);
    thread::scope(|scope| {
        let playing = scope.spawn(move || {
            play(&mut Tee {
                inner: sink,
                attempts,
                copy: None,
            })
        });
        let following = scope.spawn(|| follow(streams, &shared));
        let shown = show(cancellation, &shared, || following.is_finished());
        if shown.is_err() {
            cancellation.cancel();
        }
        let played = playing.join().map_err(|_| anyhow!("the referee failed"))?;
        shown
            .and(following.join().map_err(|_| anyhow!("the view failed"))?)
            .map(|()| played)
    })
}

fn show(
    cancellation: &Cancellation,
    shared: &Mutex<Option<Replay>>,
    is_over: impl Fn() -> bool,
) -> Result<()> {
    let replay = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    // Builds report on the ordinary screen first.
    while replay().is_none() && !is_over() {
        thread::sleep(Duration::from_millis(10));
    }
    let mut screen = Screen::open()?;
    let mut player = Player::new(SPEED);
    while !cancellation.is_cancelled() {
        let is_over = is_over();
        let Some(wish) = replay()
            .as_mut()
            .map(|replay| player.draw(&mut screen, replay, !is_over))
        else {
            break;
        };
        match wish.and_then(|()| player.listen(&screen))? {
            Wish::Stay if !(is_over && player.has_lingered()) => {}
            Wish::Interrupt => cancellation.cancel(),
            _ => break,
        }
    }
    Ok(())
}
