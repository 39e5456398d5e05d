//! The state of the site.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use mazearena_league::live::Feed;
use mazearena_league::store::{Audience, Store};
use mazearena_league::{Arena, Reloader, Result};
use tokio::sync::Semaphore;

use crate::base_path::BasePath;
use crate::cache::{RecentAnswers, RecordingCache, ResponseCache};
use crate::counters::Counters;
use crate::error::{ApiError, ApiResult};
use crate::job_limiter::JobLimiter;
use crate::learn::ExampleCache;
use crate::lock::lock;
use crate::show::{Show, ShowCommand, ShowPhase};
use crate::store_watcher::StoreWatcher;
use crate::subscriptions::{Subscriptions, Topic};

/// How many requests may read the store at once. It bounds the memory and the cores that they take.
const MAX_READERS: usize = 3;
const MAX_CONNECTIONS: usize = 2000;
/// So many are served, however low the limit on descriptors.
const MIN_CONNECTIONS: usize = 6;
/// A request may use the store for two audiences, with a descriptor for each database and its log.
const DESCRIPTORS_PER_REQUEST: usize = 4;
/// The stores of the site's own watchers, a connection that waits for a place, and the file of an
/// upload while a piece of it is written.
const OWN_DESCRIPTORS: usize = 6;

/// The state that every request shares.
pub struct Site {
    pub(crate) arena: Arc<Arena>,
    pub(crate) base_path: BasePath,
    /// By id. The store may hold other events, which can be read but take no uploads and have no
    /// show.
    pub(crate) served_events: BTreeMap<String, ServedEvent>,
    pub(crate) store_watcher: StoreWatcher,
    /// For each request that has the store open, but for the organiser's writes.
    pub(crate) reader_permits: Arc<Semaphore>,
    /// For those, so that they do not queue behind the readers.
    pub(crate) organiser_permit: Arc<Semaphore>,
    pub(crate) max_connections: usize,
    pub(crate) response_cache: ResponseCache,
    pub(crate) recording_cache: RecordingCache,
    pub(crate) recent_answers: RecentAnswers,
    pub(crate) subscriptions: Arc<Subscriptions>,
    pub(crate) job_limiter: JobLimiter,
    pub(crate) counters: Counters,
}

/// An event whose file the daemon was started with.
pub struct ServedEvent {
    pub reloader: Arc<Reloader>,
    pub show: Mutex<Show>,
    pub example: Arc<ExampleCache>,
}

impl Site {
    /// A site that serves the event of each of `reloaders`. It takes a share of the descriptors
    /// that are left, so it is to be made last.
    pub fn new(
        arena: Arc<Arena>,
        reloaders: &[Arc<Reloader>],
        base_path: BasePath,
    ) -> Result<Site> {
        arena.live_matches.turn_on();
        let mut served_events = BTreeMap::new();
        for reloader in reloaders {
            let id = reloader.current().id.clone();
            let served = ServedEvent {
                reloader: reloader.clone(),
                show: Mutex::new(Show::new(&id)),
                example: Arc::default(),
            };
            served_events.insert(id, served);
        }
        let store_watcher = StoreWatcher::new(arena.store()?);
        let descriptors = arena.host.descriptors();
        let readers = if descriptors.is_tight() {
            1
        } else {
            MAX_READERS
        };
        descriptors.set_aside(OWN_DESCRIPTORS + (readers + 1) * DESCRIPTORS_PER_REQUEST);
        Ok(Site {
            max_connections: descriptors.set_aside_half(MIN_CONNECTIONS, MAX_CONNECTIONS),
            arena,
            base_path,
            served_events,
            store_watcher,
            reader_permits: Arc::new(Semaphore::new(readers)),
            organiser_permit: Arc::new(Semaphore::new(1)),
            response_cache: ResponseCache::default(),
            recording_cache: RecordingCache::default(),
            recent_answers: RecentAnswers::default(),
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
        show.apply(&self.arena.store()?, command, None)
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

    /// Whether only a served event's teams and the organiser may see its results.
    pub(crate) fn is_private(&self, event: &str) -> bool {
        let served = self.served_events.get(event);
        served.is_some_and(|served| served.reloader.current().is_private)
    }

    /// The matches being played, less those of staged and private events.
    pub(crate) fn public_feeds(&self) -> Vec<Arc<Feed>> {
        let mut feeds = self.arena.live_matches.feeds();
        feeds.retain(|feed| self.is_played_in_public(&feed.id.event));
        feeds
    }

    fn is_played_in_public(&self, event: &str) -> bool {
        let served = self.served_events.get(event);
        let is_staged = served.is_none_or(|served| served.reloader.current().is_staged);
        !is_staged && !self.is_private(event)
    }
}
