//! A match in the terminal. A live match is shown as a replay of its growing log, so showing it never slows a bot.

mod board;
mod held_stderr;
mod live;
mod panel;
mod player;

use std::io::IsTerminal;
use std::sync::mpsc;
use std::sync::mpsc::Receiver;
use std::{io, thread};

use anyhow::Result;
use mazearena_referee::log::Replay;
use mazearena_sandbox::Cancellation;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event;
use ratatui::crossterm::event::Event;

use self::held_stderr::Hold;
pub use self::held_stderr::Stderr;
pub use self::live::watch;
use self::player::{Player, Wish};

/// Steps a second, until the viewer changes it.
pub const SPEED: f64 = 25.0;

/// Whether there is a terminal to draw on.
pub fn is_available() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Puts the terminal back as it was, if a view has it.
pub fn restore() {
    if ratatui::crossterm::terminal::is_raw_mode_enabled().unwrap_or(false) {
        // A terminal that has been closed needs no restoring.
        _ = ratatui::try_restore();
        _ = ratatui::crossterm::execute!(io::stdout(), ratatui::crossterm::cursor::Show);
    }
}

/// The whole terminal, until this is dropped.
struct Screen {
    terminal: DefaultTerminal,
    events: Receiver<io::Result<Event>>,
    _hold: Hold,
}

impl Screen {
    fn open() -> io::Result<Screen> {
        let terminal = ratatui::try_init()?;
        let (sender, events) = mpsc::channel();
        // Reading from a terminal that has been closed never returns, so it has a thread that nothing waits for.
        thread::spawn(move || {
            let mut is_open = true;
            while is_open {
                let event = event::read();
                is_open = event.is_ok() & sender.send(event).is_ok();
            }
        });
        Ok(Screen {
            terminal,
            events,
            _hold: Hold::begin(),
        })
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// Shows a recorded match until the viewer leaves, or with `leaves_at_end`, until it is over.
pub fn replay(cancellation: &Cancellation, replay: &mut Replay, speed: f64) -> Result<()> {
    let mut screen = Screen::open()?;
    let mut player = Player::new(speed);
    loop {
        player.draw(&mut screen, replay, false)?;
        if player.listen(&screen)? != Wish::Stay || cancellation.is_cancelled() {
            return Ok(());
        }
    }
}
