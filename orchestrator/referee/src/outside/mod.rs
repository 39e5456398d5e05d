//! Games of the organiser's own. Each is a program that runs in a sandbox and answers calls, which
//! `docs/game-protocol.md` describes. A Python game is run by a script of ours that does so.

mod answer;
mod fault;
mod files;
mod legality;
mod load;
mod pictures;
pub(crate) mod pool;
mod process;
mod program;
mod session;

pub use self::answer::TraceEntry;
pub use self::fault::{FaultCode, GameError, GameFault};
pub use self::load::{DEFAULT_STEPS, GameLoader, LoadError};
pub use self::process::GameProcess;
pub use self::program::{GameProgram, Purpose};
pub use self::session::{GameSession, WhileWaiting};
