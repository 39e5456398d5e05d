//! What a mazearena bot depends on: the messages, the C ABI that carries them to a library, and the Rust SDK.
//!
//! ```
//! use mazearena_protocol::maze::{Action, Setup, View};
//! use mazearena_protocol::{Bot, Handler, Session, Start, Step};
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
//! let start = br#"{"type":"start","protocol":1,"game":"maze","you":0,"seed":1,
//!                  "setup":{"width":3,"height":1,"obstacles":[]}}"#;
//! let mut reply = Vec::new();
//! Session::<Lefty>::default().handle(start, &mut reply).unwrap();
//! assert_eq!(reply, b"ready");
//! ```

pub mod abi;
pub mod maze;
mod message;
mod sdk;

pub use message::{End, Last, PROTOCOL_VERSION, Start, Step};
pub use sdk::{Bot, Handler, Session, serve};
