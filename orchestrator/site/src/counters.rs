//! The counts that `/metrics` reports and the store does not hold.

use std::sync::atomic::{AtomicU64, Ordering};

use axum::http::StatusCode;

/// The first digit of the highest statuses, which are the server's errors.
pub const LAST_STATUS_CLASS: usize = 5;

/// A count that any thread can add to.
#[derive(Default)]
pub struct Counter(AtomicU64);

impl Counter {
    fn increment(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    pub fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}

/// Counts of what has happened since the daemon started.
#[derive(Default)]
pub struct Counters {
    /// Indexed by the first digit of the status.
    pub responses_by_class: [Counter; LAST_STATUS_CLASS + 1],
    pub accepted_uploads: Counter,
    pub refused_uploads: Counter,
}

impl Counters {
    pub fn count_response(&self, status: StatusCode) {
        let class = usize::from(status.as_u16() / 100).min(LAST_STATUS_CLASS);
        self.responses_by_class[class].increment();
    }

    pub fn count_upload(&self, is_accepted: bool) {
        if is_accepted {
            self.accepted_uploads.increment();
        } else {
            self.refused_uploads.increment();
        }
    }
}
