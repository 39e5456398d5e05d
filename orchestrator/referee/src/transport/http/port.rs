//! Ports of the host for the bots that we start, where they have no network of their own.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::thread::ThreadId;
use std::time::{Duration, Instant};

use mazearena_sandbox::{Cancellation, HostFault, LIMIT_CHECK_INTERVAL};

/// How long a match waits for another to finish with a port.
const PATIENCE: Duration = Duration::from_secs(600);

/// The ports in use, each with the thread of its match.
static HELD: Mutex<BTreeMap<u16, ThreadId>> = Mutex::new(BTreeMap::new());

/// A port that no other bot of this process has, until this is dropped.
pub(super) struct Lease(pub u16);

impl Lease {
    /// Leases `port`, or any free one if it is 0.
    pub fn take(cancellation: &Cancellation, port: u16) -> Result<Lease, HostFault> {
        let began = Instant::now();
        let own = thread::current().id();
        loop {
            let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
            // A match that waited while holding a port could wait for ever on one that does the same.
            let may_wait = !held.values().any(|holder| *holder == own)
                && began.elapsed() < PATIENCE
                && !cancellation.is_cancelled();
            if held.contains_key(&port) && !may_wait {
                return Err(HostFault(format!(
                    "two bots insist on port {port}, and this host grants no network namespaces to part them"
                )));
            }
            if !held.contains_key(&port) {
                let free = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
                    .and_then(|listener| listener.local_addr());
                let free = free
                    .map_err(|error| HostFault(format!("can't give a bot port {port}: {error}")))?
                    .port();
                if *held.entry(free).or_insert(own) == own {
                    return Ok(Lease(free));
                }
            }
            drop(held);
            thread::sleep(LIMIT_CHECK_INTERVAL);
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        HELD.lock()
            .unwrap_or_else(PoisonError::into_inner)
            .remove(&self.0);
    }
}
