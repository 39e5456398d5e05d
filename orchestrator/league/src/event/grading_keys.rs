//! The keys of an event file's `[grading]` table. The doc comments here are published in the file's
//! JSON Schema.

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::rubric::Doubt;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RawGrading {
    /// The most seeds that one team plays for one tier. The default is 400.
    #[schemars(with = "Option<u32>")]
    pub max_pairs: Option<Spanned<i64>>,
    /// What decides a tier that is still unsettled then.
    #[serde(default)]
    pub doubt: Doubt,
    /// Another number gives other grading seeds, and leaves those of the cycles as they are.
    #[schemars(with = "Option<u64>")]
    pub seed: Option<Spanned<i64>>,
    /// The rule `order` in grading matches. The default is `rotate`.
    #[schemars(with = "Option<String>")]
    pub order: Option<Spanned<String>>,
    /// The percentage of its marks that a team loses for each day begun.
    #[schemars(with = "Option<f64>")]
    pub late_penalty: Option<Spanned<f64>>,
    /// How many late days cost nothing.
    #[schemars(with = "Option<u32>")]
    pub late_days: Option<Spanned<i64>>,
    /// A date or a time, after which late uploads are refused.
    #[schemars(with = "Option<String>")]
    pub late_until: Option<Spanned<toml::Value>>,
    #[serde(default)]
    #[schemars(with = "Vec<RawTier>")]
    pub tier: Vec<Spanned<RawTier>>,
    /// Marks for a place in the standings.
    pub rank: Option<RawRank>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RawTier {
    /// The bot that teams play.
    #[schemars(with = "Option<String>")]
    pub against: Option<Spanned<String>>,
    /// The share of the points to reach against it, such as 0.6.
    #[schemars(with = "Option<f64>")]
    pub share: Option<Spanned<f64>>,
    /// The mean score to reach in solo play.
    #[schemars(with = "Option<f64>")]
    pub score: Option<Spanned<f64>>,
    #[schemars(with = "f64")]
    pub marks: Option<Spanned<f64>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RawRank {
    /// From the first place to the last. The places in between are spread evenly over the list.
    #[schemars(with = "Vec<f64>")]
    pub marks: Spanned<Vec<Spanned<f64>>>,
}
