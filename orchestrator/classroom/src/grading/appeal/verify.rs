//! Works a team's marks out again from its bundle alone, and names whatever differs.

use std::collections::BTreeSet;
use std::path::Path;

use jiff::Timestamp;
use mazearena_games::BUILT_IN;
use mazearena_league::commitment::{Commitment, GradingTerms};
use mazearena_text::{BadInput, count, printable};
use serde::Serialize;
use serde_json::Value;

use super::bundle::Bundle;
use super::logs::{Expected, VerifyLog};
use super::manifest::{ListedMatch, Manifest, figures_of};
use crate::grading::marks::{Evidence, MarkSheet, rounded};
use crate::grading::seeds::{MatchPlace, by_seed, value_of};
use crate::grading::sequential::{TierOutcome, TierState, judge};

/// After this many differences in one tier, the rest of it says nothing new.
const MAX_DIFFERENCES: usize = 5;

/// A longer run of matches that were left out is reported as wrong seeds.
const LONGEST_GAP: u32 = 1000;

/// What verifying a bundle found.
#[derive(Debug, Default, Serialize)]
pub struct Verified {
    /// Whether nothing differs.
    pub verified: bool,
    /// The marks as they were worked out here, unless something that they need is wrong.
    #[serde(flatten)]
    pub sheet: Option<MarkSheet>,
    /// When the commitment that the marks were given by was made, as the bundle says.
    pub committed_at: Option<Timestamp>,
    /// How many logs were re-simulated.
    pub logs: usize,
    /// The content hash of the game, if it is an outside one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_hash: Option<String>,
    pub rubric_changes: Vec<RubricChange>,
    pub differences: Vec<String>,
}

/// A commitment that took the place of an earlier one.
#[derive(Debug, Serialize)]
pub struct RubricChange {
    pub at: Timestamp,
    pub is_after_deadline: bool,
    /// The digest of the earlier one.
    pub replaces: String,
    pub changes: String,
}

struct Verifier<'a> {
    bundle: Bundle,
    manifest: &'a Manifest,
    verify_log: VerifyLog<'a>,
    found: Verified,
}

/// `expected` is a commitment that the site showed, by which the marks must then have been given.
/// An error means that the file is no bundle at all.
pub fn verify(
    path: &Path,
    expected: Option<&str>,
    verify_log: VerifyLog<'_>,
) -> Result<Verified, BadInput> {
    let (bundle, manifest) = Bundle::open(path)?;
    let mut verifier = Verifier {
        bundle,
        manifest: &manifest,
        verify_log,
        found: Verified::default(),
    };
    if let Some(expected) = expected {
        verifier.check_has_commitment(expected);
    }
    let terms = verifier.open_commitments();
    if let Some(terms) = terms.map_err(|error| BadInput::at(path, error))? {
        verifier
            .check_marks(&terms)
            .map_err(|error| BadInput::at(path, error))?;
    }
    let mut found = verifier.found;
    found.verified = found.differences.is_empty();
    Ok(found)
}

/// The first match that has the seed of a later place than its own.
fn after_gap<'a>(expected: &Expected<'_>, listed: &'a [ListedMatch]) -> Option<&'a ListedMatch> {
    let seats = expected.goal.seats();
    let seed_at = |number: u32| MatchPlace::of(number, seats).seed(expected.terms);
    let (number, entry) = (0..)
        .zip(listed)
        .find(|(number, entry)| entry.seed != seed_at(*number))?;
    let mut later = number..number + LONGEST_GAP;
    later
        .any(|number| seed_at(number) == entry.seed)
        .then_some(entry)
}

