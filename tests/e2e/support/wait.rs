//! Waiting for something that another process will do.

use std::thread;
use std::time::{Duration, Instant};

/// How long a wait may last. It only keeps a failure from hanging, and some waits are for a whole
/// event on a crowded machine.
pub const TIMEOUT: Duration = Duration::from_secs(240);
const SHORTEST_PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(200);

/// Calls `find` until it finds something, and returns that.
#[track_caller]
pub fn eventually<T>(what: &str, mut find: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = find() {
            return found;
        }
        let waited = began.elapsed();
        assert!(waited < TIMEOUT, "gave up waiting for {what}");
        // A look may start a process or read all of /proc, so a long wait looks less often.
        thread::sleep((waited / 10).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    eventually(what, || is_so().then_some(()));
}
