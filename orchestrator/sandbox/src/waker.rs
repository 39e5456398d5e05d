//! Waking a reactor.

use std::sync::Arc;

/// A function that wakes a reactor, from any thread.
pub type Waker = Arc<dyn Fn() + Send + Sync>;
