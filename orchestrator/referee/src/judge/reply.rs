//! What a bot's line means.

use mazearena_games::course::split_claim;
use mazearena_games::{Action, Play};
use serde::Deserialize;
use serde_json::Value;

/// The JSON form of a reply.
#[derive(Default, Deserialize)]
struct JsonReply {
    #[serde(rename = "type")]
    kind: Option<String>,
    step: Option<u64>,
    action: Option<Value>,
}

fn json_reply(line: &str) -> Option<JsonReply> {
    if !line.starts_with('{') {
        return None;
    }
    serde_json::from_str(line).ok()
}

pub(super) fn is_ready(line: &str) -> bool {
    let kind = json_reply(line).and_then(|reply| reply.kind);
    let word = kind.as_deref().unwrap_or(line);
    word.trim_matches('"').eq_ignore_ascii_case("ready")
}

/// The step that a line says it answers.
pub(super) fn step_of(line: &str) -> Option<u64> {
    json_reply(line)?.step
}

/// The action in a line: bare, quoted, or under `action`.
fn action(line: &str, play: &dyn Play) -> Option<Action> {
    read_action(line, |text| play.action(text))
}

/// The same, for a line from `seat`.
pub(super) fn action_of(seat: usize, line: &str, play: &dyn Play) -> Option<Action> {
    read_action(line, |text| play.action_of(seat, text))
}

/// The text of an action that only its game can judge: the line without its quotes, or what it has
/// under `action`.
pub(super) fn free_text(line: &str) -> String {
    match json_reply(line).and_then(|reply| reply.action) {
        Some(Value::String(text)) => text,
        Some(other) => other.to_string(),
        None => serde_json::from_str(line).unwrap_or_else(|_| line.into()),
    }
}

fn read_action(line: &str, known: impl Fn(&str) -> Option<Action>) -> Option<Action> {
    if let Some(action) = known(line) {
        return Some(action);
    }
    let value = match json_reply(line) {
        Some(reply) => reply.action?,
        None => serde_json::from_str(line).ok()?,
    };
    match value {
        Value::String(word) => known(&word).or_else(|| known(word.trim())),
        other => known(&other.to_string()),
    }
}

/// What a line of an action file says, such as `left 123.12`.
pub struct FileLine {
    /// `None` if the line holds no action of the game.
    pub action: Option<Action>,
    /// The thinking time that the bot claims.
    pub claimed_ms: Option<f64>,
}

impl FileLine {
    pub fn read(line: &str, play: &dyn Play) -> FileLine {
        let (word, claimed_ms) = split_claim(line);
        FileLine {
            action: action(word, play),
            claimed_ms,
        }
    }
}

/// Whether a line that a bot wrote holds an action, by any transport's reading.
pub fn is_action(line: &str, play: &dyn Play) -> bool {
    action(line, play).is_some() || FileLine::read(line, play).action.is_some()
}
