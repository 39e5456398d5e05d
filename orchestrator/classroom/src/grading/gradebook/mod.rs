//! Marks in the forms that learning platforms import: a new file, or the platform's own export with
//! one column filled in.

mod cells;
mod columns;
mod fill;
mod gradebook_file;
mod matching;
mod new_file;
#[cfg(test)]
mod tests;

pub use self::fill::Export;
pub use self::gradebook_file::Gradebook;
pub use self::new_file::{Platform, new_file};
