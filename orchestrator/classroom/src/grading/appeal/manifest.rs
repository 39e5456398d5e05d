//! `appeal.json`, the member of a bundle that names all the others.

use std::io::{self, Read};

use jiff::Timestamp;
use mazearena_games::json::tree;
use mazearena_league::store::HistoryEntry;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::grading::findings::TeamFacts;
use crate::grading::marks::TeamMarks;

pub const FILE: &str = "appeal.json";
pub const FORMAT: &str = "mazearena-appeal";
pub const VERSION: u32 = 1;
/// The most bytes in any one member, and in a log once it is decompressed.
pub const MAX_MEMBER: u64 = 256 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format: String,
    pub version: u32,
    /// The digest of the commitment that the marks were given by.
    pub commitment: String,
    /// Every commitment of the event, oldest first.
    pub commitments: Vec<ListedCommitment>,
    /// The event's deadline for uploads.
    pub deadline: Option<Timestamp>,
    pub team: TeamFacts,
    /// Those on this team, oldest first.
    pub rulings: Vec<HistoryEntry>,
    /// The figures of its marks, as [`figures_of`] gives them.
    pub result: Value,
    /// For each tier, the matches that decided it, in order.
    pub matches: Vec<Vec<ListedMatch>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ListedCommitment {
    pub at: Timestamp,
    pub sha256: String,
    pub file: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedMatch {
    pub file: String,
    pub seed: u64,
    /// Of the log once it is decompressed. It shows edits that re-simulating can't, such as to a
    /// time.
    pub sha256: String,
}

/// A team's marks without their sentences, which a later version may word in another way.
pub fn figures_of(marks: &TeamMarks, out_of: f64) -> Value {
    const OF_TIER: [&str; 9] = [
        "against", "share", "score", "low", "high", "matches", "met", "settled", "marks",
    ];
    let of_tier = |tier| {
        let fields = tree(tier);
        Value::from_iter(OF_TIER.map(|key| (key, fields[key].clone())))
    };
    json!({
        "id": marks.id,
        "marks": marks.marks,
        "out_of": out_of,
        "late_days": marks.late_days,
        "penalty": marks.penalty,
        "adjustment": marks.adjustment,
        "rank_marks": marks.rank.as_ref().map(|rank| rank.marks),
        "tiers": Value::from_iter(marks.tiers.iter().map(of_tier)),
    })
}

/// A log's lines, from a member that has the name `file`.
pub fn plain_log(file: &str, content: Vec<u8>) -> io::Result<Vec<u8>> {
    if !file.ends_with(".zst") {
        return Ok(content);
    }
    let mut plain = Vec::new();
    zstd::Decoder::new(&content[..])?
        .take(MAX_MEMBER)
        .read_to_end(&mut plain)?;
    Ok(plain)
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}
