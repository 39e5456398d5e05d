//! The columns that say which teams played a match.

use rusqlite::Row;
use smallvec::smallvec;

use super::columns::{read_optional_json, to_json};
use crate::format::{BySeat, Fixture, TeamIndex};

/// The columns that [`Seating::read`] needs.
pub(super) const SEATING_COLUMNS: &str = "team0, team1, table_teams, table_absent";

/// The condition that the team in `place` has a seat in a match.
pub(super) const HAS_SEAT: &str = "(place IN (team0, team1) OR (
    table_teams IS NOT NULL AND place IN (SELECT value FROM json_each(table_teams))))";

/// The condition that a match still counts when the places in the table `struck` are disqualified.
pub(super) const IS_NOT_STRUCK: &str = "iif(
    table_teams IS NULL,
    team0 NOT IN struck AND team1 NOT IN struck,
    (SELECT count(*) >= 2 FROM json_each(table_teams)
     WHERE value NOT IN struck AND value NOT IN (SELECT value FROM json_each(table_absent))))";

/// The teams of a stored match, as in its [`Fixture`].
pub(super) struct Seating {
    pub teams: BySeat<TeamIndex>,
    pub absent: Vec<TeamIndex>,
}

impl Seating {
    /// `first` is the index of the first of [`SEATING_COLUMNS`].
    pub fn read(row: &Row<'_>, first: usize) -> rusqlite::Result<Seating> {
        let team = |column| row.get::<_, u32>(column).map(|team| team as TeamIndex);
        let table: Option<Vec<TeamIndex>> = read_optional_json(row, first + 2)?;
        let teams = match (table, team(first)?, team(first + 1)?) {
            (Some(table), ..) => table.into(),
            (None, alone, same) if alone == same => smallvec![alone],
            (None, team0, team1) => smallvec![team0, team1],
        };
        Ok(Seating {
            teams,
            absent: read_optional_json(row, first + 3)?.unwrap_or_default(),
        })
    }
}

/// The values of [`SEATING_COLUMNS`].
pub(super) struct SeatingColumns {
    pub first_two: [u32; 2],
    pub table_teams: Option<String>,
    pub table_absent: Option<String>,
}

impl SeatingColumns {
    pub fn of(Fixture { teams, absent, .. }: &Fixture) -> SeatingColumns {
        SeatingColumns {
            first_two: first_two(teams).map(|&team| team as u32),
            table_teams: table_json(teams),
            table_absent: (!absent.is_empty()).then(|| to_json(absent)),
        }
    }
}

/// For the columns that are named after seats 0 and 1. In solo play, both hold the same.
pub(super) fn first_two<T>(by_seat: &[T]) -> [&T; 2] {
    [&by_seat[0], by_seat.get(1).unwrap_or(&by_seat[0])]
}

/// For a column that only a match of three or more seats fills.
pub(super) fn table_json(by_seat: &[impl serde::Serialize]) -> Option<String> {
    (by_seat.len() > 2).then(|| to_json(by_seat))
}
