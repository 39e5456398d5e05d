//! Noticing that the store has changed.

use std::sync::Mutex;

use mazearena_league::Result;
use mazearena_league::store::Store;

use crate::lock::lock;

/// A connection to the store that never writes, and so notices every write.
pub struct StoreWatcher(Mutex<Store>);

impl StoreWatcher {
    pub fn new(store: Store) -> StoreWatcher {
        StoreWatcher(Mutex::new(store))
    }

    /// A number that changes with the store.
    pub fn revision(&self) -> Result<i64> {
        lock(&self.0).revision()
    }
}
