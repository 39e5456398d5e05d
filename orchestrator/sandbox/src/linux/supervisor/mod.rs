//! The supervisor: a small process that stands between the referee and one bot.
//!
//! It is process 1 of the bot's namespaces, or else a subreaper. It starts the bot on request and
//! reports its exit. It kills everything beneath it when its channel to the referee closes, which
//! also happens if the referee is killed.
//!
//! Each sandbox needs a new supervisor, because a PID namespace ends with its process 1. Executing
//! the binary for each would cost more than all the rest of a short match. So the referee executes
//! a *launcher* once and uses it again and again. A launcher serves one sandbox at a time: it
//! clones the supervisor, which runs in the launcher's memory, and sleeps until that has ended. A
//! supervisor therefore shares nothing with the referee, or with any other living supervisor.
//!
//! ```text
//! referee ─┬─ launcher                one for each sandbox that is open, and idle ones
//!          └─ supervisor ── bot       cloned by a launcher, but the referee's child
//! ```
//!
//! | Runs in | Modules |
//! | --- | --- |
//! | The referee | `pool`, `handle` |
//! | A launcher | `launcher` |
//! | A supervisor | `process`, `namespaces`, `working_copy`, `ruleset`, `broker` |
//! | A bot, until its program is executed | `bot` |
//! | Both ends of a socket | `config`, `launcher_protocol`, `channel` |

mod bot;
mod broker;
mod channel;
mod config;
mod handle;
mod launcher;
mod launcher_protocol;
mod namespaces;
mod pool;
mod process;
mod ruleset;
mod sys;
mod working_copy;

pub(super) use self::channel::{Channel, Request, SupervisorReport};
pub(super) use self::config::{
    CopyConfig, Descriptors, LandlockConfig, NamespaceConfig, SupervisorConfig,
};
pub(super) use self::handle::{StartError, Supervisor};
pub(crate) use self::launcher::run_launcher_if_asked;
pub(super) use self::pool::LauncherPool;
