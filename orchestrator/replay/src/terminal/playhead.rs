//! The step that is being shown, and the keys that move it.

use std::time::{Duration, Instant};

use mazearena_referee::log::Progress;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::pace;

/// Steps a second in a built-in game.
const BUILT_IN_SPEED: f64 = 25.0;
const SLOWEST: f64 = 0.25;
const FASTEST: f64 = 1e6;

/// Steps a second for a match that has got as far as `latest`, unless the viewer says.
pub fn default_speed(latest: &Progress) -> f64 {
    match latest.header().game_hash {
        Some(_) => pace::of_outside_match(latest.steps()),
        None => BUILT_IN_SPEED,
    }
}

/// What a key asks of the view as a whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KeyRequest {
    Stay,
    Leave,
    Interrupt,
}

/// The state of the playhead in one picture.
pub(super) struct PlayheadState {
    pub step: u64,
    /// Steps a second.
    pub speed: f64,
    pub is_paused: bool,
    pub is_at_end: bool,
    /// Whether the match is still being played.
    pub is_live: bool,
}

/// A place in a match, which moves with the clock and the keys.
pub(super) struct Playhead {
    /// In steps, with a fraction.
    position: f64,
    last_step: f64,
    speed: f64,
    /// The speed that the viewer has asked for, if any.
    chosen_speed: Option<f64>,
    is_paused: bool,
    advanced_at: Instant,
    at_end_since: Option<Instant>,
}

impl Playhead {
    pub fn new(chosen_speed: Option<f64>) -> Playhead {
        Playhead {
            position: 0.0,
            last_step: 0.0,
            speed: BUILT_IN_SPEED,
            chosen_speed,
            is_paused: false,
            advanced_at: Instant::now(),
            at_end_since: None,
        }
    }

    /// Moves on by the time since the last call, but not past the `latest` step.
    pub fn advance(&mut self, latest: &Progress, is_live: bool) -> PlayheadState {
        self.speed = self.chosen_speed.unwrap_or_else(|| default_speed(latest));
        let now = Instant::now();
        if !self.is_paused {
            self.position += (now - self.advanced_at).as_secs_f64() * self.speed;
        }
        self.advanced_at = now;
        self.last_step = latest.steps() as f64;
        self.position = self.position.clamp(0.0, self.last_step);

        let is_at_end = self.position == self.last_step && !is_live;
        if !is_at_end || self.is_paused {
            self.at_end_since = None;
        } else if self.at_end_since.is_none() {
            self.at_end_since = Some(now);
        }
        PlayheadState {
            step: self.position as u64,
            speed: self.speed,
            is_paused: self.is_paused,
            is_at_end,
            is_live,
        }
    }

    /// How long it has been at the end of a finished match without being paused.
    pub fn time_at_end(&self) -> Duration {
        self.at_end_since
            .map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub fn press(&mut self, key: KeyEvent) -> KeyRequest {
        let step = self.position.floor();
        let tenth = (self.last_step / 10.0).ceil();
        match key.code {
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                return KeyRequest::Interrupt;
            }
            KeyCode::Char('q') | KeyCode::Esc => return KeyRequest::Leave,
            KeyCode::Char(' ') => self.is_paused = !self.is_paused,
            KeyCode::Right | KeyCode::Char('l' | '.') => self.pause_at(step + 1.0),
            KeyCode::Left | KeyCode::Char('h' | ',') => self.pause_at(step - 1.0),
            KeyCode::PageDown => self.position = step + tenth,
            KeyCode::PageUp => self.position = step - tenth,
            KeyCode::Home => self.position = 0.0,
            KeyCode::End => self.position = self.last_step,
            KeyCode::Char(digit @ '0'..='9') => {
                let tenths = f64::from(digit as u8 - b'0');
                self.position = (self.last_step * tenths / 10.0).floor();
            }
            KeyCode::Char('+' | '=') | KeyCode::Up => self.change_speed(2.0),
            KeyCode::Char('-') | KeyCode::Down => self.change_speed(0.5),
            _ => {}
        }
        KeyRequest::Stay
    }

    fn change_speed(&mut self, factor: f64) {
        self.speed = (self.speed * factor).clamp(SLOWEST, FASTEST);
        self.chosen_speed = Some(self.speed);
    }

    fn pause_at(&mut self, position: f64) {
        self.position = position;
        self.is_paused = true;
    }
}
