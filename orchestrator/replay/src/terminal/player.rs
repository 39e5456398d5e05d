//! The playhead, and the keys that move it.

use std::io;
use std::time::{Duration, Instant};

use mazearena_referee::log::Replay;
use ratatui::crossterm::event::{Event, KeyCode, KeyEventKind, KeyModifiers};

use super::{Screen, panel};

const FRAME: Duration = Duration::from_millis(20);
/// How long a live view stays on the last step.
const LINGER: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wish {
    Stay,
    Leave,
    Interrupt,
}

pub struct Player {
    position: f64,
    last_step: f64,
    speed: f64,
    is_paused: bool,
    moved: Instant,
    at_end_since: Option<Instant>,
}

impl Player {
    pub fn new(speed: f64) -> Player {
        Player {
            position: 0.0,
            last_step: 0.0,
            speed,
            is_paused: false,
            moved: Instant::now(),
            at_end_since: None,
        }
    }

    pub fn draw(
        &mut self,
        screen: &mut Screen,
        replay: &mut Replay,
        is_live: bool,
    ) -> io::Result<()> {
        let elapsed = std::mem::replace(&mut self.moved, Instant::now()).elapsed();
        self.last_step = replay.latest().steps() as f64;
        let travel = if self.is_paused {
            0.0
        } else {
            elapsed.as_secs_f64() * self.speed
        };
        self.position = (self.position + travel).clamp(0.0, self.last_step);
        let is_at_end = self.position == self.last_step && !is_live;
        self.at_end_since =
            (is_at_end && !self.is_paused).then(|| self.at_end_since.unwrap_or(self.moved));
        let state = panel::State {
            step: self.position as u64,
            speed: self.speed,
            is_paused: self.is_paused,
            is_at_end,
            is_live,
        };
        screen
            .terminal
            .draw(|frame| panel::draw(frame, replay, &state))
            .map(drop)
    }

    pub fn has_lingered(&self) -> bool {
        self.at_end_since
            .is_some_and(|since| since.elapsed() > LINGER)
    }

    /// Waits for a key or the next frame.
    pub fn listen(&mut self, screen: &Screen) -> io::Result<Wish> {
        let key = match screen.events.recv_timeout(FRAME).ok().transpose()? {
            Some(Event::Key(key)) if key.kind != KeyEventKind::Release => key,
            _ => return Ok(Wish::Stay),
        };
        let here = self.position.floor();
        let tenth = (self.last_step / 10.0).ceil();
        match key.code {
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                return Ok(Wish::Interrupt);
            }
            KeyCode::Char('q') | KeyCode::Esc => return Ok(Wish::Leave),
            KeyCode::Char(' ') => self.is_paused = !self.is_paused,
            KeyCode::Right | KeyCode::Char('l' | '.') => {
                (self.position, self.is_paused) = (here + 1.0, true)
            }
            KeyCode::Left | KeyCode::Char('h' | ',') => {
                (self.position, self.is_paused) = (here - 1.0, true)
            }
            KeyCode::PageDown => self.position = here + tenth,
            KeyCode::PageUp => self.position = here - tenth,
            KeyCode::Home => self.position = 0.0,
            KeyCode::End => self.position = self.last_step,
            KeyCode::Char(digit @ '0'..='9') => {
                self.position = (self.last_step * f64::from(digit as u8 - b'0') / 10.0).floor()
            }
            KeyCode::Char('+' | '=') | KeyCode::Up => self.speed = (self.speed * 2.0).min(1e6),
            KeyCode::Char('-') | KeyCode::Down => self.speed = (self.speed / 2.0).max(0.25),
            _ => {}
        }
        Ok(Wish::Stay)
    }
}
