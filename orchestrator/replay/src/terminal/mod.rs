//! A match in the terminal. A live match is shown as a replay of its growing log, so showing it
//! never slows a bot.

mod board;
mod held_stderr;
mod live;
mod log_tee;
mod panel;
mod picture;
mod playhead;
mod screen;

use std::io;

use mazearena_referee::log::Replay;
use mazearena_sandbox::Cancellation;

pub use self::held_stderr::Stderr;
pub use self::live::watch;
pub use self::playhead::default_speed;
use self::playhead::{KeyRequest, Playhead};
use self::screen::Screen;
pub use self::screen::{enable_escapes, is_available, restore};

/// Shows a recorded match, until the viewer leaves. `speed` is in steps a second.
pub fn replay(
    cancellation: &Cancellation,
    replay: &mut Replay,
    speed: Option<f64>,
) -> io::Result<()> {
    let mut screen = Screen::open()?;
    let mut playhead = Playhead::new(speed);
    loop {
        let playback = playhead.advance(replay.latest(), false);
        screen.draw(|frame| panel::draw(frame, replay, &playback))?;
        let request = match screen.next_key()? {
            Some(key) => playhead.press(key),
            None => KeyRequest::Stay,
        };
        if request != KeyRequest::Stay || cancellation.is_cancelled() {
            return Ok(());
        }
    }
}
