//! A match as pictures. The site, the projector, `replay --html` and `replay --gif` all draw these frames, so no rule
//! of a game is written a second time.

use mazearena_games::scene::Board;
use mazearena_referee::log::{Line, MatchResult, Progress, Reader, Replay};
use mazearena_text::BadInput;
use schemars::JsonSchema;
use serde::Serialize;

use crate::chart::{Chart, Span};
use crate::frame::Frame;
use crate::summary;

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

/// All that a viewer needs besides the frames.
#[derive(Serialize, JsonSchema)]
pub struct Synopsis {
    pub game: String,
    pub board: Scenery,
    /// Steps a second that an audience can follow.
    pub pace: f64,
    /// In seat order.
    pub players: Vec<Name>,
    /// The last step that has a frame so far.
    pub steps: u64,
    /// The `steps` rule.
    pub step_limit: u64,
    /// Absent until the match is over and in sight.
    pub result: Option<MatchResult>,
    /// The result in a sentence.
    pub verdict: Option<String>,
    /// The match in at most 500 spans of steps.
    pub chart: Vec<Span>,
}

/// What stays the same all match.
#[derive(Serialize, JsonSchema)]
pub struct Scenery {
    pub width: u32,
    pub height: u32,
    /// A grid's rows, with `#` for a wall. Absent on open ground, where y goes upwards.
    pub rows: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Name {
    pub id: String,
    pub name: String,
}

impl Recording {
    /// Reads as much of a log as there is.
    pub fn read(mut reader: Reader<'static>) -> Result<Recording, BadInput> {
        let mut recording = Recording {
            replay: Replay::new(reader.begin()?),
            reader,
            chart: Chart::default(),
        };
        recording.catch_up().map(|()| recording)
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
        let board = self.board();
        let result = Some(self.result()).filter(|_| horizon.is_none() && self.replay.is_whole());
        Synopsis {
            game: latest.header().game.clone(),
            pace: board.pace(),
            board: match board {
                Board::Grid(grid) => Scenery {
                    width: grid.width(),
                    height: grid.height(),
                    rows: Some(grid.rows()),
                },
                Board::Field { width, height } => Scenery {
                    width,
                    height,
                    rows: None,
                },
            },
            players: latest
                .header()
                .bots
                .iter()
                .map(|bot| Name {
                    id: bot.id.clone(),
                    name: bot.name.clone(),
                })
                .collect(),
            steps: horizon.unwrap_or(u64::MAX).min(self.steps()),
            step_limit: latest.rules().steps,
            verdict: result.as_ref().map(summary::verdict),
            result,
            chart: if horizon.is_some() {
                Vec::new()
            } else {
                self.chart.spans()
            },
        }
    }

    /// The frames of the steps from `first` to `last`, and at most a [`FRAME_BATCH`] of them. The first one is whole.
    pub fn frames(&mut self, first: u64, last: u64) -> Vec<Frame> {
        let mut shown = None;
        let last = last
            .min(self.steps())
            .min(first.saturating_add(FRAME_BATCH - 1));
        (first..=last)
            .filter_map(|number| {
                Some(Frame::after(
                    &self.replay.step(number)?,
                    self.replay.seek(number).play(),
                    &mut shown,
                ))
            })
            .collect()
    }
}
