//! What grading needs: a row for each team in each cycle.

use std::collections::BTreeMap;

use jiff::Timestamp;
use mazearena_games::Score;
use mazearena_referee::log::Player;
use serde::Serialize;

use crate::cycle::Cycle;
use crate::error::{Error, Result};
use crate::format::TeamStatus;
use crate::history::TeamStatuses;
use crate::standings::{StandingsRow, StandingsTotals};
use crate::store::{MatchFilter, Store, StoredEvent};

/// One team's cycle. `docs/standings.md` describes each column.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Grade {
    pub event: String,
    pub cycle: u32,
    pub fired: Timestamp,
    pub counts: bool,
    pub id: String,
    pub name: String,
    pub status: TeamStatus,
    pub rank: usize,
    pub played: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub credited: u64,
    pub points: f64,
    pub score: Score,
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

impl Grade {
    /// The columns that come from the cycle's own standings.
    fn from_row(event: &StoredEvent, cycle: &Cycle, row: StandingsRow) -> Grade {
        Grade {
            event: event.id.clone(),
            cycle: cycle.number,
            fired: cycle.fired,
            counts: event.counts(cycle.fired),
            id: row.id,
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
        }
    }

    /// Adds the faults, actions and times of one of the team's matches.
    fn add_match(&mut self, player: &Player) {
        self.timeout += player.faults.timeout;
        self.extra_action += player.faults.extra_action;
        self.invalid_action += player.faults.invalid_action;
        self.blocked += player.faults.blocked;
        self.actions += player.actions;
        if let Some(fewest) = player.fewest_actions {
            *self.fewest_actions.get_or_insert(0) += fewest;
        }
        let timed_steps = (self.actions + self.timeout).max(1);
        self.total_ms = to_three_decimals(self.total_ms + player.time_ms.total);
        self.mean_ms = to_three_decimals(self.total_ms / timed_steps as f64);
        self.max_ms = self.max_ms.max(player.time_ms.max);
    }

    fn add_version(&mut self, version: &str) {
        if self.versions.contains(version) {
            return;
        }
        if !self.versions.is_empty() {
            self.versions.push(' ');
        }
        self.versions.push_str(version);
    }
}

fn to_three_decimals(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}

/// Every row of an event, by cycle and then by rank.
pub fn grades(store: &Store, event: &StoredEvent) -> Result<Vec<Grade>> {
    store.read(|| {
        let history = store.history(&event.id)?;
        let mut by_cycle_and_team = BTreeMap::new();
        for number in 1..=store.last_cycle(&event.id)? {
            let cycle = store.cycle(&event.id, number, &history)?;
            let mut tally = StandingsTotals::new(&cycle.settings);
            tally.add_cycle(&cycle);
            for row in tally.rows(&TeamStatuses::in_cycle(&history, number)) {
                let key = (number, row.id.clone());
                by_cycle_and_team.insert(key, Grade::from_row(event, &cycle, row));
            }
        }
        store.each_match::<Error>(&event.id, &MatchFilter::default(), |summary| {
            for (player, version) in summary.result.players.iter().zip(&summary.versions) {
                let key = (summary.cycle, player.id.clone());
                let Some(grade) = by_cycle_and_team.get_mut(&key) else {
                    continue;
                };
                // A table's match counts without its disqualified teams.
                if grade.status == TeamStatus::Disqualified {
                    continue;
                }
                grade.add_match(player);
                if let Some(version) = version {
                    grade.add_version(version);
                }
            }
            Ok(true)
        })?;
        let mut grades: Vec<Grade> = by_cycle_and_team.into_values().collect();
        grades.sort_by_key(|grade| (grade.cycle, grade.rank));
        Ok(grades)
    })
}
