//! Caches, so that what is costly to work out is worked out once for everyone who is asking.

mod answers;
mod recordings;
mod responses;

pub use self::answers::RecentAnswers;
pub use self::recordings::RecordingCache;
pub use self::responses::{ResponseCache, ResponseKey};
