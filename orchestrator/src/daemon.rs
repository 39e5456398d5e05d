//! The daemon. Each event has a task that watches its files and one that plays its cycles. Matches
//! run on threads of their own, so nothing here is ever on a bot's clock.

use std::net::TcpListener;
use std::sync::Arc;

use anyhow::Result;
use mazearena_league::event::{Event, MAX_TEAMS};
use mazearena_league::{Arena, CycleScheduler, Reloader};
use mazearena_site::{BasePath, Site};
use tokio::task::{JoinError, JoinSet};

/// The listener, and what tokio keeps open for its events and for signals.
const OWN_DESCRIPTORS: usize = 7;
/// A scheduler's connection to the store.
const DESCRIPTORS_PER_EVENT: usize = 2;
/// Every team may have an upload waiting, and requests and events need threads beside those.
const MAX_BLOCKING_THREADS: usize = MAX_TEAMS + 512;

/// A daemon that has not started yet.
pub struct Daemon {
    arena: Arc<Arena>,
    reloaders: Vec<Arc<Reloader>>,
    pub site: Arc<Site>,
}

impl Daemon {
    /// Enters `events` in the arena's store.
    pub fn new(arena: Arena, events: Vec<Event>, base_path: BasePath) -> Result<Daemon> {
        arena.register(&events)?;
        let descriptors = arena.host.descriptors();
        descriptors.set_aside(OWN_DESCRIPTORS + events.len() * DESCRIPTORS_PER_EVENT);
        let arena = Arc::new(arena);
        let reloaders: Vec<_> = events
            .into_iter()
            .map(|event| Arc::new(Reloader::new(arena.clone(), event)))
            .collect();
        let site = Arc::new(Site::new(arena.clone(), &reloaders, base_path)?);
        Ok(Daemon {
            arena,
            reloaders,
            site,
        })
    }

    /// Serves until `work` is done, or until SIGTERM or Ctrl-C, which gives `None`. `work` begins
    /// once the daemon is up.
    pub fn run<T>(
        self,
        listener: TcpListener,
        work: impl Future<Output = Result<T>>,
    ) -> Result<Option<T>> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(MAX_BLOCKING_THREADS)
            .build()?;
        runtime.block_on(async {
            let stop = stop_signal()?;
            let mut schedulers = self.start_schedulers()?;
            let mut services = self.start_services(listener)?;
            let result = tokio::select! {
                done = work => done.map(Some),
                () = stop => Ok(None),
                // No task ends unless it has failed.
                Some(ended) = services.join_next() => failure_of(ended),
                Some(ended) = schedulers.join_next() => failure_of(ended),
            };
            self.arena.cancellation.cancel();
            services.shutdown().await;
            // They stop their matches, and store what has been played.
            schedulers.join_all().await;
            result
        })
    }

    fn start_schedulers(&self) -> Result<JoinSet<Result<()>>> {
        let mut schedulers = JoinSet::new();
        for reloader in &self.reloaders {
            let scheduler = CycleScheduler::new(self.arena.clone(), reloader.clone())?;
            schedulers.spawn(async { Ok(scheduler.run().await?) });
        }
        Ok(schedulers)
    }

    /// Starts the tasks that can be cut off at any moment.
    fn start_services(&self, listener: TcpListener) -> Result<JoinSet<Result<()>>> {
        let mut services = JoinSet::new();
        for reloader in &self.reloaders {
            let watch = reloader.clone().watch();
            services.spawn(async { Ok(watch.await?) });
        }
        listener.set_nonblocking(true)?;
        // The standard library's queue is too short for a class that arrives at once.
        socket2::SockRef::from(&listener).listen(1024)?;
        let listener = tokio::net::TcpListener::from_std(listener)?;
        services.spawn(mazearena_site::serve(self.site.clone(), listener));
        services.spawn(mazearena_site::notify_spectators(self.site.clone()));
        Ok(services)
    }
}

/// The error of a task that has ended, or its panic.
fn failure_of<T>(ended: Result<Result<()>, JoinError>) -> Result<Option<T>> {
    ended??;
    Ok(None)
}

#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}
