//! Fetches a job's bots and map by their hashes, checks them, and keeps them.

use std::collections::VecDeque;
use std::io::Seek;
use std::sync::Arc;

use async_nats::jetstream::Context;
use async_nats::jetstream::object_store::GetErrorKind;
use mazearena_referee::MatchSpec;
use mazearena_referee::rules::Rules;
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::Mutex;

use super::Shift;
use crate::wire;
use crate::wire::{Job, LEASE, Trouble};

const KEPT_MAPS: usize = 16;
/// Room for the largest bot, with a tar header for each of its files.
const MAX_OBJECT: u64 = 5 << 28;

#[derive(Default)]
pub(super) struct Supplies {
    /// The latest maps, by hash. Holding this lock also keeps two slots from fetching the same thing.
    maps: Mutex<VecDeque<(String, Arc<Value>)>>,
}

/// False if the object is not there, which means that its job is no longer wanted, or will be offered again.
async fn fetch(
    jetstream: &Context,
    lane: &str,
    hash: &str,
    out: &mut (impl AsyncWrite + Unpin),
) -> Result<bool, Trouble> {
    let objects = jetstream.get_object_store(wire::bucket(lane)).await?;
    let mut object = match objects.get(hash).await {
        Err(error) if error.kind() == GetErrorKind::NotFound => return Ok(false),
        object => object?.take(MAX_OBJECT),
    };
    let mut buffer = vec![0; 1 << 17];
    loop {
        match tokio::time::timeout(LEASE, object.read(&mut buffer)).await?? {
            0 => return Ok(out.flush().await.map(|()| true)?),
            length => out.write_all(&buffer[..length]).await?,
        }
    }
}

impl Supplies {
    /// The job's spec, with its bots on the worker's snapshots, or `None` if the server no longer has them.
    pub async fn spec(&self, shift: &Arc<Shift>, job: &Job) -> Result<Option<MatchSpec>, Trouble> {
        let jetstream = &shift.connection.jetstream;
        let game = mazearena_games::find(&job.game)?;
        let rules = Rules::read(game, &job.rules)
            .and_then(|rules| rules.check_host().map(|()| rules))
            .map_err(|error| error.message)?;
        if let Some(tool) = job.bots.iter().find_map(|bot| bot.missing_tool(&rules)) {
            return Err(format!("`{tool}` is not installed on the worker").into());
        }
        let mut maps = self.maps.lock().await;
        for hash in job.bots.iter().filter_map(|bot| bot.hash.clone()) {
            if !shift.worker.snapshots.has(&hash)? {
                let mut archive = tokio::fs::File::from_std(tempfile::tempfile()?);
                if !fetch(jetstream, &job.lane, &hash, &mut archive).await? {
                    return Ok(None);
                }
                let mut archive = archive.into_std().await;
                let shift = shift.clone();
                archive.rewind()?;
                tokio::task::spawn_blocking(move || shift.worker.snapshots.unpack(&hash, archive))
                    .await??;
            }
        }
        let map = match (
            &job.map,
            maps.iter().find(|(hash, _)| Some(hash) == job.map.as_ref()),
        ) {
            (None, _) => Arc::new(game.generate_map(job.seed, job.bots.len())),
            (_, Some((_, map))) => map.clone(),
            (Some(hash), None) => {
                let mut text = Vec::new();
                if !fetch(jetstream, &job.lane, hash, &mut text).await? {
                    return Ok(None);
                }
                if wire::hash(&text) != *hash {
                    return Err(format!("the map that came for {hash} has another hash").into());
                }
                maps.truncate(KEPT_MAPS - 1);
                maps.push_front((hash.clone(), serde_json::from_slice(&text)?));
                maps[0].1.clone()
            }
        };
        Ok(Some(MatchSpec {
            game,
            rules,
            map,
            seed: job.seed,
            bots: job.bots.clone(),
        }))
    }
}
