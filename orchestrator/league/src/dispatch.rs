//! The interface through which an arena has its matches played elsewhere.

use mazearena_referee::bot::SnapshotStore;
use mazearena_referee::{MatchSpec, PlayedMatch};
use mazearena_text::BadInput;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::match_id::MatchId;

/// Has matches played on other machines.
pub trait Dispatcher: Send + Sync {
    /// Returns once every match of `batch` is delivered or set aside, or the batch is no longer
    /// wanted. It waits out any failure. `event_key` names the queue: it is the same for one event
    /// of one data folder, from run to run, and for nothing else.
    fn play(&self, event_key: &str, batch: &dyn Batch);

    /// The lane's cycle has ended, so nothing of it need be kept.
    fn close(&self, event_key: &str);

    /// The workers as they are now.
    fn fleet(&self) -> FleetStatus;
}

/// Matches that can all be played at once, numbered from 0.
pub trait Batch {
    /// How many matches there are.
    fn size(&self) -> usize;

    /// The match that has the number `index`.
    fn request(&self, index: usize) -> MatchRequest;

    /// Where the bots' snapshots are.
    fn snapshots(&self) -> &SnapshotStore;

    /// Hands over a match whose log has been verified against its spec.
    fn deliver(&self, index: usize, played: PlayedMatch, log: Vec<u8>, worker: String);

    /// Gives up on a match. It is stored as void, with `cause`.
    fn set_aside(&self, index: usize, cause: &str);

    /// Stops the batch, because its game has failed.
    fn fail(&self, cause: BadInput);

    /// Whether a ruling or a failure has overtaken the batch.
    fn is_abandoned(&self) -> bool;

    /// Whether the process is stopping. The same batch is then wanted at its next start.
    fn is_stopping(&self) -> bool;
}

/// A match that a dispatcher is to have played.
pub struct MatchRequest {
    pub id: MatchId,
    pub spec: MatchSpec,
    /// Whether its map came from a file, and so can't be generated from its seed.
    pub has_map_file: bool,
}

/// The workers, and what is waiting for them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "Fleet")]
pub struct FleetStatus {
    /// This data folder's matches that can be played now and have no result yet.
    pub queued: u64,
    pub workers: Vec<WorkerStatus>,
}

/// One worker. Its counts are for every coordinator that it serves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct WorkerStatus {
    pub name: String,
    /// How many matches it can play at once.
    pub slots: u32,
    /// How many it is playing.
    pub busy: u64,
    /// How many it has played since it started.
    pub played: u64,
}
