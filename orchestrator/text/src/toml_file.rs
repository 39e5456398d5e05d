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
    /// Parses the file, in any letter case. An unknown key or word is an error that suggests the
    /// nearest one.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, BadInput> {
        let mut table = DeTable::parse(self.text).map_err(|error| self.explain(&error))?;
        self.fold_case(table.get_mut(), false)?;
        T::deserialize(toml::Deserializer::from(table)).map_err(|error| self.explain(&error))
    }

    /// Lowers the case of keys, and of the values that are fixed words. The keys of `[teams]` are
    /// ids, and keep theirs.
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
            let earlier = table.insert(key, value);
            if earlier.is_some() {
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
        let span = error.span().unwrap_or_default();
        let cause = suggestion(error.message()).unwrap_or_else(|| {
            let line = self.line_at(span.start);
            let wants_list = error.message().ends_with("expected a sequence");
            let hint = if wants_list && line.trim_start().starts_with('[') {
                "; write this heading in double brackets"
            } else {
                hint_about(line)
            };
            format!("{}{hint}", printable(error.message(), 300))
        });
        self.error(span, cause)
    }

    /// The line that holds the byte at `offset`.
    fn line_at(&self, offset: usize) -> &str {
        let before = self.text.get(..offset).unwrap_or_default();
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        self.text[start..].lines().next().unwrap_or_default()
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

/// Rewords serde's complaint about an unknown key or value, with the nearest known one. serde gives
/// the names only in its message: the given one first, and each in backticks.
fn suggestion(message: &str) -> Option<String> {
    let what = match message.split(" `").next()? {
        "unknown field" => "key",
        "unknown variant" => "value",
        _ => return None,
    };
    let mut names = message.split('`').skip(1).step_by(2);
    let given = names.next()?;
    Some(unknown(what, given, names))
}

/// Names what a word processor puts in a line, and a reader can't see.
fn hint_about(line: &str) -> &'static str {
    if line.contains(['“', '”', '‘', '’']) {
        "; this line has curly quotes, which must be straight ones"
    } else if line.contains('\u{a0}') {
        "; this line has a no-break space, which must be a plain one"
    } else {
        ""
    }
}
