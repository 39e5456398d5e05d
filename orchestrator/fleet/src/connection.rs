//! An open connection to the NATS server.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use async_nats::connection::State;
use async_nats::jetstream::Context;
use async_nats::{ConnectError, ConnectOptions, Event, jetstream};

const PING_INTERVAL: Duration = Duration::from_secs(5);

/// A connection to the NATS server. It reconnects by itself after an outage.
#[derive(Clone)]
pub struct Connection {
    pub jetstream: Context,
    /// How many times it has connected.
    connects: Arc<AtomicU64>,
}

impl Connection {
    pub async fn open(url: &str, options: ConnectOptions) -> Result<Connection, ConnectError> {
        let connects = Arc::new(AtomicU64::new(0));
        let counter = connects.clone();
        let client = options
            .name("mazearena")
            .ping_interval(PING_INTERVAL)
            .event_callback(move |event| {
                note_event(event, &counter);
                async {}
            })
            .reconnect_delay_callback(reconnect_delay)
            .connect(url)
            .await?;
        Ok(Connection {
            jetstream: jetstream::new(client),
            connects,
        })
    }

    pub fn is_up(&self) -> bool {
        self.jetstream.client().connection_state() == State::Connected
    }

    /// A number that changes with each reconnection.
    pub fn epoch(&self) -> u64 {
        self.connects.load(Ordering::Relaxed)
    }

    /// Whether there has been no break since `epoch` was read.
    pub fn has_held_since(&self, epoch: u64) -> bool {
        self.is_up() && self.epoch() == epoch
    }
}

fn note_event(event: Event, connects: &AtomicU64) {
    match event {
        Event::Connected => {
            let earlier_connects = connects.fetch_add(1, Ordering::Relaxed);
            if earlier_connects > 0 {
                tracing::info!("the NATS server is back");
            }
        }
        Event::Disconnected => {
            tracing::warn!("the NATS server has gone; waiting for it, with nothing lost");
        }
        Event::ServerError(error) => tracing::warn!("the NATS server says: {error}"),
        _ => {}
    }
}

/// No delay before the first attempt, and then 100 ms more each time, up to a second.
fn reconnect_delay(attempt: usize) -> Duration {
    let failed_attempts = attempt.saturating_sub(1).min(10);
    Duration::from_millis(100 * failed_attempts as u64)
}
