//! A match in the terminal. A live match is shown as a replay of its growing log, so showing it
//! never slows a bot.

mod board;
mod held_stderr;
mod live;
mod log_tee;
mod panel;
mod playhead;
mod screen;

use std::io;

use mazearena_referee::log::Replay;
use mazearena_sandbox::Cancellation;

pub use self::held_stderr::Stderr;
pub use self::live::watch;
pub use self::playhead::DEFAULT_SPEED;
use self::playhead::{KeyRequest, Playhead};
use self::screen::Screen;
pub use self::screen::{is_available, restore};

/// Shows a recorded match, at `speed` steps a second, until the viewer leaves.
pub fn replay(cancellation: &Cancellation, replay: &mut Replay, speed: f64) -> io::Result<()> {
    let mut screen = Screen::open()?;
    let mut playhead = Playhead::new(speed);
    loop {
        let playback = playhead.advance(replay.latest().steps(), false);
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
