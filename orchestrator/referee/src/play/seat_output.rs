//! What one seat's bot says, other than its actions.

use mazearena_sandbox::Excerpt;
use schemars::JsonSchema;
use serde::Serialize;

use crate::judge::BotEvent;
use crate::log::{Fault, FaultKind};
use crate::prints::{self, Print, PrintKeeper};
use crate::transport::{Message, Request, Transport};

/// How many lines a transcript has before the end message: the start and two steps, with answers.
const TRANSCRIPT_LINES: usize = 6;

/// One line that passed between the referee and a bot.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TranscriptLine {
    /// Otherwise it is the referee's.
    pub from_bot: bool,
    pub text: String,
}

/// One bot's prints, and on request the first lines of its conversation.
pub(super) struct SeatOutput {
    pub prints: PrintKeeper,
    pub transcript: Option<Vec<TranscriptLine>>,
    /// The step that the bot was last asked about.
    asked_step: u64,
}

impl Default for SeatOutput {
    fn default() -> SeatOutput {
        SeatOutput {
            prints: PrintKeeper::new(prints::USUAL_BYTES),
            transcript: None,
            asked_step: 0,
        }
    }
}

impl SeatOutput {
    /// Notes that the bot is about to be sent `message`. What it has printed so far belongs to the
    /// message before.
    #[inline]
    pub fn on_message(&mut self, message: &Message<'_>, transport: &mut dyn Transport) {
        if let Request::Step { step, .. } = message.request {
            self.collect_stderr(transport);
            self.asked_step = step;
        }
        if let Some(transcript) = &mut self.transcript {
            let is_end = matches!(message.request, Request::End { .. });
            if is_end || transcript.len() < TRANSCRIPT_LINES {
                transcript.push(as_any_bot_gets_it(*message));
            }
        }
    }

    #[inline]
    pub fn on_event(&mut self, event: &BotEvent) {
        match (event, &mut self.transcript) {
            (BotEvent::Line(line), Some(transcript)) if transcript.len() < TRANSCRIPT_LINES => {
                transcript.push(TranscriptLine {
                    from_bot: true,
                    text: line.clone(),
                });
            }
            _ => {}
        }
    }

    /// Keeps the bot's own words in `faults`. They are taken out of them if the log `is_public`.
    pub fn on_faults(&mut self, step: u64, faults: &mut [Fault], is_public: bool) {
        // An answer is judged after the lines that followed it.
        for kind in [FaultKind::InvalidAction, FaultKind::ExtraAction] {
            for fault in faults.iter_mut().filter(|fault| fault.kind == kind) {
                if let Some(text) = &fault.text {
                    self.prints.add_stray(step, text.clone());
                }
                if is_public {
                    fault.text = None;
                }
            }
        }
    }

    pub fn collect_stderr(&mut self, transport: &mut dyn Transport) {
        let printed = transport.sandbox().and_then(|it| it.take_new_stderr());
        if let Some(excerpt) = printed {
            self.prints.add(self.asked_step, excerpt);
        }
    }

    /// All the prints of a bot whose processes have ended.
    pub fn finish(&mut self, transport: &mut dyn Transport) -> Vec<Print> {
        let stdout = transport.whole_stdout();
        if !stdout.is_empty() {
            self.prints.add(self.asked_step, Excerpt::end_of(stdout));
        }
        self.collect_stderr(transport);
        self.prints.take()
    }
}

/// Only house bots are told a default action.
fn as_any_bot_gets_it(mut message: Message<'_>) -> TranscriptLine {
    if let Request::Step { tells_default, .. } = &mut message.request {
        *tells_default = false;
    }
    let mut line = Vec::new();
    message.write(&mut line);
    TranscriptLine {
        from_bot: false,
        text: String::from_utf8_lossy(&line).into_owned(),
    }
}
