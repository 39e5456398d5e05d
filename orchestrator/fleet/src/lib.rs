//! Plays matches on many machines.
//!
//! A [`Coordinator`] puts matches on a JetStream work queue as jobs, and each [`Worker`] plays the
//! jobs that it pulls. JetStream does the queueing, the leases and the redelivery. The
//! coordinator's store remains the only record: whatever the server loses is asked for again.

mod connection;
mod coordinator;
mod error;
mod messages;
mod namespace;
mod queue;
mod server;
mod worker;

pub use coordinator::Coordinator;
pub use server::Server;
pub use worker::Worker;
