//! File bots: the course's protocol, and the ways in which real bots bend it.

mod action_file;
mod handshake;
mod layout;
mod lines;
mod protocol;

pub use action_file::{ActionFile, Bookmark};
pub(super) use layout::Layout;
pub(super) use protocol::Files;
