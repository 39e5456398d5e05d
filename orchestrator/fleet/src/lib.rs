//! Matches on many machines. A [`Coordinator`] puts them on a JetStream work queue, and each [`Worker`] plays what it
//! pulls. Queueing, leases and redelivery are JetStream's. The coordinator's store remains the only record: whatever
//! the server loses is simply asked for again.

mod connection;
mod coordinator;
mod wire;
mod worker;

pub use connection::Server;
pub use coordinator::Coordinator;
pub use worker::Worker;
