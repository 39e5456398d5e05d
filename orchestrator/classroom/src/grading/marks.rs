//! Works a team's marks out. It is a pure function, so whoever verifies an appeal gets the same.
//! The doc comments on the fields are published in the API's description.

use jiff::Timestamp;
use mazearena_league::event::{Doubt, Goal, Rubric, Tier};
use mazearena_league::hand_in::days_late;
use mazearena_league::store::{HistoryAction, HistoryEntry, Student};
use schemars::JsonSchema;
use serde::Serialize;

use super::findings::{Origin, RankFacts, TeamFacts};
use super::reasons;
use super::sequential::{TierOutcome, Verdict};

/// Marks, as `grade --json` gives them.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MarkSheet {
    pub event: String,
    pub out_of: f64,
    /// The SHA-256 of the seeds and the rubric that the marks were given by.
    pub commitment: String,
    pub teams: Vec<TeamMarks>,
}

/// One team's marks, and how they came about.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TeamMarks {
    pub id: String,
    pub name: String,
    pub members: Vec<Student>,
    pub marks: f64,
    pub status: TeamState,
    /// The content hash of the bot that was graded.
    pub version: Option<String>,
    /// How many days had begun since its deadline, the free ones included.
    pub late_days: u32,
    /// Whether it is known to be late, but not by how much. Nothing is taken off then.
    pub late_without_time: bool,
    /// The marks that were taken off for lateness.
    pub penalty: f64,
    /// The sum of the organiser's adjustments.
    pub adjustment: f64,
    pub tiers: Vec<TierMarks>,
    pub rank: Option<RankMarks>,
    /// Sentences on what it handed in and when, and on the rulings.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TeamState {
    Graded,
    /// It has handed in no bot.
    Missing,
    Disqualified,
}

/// How a team did in one tier.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TierMarks {
    /// The staff bot. Null for solo play.
    pub against: Option<String>,
    /// The share or the score that the tier asks for.
    pub line: f64,
    /// The share of the points that the team took. Null for solo play.
    pub share: Option<f64>,
    /// The team's mean score. Null unless it is solo play.
    pub score: Option<f64>,
    /// The ends of the 95% interval of that share or score.
    pub low: f64,
    pub high: f64,
    pub matches: u32,
    pub forfeits: u32,
    pub met: bool,
    /// False if it had played `max_pairs` and was still too near the line to tell.
    pub settled: bool,
    pub marks: f64,
    pub out_of: f64,
    pub reason: String,
}

/// What a team got for its place in the standings.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RankMarks {
    pub marks: f64,
    pub out_of: f64,
    pub reason: String,
}

impl TierMarks {
    /// The share or the score, whichever the tier has.
    pub fn mean(&self) -> f64 {
        self.share.or(self.score).unwrap_or(0.0)
    }
}

/// Everything that one team's marks follow from.
pub struct Evidence<'a> {
    pub rubric: &'a Rubric,
    /// The event's deadline for uploads.
    pub deadline: Option<Timestamp>,
    pub facts: &'a TeamFacts,
    /// One for each tier, or none if it handed in nothing.
    pub outcomes: &'a [TierOutcome],
    /// Those on this team, oldest first.
    pub rulings: &'a [HistoryEntry],
}

/// How late a team was.
#[derive(Default)]
struct Lateness {
    days: u32,
    is_without_time: bool,
}

