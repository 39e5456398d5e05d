//! Reading rules from a flat table, with errors that name the rule.

use std::ops::RangeInclusive;

use mazearena_text::{printable, unknown};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Rules by name, as `--set` and an event's `[rules]` give them.
pub type Table = serde_json::Map<String, Value>;

/// A rule with a value that can't be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct RuleError {
    /// The rule's name, so that a caller can point at its line.
    pub key: String,
    /// What is wrong and what would be right.
    pub message: String,
}

/// Reads rules one at a time, and gathers the values in force, defaults included.
pub struct Reader<'a> {
    given: &'a Table,
    in_force: Table,
}

impl<'a> Reader<'a> {
    /// Starts reading `given`.
    pub fn new(given: &'a Table) -> Reader<'a> {
        Reader {
            given,
            in_force: Table::new(),
        }
    }

    /// Reads one rule with `parse`. `expected` completes the sentence "it must be …".
    pub fn read<T>(
        &mut self,
        key: &str,
        default: impl Into<Value>,
        expected: &str,
        parse: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<T, RuleError> {
        let value = match self.given.get(key) {
            Some(value) => value.clone(),
            None => default.into(),
        };
        let Some(parsed) = parse(&value) else {
            let shown = printable(&value.to_string(), 60);
            return Err(RuleError {
                key: key.into(),
                message: format!("rule `{key}` is {shown}, but it must be {expected}"),
            });
        };
        self.in_force.insert(key.into(), value);
        Ok(parsed)
    }

    /// Reads a whole number.
    pub fn whole(
        &mut self,
        key: &str,
        default: u64,
        range: RangeInclusive<u64>,
    ) -> Result<u64, RuleError> {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        self.read(key, default, &expected, |value| {
            whole_number(value).filter(|number| range.contains(number))
        })
    }

    /// Reads one of `words`, in any letter case, as an enum. The first is the default.
    pub fn choice<T: DeserializeOwned>(
        &mut self,
        key: &str,
        words: &[&str],
    ) -> Result<T, RuleError> {
        let expected = format!("one of: {}", words.join(", "));
        self.read(key, words[0], &expected, |value| {
            let word = value.as_str()?.trim().to_lowercase();
            serde_json::from_value(Value::String(word)).ok()
        })
    }

    /// Every rule that was read, with its value.
    pub fn finish(self) -> Table {
        self.in_force
    }
}

/// A whole number, even when it was given as a string.
fn whole_number(value: &Value) -> Option<u64> {
    match value {
        Value::String(text) => text.trim().parse().ok(),
        _ => value.as_u64(),
    }
}

/// Refuses any key of `given` that `known` lacks.
pub fn refuse_unknown(given: &Table, known: &Table) -> Result<(), RuleError> {
    match given.keys().find(|key| !known.contains_key(*key)) {
        Some(key) => Err(RuleError {
            key: key.clone(),
            message: unknown("rule", key, known.keys().map(String::as_str)),
        }),
        None => Ok(()),
    }
}
