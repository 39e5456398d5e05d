//! Bots that are web servers: at a URL, or started by us.
//!
//! The client is a small one on the match's own thread, so that a reply is timed as it arrives and
//! a socket can come from inside the bot's network namespace. It follows no redirect and uses no
//! proxy.

mod client;
mod connection;
mod port;
mod response;

pub(super) use client::Http;
pub(super) use port::PortLease;
