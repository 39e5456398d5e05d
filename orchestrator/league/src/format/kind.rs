//! The names of the formats.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A kind of format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Kind")]
pub enum FormatKind {
    RoundRobin,
    Swiss,
    Knockout,
    DoubleKnockout,
    GroupsKnockout,
    Gauntlet,
    TimeTrial,
}
