//! `/metrics`, in Prometheus's text format. It is public, so it counts only what the public can see.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};

use axum::http::StatusCode;
use mazearena_league::dispatch::Fleet;

use super::call::{Call, Reply};

/// What has happened since the daemon started.
#[derive(Default)]
pub(super) struct Counters {
    /// By the first digit of the status.
    responses: [AtomicU64; 6],
    /// Refused, then accepted.
    uploads: [AtomicU64; 2],
}

impl Counters {
    pub fn count_response(&self, status: StatusCode) {
        self.responses[usize::from(status.as_u16() / 100).min(5)].fetch_add(1, Ordering::Relaxed);
    }

    pub fn count_upload(&self, is_accepted: bool) {
        self.uploads[usize::from(is_accepted)].fetch_add(1, Ordering::Relaxed);
    }
}

#[derive(Default)]
struct Exposition(String);

impl Exposition {
    /// One metric. Each sample has a value of `label`, unless that is empty.
    fn add<V: Display>(
        &mut self,
        name: &str,
        help: &str,
        label: &str,
        samples: impl IntoIterator<Item = (String, V)>,
    ) {
        let kind = if name.ends_with("_total") {
            "counter"
        } else {
            "gauge"
        };
        self.0 += &format!("# HELP mazearena_{name} {help}\n# TYPE mazearena_{name} {kind}\n");
        for (text, value) in samples {
            let text = text
                .replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('\n', "\\n");
            let labels = if label.is_empty() {
                String::new()
            } else {
                format!("{{{label}=\"{text}\"}}")
            };
            self.0 += &format!("mazearena_{name}{labels} {value}\n");
        }
    }

    fn one(&mut self, name: &str, help: &str, value: impl Display) {
        self.add(name, help, "", [(String::new(), value)]);
    }
}

pub(super) fn metrics(call: &Call, (): ()) -> Reply<String> {
    let site = &call.site;
    let store = &call.store;
    let mut out = Exposition::default();
    let events = store.events()?;
    let of_events = |value: &dyn Fn(&str) -> mazearena_league::Result<u64>| {
        events
            .iter()
            .map(|event| Ok((event.id.clone(), value(&event.id)?)))
            .collect::<Reply<Vec<_>>>()
    };
    out.add(
        "matches_total",
        "Matches stored.",
        "event",
        of_events(&|id| store.count_matches(id))?,
    );
    out.add(
        "cycles_total",
        "Cycles started.",
        "event",
        of_events(&|id| store.last_cycle(id).map(u64::from))?,
    );
    out.add(
        "playing",
        "1 while a cycle is under way.",
        "event",
        of_events(&|id| store.is_under_way(id).map(u64::from))?,
    );
    out.one(
        "live_matches",
        "Matches being played on this machine.",
        site.public_feeds().len(),
    );
    out.one("spectators", "Open event streams.", site.hub.spectators());
    if let Some(Fleet { queued, workers }) = site.arena.fleet() {
        out.one(
            "queue_depth",
            "Matches that can be played now and have no result yet.",
            queued,
        );
        out.one(
            "workers",
            "Workers heard from in the last five seconds.",
            workers.len(),
        );
        out.one(
            "worker_slots",
            "Matches that they can play at once.",
            workers
                .iter()
                .map(|worker| u64::from(worker.slots))
                .sum::<u64>(),
        );
        out.one(
            "worker_slots_busy",
            "Matches that they are playing.",
            workers
                .iter()
                .fold(0, |busy, worker| worker.busy.saturating_add(busy)),
        );
    }
    let read = |counter: &AtomicU64| counter.load(Ordering::Relaxed);
    let uploads = ["refused", "accepted"]
        .map(String::from)
        .into_iter()
        .zip(site.counters.uploads.iter().map(read));
    out.add("uploads_total", "Uploads tried.", "outcome", uploads);
    let responses =
        (2..6).map(|class| (format!("{class}xx"), read(&site.counters.responses[class])));
    out.add(
        "http_responses_total",
        "Requests answered.",
        "status",
        responses,
    );
    Ok(out.0)
}
