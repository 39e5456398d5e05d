//! An event's history: rulings, changes of rules, skipped firings, and what bears on marks. Only
//! `teams forget` ever changes it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use mazearena_referee::bot::Entrant;
use serde::{Deserialize, Serialize};

use crate::format::TeamStatus;

/// Something that was done to an event. It is stored as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "act", rename_all = "kebab-case")]
pub enum HistoryAction {
    Void {
        r#match: String,
    },
    Replay {
        r#match: String,
    },
    /// The match counts again.
    Unvoid {
        r#match: String,
    },
    Withdraw {
        team: String,
    },
    Disqualify {
        team: String,
    },
    Reinstate {
        team: String,
    },
    /// `bot` plays from `round` on, and in later cycles until the team changes its own bot.
    Substitute {
        team: String,
        round: u32,
        bot: Box<Entrant>,
        /// The hash of the team's own bot in the cycle.
        replaces: Option<String>,
        /// Only a change after this moment ends it. Older rulings have none, and go by the hash.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        made: Option<Timestamp>,
    },
    Release {
        round: u32,
    },
    /// A request for the cycle after the entry's own.
    Start,
    /// The team's own deadline.
    Extend {
        team: String,
        until: Timestamp,
    },
    /// `marks` are added to the team's.
    Adjust {
        team: String,
        marks: f64,
    },
    /// The team's grading matches are played afresh.
    Regrade {
        team: String,
    },
    /// Each team may see its marks.
    Publish,
    /// `upload` counts for the team, until it has one after `latest`.
    Pick {
        team: String,
        upload: i64,
        latest: i64,
        /// A folder that was saved before this moment gives way to it. Older picks have none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        made: Option<Timestamp>,
    },
    /// The team sent `upload` after its deadline.
    LateUpload {
        team: String,
        upload: i64,
    },
    /// The organiser sent `upload` for the team.
    UploadFor {
        team: String,
        upload: i64,
    },
    /// The grading seeds and the rubric are those whose hash is `digest`.
    Commit {
        digest: String,
    },
    /// Logs that have the grading seeds were handed out.
    SeedsOpened,
    /// The team's personal data and code were erased.
    Forget {
        team: String,
    },
    RulesChanged,
    Skipped,
}

impl HistoryAction {
    /// Whether it can change the results that have been played.
    pub(crate) fn changes_standings(&self) -> bool {
        matches!(
            self,
            HistoryAction::Void { .. }
                | HistoryAction::Replay { .. }
                | HistoryAction::Unvoid { .. }
                | HistoryAction::Disqualify { .. }
                | HistoryAction::Reinstate { .. }
        )
    }

    /// The team that it is about, if it is about one.
    pub fn team(&self) -> Option<&str> {
        match self {
            HistoryAction::Withdraw { team }
            | HistoryAction::Disqualify { team }
            | HistoryAction::Reinstate { team }
            | HistoryAction::Substitute { team, .. }
            | HistoryAction::Extend { team, .. }
            | HistoryAction::Adjust { team, .. }
            | HistoryAction::Regrade { team }
            | HistoryAction::Pick { team, .. }
            | HistoryAction::LateUpload { team, .. }
            | HistoryAction::UploadFor { team, .. }
            | HistoryAction::Forget { team } => Some(team),
            _ => None,
        }
    }
}

/// One line of an event's history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HistoryEntry {
    pub at: Timestamp,
    /// The latest cycle at the time, or 0.
    pub cycle: u32,
    #[serde(flatten)]
    pub act: HistoryAction,
    pub reason: String,
}

/// How a team has left an event.
enum Departure<'a> {
    Withdrawn,
    Disqualified { reason: &'a str },
}

/// Which teams a history has withdrawn or disqualified.
#[derive(Default)]
pub(crate) struct TeamStatuses<'a> {
    /// By id. An active team is not here.
    inactive: BTreeMap<&'a str, Departure<'a>>,
}

impl<'a> TeamStatuses<'a> {
    /// After every ruling so far.
    pub fn now(history: &'a [HistoryEntry]) -> TeamStatuses<'a> {
        TeamStatuses::in_cycle(history, u32::MAX)
    }

    /// As they bear on `cycle`. A disqualification, and its undoing, reach back to every cycle.
    pub fn in_cycle(history: &'a [HistoryEntry], cycle: u32) -> TeamStatuses<'a> {
        let mut statuses = TeamStatuses::default();
        for entry in history {
            let is_in_time = entry.cycle <= cycle;
            match &entry.act {
                HistoryAction::Disqualify { team } => {
                    let reason = &entry.reason;
                    statuses
                        .inactive
                        .insert(team, Departure::Disqualified { reason });
                }
                HistoryAction::Withdraw { team } if is_in_time => {
                    statuses.inactive.insert(team, Departure::Withdrawn);
                }
                HistoryAction::Reinstate { team }
                    if is_in_time || statuses.is_disqualified(team) =>
                {
                    statuses.inactive.remove(team.as_str());
                }
                _ => {}
            }
        }
        statuses
    }

    pub fn of(&self, team: &str) -> TeamStatus {
        match self.inactive.get(team) {
            None => TeamStatus::Active,
            Some(Departure::Withdrawn) => TeamStatus::Withdrawn,
            Some(Departure::Disqualified { .. }) => TeamStatus::Disqualified,
        }
    }

    /// The organiser's reason, if the team is disqualified.
    pub fn disqualified_for(&self, team: &str) -> Option<&'a str> {
        match self.inactive.get(team)? {
            Departure::Disqualified { reason } => Some(reason),
            Departure::Withdrawn => None,
        }
    }

    /// The ids of the teams that are disqualified.
    pub fn disqualified(&self) -> Vec<&'a str> {
        let teams = self.inactive.keys().copied();
        teams.filter(|team| self.is_disqualified(team)).collect()
    }

    pub fn is_disqualified(&self, team: &str) -> bool {
        self.of(team) == TeamStatus::Disqualified
    }
}
