//! One seat's part in one step.

use std::time::Duration;

use mazearena_games::Action;
use mazearena_text::printable;

use crate::forfeit::ForfeitReason;
use crate::log::{Excuse, Fault, FaultKind};

/// How much of a bot's own text a fault keeps, in characters.
const MAX_FAULT_TEXT: usize = 80;
/// Faults of one seat that are logged with their text in one step. The rest are only counted.
const MAX_FAULT_ENTRIES: usize = 4;

/// What a seat's step has come to so far.
#[derive(Default)]
pub(super) struct Turn {
    /// The line that will be played.
    pub answer: Option<String>,
    pub charged: Option<Duration>,
    pub is_missed: bool,
    /// Whether a file bot's blocked move is played again for it.
    pub is_retry: bool,
    pub faults: Vec<Fault>,
    pub excuse: Option<Excuse>,
    pub forfeit: Option<ForfeitReason>,
}

impl Turn {
    /// Records a fault, with the text that the bot sent.
    pub fn add_fault(&mut self, seat: usize, kind: FaultKind, text: &str) {
        let is_full = self.faults.len() >= MAX_FAULT_ENTRIES;
        if is_full && let Some(fault) = self.faults.iter_mut().rfind(|fault| fault.kind == kind) {
            fault.count += 1;
            return;
        }
        self.faults.push(Fault {
            text: Some(printable(text, MAX_FAULT_TEXT)),
            ..Fault::new(seat, kind)
        });
    }

    /// Records a forfeit. The first reason stands.
    pub fn forfeit_for(&mut self, reason: ForfeitReason) {
        self.forfeit.get_or_insert(reason);
    }
}

/// The judge's decision on one seat's step.
#[derive(Debug, PartialEq)]
pub(crate) struct StepVerdict {
    pub action: Option<Action>,
    /// Whether the action is an earlier move that a rival blocked, tried again.
    pub is_retry: bool,
    /// What a file bot said of its own thinking time.
    pub claimed_ms: Option<f64>,
    pub charged: Option<Duration>,
    pub faults: Vec<Fault>,
    pub excuse: Option<Excuse>,
    pub forfeit: Option<ForfeitReason>,
}

/// What a bot is told of its previous step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LastStep {
    pub charged: Duration,
    pub was_missed: bool,
}
