//! Listing an event's matches.

use mazearena_referee::log::{MatchResult, Player, Status};
use rusqlite::{Row, ToSql, params_from_iter};
use schemars::JsonSchema;
use serde::Serialize;

use super::columns::{match_key, read_json, read_optional_json};
use super::connection::Store;
use super::seating::HAS_SEAT;
use super::takes::why_set_aside;
use crate::error::{Error, Result};
use crate::format::{Slot, TeamIndex};
use crate::history::TeamStatuses;
use crate::match_id::MatchId;

/// The condition that a team is in a match. It reads only the narrow tables, so that no result is
/// parsed but those that are listed.
fn has_team() -> String {
    format!(
        " AND (SELECT {HAS_SEAT} FROM entries
               WHERE entries.event = ?1 AND team = ? AND entries.cycle = matches.cycle)"
    )
}

/// The condition that a match's cycle fired before the event's results began to count.
const IS_PRACTICE: &str = "
    cycle IN (SELECT cycles.number FROM cycles JOIN events ON events.id = cycles.event
              WHERE cycles.event = ?1 AND fired < counts_from)";

/// A stored match as `matches --json` gives it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Summary")]
pub struct MatchSummary {
    pub id: String,
    pub event: String,
    pub cycle: u32,
    pub round: u32,
    /// Why it does not count, if it does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub void: Option<String>,
    /// Whether its cycle is practice, which stops counting once a later cycle counts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub practice: bool,
    /// The content hash of each seat's bot.
    pub versions: Vec<Option<String>>,
    /// The worker that played it, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
    #[serde(flatten)]
    pub result: MatchResult,
}

/// Which matches to list.
#[derive(Clone, Debug, Default)]
pub struct MatchFilter {
    pub team: Option<String>,
    /// Only those that this team is in as well.
    pub opponent: Option<String>,
    /// Only those that this team has lost.
    pub lost_by: Option<String>,
    pub cycle: Option<u32>,
    pub round: Option<u32>,
    /// A pairing's number in its round.
    pub pairing: Option<u32>,
    /// Last first, so that `after` means earlier.
    pub is_reversed: bool,
    /// Also those that do not count.
    pub with_void: bool,
    /// Only those after this one.
    pub after: Option<MatchId>,
}

impl MatchFilter {
    /// The place just before the first match that could be listed.
    fn start(&self, event: &str) -> MatchId {
        let event = event.to_owned();
        match &self.after {
            Some(after) => MatchId { event, ..*after },
            None => MatchId {
                event,
                cycle: if self.is_reversed { u32::MAX } else { 0 },
                slot: Slot::new(0, 0, 0),
                take: 0,
            },
        }
    }

    /// The conditions on a match's place.
    fn place_conditions(&self) -> String {
        let mut conditions = String::new();
        for (column, wanted) in [
            ("cycle", self.cycle),
            ("round", self.round),
            ("pairing", self.pairing),
        ] {
            if let Some(wanted) = wanted {
                conditions += &format!(" AND {column} = {wanted}");
            }
        }
        conditions
    }

    /// Whether a match meets the conditions that the query can't hold.
    fn lets_through(&self, summary: &MatchSummary) -> bool {
        let has_lost = |team: &String| {
            let mut own = summary.result.players.iter().filter(|it| it.id == *team);
            own.any(|player| player.rank > 1 || player.status != Status::Finished)
        };
        (self.with_void || summary.void.is_none()) && self.lost_by.as_ref().is_none_or(has_lost)
    }

    /// The teams that must be in a match.
    fn teams(&self) -> impl Iterator<Item = &String> {
        self.team.iter().chain(&self.opponent)
    }
}

