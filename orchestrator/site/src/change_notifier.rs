//! The timer that moves the shows on, and tells spectators what has changed.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mazearena_league::Result;
use mazearena_league::dispatch::FleetStatus;
use mazearena_league::live::Feed;
use mazearena_league::store::Store;
use mazearena_replay::FRAME_BATCH;
use serde_json::json;

use crate::job_limiter::JobState;
use crate::lock::lock;
use crate::show::{Show, ShowState};
use crate::site::Site;
use crate::subscriptions::{Topic, changed_event, server_sent_event};

const TICK: Duration = Duration::from_millis(200);
/// The most that a show moves on in one tick, so that a stalled host does not skip a part of it.
const MAX_SHOW_ADVANCE: Duration = TICK.saturating_mul(5);
/// `changed` is sent no more often than this, since every page answers it with requests.
const MIN_CHANGED_INTERVAL: Duration = Duration::from_secs(1);
/// A show's state is repeated this often, for screens that have just joined.
const SHOW_REPEAT_INTERVAL: Duration = Duration::from_secs(1);
const KEEP_ALIVE_INTERVAL: Duration = Duration::from_secs(15);
/// A server-sent comment, which clients ignore.
const KEEP_ALIVE: &str = ":\n\n";
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(15);

/// Keeps the shows going and the spectators informed, until it is cancelled.
pub async fn notify_spectators(site: Arc<Site>) -> anyhow::Result<()> {
    let mut notifier = ChangeNotifier::new(site)?;
    loop {
        tokio::time::sleep(TICK).await;
        // A tick reads the store, so the notifier is lent to a thread that may block.
        let task = tokio::task::spawn_blocking(move || {
            let result = notifier.tick();
            (notifier, result)
        });
        let (returned, result) = task.await?;
        notifier = returned;
        if let Err(error) = result {
            tracing::error!("spectators can't be kept up to date: {error}");
            tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
        }
    }
}

/// The things whose change is announced by `changed`.
#[derive(Default, PartialEq)]
struct WatchedState {
    store_revision: i64,
    live_match_ids: Vec<String>,
    fleet: Option<FleetStatus>,
    jobs: Vec<JobState>,
}

struct SentShowState {
    state: ShowState,
    at: Instant,
}

/// The sender of the stream's messages. It remembers what it has sent, so as to send only news.
struct ChangeNotifier {
    site: Arc<Site>,
    store: Store,
    last_tick: Instant,
    announced: WatchedState,
    /// When `changed` or a keep-alive was last sent.
    last_sent_to_all: Instant,
    /// By event.
    sent_show_states: HashMap<String, SentShowState>,
    /// The next step to send of each live match that is followed.
    next_steps: HashMap<String, u64>,
}

impl ChangeNotifier {
    fn new(site: Arc<Site>) -> Result<ChangeNotifier> {
        let now = Instant::now();
        Ok(ChangeNotifier {
            store: site.arena.store()?,
            site,
            last_tick: now,
            announced: WatchedState::default(),
            last_sent_to_all: now,
            sent_show_states: HashMap::new(),
            next_steps: HashMap::new(),
        })
    }

    fn tick(&mut self) -> Result<()> {
        let now = Instant::now();
        let elapsed = now - self.last_tick;
        self.last_tick = now;
        self.advance_shows(elapsed.min(MAX_SHOW_ADVANCE), now);

        let feeds = self.site.public_feeds();
        let current = WatchedState {
            store_revision: self.site.store_watcher.revision()?,
            live_match_ids: feeds.iter().map(|feed| feed.id.to_string()).collect(),
            fleet: self.site.arena.fleet(),
            jobs: self.site.job_limiter.jobs(),
        };
        self.next_steps
            .retain(|id, _| current.live_match_ids.contains(id));
        for feed in &feeds {
            self.send_new_frames(feed);
        }
        self.announce_change(current, now);
        Ok(())
    }

    fn advance_shows(&mut self, elapsed: Duration, now: Instant) {
        let site = self.site.clone();
        for (event, served) in &site.served_events {
            let mut show = lock(&served.show);
            if let Err(error) = show.advance(&self.store, elapsed) {
                tracing::error!(event, "the show is paused: {error}");
                show.pause();
            }
            self.send_show_state(event, &mut show, now);
        }
    }

    fn send_show_state(&mut self, event: &str, show: &mut Show, now: Instant) {
        let topic = Topic::Show(event.into());
        // A stream has no token, so it can't tell a team from the public.
        if !self.site.subscriptions.has_subscriber(&topic) || self.site.is_private(event) {
            return;
        }
        let state = show.state();
        let mut first_step = 0;
        if let Some(sent) = self.sent_show_states.get(event) {
            if sent.state == state && now - sent.at < SHOW_REPEAT_INTERVAL {
                return;
            }
            if sent.state.match_id == state.match_id && sent.state.step <= state.step {
                first_step = sent.state.step + 1;
            }
        }
        let data = json!({"scene": state, "frames": show.frames(first_step)});
        let message = server_sent_event("show", &data);
        self.site.subscriptions.send_to_topic(topic, message);
        self.sent_show_states
            .insert(event.into(), SentShowState { state, at: now });
    }

    fn send_new_frames(&mut self, feed: &Arc<Feed>) {
        let id = feed.id.to_string();
        let topic = Topic::Match(id.clone());
        if !self.site.subscriptions.has_subscriber(&topic) {
            return;
        }
        let next_step = self.next_steps.entry(id).or_default();
        let frames = self.site.recording_cache.with_live(feed, |recording| {
            let earliest = recording.steps().saturating_sub(FRAME_BATCH / 2);
            recording.frames(earliest.max(*next_step), u64::MAX)
        });
        if let Ok(frames) = frames
            && let Some(last) = frames.last()
        {
            *next_step = last.step + 1;
            let message = server_sent_event("frames", &frames);
            self.site.subscriptions.send_to_topic(topic, message);
        }
    }

    /// Sends `changed` if it is due, and otherwise keeps quiet streams alive.
    fn announce_change(&mut self, current: WatchedState, now: Instant) {
        let quiet_time = now - self.last_sent_to_all;
        if current != self.announced && quiet_time >= MIN_CHANGED_INTERVAL {
            self.announced = current;
            self.last_sent_to_all = now;
            self.site.subscriptions.send_to_all(changed_event());
        } else if quiet_time >= KEEP_ALIVE_INTERVAL {
            self.last_sent_to_all = now;
            self.site.subscriptions.send_to_all(KEEP_ALIVE.into());
        }
    }
}
