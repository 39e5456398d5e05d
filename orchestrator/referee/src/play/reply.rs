//! What a bot's line means.

use mazearena_games::{Action, Play};
use serde::Deserialize;
use serde_json::Value;

/// The JSON form of a reply.
#[derive(Default, Deserialize)]
struct Envelope {
    #[serde(rename = "type")]
    kind: Option<String>,
    step: Option<u64>,
    action: Option<Value>,
}

fn envelope(line: &str) -> Option<Envelope> {
    line.starts_with('{')
        .then(|| serde_json::from_str(line).ok())?
}

pub(super) fn is_ready(line: &str) -> bool {
    let kind = envelope(line).and_then(|envelope| envelope.kind);
    kind.as_deref()
        .unwrap_or(line)
        .trim_matches('"')
        .eq_ignore_ascii_case("ready")
}

/// The step that a line says it answers.
pub(super) fn step_of(line: &str) -> Option<u64> {
    envelope(line)?.step
}

/// The action in a line: bare, quoted, or under `action`.
pub(super) fn action(line: &str, play: &dyn Play) -> Option<Action> {
    play.action(line).or_else(|| {
        match envelope(line).map_or_else(
            || serde_json::from_str(line).ok(),
            |envelope| envelope.action,
        )? {
            Value::String(word) => play.action(word.trim()),
            other => play.action(&other.to_string()),
        }
    })
}

/// Whether a line that a bot wrote holds an action, by any transport's reading.
pub fn is_action(line: &str, play: &dyn Play) -> bool {
    action(line, play)
        .or_else(|| action(mazearena_games::course::split_claim(line).0, play))
        .is_some()
}
