//! The referee's messages, and their JSON.

use std::time::Duration;

use mazearena_games::Play;
use mazearena_games::json::Append;
use mazearena_protocol::PROTOCOL_VERSION;

/// What the referee has to say.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Request {
    Start {
        game: &'static str,
        seed: u64,
    },
    /// `last` is the previous step's charge, and whether it was missed.
    Step {
        step: u64,
        time: Duration,
        last: Option<(Duration, bool)>,
    },
    End {
        rank: usize,
        score: i64,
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
        // A large map's start message would otherwise hold its memory all match.
        if out.capacity() > 1 << 16 {
            *out = Vec::new();
        }
        out.clear();
        match self.request {
            Request::Start { game, seed } => {
                out.raw(r#"{"type":"start","protocol":"#)
                    .int(PROTOCOL_VERSION)
                    .raw(r#","game":"#)
                    .value(game);
                self.play.setup(
                    out.raw(r#","you":"#)
                        .int(self.seat)
                        .raw(r#","seed":"#)
                        .int(seed)
                        .raw(r#","setup":"#),
                );
            }
            Request::Step { step, time, last } => {
                out.raw(r#"{"type":"step","step":"#)
                    .int(step)
                    .raw(r#","time_ms":"#)
                    .int(time.as_millis() as u64);
                self.play.view(self.seat, out.raw(r#","view":"#));
                if let Some((charged, late)) = last {
                    let micros = charged.as_micros() as u64;
                    out.raw(r#","last":{"charged_ms":"#)
                        .int(micros / 1000)
                        .raw(".");
                    out.extend_from_slice(
                        &[100, 10, 1].map(|unit| b'0' + (micros / unit % 10) as u8),
                    );
                    if late {
                        out.raw(r#","late":true}"#)
                    } else {
                        out.raw(r#","late":false}"#)
                    };
                }
            }
            Request::End { rank, score } => {
                _ = out
                    .raw(r#"{"type":"end","rank":"#)
                    .int(rank)
                    .raw(r#","score":"#)
                    .int(score)
            }
        }
        out.raw("}");
    }
}
