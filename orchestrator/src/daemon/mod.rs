//! The daemon. Each event has a task that watches its files and one that plays its cycles. Matches run on threads of
//! their own, so nothing here is ever on a bot's clock.

mod api;
mod keeper;
mod reloader;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result};
use mazearena_league::Arena;
use mazearena_league::event::Event;
use mazearena_league::ruling::{Ruling, rule};
use mazearena_referee::Host;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use self::keeper::Keeper;
use self::reloader::Reloader;

/// Serves `events` until SIGTERM or Ctrl-C.
pub async fn serve(host: Arc<Host>, arena: Arena, events: Vec<Event>, address: SocketAddr, now: bool) -> Result<()> {
    let stop = stop_signal()?;
    let listener = TcpListener::bind(address)
        .await
        .with_context(|| format!("can't listen on {address}; try another with --listen"))?;
    let (arena, mut tasks) = (Arc::new(arena), JoinSet::new());
    let store = arena.store()?;
    for event in &events {
        // A league's edits are for its next cycle, but a cup has only the one.
        if event.schedule.is_none() {
            arena.check_unchanged(&store, event)?;
        }
        store.register(event)?;
        if now && event.schedule.is_some() {
            rule(&store, &event.id, &Ruling::Start, "serve --now")?;
        }
    }
    let reloaders: Vec<Arc<Reloader>> =
        events.into_iter().map(|event| Arc::new(Reloader::new(arena.clone(), event))).collect();
    let mut keepers = JoinSet::new();
    for reloader in &reloaders {
        tasks.spawn(reloader.clone().watch());
        keepers.spawn(Keeper::new(host.clone(), arena.clone(), reloader.clone())?.keep());
    }
    tracing::info!("listening on http://{}", listener.local_addr()?);
    tasks.spawn(async move { Ok(axum::serve(listener, api::routes(arena, reloaders)).await?) });

    // No task ends unless it has failed.
    let outcome = tokio::select! {
        () = stop => Ok(Ok(())),
        Some(ended) = tasks.join_next() => ended,
        Some(ended) = keepers.join_next() => ended,
    };
    tracing::info!("stopping; matches under way will be played again at the next start");
    host.stop();
    tasks.shutdown().await;
    keepers.join_all().await;
    outcome?
}

#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}
