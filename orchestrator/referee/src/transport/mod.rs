//! Transports carry messages, and report what happened. They decide nothing: that is the judge's.

pub(crate) mod files;
pub(crate) mod http;
mod in_process;
mod interface;
pub(crate) mod library;
mod message;
mod one_shot;
mod open;
mod stdio;
mod write_time;

pub(crate) use interface::{Inbox, MissingBot, Transport, TransportError};
pub(crate) use message::{Message, Request};
pub(crate) use open::Opener;
pub(crate) use write_time::WriteTime;
