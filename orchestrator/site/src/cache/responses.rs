//! The cache of responses about a whole event, such as its standings.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::body::Bytes;

use crate::error::ApiResult;
use crate::lock::lock;
use crate::response::JsonResponse;
use crate::store_watcher::StoreWatcher;

/// All that a cached response depends on, besides the contents of the store.
#[derive(PartialEq, Eq, Hash)]
pub struct ResponseKey {
    /// Such as `standings`.
    pub subject: &'static str,
    pub event: String,
    /// Whether it leaves out the matches that the show has not reached.
    pub hides_unshown: bool,
}

struct CachedResponse {
    store_revision: i64,
    /// When the work on it began.
    begun: Instant,
    bytes: Bytes,
}

/// It is locked while its response is worked out, so that others who want the same wait for it.
type Entry = Arc<Mutex<Option<CachedResponse>>>;

/// The latest response for each key.
#[derive(Default)]
pub struct ResponseCache(Mutex<HashMap<ResponseKey, Entry>>);

impl ResponseCache {
    /// The response for `key`. It is never older than the store as it was when the request
    /// `arrived`.
    pub fn get_or_compute<T>(
        &self,
        key: ResponseKey,
        store_watcher: &StoreWatcher,
        arrived: Instant,
        compute: impl FnOnce() -> ApiResult<JsonResponse<T>>,
    ) -> ApiResult<JsonResponse<T>> {
        let entry = lock(&self.0).entry(key).or_default().clone();
        let mut entry = lock(&entry);
        let begun = Instant::now();
        let store_revision = store_watcher.revision()?;
        if let Some(cached) = &*entry
            && (cached.store_revision == store_revision || cached.begun >= arrived)
        {
            return Ok(JsonResponse::from_bytes(cached.bytes.clone()));
        }
        let response = compute()?;
        *entry = Some(CachedResponse {
            store_revision,
            begun,
            bytes: response.bytes(),
        });
        Ok(response)
    }
}
