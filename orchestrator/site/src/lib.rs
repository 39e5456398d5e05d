//! The site and its API. It reads the store and copies of live logs, so no visitor is ever on a bot's clock.

mod api;
mod assets;
mod cache;
mod call;
mod hub;
mod metrics;
mod routes;
mod server;
mod show;
mod workshop;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mazearena_league::live::Feed;
use mazearena_league::store::{Audience, Store};
use mazearena_league::{Arena, Reloader};
use mazearena_sandbox::Host;

use self::cache::{Answers, Films};
use self::hub::Hub;
pub use self::hub::broadcast;
use self::metrics::Counters;
pub use self::server::serve;
use self::show::Show;
pub use self::show::{Direction, Phase};
use self::workshop::Workshop;

/// What every request shares.
pub struct Site {
    host: Arc<Host>,
    arena: Arc<Arena>,
    /// By id. The store may hold other events, which can be read but take no uploads and have no show.
    served: BTreeMap<String, Served>,
    /// A connection that never writes, and so notices every write.
    lookout: Mutex<Store>,
    answers: Answers,
    films: Films,
    hub: Hub,
    workshop: Workshop,
    counters: Counters,
}

struct Served {
    reloader: Arc<Reloader>,
    show: Mutex<Show>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Site {
    pub fn new(
        host: Arc<Host>,
        arena: Arc<Arena>,
        reloaders: &[Arc<Reloader>],
    ) -> mazearena_league::Result<Site> {
        arena.live_matches.turn_on();
        let served = reloaders.iter().map(|reloader| {
            let id = reloader.current().id.clone();
            (
                id.clone(),
                Served {
                    reloader: reloader.clone(),
                    show: Mutex::new(Show::new(&id)),
                },
            )
        });
        Ok(Site {
            lookout: Mutex::new(arena.store()?),
            host,
            arena,
            served: served.collect(),
            answers: Answers::default(),
            films: Films::default(),
            hub: Hub::default(),
            workshop: Workshop::default(),
            counters: Counters::default(),
        })
    }

    /// A number that changes with the store.
    fn revision(&self) -> mazearena_league::Result<i64> {
        lock(&self.lookout).revision()
    }

    fn room(&self) -> mazearena_league::Result<Store> {
        Ok(self.arena.store()?.seen_by(Audience::Projector))
    }

    /// The matches being played, less those of staged events.
    fn public_feeds(&self) -> Vec<Arc<Feed>> {
        let is_open = |feed: &Arc<Feed>| {
            self.served
                .get(&feed.id.event)
                .is_some_and(|served| !served.reloader.current().is_staged)
        };
        self.arena
            .live_matches
            .feeds()
            .into_iter()
            .filter(is_open)
            .collect()
    }

    /// Gives a direction to the show of an event that is served.
    pub fn direct(&self, event: &str, direction: Direction) -> mazearena_league::Result<()> {
        self.served.get(event).map_or(Ok(()), |served| {
            lock(&served.show).direct(&self.room()?, direction)
        })
    }

    /// Where an event's show has got to.
    pub fn phase(&self, event: &str) -> Option<Phase> {
        self.served
            .get(event)
            .map(|served| lock(&served.show).scene().phase)
    }

    /// Whether any screen is following an event's show.
    pub fn has_audience(&self, event: &str) -> bool {
        self.hub.is_followed(&hub::Topic::Show(event.into()))
    }
}
