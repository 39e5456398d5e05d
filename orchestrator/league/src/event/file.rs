//! An event file that is being checked.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use mazearena_games::Game;
use mazearena_text::{BadInput, Toml};

use super::keys::{Given, RawEvent, span};

/// What the check of each part of an event file goes by.
pub(super) struct EventFile<'a> {
    pub toml: &'a Toml<'a>,
    pub keys: RawEvent,
    /// The file's folder, which its paths are relative to.
    pub base: PathBuf,
    pub game: &'static dyn Game,
}

impl EventFile<'_> {
    /// An error at a key's value, or at the start of the file if the key is not there.
    pub fn error_at<T>(&self, given: &Given<T>, cause: impl Display) -> BadInput {
        self.toml.error(span(given), cause)
    }

    /// The value of the key called `name`, which must be in `range` if it is given.
    pub fn number<N>(
        &self,
        name: &str,
        given: &Given<i64>,
        range: RangeInclusive<N>,
    ) -> Result<Option<N>, BadInput>
    where
        N: TryFrom<i64> + PartialOrd + Display,
    {
        let Some(value) = given else {
            return Ok(None);
        };
        match N::try_from(*value.get_ref()) {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            _ => {
                let cause = format!("`{name}` must be from {} to {}", range.start(), range.end());
                Err(self.error_at(given, cause))
            }
        }
    }
}
