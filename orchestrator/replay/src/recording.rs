//! A match as pictures. The site, the projector, `replay --html` and `replay --gif` all draw from a
//! recording, so no rule of a game is written a second time.

use mazearena_games::scene::Board;
use mazearena_referee::log::{Line, MatchResult, Progress, Reader, Replay};
use mazearena_text::BadInput;

use crate::chart::Chart;
use crate::frame::{Frame, FrameEncoder};
use crate::summary;
use crate::synopsis::{PlayerName, Synopsis};

/// The most frames that are sent at once.
pub const FRAME_BATCH: u64 = 128;
/// The longest match that is drawn. A recording holds about 100 bytes a step.
const MAX_STEPS: u64 = 1_000_000;

/// A log that can be drawn at any step. It may still be growing.
pub struct Recording {
    reader: Reader<'static>,
    replay: Replay,
    chart: Chart,
}

impl Recording {
    /// Reads as much of a log as there is.
    pub fn read(mut reader: Reader<'static>) -> Result<Recording, BadInput> {
        let mut recording = Recording {
            replay: Replay::new(reader.begin()?),
            reader,
            chart: Chart::new(),
        };
        recording.catch_up()?;
        Ok(recording)
    }

    /// Reads what has been added to the log since.
    pub fn catch_up(&mut self) -> Result<(), BadInput> {
        while let Some(line) = self.reader.next_line()? {
            if self.steps() == MAX_STEPS && matches!(line, Line::Step(_)) {
                return Err(self.reader.error(format!(
                    "a match of over {MAX_STEPS} steps is too long to draw"
                )));
            }
            self.replay.add(&line).map_err(|cause| {
                self.reader
                    .error(format!("the log departs from the rules: {cause}"))
            })?;
            if let Line::Step(step) = &line {
                self.chart.add(step, self.replay.latest().play());
            }
        }
        Ok(())
    }

    /// The last step that has been read.
    pub fn steps(&self) -> u64 {
        self.replay.latest().steps()
    }

    pub(crate) fn seek(&mut self, step: u64) -> &Progress {
        self.replay.seek(step)
    }

    pub fn board(&self) -> Board {
        self.replay.latest().play().scene().board
    }

    /// The result, or the state of an unfinished match.
    pub fn result(&self) -> MatchResult {
        self.replay.result()
    }

    /// With a `horizon`, it tells nothing of any later step.
    pub fn synopsis(&self, horizon: Option<u64>) -> Synopsis {
        let latest = self.replay.latest();
        let header = latest.header();
        let board = self.board();
        let players = header.bots.iter().map(|bot| PlayerName {
            id: bot.id.clone(),
            name: bot.name.clone(),
        });
        let mut synopsis = Synopsis {
            game: header.game.clone(),
            pace: board.pace(),
            board: board.into(),
            players: players.collect(),
            steps: self.steps(),
            step_limit: latest.rules().steps,
            result: None,
            verdict: None,
            tie_break: None,
            chart: Vec::new(),
        };
        if let Some(horizon) = horizon {
            synopsis.steps = synopsis.steps.min(horizon);
            return synopsis;
        }
        synopsis.chart = self.chart.spans();
        if self.replay.is_whole() {
            let result = self.result();
            synopsis.verdict = Some(summary::verdict(&result));
            synopsis.tie_break = summary::tie_break_name(&result);
            synopsis.result = Some(result);
        }
        synopsis
    }

    /// The frames of the steps from `first` to `last`, and at most a [`FRAME_BATCH`] of them. The
    /// first one is whole.
    pub fn frames(&mut self, first: u64, last: u64) -> Vec<Frame> {
        let end_of_batch = first.saturating_add(FRAME_BATCH - 1);
        let last = last.min(end_of_batch).min(self.steps());
        let mut encoder = FrameEncoder::default();
        let mut frames = Vec::new();
        for number in first..=last {
            if let Some(step) = self.replay.step(number) {
                let play = self.replay.seek(number).play();
                frames.push(encoder.encode(step, play));
            }
        }
        frames
    }
}
