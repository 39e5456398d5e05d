//! Asking work to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// How soon a sleeper notices a request.
const LOOK_INTERVAL: Duration = Duration::from_millis(100);

/// A request to stop, shared by whoever may make it and the work that heeds it. Clones share one
/// request. Matches and builds look at it several times a second.
#[derive(Clone, Debug, Default)]
pub struct Cancellation {
    is_requested: Arc<AtomicBool>,
    parent: Option<Arc<Cancellation>>,
}

impl Cancellation {
    /// One for a part of the work, which can also be stopped by itself.
    pub fn child(&self) -> Cancellation {
        Cancellation {
            is_requested: Arc::default(),
            parent: Some(Arc::new(self.clone())),
        }
    }

    /// Asks all work that was given this to stop.
    pub fn cancel(&self) {
        self.is_requested.store(true, Ordering::Relaxed);
    }

    /// Sleeps for about `time`, or until the work is asked to stop.
    pub fn sleep(&self, time: Duration) {
        let began = Instant::now();
        while began.elapsed() < time && !self.is_cancelled() {
            std::thread::sleep(LOOK_INTERVAL);
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_requested.load(Ordering::Relaxed)
            || self
                .parent
                .as_deref()
                .is_some_and(Cancellation::is_cancelled)
    }
}
