//! The daemon. Each event has a task that watches its files and one that plays its cycles. Matches run on threads of
//! their own, so nothing here is ever on a bot's clock.

use std::net::TcpListener;
use std::sync::Arc;

use anyhow::Result;
use mazearena_league::event::Event;
use mazearena_league::{Arena, CycleScheduler, Reloader};
use mazearena_sandbox::Host;
use mazearena_site::Site;
use tokio::task::JoinSet;

/// A daemon that has not started yet.
pub struct Daemon {
    arena: Arc<Arena>,
    reloaders: Vec<Arc<Reloader>>,
    pub site: Arc<Site>,
}

impl Daemon {
    /// Enters `events` in the arena's store.
    pub fn new(host: Arc<Host>, arena: Arena, events: Vec<Event>) -> Result<Daemon> {
        let store = arena.store()?;
        let arena = Arc::new(arena);
        for event in &events {
            // A league's edits are for its next cycle, but a cup has only the one.
            if event.schedule.is_none() {
                arena.check_unchanged(&store, event)?;
            }
            store.register(event)?;
        }
        let reloaders: Vec<_> = events
            .into_iter()
            .map(|event| Arc::new(Reloader::new(arena.clone(), event)))
            .collect();
        Ok(Daemon {
            site: Arc::new(Site::new(host, arena.clone(), &reloaders)?),
            arena,
            reloaders,
        })
    }

    /// Serves until `work` is done, or until SIGTERM or Ctrl-C, which gives `None`. `work` begins once the daemon is up.
    pub fn run<T>(
        self,
        listener: TcpListener,
        work: impl Future<Output = Result<T>>,
    ) -> Result<Option<T>> {
        tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?
            .block_on(async {
                let stop = stop_signal()?;
                let mut tasks = JoinSet::new();
                let mut keepers = JoinSet::new();
                for reloader in &self.reloaders {
                    tasks.spawn(reloader.clone().watch());
                    keepers
                        .spawn(CycleScheduler::new(self.arena.clone(), reloader.clone())?.keep());
                }
                listener.set_nonblocking(true)?;
                // The standard library's queue is too short for a class that arrives at once.
                socket2::SockRef::from(&listener).listen(1024)?;
                tasks.spawn(mazearena_site::serve(
                    self.site.clone(),
                    tokio::net::TcpListener::from_std(listener)?,
                ));
                tasks.spawn(mazearena_site::broadcast(self.site.clone()));

                // No task ends unless it has failed.
                let outcome = tokio::select! {
                    done = work => Ok(done.map(Some)),
                    () = stop => Ok(Ok(None)),
                    Some(ended) = tasks.join_next() => ended.map(|ended| ended.map(|()| None)),
                    Some(ended) = keepers.join_next() => ended.map(|ended| ended.map(|()| None)),
                };
                self.arena.cancellation.cancel();
                tasks.shutdown().await;
                keepers.join_all().await;
                outcome?
            })
    }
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
