//! What `grade` finds out about each team. It is stored as JSON, and appeal bundles hold part of
//! it.

use jiff::Timestamp;
use mazearena_text::BadInput;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::sequential::TierOutcome;
use crate::adopt::AdoptedTime;

const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Findings {
    version: u32,
    pub at: Timestamp,
    pub teams: Vec<TeamFindings>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TeamFindings {
    pub facts: TeamFacts,
    /// One for each tier.
    pub tiers: Vec<TierFindings>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TierFindings {
    /// The series whose first matches decided it.
    pub series: String,
    pub outcome: TierOutcome,
}

/// What bears on a team's marks, other than its matches and the rulings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TeamFacts {
    pub team: String,
    pub name: String,
    /// `None` if it handed in nothing.
    pub work: Option<Work>,
    /// `None` if the rubric has no marks for rank.
    pub rank: Option<RankFacts>,
}

/// The bot that was graded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// The content hash of its files, if it has any.
    pub version: Option<String>,
    pub origin: Origin,
    /// Whether the ruling `substitute` put it in place of the bot that came from `origin`.
    pub is_substitute: bool,
}

/// How a team handed in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "by", rename_all = "kebab-case")]
pub enum Origin {
    Upload {
        upload: i64,
        at: Timestamp,
        by_organiser: bool,
        /// Whether the team picked it over a later one.
        is_picked: bool,
        /// The event that it was sent to, if that is another.
        sent_to: Option<String>,
    },
    /// A folder that `adopt` made.
    Adopted(AdoptedTime),
    /// Anything else that the event file enters. It has no time, and is never late.
    EventFile,
}

/// A team's place in the standings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RankFacts {
    /// How many teams are ranked.
    pub teams: usize,
    /// The places that it can't be told apart from, its own included, in order. There are none if
    /// it is not in the standings.
    pub tied_places: Vec<usize>,
}

impl Findings {
    pub fn new(teams: Vec<TeamFindings>) -> Findings {
        Findings {
            version: VERSION,
            at: Timestamp::now(),
            teams,
        }
    }

    pub fn read(stored: &Value) -> Result<Findings, BadInput> {
        if stored["version"].as_u64() > Some(VERSION.into()) {
            let cause = "these marks were worked out by a newer mazearena; upgrade this one";
            return Err(BadInput(cause.into()));
        }
        Findings::deserialize(stored).map_err(|error| {
            BadInput(format!(
                "the stored marks are damaged ({error}); run `mazearena grade` again"
            ))
        })
    }

    /// `None` if the team had no bot to grade.
    pub fn team(&self, id: &str) -> Option<&TeamFindings> {
        self.teams.iter().find(|team| team.facts.team == id)
    }
}

impl TeamFindings {
    pub fn outcomes(&self) -> Vec<TierOutcome> {
        self.tiers.iter().map(|tier| tier.outcome).collect()
    }
}
