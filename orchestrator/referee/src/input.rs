//! Reading users' files, and saying where they are wrong.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use bytesize::ByteSize;
use mazearena_games::Game;
use mazearena_games::text::{decode, printable, unknown};
use serde::de::DeserializeOwned;
use serde_json::Value;
use toml::de::{DeTable, DeValue};

/// The largest map file.
pub const MAX_MAP_BYTES: u64 = 256 << 20;
/// The largest `bot.toml` or event file.
pub const MAX_CONFIG_BYTES: u64 = 1 << 20;

/// Something that the user gave can't be used. The message has the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

impl BadInput {
    /// An error in the file or folder at `path`.
    pub fn at(path: &Path, cause: impl Display) -> BadInput {
        BadInput(format!(
            "{}: {cause}",
            printable(&path.to_string_lossy(), 500)
        ))
    }
}

/// Reads a text file of at most `limit` bytes, however it was saved.
pub fn read_text(path: &Path, limit: u64) -> Result<String, BadInput> {
    let file = File::open(path).map_err(|error| BadInput::at(path, error))?;
    let too_large = || {
        BadInput::at(
            path,
            format!("the file is larger than the limit of {}", ByteSize(limit)),
        )
    };
    if file.metadata().is_ok_and(|metadata| metadata.len() > limit) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    file.take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| BadInput::at(path, error))?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    text_of(path, &bytes)
}

/// Decodes the content of the file at `path`.
pub fn text_of(path: &Path, bytes: &[u8]) -> Result<String, BadInput> {
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(BadInput::at(
            path,
            "this is a zip archive or an Excel workbook; save it as plain text or CSV",
        ));
    }
    Ok(decode(bytes).into_owned())
}

/// Reads a map file for `game`.
pub fn read_map(game: &dyn Game, path: &Path) -> Result<Value, BadInput> {
    game.read_map(&read_text(path, MAX_MAP_BYTES)?)
        .map_err(|error| BadInput::at(path, error))
}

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
        let (message, span) = (error.message(), error.span().unwrap_or_default());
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
        let before = self.text.get(..span.start).unwrap_or(self.text);
        let line = before.matches('\n').count() + 1;
        let column = before
            .rsplit('\n')
            .next()
            .map_or(0, |start| start.chars().count())
            + 1;
        BadInput::at(self.path, format!("line {line}, column {column}: {cause}"))
    }
}
