//! What the API says of a show, and the commands that it takes for one.

use mazearena_league::show::ShownPairing;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a show has on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Phase")]
pub enum ShowPhase {
    /// The show has not begun, or its next match has not been played.
    Waiting,
    /// The next round waits for the organiser's release.
    Held,
    Countdown,
    Playing,
    Result,
    /// The bracket or the standings, between two pairings.
    Table,
    Winner,
}

/// What the organiser can ask of a show.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "kebab-case")]
#[schemars(rename = "Direction")]
pub enum ShowCommand {
    Start,
    Pause,
    /// To the end of what is on the screen.
    Skip,
    SkipSeries,
    SkipRound,
    /// Hides every result again, as after a rehearsal.
    Rewind,
    /// From 0.25 to 16 times the normal speed.
    Speed {
        #[schemars(range(min = 0.25, max = 16))]
        speed: f64,
    },
}

/// A show at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "Scene")]
pub struct ShowState {
    pub event: String,
    pub phase: ShowPhase,
    pub running: bool,
    pub speed: f64,
    /// The id of the match on the screen.
    #[serde(rename = "match")]
    pub match_id: Option<String>,
    pub bout: Option<ShownPairing>,
    /// The latest step shown.
    pub step: u64,
    /// Steps a second.
    pub pace: f64,
    /// Whole seconds left of a countdown.
    pub count: Option<u64>,
    /// The result in a sentence, or why there is none.
    pub verdict: Option<String>,
    /// Whether a ruling has made the match on the screen void, or has called it off.
    pub void: bool,
    /// The pairing of the match that comes next, if its teams are known.
    pub next: Option<ShownPairing>,
    /// Whether any result has been shown.
    pub begun: bool,
}

impl ShowState {
    /// The state of a show that has not begun.
    pub(super) fn new(event: &str) -> ShowState {
        ShowState {
            event: event.into(),
            phase: ShowPhase::Waiting,
            running: false,
            speed: 1.0,
            match_id: None,
            bout: None,
            step: 0,
            pace: 0.0,
            count: None,
            verdict: None,
            void: false,
            next: None,
            begun: false,
        }
    }
}
