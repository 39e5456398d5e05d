//! The three messages that a bot receives, whatever the game or transport.

use serde::{Deserialize, Serialize};

/// The `protocol` field of the start message. New fields do not change it, since bots ignore what
/// they don't know.
pub const PROTOCOL_VERSION: u32 = 1;

/// Sent once, before the first step. The bot answers `ready`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Start<Setup> {
    /// See [`PROTOCOL_VERSION`].
    pub protocol: u32,
    /// The game's name.
    pub game: String,
    /// The bot's seat.
    pub you: usize,
    /// A seed for the bot's own use. It tells nothing of the match's seed.
    pub seed: u64,
    /// What stays the same all match.
    pub setup: Setup,
}

/// Asks for one action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Step<View> {
    /// Counted from 1.
    pub step: u64,
    /// Whole milliseconds left for this action, any bank included.
    pub time_ms: u64,
    /// What the bot can see now.
    pub view: View,
    /// The legal actions, in an organiser's own game that lists them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<String>,
    /// How the previous step was timed. Absent on step 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last: Option<Last>,
}

/// The referee's timing of a bot's previous step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Last {
    /// The time charged.
    pub charged_ms: f64,
    /// Whether the bot missed the step.
    pub late: bool,
}

/// Sent when the match is over. It needs no answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct End {
    /// 1 is best. Drawn bots share a rank.
    pub rank: usize,
    /// The bot's final score, rounded.
    pub score: i64,
    /// The same score before rounding, in an organiser's own game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exact_score: Option<f64>,
}

/// JSON has no NaN, so every score equals itself.
impl Eq for End {}
