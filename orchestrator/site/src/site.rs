//! The state of the site.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use mazearena_league::live::Feed;
use mazearena_league::store::{Audience, Store};
use mazearena_league::{Arena, Reloader, Result};
use mazearena_sandbox::Host;
use tokio::sync::Semaphore;

use crate::cache::{RecordingCache, ResponseCache};
use crate::counters::Counters;
use crate::error::{ApiError, ApiResult};
use crate::job_limiter::JobLimiter;
use crate::lock::lock;
use crate::show::{Show, ShowCommand, ShowPhase};
use crate::store_watcher::StoreWatcher;
use crate::subscriptions::{Subscriptions, Topic};

/// How many requests may read the store at once. It bounds the memory and the cores that they take.
const MAX_READERS: usize = 3;

/// The state that every request shares.
pub struct Site {
    pub(crate) host: Arc<Host>,
    pub(crate) arena: Arc<Arena>,
    /// By id. The store may hold other events, which can be read but take no uploads and have no
    /// show.
    pub(crate) served_events: BTreeMap<String, ServedEvent>,
    pub(crate) store_watcher: StoreWatcher,
    pub(crate) reader_permits: Arc<Semaphore>,
    pub(crate) response_cache: ResponseCache,
    pub(crate) recording_cache: RecordingCache,
    pub(crate) subscriptions: Arc<Subscriptions>,
    pub(crate) job_limiter: JobLimiter,
    pub(crate) counters: Counters,
}

/// An event whose file the daemon was started with.
pub struct ServedEvent {
    pub reloader: Arc<Reloader>,
    pub show: Mutex<Show>,
}

impl Site {
    /// A site that serves the event of each of `reloaders`.
    pub fn new(host: Arc<Host>, arena: Arc<Arena>, reloaders: &[Arc<Reloader>]) -> Result<Site> {
        arena.live_matches.turn_on();
        let mut served_events = BTreeMap::new();
        for reloader in reloaders {
            let id = reloader.current().id.clone();
            let served = ServedEvent {
                reloader: reloader.clone(),
                show: Mutex::new(Show::new(&id)),
            };
            served_events.insert(id, served);
        }
        let store_watcher = StoreWatcher::new(arena.store()?);
        Ok(Site {
            host,
            arena,
            served_events,
            store_watcher,
            reader_permits: Arc::new(Semaphore::new(MAX_READERS)),
            response_cache: ResponseCache::default(),
            recording_cache: RecordingCache::default(),
            subscriptions: Arc::default(),
            job_limiter: JobLimiter::default(),
            counters: Counters::default(),
        })
    }

    /// Gives a command to an event's show. It does nothing if the event is not served.
    pub fn command_show(&self, event: &str, command: ShowCommand) -> Result<()> {
        let Some(served) = self.served_events.get(event) else {
            return Ok(());
        };
        let mut show = lock(&served.show);
        show.apply(&self.projector_store()?, command)
    }

    /// Where an event's show has got to.
    pub fn show_phase(&self, event: &str) -> Option<ShowPhase> {
        let served = self.served_events.get(event)?;
        Some(lock(&served.show).state().phase)
    }

    /// Whether any screen is following an event's show.
    pub fn show_has_spectators(&self, event: &str) -> bool {
        let topic = Topic::Show(event.into());
        self.subscriptions.has_subscriber(&topic)
    }

    pub(crate) fn served_event(&self, id: &str) -> ApiResult<&ServedEvent> {
        self.served_events
            .get(id)
            .ok_or_else(|| ApiError::not_found("event being served"))
    }

    /// Opens a connection to the store that sees only the matches that a show has reached.
    pub(crate) fn projector_store(&self) -> Result<Store> {
        Ok(self.arena.store()?.seen_by(Audience::Projector))
    }

    /// The matches being played, less those of staged events.
    pub(crate) fn public_feeds(&self) -> Vec<Arc<Feed>> {
        let mut feeds = self.arena.live_matches.feeds();
        feeds.retain(|feed| self.is_played_in_public(&feed.id.event));
        feeds
    }

    fn is_played_in_public(&self, event: &str) -> bool {
        self.served_events
            .get(event)
            .is_some_and(|served| !served.reloader.current().is_staged)
    }
}