impl Verifier<'_> {
    fn differs(&mut self, difference: String) {
        let difference = printable(&difference, 1000);
        if !self.found.differences.contains(&difference) {
            self.found.differences.push(difference);
        }
    }

    fn check_has_commitment(&mut self, expected: &str) {
        let expected = expected.trim().to_lowercase();
        if self.manifest.commitment == expected {
            return;
        }
        let mut listed = self.manifest.commitments.iter();
        self.differs(if listed.any(|commitment| commitment.sha256 == expected) {
            format!("the marks were given by a later commitment than {expected}")
        } else {
            format!("the bundle does not have the commitment {expected}")
        });
    }

    /// The terms that the marks were given by, if they are as they were committed to.
    fn open_commitments(&mut self) -> Result<Option<GradingTerms>, BadInput> {
        let manifest = self.manifest;
        let mut latest: Option<(Commitment, GradingTerms)> = None;
        for listed in &manifest.commitments {
            let content = match self.bundle.read(&listed.file) {
                Ok(content) => content,
                Err(cause) => {
                    self.differs(cause);
                    return Ok(None);
                }
            };
            let commitment = Commitment {
                at: listed.at,
                text: String::from_utf8_lossy(&content).into(),
            };
            if commitment.digest() != listed.sha256 {
                self.differs(format!(
                    "{}: the seeds or the rubric in it were changed: its hash is {}, and the \
                     commitment was {}",
                    listed.file,
                    commitment.digest(),
                    listed.sha256
                ));
                return Ok(None);
            }
            let terms = commitment.terms()?;
            if let Some((earlier, earlier_terms)) = &latest {
                self.found.rubric_changes.push(RubricChange {
                    at: listed.at,
                    is_after_deadline: manifest.deadline.is_some_and(|due| listed.at >= due),
                    replaces: earlier.digest(),
                    changes: printable(&earlier_terms.describe_changes(&terms), 2000),
                });
            }
            latest = Some((commitment, terms));
        }
        let used = latest.filter(|(commitment, _)| commitment.digest() == manifest.commitment);
        if used.is_none() {
            self.differs("the commitment that the marks name is not the bundle's latest".into());
        }
        self.found.committed_at = used.as_ref().map(|(commitment, _)| commitment.at);
        Ok(used.map(|(_, terms)| terms))
    }

    fn check_marks(&mut self, terms: &GradingTerms) -> Result<(), BadInput> {
        let manifest = self.manifest;
        self.found.game_hash = terms.game_hash.as_ref().map(|hash| printable(hash, 64));
        let find_built_in = || BUILT_IN.find_version(&terms.game, terms.rules_version);
        let built_in_game = terms.game_hash.is_none().then(find_built_in);
        let built_in_game = built_in_game.transpose().map_err(BadInput)?;
        let rubric = &terms.rubric;
        let played_tiers = if manifest.team.work.is_some() {
            &rubric.tiers[..]
        } else {
            &[]
        };
        let mut outcomes = Vec::new();
        for (index, tier) in played_tiers.iter().enumerate() {
            let expected = Expected {
                terms,
                built_in_game,
                goal: &tier.goal,
                team: &manifest.team,
            };
            let listed = manifest.matches.get(index).map_or(&[][..], Vec::as_slice);
            outcomes.extend(self.check_tier(index + 1, &expected, listed));
        }
        self.check_nothing_is_unlisted(played_tiers.len());
        if outcomes.len() < played_tiers.len() {
            return Ok(());
        }
        let evidence = Evidence {
            rubric,
            deadline: manifest.deadline,
            facts: &manifest.team,
            outcomes: &outcomes,
            rulings: &manifest.rulings,
        };
        let marks = evidence.marks(Vec::new());
        let out_of = rounded(rubric.out_of(), 2);
        self.compare("", &manifest.result, &figures_of(&marks, out_of));
        self.found.sheet = Some(MarkSheet {
            event: terms.event.clone(),
            out_of,
            commitment: manifest.commitment.clone(),
            teams: vec![marks],
        });
        Ok(())
    }

    /// The tier's outcome, if its logs are just those that the test calls for.
    fn check_tier(
        &mut self,
        tier: usize,
        expected: &Expected<'_>,
        listed: &[ListedMatch],
    ) -> Option<TierOutcome> {
        let seats = expected.goal.seats();
        if let Some(next) = after_gap(expected, listed) {
            let file = &next.file;
            self.differs(format!("tier {tier}: a match was left out before {file}"));
            return None;
        }
        let mut results = Vec::new();
        let mut differences = 0;
        for (number, entry) in (0..).zip(listed) {
            let place = MatchPlace::of(number, seats);
            let content = self.bundle.read(&entry.file);
            match content.and_then(|content| expected.check(place, entry, content, self.verify_log))
            {
                Ok(result) => results.push(value_of(expected.terms.points, &result, place.seat)),
                Err(difference) => {
                    self.differs(difference);
                    differences += 1;
                }
            }
            if differences == MAX_DIFFERENCES {
                break;
            }
        }
        let max_seeds = expected.terms.rubric.max_pairs.max(1);
        let matches = count(listed.len(), "match");
        match judge(expected.goal, max_seeds, by_seed(&results, seats)) {
            _ if differences > 0 => {}
            TierState::Open { .. } => self.differs(format!(
                "tier {tier}: a match was left out: the {matches} that are listed do not finish its test"
            )),
            TierState::Finished(outcome) if outcome.seeds as usize * seats != listed.len() => {
                self.differs(format!(
                    "tier {tier}: it lists {matches}, but its test ends after {}",
                    outcome.seeds as usize * seats
                ));
            }
            TierState::Finished(outcome) => return Some(outcome),
        }
        None
    }

    fn check_nothing_is_unlisted(&mut self, tiers: usize) {
        let listed = self.manifest.matches.iter().take(tiers).flatten();
        let files: BTreeSet<&String> = listed.map(|entry| &entry.file).collect();
        self.found.logs = files.len();
        let mut names = self.bundle.names();
        names.retain(|name| {
            name.starts_with("logs/") && name.contains(".jsonl") && !files.contains(name)
        });
        for name in names.iter().take(MAX_DIFFERENCES) {
            self.differs(format!("{name}: this match was left out of the marks"));
        }
    }

    /// Names each figure that the bundle claims and that is not the one worked out here.
    fn compare(&mut self, path: &str, claimed: &Value, worked_out: &Value) {
        match worked_out {
            Value::Object(fields) => {
                for (key, value) in fields {
                    self.compare(&format!("{path}`{key}`"), &claimed[key], value);
                }
            }
            Value::Array(tiers) => {
                for (index, tier) in tiers.iter().enumerate() {
                    self.compare(&format!("tier {}'s ", index + 1), &claimed[index], tier);
                }
            }
            Value::Number(number) if number.as_f64() == claimed.as_f64() => {}
            _ if claimed == worked_out => {}
            _ => self.differs(format!(
                "the bundle has {claimed} for {path}, but the logs, the rubric and the rulings give \
                 {worked_out}"
            )),
        }
    }
}
