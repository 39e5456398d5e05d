//! Values as the database holds them.

use jiff::Timestamp;
use mazearena_games::json::tree;
use mazearena_referee::prints::{self, Print};
use mazearena_sandbox::HostFault;
use rusqlite::types::Type;
use rusqlite::{Row, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::match_id::MatchId;

/// The condition that picks one row of `matches`. [`match_key`] gives its parameters.
pub(super) const IS_MATCH: &str =
    "(event, cycle, round, pairing, number, take) = (?, ?, ?, ?, ?, ?)";

pub(super) fn match_key(id: &MatchId) -> [&dyn ToSql; 6] {
    let slot = &id.slot;
    [
        &id.event,
        &id.cycle,
        &slot.round,
        &slot.pairing,
        &slot.number,
        &id.take,
    ]
}

/// The text for a column of JSON.
pub(super) fn to_json(value: impl Serialize) -> String {
    tree(value).to_string()
}

/// Reads a column of JSON.
pub(super) fn read_json<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
    let text = row.get_ref(column)?.as_str()?;
    serde_json::from_str(text).map_err(|error| {
        rusqlite::Error::FromSqlConversionFailure(column, Type::Text, Box::new(error))
    })
}

/// Reads a column of JSON that may be null.
pub(super) fn read_optional_json<T: DeserializeOwned>(
    row: &Row<'_>,
    column: usize,
) -> rusqlite::Result<Option<T>> {
    match row.get_ref(column)?.data_type() {
        Type::Null => Ok(None),
        _ => read_json(row, column).map(Some),
    }
}

pub(super) fn from_unix_seconds(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or_default()
}

pub(super) fn from_unix_micros(micros: i64) -> Timestamp {
    Timestamp::from_microsecond(micros).unwrap_or_default()
}

/// Every seat's prints, as the column `prints` holds them.
pub(super) fn pack_prints(by_seat: &[Vec<Print>]) -> Result<Vec<u8>, HostFault> {
    prints::pack(by_seat).map_err(HostFault::cannot("pack what the bots printed"))
}
