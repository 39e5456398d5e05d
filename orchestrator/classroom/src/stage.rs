//! How far a team's upload or practice has got.

use schemars::JsonSchema;
use serde::Serialize;

/// What is being done for a team just now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Other teams' work is ahead of it.
    Waiting,
    Building,
    Playing,
}

/// Is told each stage as it begins.
pub type OnStage<'a> = &'a dyn Fn(Stage);
