//! The open connections, and which of them gives way when there is no room for another.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};

use crate::lock::lock;

/// How soon another connection is chosen, if none could give way or the chosen one has not gone.
const RETRY_INTERVAL: Duration = Duration::from_millis(10);

/// What a connection is doing. Those that come first here give way first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    /// It has sent no request since its last answer.
    Idle,
    /// It follows the event stream, to which a browser connects again by itself.
    Streaming,
    /// It waits for an answer. An upload that does so has been stored.
    Waiting,
    /// An upload is arriving on it. A team has only one at a time.
    Uploading,
}

impl Activity {
    /// How long a connection is left alone once it has begun this.
    fn grace(self) -> Duration {
        match self {
            Activity::Idle => Duration::from_millis(250),
            Activity::Streaming => Duration::from_millis(20),
            Activity::Waiting => Duration::from_secs(5),
            Activity::Uploading => Duration::MAX,
        }
    }
}

struct ConnectionState {
    activity: Activity,
    since: Instant,
    close_request: Arc<Notify>,
}

#[derive(Default)]
struct OpenConnections {
    by_number: HashMap<u64, ConnectionState>,
    next_number: u64,
}

/// Every open connection.
pub struct Connections {
    places: Arc<Semaphore>,
    open: Arc<Mutex<OpenConnections>>,
}

impl Connections {
    pub fn new(places: usize) -> Connections {
        Connections {
            places: Arc::new(Semaphore::new(places)),
            open: Arc::default(),
        }
    }

    /// Finds a place for a new connection. If there is none, another is asked to close.
    pub async fn admit(&self) -> Place {
        loop {
            if self.places.available_permits() == 0 {
                self.close_least_needed(Instant::now());
            }
            let waiting = self.places.clone().acquire_owned();
            if let Ok(Ok(permit)) = tokio::time::timeout(RETRY_INTERVAL, waiting).await {
                return self.register(permit);
            }
        }
    }

    fn close_least_needed(&self, now: Instant) {
        let open = lock(&self.open);
        let least_needed = open
            .by_number
            .values()
            .filter(|state| now - state.since >= state.activity.grace())
            .min_by_key(|state| (state.activity, state.since));
        if let Some(state) = least_needed {
            state.close_request.notify_one();
        }
    }

    fn register(&self, permit: OwnedSemaphorePermit) -> Place {
        let close_request = Arc::new(Notify::new());
        let mut open = lock(&self.open);
        let number = open.next_number;
        open.next_number += 1;
        let state = ConnectionState {
            activity: Activity::Idle,
            since: Instant::now(),
            close_request: close_request.clone(),
        };
        open.by_number.insert(number, state);
        Place {
            connection: Connection {
                open: self.open.clone(),
                number,
            },
            close_request,
            _permit: permit,
        }
    }
}

/// One connection's place among them, which is free again when this is dropped.
pub struct Place {
    pub connection: Connection,
    close_request: Arc<Notify>,
    _permit: OwnedSemaphorePermit,
}

impl Place {
    /// Returns when the connection must give way.
    pub async fn is_wanted_back(&self) {
        self.close_request.notified().await;
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let Connection { open, number } = &self.connection;
        lock(open).by_number.remove(number);
    }
}

/// The connection that a request came on. It is among the request's extensions.
#[derive(Clone)]
pub struct Connection {
    open: Arc<Mutex<OpenConnections>>,
    number: u64,
}

impl Connection {
    pub fn begin(&self, activity: Activity) {
        if let Some(state) = lock(&self.open).by_number.get_mut(&self.number) {
            state.activity = activity;
            state.since = Instant::now();
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn the_idle_give_way_first_and_an_arriving_upload_never() {
        use Activity::*;
        let connections = Connections::new(4);
        let mut places = Vec::new();
        for activity in [Uploading, Waiting, Streaming, Idle] {
            let permit = connections.places.clone().try_acquire_owned().unwrap();
            places.push(connections.register(permit));
            places.last().unwrap().connection.begin(activity);
        }
        let much_later = Instant::now() + Duration::from_secs(3600);
        while let Some(last) = places.pop() {
            connections.close_least_needed(much_later);
            let is_closed = last.is_wanted_back().now_or_never().is_some();
            assert_eq!(is_closed, !places.is_empty());
        }
    }
}
