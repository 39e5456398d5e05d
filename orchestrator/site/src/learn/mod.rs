//! What the page to learn from is made of. Its words are the manual's, or an outside game's own.

mod example_cache;
mod lesson;
mod markdown;

pub use self::example_cache::{ExampleCache, ReadyExample};
pub use self::lesson::Lesson;
