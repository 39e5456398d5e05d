//! Ports of the host for the bots that we start, where they have no network of their own.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use mazearena_sandbox::{Cancellation, HostFault, WaitingLine};

use crate::forfeit::{Breakdown, StartFailure};
use crate::transport::interface::TransportError;

/// How long a bot waits for another program to finish with its port.
const PATIENCE: Duration = Duration::from_secs(2);
const RETRY_INTERVAL: Duration = Duration::from_millis(20);
/// The port that asks the system for any free one.
const ANY_PORT: u16 = 0;

static LEASED: WaitingLine<Vec<LeasedPort>> = WaitingLine::new(Vec::new());

struct LeasedPort {
    port: u16,
    /// The thread of its match.
    holder: ThreadId,
    /// Whether its bot insists on it.
    is_fixed: bool,
}

/// A port that no other bot of this process has, until this is dropped.
pub(crate) struct PortLease(u16);

/// Checks that `port` can be listened on, and returns it, or the one that the system chose.
fn probe(port: u16) -> std::io::Result<u16> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    Ok(listener.local_addr()?.port())
}

impl PortLease {
    /// Leases any free port.
    pub fn any() -> Result<PortLease, HostFault> {
        loop {
            let port = probe(ANY_PORT).map_err(HostFault::cannot("give a bot a port"))?;
            if LEASED.update(|leased| take(leased, port, false)) {
                return Ok(PortLease(port));
            }
        }
    }

    /// Leases the port that a bot insists on. Matches with such bots take turns, so that no two can
    /// each hold a port that the other is waiting for.
    pub fn fixed(port: u16, cancellation: &Cancellation) -> Result<PortLease, TransportError> {
        let this_match = thread::current().id();
        let is_ours = |leased: &LeasedPort| leased.is_fixed && leased.holder == this_match;
        let mut is_leased = false;
        if LEASED.update(|leased| leased.iter().any(is_ours)) {
            is_leased = LEASED.update(|leased| take(leased, port, true));
        } else {
            LEASED.enter(cancellation, |leased| {
                let is_our_turn = !leased.iter().any(|leased| leased.is_fixed);
                is_leased = is_our_turn && take(leased, port, true);
                is_our_turn
            })?;
        }
        if !is_leased {
            return Err(taken(port));
        }
        let lease = PortLease(port);
        wait_until_free(port)?;
        Ok(lease)
    }

    pub fn port(&self) -> u16 {
        self.0
    }
}

/// Says whether `port` was there to take.
fn take(leased: &mut Vec<LeasedPort>, port: u16, is_fixed: bool) -> bool {
    let is_free = leased.iter().all(|other| other.port != port);
    if is_free {
        leased.push(LeasedPort {
            port,
            holder: thread::current().id(),
            is_fixed,
        });
    }
    is_free
}

fn wait_until_free(port: u16) -> Result<(), TransportError> {
    let began = Instant::now();
    loop {
        match probe(port) {
            Ok(_) => return Ok(()),
            Err(error)
                if !matches!(
                    error.kind(),
                    ErrorKind::AddrInUse | ErrorKind::PermissionDenied
                ) =>
            {
                return Err(HostFault::cannot("give a bot its port")(error).into());
            }
            Err(_) if began.elapsed() >= PATIENCE => return Err(taken(port)),
            Err(_) => thread::sleep(RETRY_INTERVAL),
        }
    }
}

fn taken(port: u16) -> TransportError {
    Breakdown::CouldNotStart(StartFailure::PortTaken(port)).into()
}

impl Drop for PortLease {
    fn drop(&mut self) {
        LEASED.update(|leased| leased.retain(|other| other.port != self.0));
    }
}
