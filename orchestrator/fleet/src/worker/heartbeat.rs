//! Tells the coordinators that this worker is there.

use std::sync::atomic::Ordering;
use std::time::SystemTime;

use mazearena_league::dispatch::WorkerStatus;

use super::state::WorkerState;
use crate::messages::{HEARTBEAT_INTERVAL, HEARTBEAT_SUBJECT, Heartbeat, VERSION, hash};

pub(super) async fn send_forever(worker: &WorkerState) {
    let process = std::process::id();
    let started = SystemTime::now();
    let instance = hash(format!("{} {process} {started:?}", worker.name));
    loop {
        // Heartbeats that piled up in an outage would be out of date when they arrived.
        if worker.connection.is_up() {
            send(worker, &instance).await;
        }
        tokio::time::sleep(HEARTBEAT_INTERVAL).await;
    }
}

async fn send(worker: &WorkerState, instance: &str) {
    let heartbeat = Heartbeat {
        version: VERSION.into(),
        instance: instance.into(),
        status: WorkerStatus {
            name: worker.name.clone(),
            slots: worker.slots,
            busy: worker.busy.load(Ordering::Relaxed),
            played: worker.played.load(Ordering::Relaxed),
        },
    };
    let payload = serde_json::to_vec(&heartbeat).unwrap_or_default();
    let client = worker.connection.jetstream.client();
    _ = client.publish(HEARTBEAT_SUBJECT, payload.into()).await;
}
