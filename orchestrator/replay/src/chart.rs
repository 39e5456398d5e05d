//! Scores, thinking times and faults over a whole match, in a fixed amount of memory.

use mazearena_games::Play;
use mazearena_games::Score;
use mazearena_referee::log::{FaultKind, Step};
use schemars::JsonSchema;
use serde::Serialize;

/// An even number, so that the spans can be joined in pairs.
const MAX_SPANS: u64 = 500;

/// Some steps in a row. Lists are by seat.
#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "Span")]
pub struct ChartSpan {
    /// The last of its steps.
    step: u64,
    /// The scores after that step.
    scores: Vec<Score>,
    /// The longest time charged for one step.
    ms: Vec<f64>,
    /// The first fault. A blocked move is given only if there was no other kind.
    faults: Vec<Option<FaultMark>>,
    /// The forfeits in these steps. This list is not by seat.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    forfeits: Vec<ForfeitMark>,
}

/// A fault's place on the chart.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[schemars(rename = "Mark")]
struct FaultMark {
    step: u64,
    kind: FaultKind,
}

/// A forfeit's place on the chart.
#[derive(Clone, Copy, Serialize, JsonSchema)]
struct ForfeitMark {
    step: u64,
    seat: usize,
}

impl ChartSpan {
    fn of_step(step: &Step, play: &dyn Play) -> ChartSpan {
        let seats = step.actions.len();
        let mut span = ChartSpan {
            step: step.step,
            scores: (0..seats).map(|seat| play.result(seat).score).collect(),
            ms: vec![0.0; step.us.len()],
            faults: vec![None; seats],
            forfeits: Vec::new(),
        };
        // Step 0 is start-up, whose time would dwarf every move's.
        if step.step > 0 {
            for (ms, micros) in span.ms.iter_mut().zip(&step.us) {
                *ms = micros.unwrap_or(0) as f64 / 1000.0;
            }
        }
        for fault in &step.faults {
            let mark = FaultMark {
                step: step.step,
                kind: fault.kind,
            };
            span.add_fault(fault.seat, mark);
        }
        for forfeit in &step.forfeits {
            span.forfeits.push(ForfeitMark {
                step: step.step,
                seat: forfeit.seat,
            });
        }
        span
    }

    fn add_fault(&mut self, seat: usize, fault: FaultMark) {
        let Some(kept) = self.faults.get_mut(seat) else {
            return;
        };
        let replaces = match kept {
            None => true,
            Some(first_fault) => {
                first_fault.kind == FaultKind::Blocked && fault.kind != FaultKind::Blocked
            }
        };
        if replaces {
            *kept = Some(fault);
        }
    }

    fn join(&mut self, later: ChartSpan) {
        self.step = later.step;
        self.scores = later.scores;
        self.forfeits.extend(later.forfeits);
        for (longest, ms) in self.ms.iter_mut().zip(later.ms) {
            *longest = longest.max(ms);
        }
        for (seat, fault) in later.faults.into_iter().enumerate() {
            if let Some(fault) = fault {
                self.add_fault(seat, fault);
            }
        }
    }
}

/// A match as spans of equal length. Whenever there are too many, each two become one.
pub(crate) struct Chart {
    spans: Vec<ChartSpan>,
    steps_per_span: u64,
}

impl Chart {
    pub fn new() -> Chart {
        Chart {
            spans: Vec::new(),
            steps_per_span: 1,
        }
    }

    /// Adds the next step, given the play after it.
    pub fn add(&mut self, step: &Step, play: &dyn Play) {
        if step.step == MAX_SPANS * self.steps_per_span {
            self.join_pairs();
        }
        let span = ChartSpan::of_step(step, play);
        let index = (step.step / self.steps_per_span) as usize;
        match self.spans.get_mut(index) {
            Some(current) => current.join(span),
            None => self.spans.push(span),
        }
    }

    fn join_pairs(&mut self) {
        let mut spans = std::mem::take(&mut self.spans).into_iter();
        while let Some(mut first) = spans.next() {
            if let Some(second) = spans.next() {
                first.join(second);
            }
            self.spans.push(first);
        }
        self.steps_per_span *= 2;
    }

    pub fn spans(&self) -> Vec<ChartSpan> {
        self.spans.clone()
    }
}
