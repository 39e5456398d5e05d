//! Users' text: reading their files, saying where a file is wrong, and showing their words safely.

mod columns;
mod decode;
mod input;
pub mod json_error;
pub mod save;
mod spreadsheet;
mod toml_file;
mod wording;

pub use columns::Columns;
pub use decode::{VerbatimText, decode, wide_encoding};
pub use input::{BadInput, MAX_CONFIG_BYTES, MAX_MAP_BYTES, read_at_most, read_text, text_of};
pub use spreadsheet::{Spreadsheet, text_cell};
pub use toml_file::Toml;
pub use wording::{count, printable, unknown};
