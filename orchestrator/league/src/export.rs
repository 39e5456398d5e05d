//! What grading needs: a row for each team in each cycle.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Serialize;

use crate::cycle::standings_in;
use crate::format::Standing;
use crate::standings::Tally;
use crate::store::{Filter, Store, StoredEvent};
use crate::{Error, Result};

/// One team's cycle. `docs/standings.md` describes each column.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Grade {
    pub event: String,
    pub cycle: u32,
    pub fired: Timestamp,
    pub counts: bool,
    pub id: String,
    pub name: String,
    pub status: Standing,
    pub rank: usize,
    pub played: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub credited: u64,
    pub points: f64,
    pub score: i64,
    pub forfeits: u64,
    pub timeout: u64,
    pub extra_action: u64,
    pub invalid_action: u64,
    pub blocked: u64,
    pub actions: u64,
    pub fewest_actions: Option<u64>,
    pub total_ms: f64,
    pub mean_ms: f64,
    pub max_ms: f64,
    /// The content hashes of the bots that played, separated by spaces.
    pub versions: String,
}

/// Every row of an event, by cycle and then by rank.
pub fn grades(store: &Store, event: &StoredEvent) -> Result<Vec<Grade>> {
    store.read(|| {
        let history = store.history(&event.id)?;
        let mut grades = BTreeMap::new();
        for number in 1..=store.last_cycle(&event.id)? {
            let cycle = store.cycle(&event.id, number, &history)?;
            let mut tally = Tally::like(&cycle.terms);
            tally.add(&cycle);
            for (_, row) in tally.rows(&standings_in(&history, number)) {
                let grade = Grade {
                    event: event.id.clone(),
                    cycle: number,
                    fired: cycle.fired,
                    counts: event.counts(cycle.fired),
                    id: row.id.clone(),
                    name: row.name,
                    status: row.status,
                    rank: row.rank,
                    played: row.played,
                    wins: row.wins,
                    draws: row.draws,
                    losses: row.losses,
                    credited: row.credited,
                    points: row.points,
                    score: row.score,
                    forfeits: row.forfeits,
                    ..Grade::default()
                };
                grades.insert((number, row.id), grade);
            }
        }
        store.each_match(&event.id, &Filter::default(), |summary| {
            for (player, version) in summary.result.players.into_iter().zip(summary.versions) {
                let Some(grade) = grades.get_mut(&(summary.cycle, player.id)) else {
                    continue;
                };
                grade.timeout += player.faults.timeout;
                grade.extra_action += player.faults.extra_action;
                grade.invalid_action += player.faults.invalid_action;
                grade.blocked += player.faults.blocked;
                grade.actions += player.actions;
                grade.fewest_actions = player
                    .fewest_actions
                    .map(|fewest| fewest + grade.fewest_actions.unwrap_or(0))
                    .or(grade.fewest_actions);
                grade.total_ms = ((grade.total_ms + player.time_ms.total) * 1e3).round() / 1e3;
                grade.mean_ms =
                    (grade.total_ms / (grade.actions + grade.timeout).max(1) as f64 * 1e3).round()
                        / 1e3;
                grade.max_ms = grade.max_ms.max(player.time_ms.max);
                if let Some(version) = version.filter(|version| !grade.versions.contains(version)) {
                    grade.versions = format!("{} {version}", grade.versions).trim_start().into();
                }
            }
            Ok::<_, Error>(true)
        })?;
        let mut grades: Vec<Grade> = grades.into_values().collect();
        grades.sort_by_key(|grade| (grade.cycle, grade.rank));
        Ok(grades)
    })
}
