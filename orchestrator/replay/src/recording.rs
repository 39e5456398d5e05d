//! A match as pictures. The site, the projector, `replay --html` and `replay --gif` all draw from a
//! recording, so no rule of a game is written a second time.

use mazearena_games::scene::Board;
use mazearena_referee::log::{Line, MatchResult, Progress, Reader, Replay};
use mazearena_text::BadInput;

use crate::chart::Chart;
use crate::frame::{Frame, FrameEncoder};
use crate::synopsis::{PlayerName, Synopsis};
use crate::{pace, summary};

/// The most frames that are sent at once.
pub const FRAME_BATCH: u64 = 128;
/// The longest match that is drawn. A recording holds about 100 bytes a step.
const MAX_STEPS: u64 = 1_000_000;

/// A log that can be drawn at any step. It may still be growing.
pub struct Recording {
    reader: Reader<'static>,
    replay: Replay,
    chart: Chart,
    first_board: Board,
}

impl Recording {
    /// Reads as much of a log as there is.
    pub fn read(mut reader: Reader<'static>) -> Result<Recording, BadInput> {
        let start = reader.begin()?;
        let mut recording = Recording {
            first_board: start.play().scene().board,
            replay: Replay::new(start),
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
                let play = self.replay.latest().play();
                self.chart.add(step, play);
                if step.step == 0 {
                    self.first_board = play.scene().board;
                }
            }
        }
        Ok(())
    }

    /// The last step that has been read.
    pub fn steps(&self) -> u64 {
        self.replay.latest().steps()
    }

    /// The state after that step.
    pub fn latest(&self) -> &Progress {
        self.replay.latest()
    }

    pub(crate) fn seek(&mut self, step: u64) -> &Progress {
        self.replay.seek(step)
    }

    /// The board of step 0.
    pub fn board(&self) -> Board {
        self.first_board.clone()
    }

    /// How many steps a second an audience can follow.
    pub fn pace(&self) -> f64 {
        let of_length = || pace::of_outside_match(self.steps());
        self.board().pace().unwrap_or_else(of_length)
    }

    /// The result, or the state of an unfinished match.
    pub fn result(&self) -> MatchResult {
        self.replay.result()
    }

    /// With a `horizon`, it tells nothing of any later step.
    pub fn synopsis(&self, horizon: Option<u64>) -> Synopsis {
        let latest = self.replay.latest();
        let header = latest.header();
        let players = header.bots.iter().map(|bot| PlayerName {
            id: bot.id.clone(),
            name: bot.name.clone(),
        });
        let mut synopsis = Synopsis {
            game: header.game.clone(),
            pace: self.pace(),
            board: self.board().into(),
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
