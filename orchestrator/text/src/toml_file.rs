//! Reading a TOML file, with errors that name a line and a column.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use line_index::{LineIndex, TextSize, WideEncoding};
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

use crate::input::BadInput;
use crate::wording::{printable, unknown};

/// The text of a TOML file, kept so that later checks can name a line and column too.
pub struct Toml<'a> {
    /// The file.
    pub path: &'a Path,
    /// Its decoded text.
    pub text: &'a str,
}

impl Toml<'_> {
    /// Parses the file, in any letter case. An unknown key or word is an error that suggests the nearest one.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, BadInput> {
        let mut table = DeTable::parse(self.text).map_err(|error| self.explain(&error))?;
        self.fold_case(table.get_mut(), false)?;
        T::deserialize(toml::Deserializer::from(table)).map_err(|error| self.explain(&error))
    }

    /// Lowers the case of keys, and of the values that are fixed words. The keys of `[teams]` are ids, and keep theirs.
    fn fold_case(&self, table: &mut DeTable<'_>, has_ids: bool) -> Result<(), BadInput> {
        for (mut key, mut value) in std::mem::take(table) {
            let written = key.get_ref().clone();
            if !has_ids {
                *key.get_mut() = written.to_lowercase().into();
            }
            match value.get_mut() {
                DeValue::Table(inner) => {
                    self.fold_case(inner, !has_ids && key.get_ref() == "teams")?
                }
                DeValue::String(word)
                    if ["transport", "format", "view"].contains(&&**key.get_ref()) =>
                {
                    *word = word.trim().to_lowercase().into();
                }
                _ => {}
            }
            let span = key.span();
            if table.insert(key, value).is_some() {
                return Err(self.error(
                    span,
                    format!(
                        "`{}` is given twice, in different letter case",
                        printable(&written, 60)
                    ),
                ));
            }
        }
        Ok(())
    }

    fn explain(&self, error: &toml::de::Error) -> BadInput {
        let message = error.message();
        let span = error.span().unwrap_or_default();
        let start = self
            .text
            .get(..span.start)
            .and_then(|before| before.rfind('\n'))
            .map_or(0, |end| end + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        let mut quoted = message.split('`').skip(1).step_by(2);
        let shown = printable(message, 300);
        let cause = match (message.split(" `").next(), quoted.next()) {
            (Some("unknown field"), Some(given)) => unknown("key", given, quoted),
            (Some("unknown variant"), Some(given)) => unknown("value", given, quoted),
            _ if line.contains(['“', '”', '‘', '’']) => {
                format!("{shown}; this line has curly quotes, which must be straight ones")
            }
            _ if line.contains('\u{a0}') => {
                format!("{shown}; this line has a no-break space, which must be a plain one")
            }
            _ => shown,
        };
        self.error(span, cause)
    }

    /// An error in the table at `span`, placed at the key that `cause` names in backticks.
    pub fn error_under(&self, span: Range<usize>, cause: &str) -> BadInput {
        let key = cause
            .split('`')
            .nth(1)
            .and_then(|key| self.text.get(span.start..)?.find(key));
        self.error(span.start + key.unwrap_or(0)..span.end, cause)
    }

    /// An error at a range of bytes.
    pub fn error(&self, span: Range<usize>, cause: impl Display) -> BadInput {
        let offset = self.text.floor_char_boundary(span.start);
        let index = LineIndex::new(self.text);
        let in_bytes = index.line_col(TextSize::new(offset as u32));
        let in_characters = index.to_wide(WideEncoding::Utf32, in_bytes);
        let line = in_bytes.line + 1;
        let column = in_characters.map_or(in_bytes.col, |place| place.col) + 1;

        BadInput::at(self.path, format!("line {line}, column {column}: {cause}"))
    }
}
