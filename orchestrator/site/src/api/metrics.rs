//! `/metrics`, in Prometheus's text format. It is public, so it counts only what the caller can
//! see.

use std::fmt::Display;

use mazearena_league::dispatch::FleetStatus;
use mazearena_league::store::Store;

use crate::counters::{Counters, LAST_STATUS_CLASS};
use crate::error::ApiResult;
use crate::request::Anyone;
use crate::response::TextResponse;
use crate::site::Site;

pub async fn metrics(Anyone(caller): Anyone) -> ApiResult<TextResponse> {
    caller
        .run(|caller| {
            let mut text = MetricsText::default();
            add_events(&mut text, &caller.store)?;
            add_live_activity(&mut text, &caller.site);
            if let Some(fleet) = caller.site.arena.fleet() {
                add_fleet(&mut text, &fleet);
            }
            add_counters(&mut text, &caller.site.counters);
            Ok(TextResponse(text.0))
        })
        .await
}

fn add_events(text: &mut MetricsText, store: &Store) -> ApiResult<()> {
    let events = store.events()?;

    let mut matches = text.metric("matches_total", "Matches stored.");
    for event in &events {
        matches.labelled("event", &event.id, store.count_matches(&event.id)?);
    }

    let mut cycles = text.metric("cycles_total", "Cycles started.");
    for event in &events {
        cycles.labelled("event", &event.id, store.last_cycle(&event.id)?);
    }

    let mut playing = text.metric("playing", "1 while a cycle is under way.");
    for event in &events {
        let value = if store.is_under_way(&event.id)? {
            "1"
        } else {
            "0"
        };
        playing.labelled("event", &event.id, value);
    }
    Ok(())
}

fn add_live_activity(text: &mut MetricsText, site: &Site) {
    text.metric("live_matches", "Matches being played on this machine.")
        .value(site.public_feeds().len());
    text.metric("spectators", "Open event streams.")
        .value(site.subscriptions.count());
}

fn add_fleet(text: &mut MetricsText, fleet: &FleetStatus) {
    let mut slots: u64 = 0;
    let mut busy_slots: u64 = 0;
    for worker in &fleet.workers {
        slots += u64::from(worker.slots);
        busy_slots = busy_slots.saturating_add(worker.busy);
    }
    text.metric(
        "queue_depth",
        "Matches that can be played now and have no result yet.",
    )
    .value(fleet.queued);
    text.metric("workers", "Workers heard from in the last five seconds.")
        .value(fleet.workers.len());
    text.metric("worker_slots", "Matches that they can play at once.")
        .value(slots);
    text.metric("worker_slots_busy", "Matches that they are playing.")
        .value(busy_slots);
}

fn add_counters(text: &mut MetricsText, counters: &Counters) {
    let mut uploads = text.metric("uploads_total", "Uploads tried.");
    uploads.labelled("outcome", "refused", counters.refused_uploads.get());
    uploads.labelled("outcome", "accepted", counters.accepted_uploads.get());

    let mut responses = text.metric("http_responses_total", "Requests answered.");
    for class in 2..=LAST_STATUS_CLASS {
        let count = counters.responses_by_class[class].get();
        responses.labelled("status", &format!("{class}xx"), count);
    }
}

/// A page of metrics that is being written.
#[derive(Default)]
struct MetricsText(String);

impl MetricsText {
    /// Writes the heading of a metric. It is a counter if its name ends in `_total`.
    fn metric(&mut self, name: &str, help: &str) -> MetricWriter<'_> {
        let kind = if name.ends_with("_total") {
            "counter"
        } else {
            "gauge"
        };
        let name = format!("mazearena_{name}");
        self.0 += &format!("# HELP {name} {help}\n");
        self.0 += &format!("# TYPE {name} {kind}\n");
        MetricWriter {
            text: &mut self.0,
            name,
        }
    }
}

/// The writer of one metric's samples.
struct MetricWriter<'a> {
    text: &'a mut String,
    name: String,
}

impl MetricWriter<'_> {
    /// Writes the metric's only sample.
    fn value(self, value: impl Display) {
        *self.text += &format!("{} {value}\n", self.name);
    }

    /// Writes one of the metric's samples.
    fn labelled(&mut self, label: &str, label_value: &str, value: impl Display) {
        let escaped = label_value
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('\n', "\\n");
        *self.text += &format!("{}{{{label}=\"{escaped}\"}} {value}\n", self.name);
    }
}
