//! What an event gives marks for.

use std::num::NonZeroU8;

use serde::{Deserialize, Serialize};

/// The `[grading]` table. It is stored as JSON in commitments, and `docs/grading.md` describes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rubric {
    /// The most seeds that one team plays for one tier.
    pub max_pairs: u32,
    pub doubt: Doubt,
    /// The percentage of its marks that a team loses for each day begun.
    pub late_penalty: Option<f64>,
    /// How many late days cost nothing.
    pub late_days: u32,
    pub tiers: Vec<Tier>,
    /// The marks for a place in the standings, from first to last.
    pub rank: Option<Vec<f64>>,
}

/// What decides a tier that is still unsettled at `max_pairs`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Doubt {
    /// The team gets the marks.
    #[default]
    Student,
    /// The team gets them if its mean so far reaches the line.
    Estimate,
}

/// Marks that a team gets whole, or not at all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tier {
    #[serde(flatten)]
    pub goal: Goal,
    pub marks: f64,
}

/// What a team must reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Goal {
    /// A share of the points against a staff bot.
    Share {
        /// What teams are told that the bot is called.
        against: String,
        /// The content hash of its files, once a snapshot has been taken.
        version: Option<String>,
        share: f64,
        /// How many seats each match has, if more than two. The staff bot takes all but one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seats: Option<NonZeroU8>,
    },
    /// A mean score in solo play.
    Score { score: f64 },
}

impl Goal {
    /// The share or the score to reach.
    pub fn line(&self) -> f64 {
        match *self {
            Goal::Share { share, .. } => share,
            Goal::Score { score } => score,
        }
    }

    /// How many bots each of its matches has, which is also how many matches each seed has.
    pub fn seats(&self) -> usize {
        match self {
            Goal::Share { seats, .. } => seats.map_or(2, |seats| seats.get().into()),
            Goal::Score { .. } => 1,
        }
    }

    /// The staff bot's name, if it has one.
    pub fn against(&self) -> Option<&str> {
        match self {
            Goal::Share { against, .. } => Some(against),
            Goal::Score { .. } => None,
        }
    }
}

impl Rubric {
    /// The most marks for a place in the standings.
    pub fn top_rank_marks(&self) -> f64 {
        let first = self.rank.as_ref().and_then(|marks| marks.first());
        first.copied().unwrap_or(0.0)
    }

    /// The marks of a team that meets every tier and comes first.
    pub fn out_of(&self) -> f64 {
        let for_tiers: f64 = self.tiers.iter().map(|tier| tier.marks).sum();
        for_tiers + self.top_rank_marks()
    }

    /// For how many days after its deadline a team can still earn marks. Without a `late_penalty`,
    /// there are none.
    pub(crate) fn days_worth_handing_in(&self) -> u32 {
        match self.late_penalty {
            None => 0,
            Some(0.0) => self.late_days,
            Some(penalty) => self.late_days + (100.0 / penalty).ceil() as u32 - 1,
        }
    }
}
