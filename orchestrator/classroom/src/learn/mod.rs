//! What a student starts from: an example match, and a starter to download.

mod example;
mod starters;

pub use self::example::Example;
pub use self::starters::{runnable_languages, starter_zip};
