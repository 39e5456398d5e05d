//! What the judge is told.

use std::time::Instant;

use crate::clock::Reading;
use crate::forfeit::{Breakdown, NoAnswer, StartSign};

/// Something that a bot did, as its transport saw it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BotEvent {
    /// It sent a line.
    Line(String),
    /// A file bot wrote a line that takes the place of whatever it has answered in this step.
    Replacement(String),
    /// Its server began to take connections.
    PortOpened,
    /// It sent a reply that can't hold an action.
    Malformed(String),
    /// It ended its turn without an action.
    Pass,
    /// It will not answer this step, though it may the next.
    NoAnswer(NoAnswer),
    /// A one-shot solver ended. It printed `output`, and may have crashed.
    SolverEnded {
        output: String,
        crash: Option<Breakdown>,
    },
}

/// The clock of one seat's step, at the moment when the referee woke. A reading is costly, so the
/// judge asks for one only when it needs it.
pub(crate) trait StepClock {
    /// That moment.
    fn now(&self) -> Instant;
    /// The charge up to that moment.
    fn read(&mut self) -> Reading;
    /// The charge up to when the answer that has just been found was given.
    fn read_at_answer(&mut self) -> Reading;
    /// The charge of a bot that has not answered, and so is still running.
    fn read_unanswered(&mut self) -> Reading;
}

/// How a bot is spoken to, as far as that bears on judging it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TransportKind {
    /// A call on the match's own thread. The answer is there as soon as the request is delivered.
    InProcess,
    Stdio,
    Http,
    /// The state is published in a file, and the bot acts when it sees it.
    Files,
    /// One run of a solver answers the whole match.
    OneShot,
}

impl TransportKind {
    /// Whether the bot starts in step 0. Other bots' start-up falls in step 1.
    pub fn has_start_step(self) -> bool {
        !matches!(self, TransportKind::Files | TransportKind::OneShot)
    }

    /// Whether an answer that missed its step is still to come, and must then be dropped.
    pub fn drops_late_answers(self) -> bool {
        matches!(self, TransportKind::Stdio | TransportKind::Http)
    }

    /// Whether each reply comes paired with its request, so that a `step` in it need not be heeded.
    pub fn pairs_replies(self) -> bool {
        matches!(self, TransportKind::InProcess | TransportKind::Http)
    }

    pub fn gets_end_message(self) -> bool {
        matches!(self, TransportKind::InProcess | TransportKind::Stdio)
    }

    pub fn start_sign(self) -> StartSign {
        match self {
            TransportKind::Http => StartSign::OpensPort,
            _ => StartSign::SaysReady,
        }
    }
}
