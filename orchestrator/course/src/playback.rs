//! Plays a recorded match into a metadata file, for a student's own displayer.

use std::path::Path;
use std::time::{Duration, Instant};

use mazearena_games::course::{Perspective, ViewKind};
use mazearena_referee::log::Replay;
use mazearena_text::{BadInput, save};

use crate::folder::SharedFolder;

/// How a match is played back.
pub struct Playback {
    /// The metadata's keys. The default is the solo view for one bot, and else the battle view.
    pub view: Option<ViewKind>,
    /// The seat whose position is the metadata's `bot`.
    pub seat: usize,
    pub steps_a_second: f64,
    /// Whether each step waits for the displayer to set `screen` to true.
    pub waits_for_screen: bool,
}

impl Playback {
    /// Writes each step of `replay` to `file` in turn.
    pub fn run(&self, replay: &mut Replay, file: &Path) -> Result<(), BadInput> {
        let header = replay.latest().header().clone();
        let default_view = match header.bots.len() {
            1 => ViewKind::Solo,
            _ => ViewKind::Battle,
        };
        let perspective = Perspective {
            kind: self.view.unwrap_or(default_view),
            seat: self.seat,
            entries: header
                .bots
                .iter()
                .enumerate()
                .map(|(seat, bot)| (bot.name.clone(), Some(seat)))
                .collect(),
            screen: !self.waits_for_screen,
        };
        let folder = SharedFolder::watch(&[file]);
        for step in 0..=replay.latest().steps() {
            let due = Instant::now() + Duration::from_secs_f64(1.0 / self.steps_a_second);
            let Some(view) = replay.seek(step).play().course_view() else {
                return Err(BadInput(format!(
                    "{} has no metadata file; that is the maze's",
                    header.game
                )));
            };
            let mut text = Vec::new();
            view.metadata(&perspective, step, &mut text);
            save::replace(file, &text).map_err(|error| BadInput::at(file, error))?;
            // The solo view has no `screen`.
            if self.waits_for_screen && perspective.kind != ViewKind::Solo {
                folder.wait_for_screen(file);
            }
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
        Ok(())
    }
}