impl MatchSummary {
    fn read(
        row: &Row<'_>,
        event: &str,
        statuses: &TeamStatuses<'_>,
    ) -> rusqlite::Result<MatchSummary> {
        let id = MatchId {
            event: event.into(),
            cycle: row.get(0)?,
            slot: Slot::new(row.get(1)?, row.get(2)?, row.get(3)?),
            take: row.get(4)?,
        };
        let result = read_json(row, 7)?;
        let ruled_void: Option<String> = row.get(5)?;
        let is_vacated: bool = row.get(9)?;
        let table: Vec<TeamIndex> = read_optional_json(row, 11)?.unwrap_or_default();
        let absent: Vec<TeamIndex> = read_optional_json(row, 12)?.unwrap_or_default();
        let is_absent = |seat: usize| table.get(seat).is_some_and(|team| absent.contains(team));
        let void = ruled_void
            .or_else(|| disqualification(&result, is_absent, statuses))
            .or_else(|| is_vacated.then(|| why_set_aside(&id).into()));
        Ok(MatchSummary {
            id: id.to_string(),
            event: id.event,
            cycle: id.cycle,
            round: id.slot.round,
            void,
            practice: row.get(10)?,
            versions: read_json(row, 6)?,
            worker: row.get(8)?,
            result,
        })
    }
}

/// Why a match does not count, if a disqualification leaves it without two teams to compare.
fn disqualification(
    result: &MatchResult,
    is_absent: impl Fn(usize) -> bool,
    statuses: &TeamStatuses<'_>,
) -> Option<String> {
    let is_disqualified = |player: &Player| statuses.is_disqualified(&player.id);
    let player = result.players.iter().find(|own| is_disqualified(own))?;
    let seats = result.players.iter().enumerate();
    let counting = seats.filter(|&(seat, own)| !is_disqualified(own) && !is_absent(seat));
    (counting.count() < 2).then(|| format!("{} is disqualified", player.name))
}

impl Store {
    /// Passes an event's matches to `visit` in the order of their ids, until it returns false.
    pub fn each_match<E: From<Error>>(
        &self,
        event: &str,
        filter: &MatchFilter,
        mut visit: impl FnMut(MatchSummary) -> std::result::Result<bool, E>,
    ) -> std::result::Result<(), E> {
        let history = self.history(event)?;
        let statuses = TeamStatuses::now(&history);
        let select = self.listing_query(event, filter)?;
        let mut query = self
            .connection
            .prepare_cached(&select)
            .map_err(Error::from)?;
        let start = filter.start(event);
        let mut values = match_key(&start).to_vec();
        values.extend(filter.teams().map(|team| team as &dyn ToSql));
        let summaries = query
            .query_map(params_from_iter(values), |row| {
                MatchSummary::read(row, event, &statuses)
            })
            .map_err(Error::from)?;
        for summary in summaries {
            let summary = summary.map_err(Error::from)?;
            if !filter.lets_through(&summary) {
                continue;
            }
            let wants_more = visit(summary)?;
            if !wants_more {
                break;
            }
        }
        Ok(())
    }

    /// One match, whether or not it counts.
    pub fn match_summary(&self, id: &MatchId) -> Result<MatchSummary> {
        let just_before = MatchId {
            take: id.take.saturating_sub(1),
            ..id.clone()
        };
        let filter = MatchFilter {
            after: Some(just_before),
            with_void: true,
            ..MatchFilter::default()
        };
        let mut first = None;
        self.each_match::<Error>(&id.event, &filter, |summary| {
            first = Some(summary);
            Ok(false)
        })?;
        let found = first.filter(|summary| summary.id == id.to_string());
        found.ok_or_else(|| id.not_found())
    }

    fn listing_query(&self, event: &str, filter: &MatchFilter) -> Result<String> {
        let beyond = if filter.is_reversed { '<' } else { '>' };
        let way = if filter.is_reversed { "DESC" } else { "ASC" };
        let view = self.view_of(event)?;
        let is_visible = view.is_visible();
        let is_vacated = view.is_vacated();
        let is_in_place = filter.place_conditions();
        let has_teams = has_team().repeat(filter.teams().count());
        Ok(format!(
            "SELECT cycle, round, pairing, number, take, void, bots, result, worker, {is_vacated},
                 {IS_PRACTICE}, table_teams, table_absent
             FROM matches CROSS JOIN details ON details.id = details
             WHERE event = ?1 AND (cycle, round, pairing, number, take) {beyond} (?, ?, ?, ?, ?)
                 AND {is_visible} {is_in_place} {has_teams}
             ORDER BY cycle {way}, round {way}, pairing {way}, number {way}, take {way}"
        ))
    }
}
