//! Keeping the processes of one match to cores that it has claimed.
//!
//! Waking a process on another core costs several times as much as a switch on the same one. The
//! kernel does not see that a referee and its bots take turns, and wakes each on an idle core.

use super::cores::{AllowedCores, CoreClaim};
use crate::sandbox::{Place, Sandbox};

/// The calling thread and some sandboxes, kept to their cores. Dropping it frees only the thread.
pub(super) struct Gathering {
    /// What all of them could use before.
    allowed: AllowedCores,
    _claims: Vec<CoreClaim>,
}

impl Gathering {
    /// Brings `sandboxes` to the caller's core. If they `may_spin` and there are cores enough, each
    /// gets its own. It is `None` if every core has been claimed.
    pub fn new(sandboxes: &mut [&mut dyn Sandbox], may_spin: bool) -> Option<Gathering> {
        let allowed = AllowedCores::of_caller();
        let one_each = 1 + sandboxes.len();
        let mut claims = allowed.claim(if may_spin { one_each } else { 1 });
        let is_spinning = claims.len() == one_each;
        if !is_spinning {
            claims.truncate(1);
        }
        let (home, others) = claims.split_first()?;
        AllowedCores::only(home.core).give_to(None);
        for (index, sandbox) in sandboxes.iter_mut().enumerate() {
            sandbox.place(Place {
                cores: &[others.get(index).unwrap_or(home).core],
                is_spinning,
            });
        }
        Some(Gathering {
            allowed,
            _claims: claims,
        })
    }

    pub fn end(self, sandboxes: &mut [&mut dyn Sandbox]) {
        for sandbox in sandboxes {
            sandbox.place(Place {
                cores: &self.allowed.0,
                is_spinning: false,
            });
        }
    }
}

impl Drop for Gathering {
    fn drop(&mut self) {
        self.allowed.give_to(None);
    }
}
