//! What the organiser should know of a class's marks.

use mazearena_league::disclosure::{check_nobody_can_hand_in, platform_warning, why_out_of_date};
use mazearena_league::store::{GradedUpload, Store};
use mazearena_league::{Error, Result};
use mazearena_text::count;

use super::findings::Origin;
use super::marks::{MarkSheet, TeamMarks, TeamState};
use super::sheet::Graded;

impl Graded {
    /// A warning if any team's marks are not those that it was shown in `published`.
    pub fn changes_since(&self, published: &MarkSheet) -> Option<String> {
        let mut changes = Vec::new();
        for team in self.sheet().teams {
            let before = published.teams.iter().find(|before| before.id == team.id);
            if let Some(before) = before.filter(|before| before.marks != team.marks) {
                changes.push(format!(
                    "{} from {} to {}",
                    team.id, before.marks, team.marks
                ));
            }
        }
        (!changes.is_empty()).then(|| {
            format!(
                "marks that were published have changed: {}",
                changes.join(", ")
            )
        })
    }

    /// What the organiser should know before using these marks. Every team that gets nothing for
    /// want of a working bot is named.
    pub fn warnings(&self, store: &Store) -> Result<Vec<String>> {
        let sheet = self.sheet();
        let mut warnings = Vec::new();
        let mut list = |what: &str, test: &dyn Fn(&TeamMarks) -> bool| {
            let teams: Vec<String> = sheet
                .teams
                .iter()
                .filter(|team| test(team))
                .map(label)
                .collect();
            if !teams.is_empty() {
                let number = count(teams.len(), "team");
                warnings.push(format!("{number} {what}: {}", teams.join(", ")));
            }
        };
        list("handed in no bot", &|team| {
            team.status == TeamState::Missing
        });
        list("forfeited every match", &has_only_forfeits);
        list("got nothing for being disqualified", &|team| {
            team.status == TeamState::Disqualified
        });
        list(
            "came late at a time that is not known, and lost nothing; `rule adjust` takes marks off",
            &|team| team.late_without_time,
        );
        if self.terms.rubric.late_penalty.is_none() {
            list(
                "came late, for which the rubric has no `late_penalty`",
                &|team| team.late_days > 0,
            );
        }
        list(
            "got nothing for rank, for want of a place in the standings",
            &|team| self.is_unranked(&team.id),
        );
        list("reached `max_pairs` with a tier unsettled", &|team| {
            team.tiers.iter().any(|tier| !tier.settled)
        });
        list(
            "got a tier by the doubt from well below its line; a higher `max_pairs` would settle that",
            &|team| {
                team.tiers
                    .iter()
                    .any(|tier| tier.met && tier.high < tier.line)
            },
        );
        list(
            "had a folder graded, because it was saved after the upload",
            &|team| self.has_ungraded_upload(&team.id),
        );
        list(
            "had an upload graded that was sent to another event",
            &|team| {
                matches!(
                    self.origin_of(&team.id),
                    Some(Origin::Upload {
                        sent_to: Some(_),
                        ..
                    })
                )
            },
        );
        if !self.roster.is_empty() {
            list("played without being on the roster", &|team| {
                self.roster.iter().all(|enrolled| enrolled.id != team.id)
            });
        }
        if let Some(cause) = why_out_of_date(store, &self.event, &self.stored)? {
            warnings.push(format!("{cause} since these marks were worked out"));
        }
        warnings.extend(self.platform_warning());
        match check_nobody_can_hand_in(store, &self.event) {
            Err(Error::Organiser(cause)) => {
                warnings.push(format!("these marks can't be handed out yet: {cause}"))
            }
            other => other?,
        }
        Ok(warnings)
    }

    /// A warning if the deadline on the learning platform is still to come.
    pub fn platform_warning(&self) -> Option<String> {
        platform_warning(&self.stored)
    }

    fn origin_of(&self, id: &str) -> Option<&Origin> {
        let found = self.findings.team(id)?;
        Some(&found.facts.work.as_ref()?.origin)
    }

    fn has_ungraded_upload(&self, id: &str) -> bool {
        let has_upload = |graded: &GradedUpload| graded.team == id && graded.upload.is_some();
        self.stored.teams.iter().any(has_upload)
            && !matches!(self.origin_of(id), Some(Origin::Upload { .. }))
    }

    fn is_unranked(&self, id: &str) -> bool {
        let found = self.findings.team(id);
        let rank = found.and_then(|found| found.facts.rank.as_ref());
        rank.is_some_and(|rank| rank.tied_places.is_empty())
    }
}

fn has_only_forfeits(team: &TeamMarks) -> bool {
    let matches: u32 = team.tiers.iter().map(|tier| tier.matches).sum();
    let forfeits: u32 = team.tiers.iter().map(|tier| tier.forfeits).sum();
    matches > 0 && forfeits == matches
}

/// A team's id, with its students' names if it has any.
fn label(team: &TeamMarks) -> String {
    let names: Vec<&str> = team.members.iter().map(|student| &*student.name).collect();
    if names.is_empty() {
        return team.id.clone();
    }
    format!("{} ({})", team.id, names.join("; "))
}
