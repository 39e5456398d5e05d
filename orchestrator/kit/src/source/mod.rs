//! Reads a bot's source code as text. Nothing here runs it.

mod files;
mod language;
mod tokens;

pub(crate) use self::files::{SourceFile, SourceTree, file_name, folder_of, stem_of};
pub use self::files::{holds_program, is_program_name};
pub(crate) use self::language::Language;
pub(crate) use self::tokens::{Token, TokenKind};
