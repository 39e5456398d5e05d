//! Taking over the terminal, reading its keys, and giving it back.

use std::io::IsTerminal;
use std::sync::mpsc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;
use std::{io, thread};

use ratatui::crossterm::event::{Event, KeyEvent, KeyEventKind};
use ratatui::crossterm::{cursor, event, execute, terminal};
use ratatui::{DefaultTerminal, Frame};

use super::held_stderr::StderrHold;

/// How long a picture stays if no key is pressed.
const FRAME_TIME: Duration = Duration::from_millis(20);

/// Whether there is a terminal to draw on.
pub fn is_available() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Puts the terminal back as it was, if a view has it.
pub fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(false) {
        // A terminal that has been closed needs no restoring.
        _ = ratatui::try_restore();
        _ = execute!(io::stdout(), cursor::Show);
    }
}

/// The whole terminal, until this is dropped.
pub(super) struct Screen {
    terminal: DefaultTerminal,
    events: Receiver<io::Result<Event>>,
    _stderr_hold: StderrHold,
}

impl Screen {
    pub fn open() -> io::Result<Screen> {
        let terminal = ratatui::try_init()?;
        let (sender, events) = mpsc::channel();
        // Reading from a terminal that has been closed never returns, so it has a thread that
        // nothing waits for.
        thread::spawn(move || forward_events(&sender));
        Ok(Screen {
            terminal,
            events,
            _stderr_hold: StderrHold::begin(),
        })
    }

    pub fn draw(&mut self, render: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        self.terminal.draw(render)?;
        Ok(())
    }

    /// Waits for a key, or until the next picture is due.
    pub fn next_key(&self) -> io::Result<Option<KeyEvent>> {
        let Ok(event) = self.events.recv_timeout(FRAME_TIME) else {
            return Ok(None);
        };
        match event? {
            Event::Key(key) if key.kind != KeyEventKind::Release => Ok(Some(key)),
            _ => Ok(None),
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// Sends the terminal's events, up to and including its first error.
fn forward_events(sender: &Sender<io::Result<Event>>) {
    loop {
        let event = event::read();
        let has_failed = event.is_err();
        let sent = sender.send(event);
        if has_failed || sent.is_err() {
            return;
        }
    }
}

/// Makes the terminal obey escape sequences, which a Windows console must be asked to do.
pub fn enable_escapes() {
    #[cfg(windows)]
    ratatui::crossterm::ansi_support::supports_ansi();
}
