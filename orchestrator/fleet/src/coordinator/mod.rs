//! The side that owns the data folder. It plays nothing itself.

mod roll;
mod shipment;

use std::sync::Arc;
use std::time::Duration;

use mazearena_league::dispatch::{Batch, Dispatcher, Fleet};
use mazearena_league::{Error, Result};
use mazearena_sandbox::HostFault;
use mazearena_text::BadInput;
use tokio::runtime::{Builder, Runtime};

use self::roll::Roll;
use self::shipment::Shipment;
use crate::connection::{Connection, Server};
use crate::wire;
use crate::wire::{Lane, Trouble, VERSION};

/// How long the end of a cycle waits for the server. A restart can leave two requests unanswered, for 10 s each.
const CLEAN_UP: Duration = Duration::from_secs(25);

/// Puts matches on the queue, and takes in their results.
pub struct Coordinator {
    runtime: Runtime,
    connection: Connection,
    roll: Arc<Roll>,
}

/// Makes the queue this version's, unless another version has work on it. Workers of other versions then leave.
async fn claim_queue(connection: &Connection) -> std::result::Result<Option<String>, Trouble> {
    let jobs = wire::shared_stream(&connection.jetstream, wire::jobs_config()).await?;
    let info = jobs.cached_info();
    match info
        .config
        .description
        .clone()
        .filter(|version| version != VERSION)
    {
        Some(other) if info.state.messages > 0 => return Ok(Some(other)),
        Some(_) => {
            _ = connection
                .jetstream
                .update_stream(wire::jobs_config())
                .await?
        }
        None => {}
    }
    Ok(None)
}

impl Coordinator {
    /// Fails at once if the server can't be used.
    pub fn connect(server: &Server) -> Result<Coordinator> {
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .map_err(|error| HostFault(error.to_string()))?;
        let connection = runtime.block_on(server.connect())?;
        let refusal = match runtime.block_on(claim_queue(&connection)) {
            Ok(other) => other.map(|other| {
                format!("the NATS server has work queued by {other}, and this is {VERSION}; let that finish first")
            }),
            Err(trouble) => Some(format!("can't set up the queue on the NATS server: {trouble}")),
        };
        refusal.map_or(Ok(()), |cause| Err(Error::Organiser(BadInput(cause))))?;
        let roll = Arc::new(Roll::default());
        runtime.spawn(roll.clone().keep(connection.clone()));
        Ok(Coordinator {
            runtime,
            connection,
            roll,
        })
    }
}

fn lane_name(lane: &str) -> String {
    wire::hash(lane)[..20].into()
}

impl Dispatcher for Coordinator {
    fn play(&self, lane: &str, batch: &dyn Batch) {
        self.runtime
            .block_on(Shipment::new(&self.connection, &self.roll, lane_name(lane), batch).run());
    }

    fn close(&self, lane: &str) {
        let jetstream = &self.connection.jetstream;
        let mut trouble = Trouble::from("it does not answer");
        let remove = || async {
            Lane::open(jetstream, &lane_name(lane))
                .await?
                .remove(jetstream)
                .await
        };
        let insist = async {
            while let Err(latest) = remove().await {
                trouble = latest;
                tokio::time::sleep(Duration::from_millis(500)).await;
            }
        };
        if self
            .runtime
            .block_on(async { tokio::time::timeout(CLEAN_UP, insist).await })
            .is_err()
        {
            tracing::warn!(
                "the event's bots could not be cleared from the NATS server, and will expire there: {trouble}"
            );
        }
    }

    fn fleet(&self) -> Fleet {
        self.roll.fleet()
    }
}
