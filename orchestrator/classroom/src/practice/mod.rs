//! Practice matches, which count for nothing.

mod plan;
mod play;
mod players;

pub use self::plan::PracticeRequest;
pub use self::play::practise;
pub(crate) use self::play::within_duration;
