//! Scores, thinking times and faults over a whole match, in a fixed amount of room.

use mazearena_games::Play;
use mazearena_referee::log::{FaultKind, Step};
use schemars::JsonSchema;
use serde::Serialize;

const MAX_SPANS: usize = 500;

/// Some steps in a row. Lists are by seat.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Span {
    /// The last of its steps.
    step: u64,
    /// The scores after that step.
    scores: Vec<i64>,
    /// The longest time charged for one step.
    ms: Vec<f64>,
    /// The first fault. A blocked move is given only if there was no other kind.
    faults: Vec<Option<Mark>>,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
struct Mark {
    step: u64,
    kind: FaultKind,
}

impl Span {
    fn join(&mut self, later: Span) {
        self.step = later.step;
        self.scores = later.scores;
        for (longest, ms) in self.ms.iter_mut().zip(later.ms) {
            *longest = longest.max(ms);
        }
        for (first, fault) in self.faults.iter_mut().zip(later.faults) {
            *first = gravest(first.iter().copied().chain(fault));
        }
    }
}

fn gravest(marks: impl Iterator<Item = Mark>) -> Option<Mark> {
    marks.min_by_key(|mark| mark.kind == FaultKind::Blocked)
}

/// Whenever there are too many spans, each two become one.
#[derive(Default)]
pub(super) struct Chart {
    spans: Vec<Span>,
    halvings: u32,
}

impl Chart {
    pub fn add(&mut self, step: &Step, play: &dyn Play) {
        let seats = || 0..step.actions.len();
        let marks = |seat| {
            step.faults
                .iter()
                .filter(move |fault| fault.seat == seat)
                .map(|fault| Mark {
                    step: step.step,
                    kind: fault.kind,
                })
        };
        let span = Span {
            step: step.step,
            scores: seats().map(|seat| play.result(seat).score).collect(),
            // Start-up would dwarf every move.
            ms: step
                .us
                .iter()
                .map(|micros| micros.filter(|_| step.step > 0).unwrap_or(0) as f64 / 1000.0)
                .collect(),
            faults: seats().map(|seat| gravest(marks(seat))).collect(),
        };
        if step.step >> self.halvings == MAX_SPANS as u64 {
            let mut spans = std::mem::take(&mut self.spans).into_iter();
            while let (Some(mut first), Some(second)) = (spans.next(), spans.next()) {
                first.join(second);
                self.spans.push(first);
            }
            self.halvings += 1;
        }
        match self.spans.get_mut((step.step >> self.halvings) as usize) {
            Some(current) => current.join(span),
            None => self.spans.push(span),
        }
    }

    pub fn spans(&self) -> Vec<Span> {
        self.spans.clone()
    }
}
