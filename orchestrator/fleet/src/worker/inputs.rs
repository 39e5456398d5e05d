//! Fetches a job's bots and map by their hashes, checks them, and keeps them for later jobs.

use std::collections::VecDeque;
use std::io::Seek;
use std::sync::Arc;

use async_nats::jetstream::Context;
use async_nats::jetstream::object_store::{GetErrorKind, Object};
use mazearena_referee::bot::SnapshotStore;
use mazearena_referee::{MapGenerator, MatchSpec};
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::Mutex;
use tokio::time::timeout;

use crate::error::{FleetError, ServerError, host_fault};
use crate::messages::JobMap;
use crate::queue::LEASE;
use crate::{messages, namespace};

const KEPT_MAPS: usize = 16;
/// Enough for the largest bot, with a tar header for each of its files.
const MAX_OBJECT_BYTES: u64 = 5 << 28;
const BUFFER_BYTES: usize = 1 << 17;

/// The bots and maps that a worker has fetched.
pub(super) struct InputCache {
    jetstream: Context,
    snapshots: Arc<SnapshotStore>,
    /// The latest maps, newest first. Holding this lock also keeps two slots from fetching the
    /// same thing.
    maps: Mutex<VecDeque<CachedMap>>,
    generator: MapGenerator,
}

struct CachedMap {
    hash: String,
    map: Arc<Value>,
}

impl InputCache {
    pub fn new(jetstream: Context, snapshots: Arc<SnapshotStore>) -> InputCache {
        InputCache {
            jetstream,
            snapshots,
            maps: Mutex::default(),
            generator: MapGenerator::default(),
        }
    }

    /// Makes a job's spec playable here: its bots are put among the worker's snapshots, and it
    /// gets its whole map.
    ///
    /// Returns `None` if the server no longer has one of them, which means that the job is no
    /// longer wanted, or will be offered again.
    pub async fn resolve(
        &self,
        namespace: &str,
        spec: MatchSpec<JobMap>,
    ) -> Result<Option<MatchSpec>, FleetError> {
        let mut maps = self.maps.lock().await;
        for hash in spec.snapshot_hashes() {
            if self.snapshots.has(hash)? {
                continue;
            }
            let is_fetched = self.fetch_bot(namespace, hash).await?;
            if !is_fetched {
                return Ok(None);
            }
        }
        let map = match &spec.map {
            JobMap::Generated => Some(self.generator.map(spec.game, spec.seed, spec.bots.len())),
            JobMap::Stored { hash } => self.stored_map(&mut maps, namespace, hash).await?,
        };
        Ok(map.map(|map| spec.with_map(map)))
    }

    /// Adds a bot to the worker's snapshots. Returns false if the server does not have it.
    async fn fetch_bot(&self, namespace: &str, hash: &str) -> Result<bool, FleetError> {
        let file = tempfile::tempfile().map_err(host_fault)?;
        let mut download = tokio::fs::File::from_std(file);
        let Some(object) = self.find_object(namespace, hash).await? else {
            return Ok(false);
        };
        copy_object(object, &mut download).await?;

        let mut archive = download.into_std().await;
        archive.rewind().map_err(host_fault)?;
        let snapshots = self.snapshots.clone();
        let hash = hash.to_owned();
        let unpacking = tokio::task::spawn_blocking(move || snapshots.unpack(&hash, archive));
        unpacking.await.map_err(host_fault)??;
        Ok(true)
    }

    /// The map with this hash, from `maps` or else from the server, if either has it.
    async fn stored_map(
        &self,
        maps: &mut VecDeque<CachedMap>,
        namespace: &str,
        hash: &str,
    ) -> Result<Option<Arc<Value>>, FleetError> {
        if let Some(cached) = maps.iter().find(|cached| cached.hash == hash) {
            return Ok(Some(cached.map.clone()));
        }
        let Some(object) = self.find_object(namespace, hash).await? else {
            return Ok(None);
        };
        let mut text = Vec::new();
        copy_object(object, &mut text).await?;
        if messages::hash(&text) != hash {
            let message = format!("the map that came for {hash} has another hash");
            return Err(ServerError::new(message).into());
        }
        let map: Arc<Value> = serde_json::from_slice(&text).map_err(ServerError::new)?;
        maps.push_front(CachedMap {
            hash: hash.into(),
            map: map.clone(),
        });
        maps.truncate(KEPT_MAPS);
        Ok(Some(map))
    }

    async fn find_object(
        &self,
        namespace: &str,
        hash: &str,
    ) -> Result<Option<Object>, ServerError> {
        let bucket = namespace::bucket(namespace);
        let objects = self.jetstream.get_object_store(bucket).await?;
        match objects.get(hash).await {
            Ok(object) => Ok(Some(object)),
            Err(error) if error.kind() == GetErrorKind::NotFound => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}

/// Downloads an object. The time limit is on each read, so that a large object may take long but
/// a server that falls silent is noticed.
async fn copy_object(
    object: Object,
    out: &mut (impl AsyncWrite + Unpin),
) -> Result<(), FleetError> {
    let mut source = object.take(MAX_OBJECT_BYTES);
    let mut buffer = vec![0; BUFFER_BYTES];
    loop {
        let read = timeout(LEASE, source.read(&mut buffer)).await;
        let length = read.map_err(ServerError::from)?.map_err(ServerError::new)?;
        if length == 0 {
            out.flush().await.map_err(host_fault)?;
            return Ok(());
        }
        out.write_all(&buffer[..length]).await.map_err(host_fault)?;
    }
}
