//! The match log: its lines, writing and reading them, and re-simulating a match from them.

mod progress;
mod read;
pub(crate) mod record;
mod replay;
mod rewrite;
mod times;
mod verify;
mod write;

pub use progress::Progress;
pub use read::Reader;
pub use record::{
    Evidence, FORMAT, Fault, FaultCounts, FaultKind, Forfeit, Header, Line, LoggedBot, MatchResult,
    Player, Status, Step, Times, VERSION,
};
pub use replay::Replay;
pub use rewrite::{Identity, Rewritten, rewrite};
pub(crate) use verify::play_again;
pub use verify::{Verification, verify, verify_against};
pub(crate) use write::Writer;
pub use write::{FileSink, MemorySink, Sink};
