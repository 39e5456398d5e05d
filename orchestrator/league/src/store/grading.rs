//! Commitments, grading matches, and what each event's latest `grade` found.

use std::io::Cursor;
use std::path::Path;

use jiff::Timestamp;
use mazearena_referee::log::{MatchResult, Reader, Verification};
use mazearena_text::BadInput;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::columns::{from_unix_seconds, read_json, to_json};
use super::connection::Store;
use crate::commitment::{Commitment, GradingTerms};
use crate::error::Result;
use crate::history::HistoryAction;

/// A match that was played for marks. It is in no standings, and is never served to the public.
pub struct GradedMatch {
    /// Names one bot's matches against one opponent, under one set of rules and seeds.
    pub series: String,
    /// Its place in the series, from 0.
    pub number: u32,
    pub result: MatchResult,
    /// Of the bot that was graded. The staff bot's is not kept.
    pub stderr: String,
    pub log: Vec<u8>,
}

/// What a finished `grade` leaves behind.
pub struct StoredGrading {
    /// The digest of the terms that it went by.
    pub commitment: String,
    /// How far the event's history went when it began.
    pub history_mark: i64,
    pub teams: Vec<GradedUpload>,
    /// If teams handed in on a learning platform, and the deadline there is known.
    pub adopted_deadline: Option<AdoptedDeadline>,
    /// What the marks are worked out from, in a form that is the grader's own.
    pub findings: Value,
}

/// A deadline that `adopt` was given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdoptedDeadline {
    pub at: Timestamp,
    /// The name of the zone that it was in, or else its offset, such as `+07:00`.
    pub timezone: String,
}

/// A team that was graded, and the upload that counted for it then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradedUpload {
    pub team: String,
    pub upload: Option<i64>,
}

impl GradedMatch {
    fn name(&self) -> String {
        let series = self.series.get(..12).unwrap_or_default();
        format!("grading match {series}-{}", self.number + 1)
    }

    /// Starts reading the log.
    pub fn reader(&self) -> std::result::Result<Reader<'static>, BadInput> {
        Reader::new(Path::new(&self.name()), Cursor::new(self.log.clone()))
    }

    /// Re-simulates the log, and says how it or the stored result is wrong, if either is.
    pub fn departure(
        &self,
        verified: std::result::Result<Verification, BadInput>,
    ) -> Option<String> {
        let name = self.name();
        match verified {
            Ok(Verification::Sound(result)) if result == self.result => None,
            Ok(Verification::Sound(_)) => Some(format!(
                "{name}: the stored result is not the one that its log gives"
            )),
            Ok(Verification::Departs(place)) => Some(format!("{name}: {place}")),
            Err(error) => Some(error.0),
        }
    }
}

impl Store {
    /// Every commitment of an event, oldest first.
    pub fn commitments(&self, event: &str) -> Result<Vec<Commitment>> {
        let select = "SELECT at, terms FROM commitments WHERE event = ? ORDER BY id";
        self.select_all(select, [event], |row| {
            Ok(Commitment {
                at: from_unix_seconds(row.get(0)?),
                text: row.get(1)?,
            })
        })
    }

    /// The ids of the events that have a commitment.
    pub(crate) fn events_with_rubrics(&self) -> Result<Vec<String>> {
        self.select_all("SELECT DISTINCT event FROM commitments", [], |row| {
            row.get(0)
        })
    }

    /// Commits to `terms`, unless they are those of the latest commitment. Returns the one that is
    /// then in force.
    pub fn commit(&self, terms: &GradingTerms) -> Result<Commitment> {
        let commitment = Commitment {
            at: from_unix_seconds(Timestamp::now().as_second()),
            text: terms.text(),
        };
        self.write(|| {
            let reason = match self.commitments(&terms.event)?.pop() {
                Some(latest) if latest.text == commitment.text => return Ok(latest),
                Some(latest) => latest.terms()?.describe_changes(terms),
                None => "the seeds and the rubric are fixed".into(),
            };
            let insert = "INSERT INTO commitments (event, at, terms) VALUES (?, ?, ?)";
            let values = params![terms.event, commitment.at.as_second(), commitment.text];
            self.connection.execute(insert, values)?;
            let digest = commitment.digest();
            self.add_to_history(&terms.event, &HistoryAction::Commit { digest }, &reason)?;
            Ok(commitment)
        })
    }

    /// Stores a grading match, unless its place in its series is taken.
    pub fn add_graded_match(&self, event: &str, graded: &GradedMatch) -> Result<()> {
        let insert = "INSERT INTO graded_matches (event, series, number, result, stderr, log)
            VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
        let values = params![
            event,
            graded.series,
            graded.number,
            to_json(&graded.result),
            graded.stderr,
            graded.log,
        ];
        self.connection.prepare_cached(insert)?.execute(values)?;
        Ok(())
    }

    /// The results of a series so far, each with its number, in order.
    pub fn graded_results(&self, series: &str) -> Result<Vec<(u32, MatchResult)>> {
        let select = "SELECT number, result FROM graded_matches WHERE series = ? ORDER BY number";
        self.select_all(select, [series], |row| {
            Ok((row.get(0)?, read_json(row, 1)?))
        })
    }

    /// One match of a series, which must have been played.
    pub fn graded_match(&self, series: &str, number: u32) -> Result<GradedMatch> {
        let select = "SELECT result, stderr, log FROM graded_matches
            WHERE series = ? AND number = ?";
        self.select_one(select, params![series, number], |row| {
            Ok(GradedMatch {
                series: series.into(),
                number,
                result: read_json(row, 0)?,
                stderr: row.get(1)?,
                log: row.get(2)?,
            })
        })
    }

    /// The series and the number of every grading match in the folder.
    pub fn graded_match_places(&self) -> Result<Vec<(String, u32)>> {
        let select = "SELECT series, number FROM graded_matches ORDER BY series, number";
        self.select_all(select, [], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// Replaces what the event's last `grade` found.
    pub fn save_grading(&self, event: &str, grading: &StoredGrading) -> Result<()> {
        let upsert = "INSERT OR REPLACE INTO gradings VALUES (?, ?, ?, ?, ?, ?)";
        let values = params![
            event,
            grading.commitment,
            grading.history_mark,
            to_json(&grading.teams),
            grading.findings.to_string(),
            to_json(&grading.adopted_deadline),
        ];
        self.connection.execute(upsert, values)?;
        Ok(())
    }

    /// Whether any `grade` of the event has finished.
    pub fn is_graded(&self, event: &str) -> Result<bool> {
        self.exists("SELECT 1 FROM gradings WHERE event = ?", [event])
    }

    /// What the event's latest finished `grade` found, if it has had one.
    pub fn grading(&self, event: &str) -> Result<Option<StoredGrading>> {
        let select = "SELECT commitment, history_mark, teams, findings, adopted_deadline
            FROM gradings WHERE event = ?";
        self.select_optional(select, [event], |row| {
            Ok(StoredGrading {
                commitment: row.get(0)?,
                history_mark: row.get(1)?,
                teams: read_json(row, 2)?,
                findings: read_json(row, 3)?,
                adopted_deadline: read_json(row, 4)?,
            })
        })
    }
}
