//! The match log: its lines, writing and reading them, and re-simulating a match from them.

pub(crate) mod outside_play;
mod progress;
mod read;
pub(crate) mod record;
mod replay;
mod rewrite;
mod times;
mod verify;
mod write;

pub use outside_play::Prompt;
pub use progress::Progress;
pub(crate) use progress::State;
pub use read::Reader;
pub use record::{
    BUILT_IN_VERSION, Evidence, Excuse, ExcuseKind, FORMAT, Fault, FaultCounts, FaultKind, Forfeit,
    GameFrame, Header, Line, LoggedBot, MatchResult, Player, Status, Step, Times, VERSION,
};
pub use replay::Replay;
pub use rewrite::{Identity, Rewritten, rewrite};
pub(crate) use verify::verify_steps;
pub use verify::{Verification, verify, verify_against, verify_rest};
pub(crate) use write::Writer;
pub use write::{FileSink, MemorySink, Sink};
