//! Ports of the host for the bots that we start, where they have no network of their own.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use mazearena_sandbox::{Cancellation, HostFault};

/// How long a match waits for another to finish with a port.
const PATIENCE: Duration = Duration::from_secs(600);
const RETRY_INTERVAL: Duration = Duration::from_millis(20);
/// The port that asks the system for any free one.
const ANY_PORT: u16 = 0;

/// The ports in use, each with the thread of its match.
static LEASED: Mutex<BTreeMap<u16, ThreadId>> = Mutex::new(BTreeMap::new());

fn leased() -> MutexGuard<'static, BTreeMap<u16, ThreadId>> {
    LEASED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A port that no other match of this process has, until this is dropped.
pub(crate) struct PortLease(u16);

/// Checks that `port` can be listened on, and returns it, or the one that the system chose.
fn probe(port: u16) -> Result<u16, HostFault> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .and_then(|listener| listener.local_addr())
        .map(|address| address.port())
        .map_err(|error| HostFault(format!("can't give a bot port {port}: {error}")))
}

impl PortLease {
    /// Leases any free port.
    pub fn any(cancellation: &Cancellation) -> Result<PortLease, HostFault> {
        PortLease::of(ANY_PORT, cancellation)
    }

    /// Leases `port`, waiting for another match to finish with it.
    pub fn of(port: u16, cancellation: &Cancellation) -> Result<PortLease, HostFault> {
        let began = Instant::now();
        let this_match = thread::current().id();
        loop {
            let mut leased = leased();
            if leased.contains_key(&port) {
                // A match that waited while holding a port could wait for ever on one that does the
                // same.
                let holds_a_port = leased.values().any(|&holder| holder == this_match);
                if holds_a_port || began.elapsed() >= PATIENCE || cancellation.is_cancelled() {
                    return Err(HostFault(format!(
                        "two bots insist on port {port}, and this host grants no network namespaces to part them"
                    )));
                }
            } else {
                let free = probe(port)?;
                let holder = *leased.entry(free).or_insert(this_match);
                if holder == this_match {
                    return Ok(PortLease(free));
                }
            }
            drop(leased);
            thread::sleep(RETRY_INTERVAL);
        }
    }

    pub fn port(&self) -> u16 {
        self.0
    }
}

impl Drop for PortLease {
    fn drop(&mut self) {
        leased().remove(&self.0);
    }
}
