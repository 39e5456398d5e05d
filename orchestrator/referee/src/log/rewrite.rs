//! Gives a log's bots other identities, and can take out what they said. The log still verifies.

use std::io::{self, Cursor};
use std::path::Path;

use mazearena_games::BUILT_IN;
use mazearena_games::json::tree;
use mazearena_text::BadInput;
use serde_json::json;

use super::progress::Progress;
use super::read::Reader;
use super::record::{FaultKind, Line, LoggedBot, MatchResult, Step};
use super::verify::{closing_result, play_again};
use super::write::{MemorySink, Sink, append_step};

/// What stands in place of a bot's words, and of a forfeit's reason, which may quote them.
const ERASED: &str = "(erased)";

/// Who a bot is in a log.
#[derive(Clone, Debug)]
pub struct Identity {
    pub id: String,
    pub name: String,
    pub hash: Option<String>,
    /// Whether what the bot said is taken out.
    pub is_silenced: bool,
}

/// A log that has been rewritten, with its result.
pub struct Rewritten {
    /// Compressed.
    pub log: Vec<u8>,
    pub result: MatchResult,
}

/// Rewrites a whole log. `replace` is given each seat and its bot as the log has it, and gives the
/// identity that it is to have.
pub fn rewrite(
    log: &[u8],
    replace: &dyn Fn(usize, Identity) -> Identity,
) -> Result<Rewritten, BadInput> {
    let mut reader = Reader::new(Path::new("a stored log"), Cursor::new(log))?;
    let mut header = reader.begin()?.header().clone();
    let mut are_silenced = Vec::new();
    for (seat, bot) in header.bots.iter_mut().enumerate() {
        let identity = replace(seat, identity_of(bot));
        bot.id = identity.id;
        bot.name = identity.name;
        bot.hash = identity.hash;
        are_silenced.push(identity.is_silenced);
    }
    let mut lines = format!("{}\n", tree(&header)).into_bytes();
    // A game may name one bot in another's result, so the result is worked out afresh.
    let mut progress = Progress::of_log(header, &BUILT_IN).map_err(|error| reader.error(error))?;
    loop {
        match reader.next_line()? {
            Some(Line::Step(mut step)) => {
                erase_in_step(&mut step, &are_silenced);
                play_again(&mut progress, &step);
                append_step(&mut lines, &step);
            }
            Some(Line::Result(logged)) => {
                let result = closing_result(&progress, &logged);
                lines.extend(format!("{}\n", json!({"result": result})).bytes());
                let log = compress(&lines).map_err(|error| reader.error(error))?;
                return Ok(Rewritten { log, result });
            }
            None => return Err(reader.error("the log has no result")),
        }
    }
}

fn identity_of(bot: &LoggedBot) -> Identity {
    Identity {
        id: bot.id.clone(),
        name: bot.name.clone(),
        hash: bot.hash.clone(),
        is_silenced: false,
    }
}

fn erase_in_step(step: &mut Step, are_silenced: &[bool]) {
    for fault in &mut step.faults {
        if are_silenced[fault.seat] && fault.kind != FaultKind::Blocked && fault.text.is_some() {
            fault.text = Some(ERASED.into());
        }
    }
    for forfeit in &mut step.forfeits {
        if are_silenced[forfeit.seat] {
            forfeit.reason = ERASED.into();
        }
    }
}

fn compress(lines: &[u8]) -> io::Result<Vec<u8>> {
    let mut sink = MemorySink::default();
    sink.begin()?;
    sink.write(lines, false)?;
    sink.finish()?;
    Ok(sink.bytes)
}