impl Evidence<'_> {
    pub fn marks(&self, members: Vec<Student>) -> TeamMarks {
        let rubric = self.rubric;
        let mut tiers = Vec::new();
        for (index, tier) in rubric.tiers.iter().enumerate() {
            tiers.push(tier_marks(tier, rubric.doubt, self.outcomes.get(index)));
        }
        let scale = rubric.rank.as_deref();
        let rank = scale.map(|scale| rank_marks(scale, self.facts.rank.as_ref()));
        let status = self.status();
        let mut earned = rank.as_ref().map_or(0.0, |rank| rank.marks);
        earned += tiers.iter().map(|tier| tier.marks).sum::<f64>();
        if status == TeamState::Disqualified {
            earned = 0.0;
        }

        let lateness = self.lateness();
        let costly_days = lateness.days.saturating_sub(rubric.late_days);
        let percent = (rubric.late_penalty.unwrap_or(0.0) * f64::from(costly_days)).min(100.0);
        let penalty = rounded(earned * percent / 100.0, 2);
        let adjustment = rounded(self.adjustment(), 2);

        let mut notes = vec![reasons::work(self.facts.work.as_ref())];
        if lateness.is_without_time {
            notes.push(reasons::LATE_WITHOUT_TIME.into());
        } else if lateness.days > 0 {
            notes.push(reasons::lateness(rubric, lateness.days, percent, penalty));
        }
        notes.extend(self.rulings.iter().filter_map(reasons::ruling));
        TeamMarks {
            id: self.facts.team.clone(),
            name: self.facts.name.clone(),
            members,
            marks: rounded((earned - penalty + adjustment).max(0.0), 2),
            status,
            version: self
                .facts
                .work
                .as_ref()
                .and_then(|work| work.version.clone()),
            late_days: lateness.days,
            late_without_time: lateness.is_without_time,
            penalty,
            adjustment,
            tiers,
            rank,
            notes,
        }
    }

    fn acts(&self) -> impl DoubleEndedIterator<Item = &HistoryAction> {
        self.rulings.iter().map(|entry| &entry.act)
    }

    fn status(&self) -> TeamState {
        let is_disqualified = self.acts().rev().find_map(|act| match act {
            HistoryAction::Disqualify { .. } => Some(true),
            HistoryAction::Reinstate { .. } => Some(false),
            _ => None,
        });
        if is_disqualified == Some(true) {
            TeamState::Disqualified
        } else if self.facts.work.is_none() {
            TeamState::Missing
        } else {
            TeamState::Graded
        }
    }

    fn adjustment(&self) -> f64 {
        let amounts = self.acts().filter_map(|act| match act {
            HistoryAction::Adjust { marks, .. } => Some(marks),
            _ => None,
        });
        amounts.sum()
    }

    fn lateness(&self) -> Lateness {
        let extension = self.acts().rev().find_map(|act| match act {
            HistoryAction::Extend { until, .. } => Some(*until),
            _ => None,
        });
        let days = |at: Option<Timestamp>, deadline: Option<Timestamp>| {
            Some(days_late(at?, deadline.max(extension)?))
        };
        match self.facts.work.as_ref().map(|work| &work.origin) {
            Some(&Origin::Upload {
                at,
                by_organiser: false,
                ..
            }) => Lateness {
                days: days(Some(at), self.deadline).unwrap_or(0),
                is_without_time: false,
            },
            Some(Origin::Adopted(time)) => {
                let deadline = self
                    .deadline
                    .or(time.deadline.as_ref().map(|given| given.at));
                // If the time does not bear out the platform's mark, it is not that of the hand-in.
                let is_borne_out = time.at.zip(deadline).is_some_and(|(at, due)| at > due);
                Lateness {
                    days: days(time.at, deadline).unwrap_or(0),
                    is_without_time: time.is_marked_late && !is_borne_out,
                }
            }
            _ => Lateness::default(),
        }
    }
}

/// What a team that handed in nothing has in each tier.
const UNPLAYED: TierOutcome = TierOutcome {
    verdict: Verdict::Below,
    mean: 0.0,
    low: 0.0,
    high: 0.0,
    seeds: 0,
    forfeits: 0,
};

fn tier_marks(tier: &Tier, doubt: Doubt, outcome: Option<&TierOutcome>) -> TierMarks {
    let outcome = outcome.unwrap_or(&UNPLAYED);
    let line = tier.goal.line();
    let met = match (outcome.verdict, doubt) {
        (Verdict::Above, _) | (Verdict::Unsettled, Doubt::Student) => true,
        (Verdict::Unsettled, Doubt::Estimate) => outcome.mean >= line,
        (Verdict::Below, _) => false,
    };
    let mean = rounded(outcome.mean, 4);
    let is_solo = matches!(tier.goal, Goal::Score { .. });
    TierMarks {
        against: tier.goal.against().map(String::from),
        line,
        share: (!is_solo).then_some(mean),
        score: is_solo.then_some(mean),
        low: rounded(outcome.low, 4),
        high: rounded(outcome.high, 4),
        matches: outcome.seeds * tier.goal.seats() as u32,
        forfeits: outcome.forfeits,
        met,
        settled: outcome.verdict != Verdict::Unsettled,
        marks: if met { tier.marks } else { 0.0 },
        out_of: tier.marks,
        reason: reasons::tier(&tier.goal, doubt, outcome),
    }
}

fn rank_marks(scale: &[f64], facts: Option<&RankFacts>) -> RankMarks {
    let mut marks = 0.0;
    if let Some(RankFacts { teams, tied_places }) = facts {
        let for_place = |&place: &usize| marks_for_place(scale, place, *teams);
        let sum: f64 = tied_places.iter().map(for_place).sum();
        marks = sum / tied_places.len().max(1) as f64;
    }
    RankMarks {
        marks: rounded(marks, 2),
        out_of: scale.first().copied().unwrap_or(0.0),
        reason: reasons::rank(facts),
    }
}

/// The places from 1 to `teams` are spread evenly along `scale`.
fn marks_for_place(scale: &[f64], place: usize, teams: usize) -> f64 {
    let way_down = place.saturating_sub(1) as f64 / teams.saturating_sub(1).max(1) as f64;
    let position = way_down * scale.len().saturating_sub(1) as f64;
    let at = |index: f64| scale.get(index as usize).copied().unwrap_or(0.0);
    let (above, below) = (at(position.floor()), at(position.ceil()));
    above + (below - above) * position.fract()
}

pub fn rounded(number: f64, decimals: u32) -> f64 {
    let scale = f64::from(10u32.pow(decimals));
    // Adding zero turns a negative zero into a plain one.
    (number * scale).round() / scale + 0.0
}
