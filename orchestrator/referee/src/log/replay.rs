//! A match that can be shown at any step, while it is still being played or afterwards.

use mazearena_text::BadInput;

use super::verify::{check_result, check_step, closing_result, play_again};
use super::write::append_step;
use super::{Line, MatchResult, Progress, Reader, Step};

/// Steps between the states kept for seeking.
const STRIDE: usize = 1024;

/// The steps of a log, with a cursor.
pub struct Replay {
    /// Every step as a log line, which is several times smaller than the parsed form.
    lines: Vec<u8>,
    line_ends: Vec<usize>,
    /// The state before step 0, before step `STRIDE`, and so on.
    checkpoints: Vec<Progress>,
    latest: Progress,
    cursor: Progress,
    result: Option<MatchResult>,
}

impl Replay {
    /// Reads the header and every step that is there.
    pub fn read(mut reader: Reader<'_>) -> Result<Replay, BadInput> {
        let mut replay = Replay::new(reader.begin()?);
        while let Some(line) = reader.next_line()? {
            replay.add(&line).map_err(|cause| {
                reader.error(format!("the log departs from the rules: {cause}"))
            })?;
        }
        Ok(replay)
    }

    /// A replay with no steps yet.
    pub fn new(start: Progress) -> Replay {
        let latest = start.clone();
        let cursor = start;
        Replay {
            lines: Vec::new(),
            line_ends: Vec::new(),
            checkpoints: Vec::new(),
            latest,
            cursor,
            result: None,
        }
    }

    /// Adds the next line of the log, unless it departs from the rules.
    pub fn add(&mut self, line: &Line) -> Result<(), String> {
        match line {
            Line::Step(step) => {
                if self.line_ends.len().is_multiple_of(STRIDE) {
                    self.checkpoints.push(self.latest.clone());
                }
                check_step(&mut self.latest, step)
                    .map_err(|cause| format!("step {}: {cause}", step.step))?;
                append_step(&mut self.lines, step);
                self.line_ends.push(self.lines.len());
            }
            Line::Result(result) => {
                check_result(&self.latest, result)?;
                self.result = Some(closing_result(&self.latest, result));
            }
        }
        Ok(())
    }

    /// The state after the last step that has been added.
    pub fn latest(&self) -> &Progress {
        &self.latest
    }

    /// Whether the log has its result.
    pub fn is_whole(&self) -> bool {
        self.result.is_some()
    }

    /// The result, or the state of an unfinished match.
    pub fn result(&self) -> MatchResult {
        let so_far = || MatchResult {
            ending: MatchResult::UNFINISHED.into(),
            ..self.latest.result()
        };
        self.result.clone().unwrap_or_else(so_far)
    }

    /// The line of step `number`.
    pub fn step(&self, number: u64) -> Option<Step> {
        let index = usize::try_from(number).ok()?;
        let end = *self.line_ends.get(index)?;
        let start = match index {
            0 => 0,
            _ => self.line_ends[index - 1],
        };
        serde_json::from_slice(&self.lines[start..end]).ok()
    }

    /// The state after step `number`, or after the last one.
    pub fn seek(&mut self, number: u64) -> &Progress {
        let number = number.min(self.latest.steps());
        if let Some(checkpoint) = self.checkpoints.get(number as usize / STRIDE)
            && !(checkpoint.next_step()..=number + 1).contains(&self.cursor.next_step())
        {
            self.cursor = checkpoint.clone();
        }
        for next in self.cursor.next_step()..=number {
            if let Some(step) = self.step(next) {
                play_again(&mut self.cursor, &step);
            }
        }
        &self.cursor
    }
}
