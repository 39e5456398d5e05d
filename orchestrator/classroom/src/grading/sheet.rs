//! An event's latest grading, with the roster and the rulings as they are now.

use jiff::Timestamp;
use mazearena_league::Result;
use mazearena_league::commitment::{Commitment, GradingTerms};
use mazearena_league::disclosure::final_grading;
use mazearena_league::store::{
    HistoryAction, HistoryEntry, RosterTeam, Store, StoredEvent, StoredGrading,
};
use mazearena_text::{BadInput, unknown};

use super::findings::{Findings, TeamFacts, TierFindings};
use super::marks::{Evidence, MarkSheet, TeamMarks, rounded};

/// What the marks of a whole class are worked out from.
pub struct Graded {
    pub event: StoredEvent,
    pub terms: GradingTerms,
    /// Oldest first.
    pub(super) commitments: Vec<Commitment>,
    pub(super) stored: StoredGrading,
    pub(super) findings: Findings,
    pub(super) roster: Vec<RosterTeam>,
    history: Vec<HistoryEntry>,
}

/// One team's part of that.
pub(super) struct GradedTeam {
    pub facts: TeamFacts,
    /// None if it handed in nothing.
    pub tiers: Vec<TierFindings>,
    pub rulings: Vec<HistoryEntry>,
    pub marks: TeamMarks,
}

impl Graded {
    /// The latest grading, if the event has had one.
    pub fn latest(store: &Store, event: &StoredEvent) -> Result<Option<Graded>> {
        let stored = store.grading(&event.id)?;
        stored
            .map(|stored| Graded::from_stored(store, event, stored))
            .transpose()
    }

    /// The same, if it is final and its seeds can be shown to teams.
    pub fn for_teams(store: &Store, event: &StoredEvent) -> Result<Graded> {
        Graded::from_stored(store, event, final_grading(store, event)?)
    }

    pub(super) fn from_stored(
        store: &Store,
        event: &StoredEvent,
        stored: StoredGrading,
    ) -> Result<Graded> {
        let commitments = store.commitments(&event.id)?;
        let is_used = |commitment: &&Commitment| commitment.digest() == stored.commitment;
        let Some(used) = commitments.iter().find(is_used) else {
            let cause = "the database is damaged: the marks' commitment is missing";
            return Err(BadInput(cause.into()).into());
        };
        Ok(Graded {
            event: event.clone(),
            terms: used.terms()?,
            findings: Findings::read(&stored.findings)?,
            roster: store.teams()?,
            history: store.history(&event.id)?,
            commitments,
            stored,
        })
    }

    /// When `grade` finished.
    pub fn at(&self) -> Timestamp {
        self.findings.at
    }

    /// The ids of the teams on the roster, in its order, and then of any others that were graded.
    pub fn team_ids(&self) -> Vec<&str> {
        let mut ids: Vec<&str> = self.roster.iter().map(|team| team.id.as_str()).collect();
        for team in &self.findings.teams {
            if !ids.contains(&team.facts.team.as_str()) {
                ids.push(&team.facts.team);
            }
        }
        ids
    }

    /// The marks of every team.
    pub fn sheet(&self) -> MarkSheet {
        let teams = self
            .team_ids()
            .into_iter()
            .map(|id| self.work_out(id).marks);
        self.sheet_with(teams.collect())
    }

    /// The marks of one team alone.
    pub fn sheet_of(&self, team: &str) -> Result<MarkSheet> {
        Ok(self.sheet_with(vec![self.team(team)?.marks]))
    }

    fn sheet_with(&self, teams: Vec<TeamMarks>) -> MarkSheet {
        MarkSheet {
            event: self.event.id.clone(),
            out_of: rounded(self.terms.rubric.out_of(), 2),
            commitment: self.stored.commitment.clone(),
            teams,
        }
    }

    pub(super) fn team(&self, id: &str) -> Result<GradedTeam> {
        let ids = self.team_ids();
        if !ids.contains(&id) {
            return Err(BadInput(unknown("team", id, ids)).into());
        }
        Ok(self.work_out(id))
    }

    fn work_out(&self, id: &str) -> GradedTeam {
        let enrolled = self.roster.iter().find(|team| team.id == id);
        let found = self.findings.team(id);
        let facts = match found {
            Some(found) => found.facts.clone(),
            None => TeamFacts {
                team: id.into(),
                name: enrolled.map_or(id, |team| &team.name).into(),
                work: None,
                rank: None,
            },
        };
        let about_team = self
            .history
            .iter()
            .filter(|entry| entry.act.team() == Some(id));
        let rulings: Vec<HistoryEntry> = about_team.map(as_team_sees_it).collect();
        let evidence = Evidence {
            rubric: &self.terms.rubric,
            deadline: self.event.hand_in.deadline,
            facts: &facts,
            outcomes: &found.map(|found| found.outcomes()).unwrap_or_default(),
            rulings: &rulings,
        };
        GradedTeam {
            marks: evidence.marks(
                enrolled
                    .map(|team| team.members.clone())
                    .unwrap_or_default(),
            ),
            tiers: found.map(|found| found.tiers.clone()).unwrap_or_default(),
            facts,
            rulings,
        }
    }
}

/// The reasons for some rulings are the organiser's own notes.
fn as_team_sees_it(entry: &HistoryEntry) -> HistoryEntry {
    let mut entry = entry.clone();
    if let HistoryAction::Withdraw { .. }
    | HistoryAction::Reinstate { .. }
    | HistoryAction::Substitute { .. } = entry.act
    {
        entry.reason.clear();
    }
    entry
}
