//! Starts, meters and contains the processes of bots. It knows nothing of matches or their rules.
//!
//! A [`Host`] is shared by the whole process. It gives each match a [`Reactor`], the event loop
//! that opens a [`Sandbox`] for each bot and waits for any of them. On Linux a sandbox contains its
//! bot and has a [`Meter`] for the fair clock. The portable fallback does neither.
//!
//! The program that is given to [`Host::new`] must call [`run_helper_if_asked`] first in `main`.

mod cancellation;
mod config;
mod context;
mod descriptors;
mod fault;
pub mod file_watcher;
pub mod folders;
mod host;
mod limits;
#[cfg(target_os = "linux")]
mod linux;
mod meter;
mod missing;
mod portable;
mod program;
mod reactor;
mod sandbox;
pub mod shortage;
mod stderr_tail;
mod turns;
mod waiting_line;
mod waker;
mod workspace;

pub use self::cancellation::Cancellation;
pub use self::config::{Access, Messages, SandboxConfig};
pub use self::descriptors::{DescriptorBudget, Lease, Work};
pub use self::fault::HostFault;
pub use self::folders::TemporaryFolder;
pub use self::host::{Host, run_helper_if_asked};
pub use self::limits::{Breach, LIMIT_CHECK_INTERVAL, Limit, Limits, SandboxPolicy};
#[cfg(target_os = "linux")]
pub use self::linux::{ProgramInput, ProgramOutput, shared_stdio};
pub use self::meter::{Meter, QUICK_REPLY, SENTINEL_TICK, StallSurvey, Stalls, Usage};
pub use self::missing::MissingProtection;
pub use self::program::{HOME_PLACEHOLDER, Program};
pub use self::reactor::{Reactor, SocketWatcher, Wakeup};
pub use self::sandbox::{Exit, Place, Sandbox};
pub use self::stderr_tail::Excerpt;
pub use self::turns::{Turn, TurnLimits, TurnQueue};
pub use self::waiting_line::WaitingLine;
pub use self::waker::Waker;
