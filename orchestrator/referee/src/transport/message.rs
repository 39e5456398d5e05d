//! The referee's messages, and their JSON.

use std::time::Duration;

use mazearena_games::Score;
use mazearena_games::json::Append;
use mazearena_games::{Choices, Play};
use mazearena_protocol::PROTOCOL_VERSION;

use crate::judge::LastStep;

/// A larger buffer is let go, or a large map's start message would hold its memory all match.
const MAX_KEPT_BUFFER: usize = 1 << 16;

/// What the referee has to say.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Request {
    Start {
        game: &'static str,
        seed: u64,
    },
    Step {
        step: u64,
        time: Duration,
        last: Option<LastStep>,
        /// Whether an outside game's default action is told. It is no part of the view.
        tells_default: bool,
    },
    End {
        rank: usize,
        score: Score,
        /// Whether the score is given before rounding too.
        is_exact: bool,
    },
}

/// A request for one seat.
#[derive(Clone, Copy)]
pub(crate) struct Message<'a> {
    pub request: Request,
    pub seat: usize,
    pub play: &'a dyn Play,
}

impl Message<'_> {
    /// Replaces `out` with the message's line, less the newline.
    pub fn write(&self, out: &mut Vec<u8>) {
        if out.capacity() > MAX_KEPT_BUFFER {
            *out = Vec::new();
        }
        out.clear();
        match self.request {
            Request::Start { game, seed } => {
                out.raw(r#"{"type":"start","protocol":"#)
                    .int(PROTOCOL_VERSION);
                out.raw(r#","game":"#).value(game);
                out.raw(r#","you":"#).int(self.seat);
                out.raw(r#","seed":"#).int(seed);
                out.raw(r#","setup":"#);
                self.play.setup(out);
            }
            Request::Step {
                step,
                time,
                last,
                tells_default,
            } => {
                out.raw(r#"{"type":"step","step":"#).int(step);
                out.raw(r#","time_ms":"#).int(time.as_millis() as u64);
                out.raw(r#","view":"#);
                self.play.view(self.seat, out);
                if let Some(choices) = self.play.choices(self.seat) {
                    append_choices(out, choices, tells_default);
                }
                if let Some(last) = last {
                    append_last(out, last);
                }
            }
            Request::End {
                rank,
                score,
                is_exact,
            } => {
                out.raw(r#"{"type":"end","rank":"#).int(rank);
                out.raw(r#","score":"#).int(score.rounded());
                if is_exact {
                    out.raw(r#","exact_score":"#).value(&score);
                }
            }
        }
        out.raw("}");
    }
}

fn append_choices(out: &mut Vec<u8>, choices: &Choices, tells_default: bool) {
    if let Some(actions) = &choices.actions {
        out.raw(r#","actions":"#).value(actions);
    }
    if let Some(action) = choices.default_action.as_ref().filter(|_| tells_default) {
        out.raw(r#","default_action":"#).value(action);
    }
}

/// The charge has three decimals. They are written by hand, since formatting a float is slow.
#[inline]
fn append_last(out: &mut Vec<u8>, last: LastStep) {
    let micros = last.charged.as_micros() as u64;
    let decimals = [100, 10, 1].map(|unit| b'0' + (micros / unit % 10) as u8);
    out.raw(r#","last":{"charged_ms":"#).int(micros / 1000);
    out.raw(".").extend_from_slice(&decimals);
    if last.was_missed {
        out.raw(r#","late":true}"#);
    } else {
        out.raw(r#","late":false}"#);
    }
}
