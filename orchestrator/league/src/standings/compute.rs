//! Chooses the cycles that count, and puts an event's standings together.

use super::fields::{SeatBias, Standings, StandingsRow};
use super::tally::StandingsTotals;
use super::{groups, ranking_rule};
use crate::cycle::Cycle;
use crate::error::Result;
use crate::format::{Series, TableRound, TeamStatus};
use crate::history::{HistoryEntry, TeamStatuses};
use crate::rating::Estimate;
use crate::store::{Store, StoredEvent};

impl Standings {
    /// The standings over the cycles that count, or over the practice cycles until one does.
    pub fn of(store: &Store, event: &StoredEvent) -> Result<Standings> {
        store.read(|| {
            let history = store.history(&event.id)?;
            let mut is_practice = false;
            let mut points_for = event.terms.format.points;
            let tally = StandingsTotals::of_event(store, event, &history, |_, cycle| {
                // The latest cycle comes last, so it decides.
                is_practice = !event.counts(cycle.fired);
                points_for = cycle.settings.format.points;
            })?;
            let statuses = TeamStatuses::now(&history);
            let ranking = tally.ranking(&statuses);
            let rows = tally.rows_by(&ranking, &statuses);
            let ranked_by = ranking_rule::criteria(&ranking, &tally);
            let finished = tally.cycles > 0 && !store.is_under_way(&event.id)?;
            let is_decided = finished && event.is_cup();
            Ok(Standings {
                event: event.id.clone(),
                name: event.name.clone(),
                format: tally.kind,
                seats: tally.seats,
                cycles: tally.cycles,
                practice: is_practice,
                finished,
                matches: tally.matches,
                cross_table: cross_table(&tally, &rows),
                seat_bias: seat_bias(&tally),
                bracket: with_ids(&tally, &tally.latest_plan.bracket),
                byes: with_ids(&tally, &tally.latest_plan.byes),
                table_rounds: table_rounds(&tally),
                groups: groups::tables(&tally, &statuses),
                latest_cycle: store.last_cycle(&event.id)?,
                winners: if is_decided {
                    leaders(&rows)
                } else {
                    Vec::new()
                },
                points_for,
                ranking_rule: ranking_rule::sentence(&ranked_by),
                ranked_by,
                standings: rows,
            })
        })
    }
}

impl StandingsTotals {
    /// Sums the cycles that an event's standings are over, oldest first, and calls `after_cycle`
    /// after each. Call it within [`Store::read`].
    pub fn of_event(
        store: &Store,
        event: &StoredEvent,
        history: &[HistoryEntry],
        mut after_cycle: impl FnMut(&StandingsTotals, &Cycle),
    ) -> Result<StandingsTotals> {
        let last = store.last_cycle(&event.id)?;
        if last == 0 {
            return Ok(StandingsTotals::new(&event.terms));
        }
        let latest = store.cycle(&event.id, last, history)?;
        let is_practice = !event.counts(latest.fired);
        let mut tally = StandingsTotals::new(&latest.settings);
        let first = if event.adds_up_cycles(tally.kind) {
            1
        } else {
            last
        };
        for number in first..last {
            let cycle = store.cycle(&event.id, number, history)?;
            if (is_practice || event.counts(cycle.fired)) && are_comparable(&cycle, &latest) {
                tally.add_cycle(&cycle);
                after_cycle(&tally, &cycle);
            }
        }
        tally.add_cycle(&latest);
        after_cycle(&tally, &latest);
        Ok(tally)
    }
}

/// The ids of the teams that rank first.
fn leaders(rows: &[StandingsRow]) -> Vec<String> {
    let leaders = rows
        .iter()
        .filter(|row| row.rank == 1 && row.status != TeamStatus::Disqualified);
    leaders.map(|row| row.id.clone()).collect()
}

/// Some of the latest cycle's series, by round.
fn with_ids(tally: &StandingsTotals, series: &[Series]) -> Vec<Series<String>> {
    let id_of = |entrant| tally.latest_team(entrant).id.clone();
    let mut named: Vec<_> = series
        .iter()
        .map(|series| series.clone().with_names(id_of))
        .collect();
    named.sort_by_key(|series| series.round);
    named
}

fn table_rounds(tally: &StandingsTotals) -> Vec<TableRound<String>> {
    let id_of = |entrant| tally.latest_team(entrant).id.clone();
    let rounds = tally.latest_plan.table_rounds.iter();
    rounds.map(|round| round.with_names(id_of)).collect()
}

/// Whether the results of two cycles can be added up.
fn are_comparable(first: &Cycle, second: &Cycle) -> bool {
    first.settings.game == second.settings.game
        && first.settings.format.seats() == second.settings.format.seats()
}

fn cross_table(tally: &StandingsTotals, rows: &[StandingsRow]) -> Vec<Vec<Option<[u64; 3]>>> {
    let teams: Vec<_> = rows
        .iter()
        .map(|row| tally.indexes_by_id[&row.id])
        .collect();
    let mut table = Vec::new();
    for &team in &teams {
        let against = &tally.table.totals(team).against;
        let cells = teams.iter().map(|opponent| {
            let results = against.get(opponent)?;
            Some([results.wins, results.draws, results.losses])
        });
        table.push(cells.collect());
    }
    table
}

fn seat_bias(tally: &StandingsTotals) -> Option<SeatBias> {
    let totals = tally.first_seat;
    if totals.matches == 0 {
        return None;
    }
    let share = Estimate::of_share(totals.points, totals.matches as f64).rounded(4);
    Some(SeatBias {
        first_seat: share.value,
        low: share.low,
        high: share.high,
        matches: totals.matches,
    })
}

/// Whether `team` has been in any cycle of the event.
pub fn has_entered(store: &Store, event: &str, team: &str) -> Result<bool> {
    for number in (1..=store.last_cycle(event)?).rev() {
        if store.cycle(event, number, &[])?.team_index(team).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
