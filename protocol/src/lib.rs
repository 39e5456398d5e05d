//! What a mazearena bot depends on: the messages, the C ABI that carries them to a library, and the
//! Rust SDK.
//!
//! ```no_run
//! use mazearena_protocol::maze::{Action, Setup, View};
//! use mazearena_protocol::{Bot, Start, Step};
//!
//! struct Lefty;
//!
//! impl Bot for Lefty {
//!     type Setup = Setup;
//!     type View = View;
//!     type Action = Action;
//!
//!     fn start(_: Start<Setup>) -> Self {
//!         Lefty
//!     }
//!
//!     fn step(&mut self, _: Step<View>) -> Action {
//!         Action::Left
//!     }
//! }
//!
//! # mod bot { use super::Lefty;
//! mazearena_protocol::export!(Lefty);
//! # } fn main() {}
//! ```

pub mod abi;
#[cfg(feature = "copy")]
pub mod copy;
#[doc(hidden)]
pub mod exported;
pub mod maze;
mod message;
mod sdk;

pub use message::{End, Last, PROTOCOL_VERSION, Start, Step};
pub use sdk::{Bot, Handler, Session, serve};
