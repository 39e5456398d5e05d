//! The coordinator's use of a namespace's object store: bots and maps go in, and large logs come
//! out.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Seek;
use std::time::Duration;

use async_nats::jetstream::object_store::{GetErrorKind, InfoErrorKind, ObjectStore};
use mazearena_referee::bot::SnapshotStore;
use mazearena_sandbox::HostFault;
use tokio::io::AsyncReadExt;
use tokio::time::timeout;

use super::pending::PendingJob;
use crate::error::{FleetError, ServerError, host_fault};
use crate::messages::JobMap;
use crate::queue::LEASE;

const MAX_LOG_BYTES: u64 = 1 << 30;
const LOG_TIMEOUT: Duration = LEASE.saturating_mul(6);

/// Puts the bots and maps that jobs need among a namespace's objects.
pub(super) struct InputUploader<'a> {
    objects: &'a ObjectStore,
    snapshots: &'a SnapshotStore,
    /// The hashes of the objects that are known to be on the server.
    present: BTreeSet<String>,
}

impl<'a> InputUploader<'a> {
    pub fn new(objects: &'a ObjectStore, snapshots: &'a SnapshotStore) -> InputUploader<'a> {
        InputUploader {
            objects,
            snapshots,
            present: BTreeSet::new(),
        }
    }

    /// Uploads those of a job's bots and map that the server does not have.
    pub async fn upload_for(&mut self, job: &PendingJob) -> Result<(), FleetError> {
        let spec = &job.request.spec;
        for hash in spec.snapshot_hashes() {
            if !self.is_on_server(hash).await? {
                self.put_bot(hash, job).await?;
            }
            self.present.insert(hash.clone());
        }
        if let JobMap::Stored { hash } = &job.map {
            if !self.is_on_server(hash).await? {
                self.put_map(hash, &spec.map.to_string()).await?;
            }
            self.present.insert(hash.clone());
        }
        Ok(())
    }

    async fn is_on_server(&self, hash: &str) -> Result<bool, ServerError> {
        if self.present.contains(hash) {
            return Ok(true);
        }
        match self.objects.info(hash).await {
            Ok(_) => Ok(true),
            Err(error) if error.kind() == InfoErrorKind::NotFound => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    async fn put_map(&self, hash: &str, text: &str) -> Result<(), ServerError> {
        self.objects.put(hash, &mut text.as_bytes()).await?;
        Ok(())
    }

    async fn put_bot(&self, hash: &str, job: &PendingJob) -> Result<(), FleetError> {
        let mut archive = tokio::fs::File::from_std(self.pack(hash)?);
        if let Err(error) = self.objects.put(hash, &mut archive).await {
            let message = format!(
                "a bot of {} can't be put on the server, whose store may be full: {error}",
                job.request.id
            );
            return Err(ServerError::new(message).into());
        }
        Ok(())
    }

    /// A temporary file with a snapshot's archive, ready to be read.
    fn pack(&self, hash: &str) -> Result<File, HostFault> {
        let mut archive = tempfile::tempfile().map_err(host_fault)?;
        self.snapshots.pack(hash, ".", &mut archive)?;
        archive.rewind().map_err(host_fault)?;
        Ok(archive)
    }
}

/// Downloads a log and removes it from the server. Returns `None` if it is not there.
pub(super) async fn take_log(
    objects: &ObjectStore,
    name: &str,
) -> Result<Option<Vec<u8>>, ServerError> {
    let object = match objects.get(name).await {
        Ok(object) => object,
        Err(error) if error.kind() == GetErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(error.into()),
    };
    let mut log = Vec::new();
    timeout(
        LOG_TIMEOUT,
        object.take(MAX_LOG_BYTES).read_to_end(&mut log),
    )
    .await?
    .map_err(ServerError::new)?;
    // A removal that fails may be half done, so this could be the only copy. What remains goes
    // with the bucket.
    _ = objects.delete(name).await;
    Ok(Some(log))
}
