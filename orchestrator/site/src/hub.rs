//! The event stream. Each message is made once and shared, and a spectator who falls behind misses some: nobody waits.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use axum::body::{Body, Bytes};
use axum::extract::{Query, State};
use axum::http::Uri;
use axum::http::header::{CONTENT_TYPE, HeaderName};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use mazearena_league::dispatch::Fleet;
use mazearena_league::store::Store;
use mazearena_replay::FRAME_BATCH;
use mazearena_text::printable;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::broadcast::{Receiver, Sender};

use super::call::Reply;
use super::routes::Input;
use super::show::Scene;
use super::{Site, lock};

const TICK: Duration = Duration::from_millis(200);
/// `changed` is sent no more often than this, since every page answers it with requests.
const CHANGES: Duration = Duration::from_secs(1);
const KEEP_ALIVE: Duration = Duration::from_secs(15);
/// How many messages a spectator can be behind.
const BACKLOG: usize = 64;

/// What a spectator can follow, besides changes to the store.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    Match(String),
    Show(String),
}

#[derive(Clone)]
struct Message(Option<Topic>, Bytes);

fn event(name: &str, data: &impl Serialize) -> Bytes {
    format!(
        "event: {name}\ndata: {}\n\n",
        serde_json::to_string(data).unwrap_or_default()
    )
    .into()
}

pub(super) struct Hub {
    sender: Sender<Message>,
    /// How many follow each topic.
    followers: Mutex<HashMap<Topic, usize>>,
}

impl Default for Hub {
    fn default() -> Hub {
        Hub {
            sender: Sender::new(BACKLOG),
            followers: Mutex::default(),
        }
    }
}

impl Hub {
    pub fn spectators(&self) -> usize {
        self.sender.receiver_count()
    }

    pub fn is_followed(&self, topic: &Topic) -> bool {
        lock(&self.followers).contains_key(topic)
    }

    fn send(&self, topic: Option<Topic>, bytes: Bytes) {
        // It fails only when nobody is listening.
        _ = self.sender.send(Message(topic, bytes));
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Interest {
    /// A live match, whose `frames` are wanted.
    #[serde(rename = "match")]
    match_id: Option<String>,
    /// An event, whose `show` is wanted.
    show: Option<String>,
}

struct Spectator {
    site: Arc<Site>,
    topic: Option<Topic>,
    messages: Receiver<Message>,
}

impl Spectator {
    async fn next(&mut self) -> Option<Bytes> {
        loop {
            match self.messages.recv().await {
                Ok(Message(topic, bytes)) if topic.is_none() || topic == self.topic => {
                    return Some(bytes);
                }
                Ok(_) => {}
                Err(RecvError::Lagged(_)) => return Some(event("changed", &json!({}))),
                Err(RecvError::Closed) => return None,
            }
        }
    }
}

impl Drop for Spectator {
    fn drop(&mut self) {
        let mut followers = lock(&self.site.hub.followers);
        if let Some(topic) = self.topic.take()
            && let Some(count @ 2..) = followers.remove(&topic)
        {
            followers.insert(topic, count - 1);
        }
    }
}

pub(super) async fn follow(State(site): State<Arc<Site>>, uri: Uri) -> Reply<Response> {
    let Query(interest): Query<Interest> = Input::read(&uri, Bytes::new())?;
    let topic = interest.show.map(Topic::Show).or(interest
        .match_id
        .map(|id| Topic::Match(printable(&id, 400))));
    for topic in topic.iter() {
        *lock(&site.hub.followers).entry(topic.clone()).or_default() += 1;
    }
    let spectator = Spectator {
        messages: site.hub.sender.subscribe(),
        site,
        topic,
    };
    let messages = stream::unfold(spectator, |mut spectator| async {
        Some((spectator.next().await?, spectator))
    });
    let body = stream::iter([Bytes::from("retry: 1000\n\n")])
        .chain(messages)
        .map(Ok::<_, Infallible>);
    // nginx would otherwise hold messages back.
    let head = [
        (CONTENT_TYPE, "text/event-stream"),
        (HeaderName::from_static("x-accel-buffering"), "no"),
    ];
    Ok((head, Body::from_stream(body)).into_response())
}

/// What has been said, so that only news is sent.
struct Crier {
    site: Arc<Site>,
    room: Store,
    ticked: Instant,
    /// The store's revision, the live matches and the workers, and when a change was last announced.
    state: (i64, Vec<String>, Option<Fleet>),
    announced: Instant,
    scenes: HashMap<String, (Scene, Instant)>,
    /// The next step to send of each live match that is followed.
    next_steps: HashMap<String, u64>,
}

impl Crier {
    fn tick(&mut self) -> mazearena_league::Result<()> {
        let site = self.site.clone();
        let now = Instant::now();
        let time = (now - std::mem::replace(&mut self.ticked, now)).min(5 * TICK);
        for (id, served) in &site.served {
            let mut show = lock(&served.show);
            if let Err(error) = show.advance(&self.room, time) {
                tracing::error!(event = id, "the show is paused: {error}");
                show.direct(&self.room, super::Direction::Pause)?;
            }
            // A scene is repeated now and then, for screens that have just joined.
            let scene = show.scene();
            let before = self.scenes.get(id);
            let topic = Topic::Show(id.clone());
            if site.hub.is_followed(&topic)
                && before.is_none_or(|(known, at)| *known != scene || now - *at >= CHANGES)
            {
                let same_match = before.filter(|(known, _)| known.match_id == scene.match_id);
                let frames = show.frames(same_match.map_or(0, |(known, _)| known.step + 1));
                site.hub.send(
                    Some(topic),
                    event("show", &json!({"scene": scene, "frames": frames})),
                );
                self.scenes.insert(id.clone(), (scene, now));
            }
        }

        let feeds = site.public_feeds();
        let state = (
            site.revision()?,
            feeds
                .iter()
                .map(|feed| feed.id.to_string())
                .collect::<Vec<_>>(),
            site.arena.fleet(),
        );
        self.next_steps.retain(|id, _| state.1.contains(id));
        for (feed, id) in feeds
            .iter()
            .zip(&state.1)
            .filter(|(_, id)| site.hub.is_followed(&Topic::Match((*id).clone())))
        {
            let next = self.next_steps.entry(id.clone()).or_default();
            let news = site.films.live(feed, |recording| {
                recording.frames(
                    (*next).max(recording.steps().saturating_sub(FRAME_BATCH / 2)),
                    u64::MAX,
                )
            });
            if let Some((last, frames)) = news
                .ok()
                .and_then(|frames| Some((frames.last()?.step, frames)))
            {
                *next = last + 1;
                site.hub
                    .send(Some(Topic::Match(id.clone())), event("frames", &frames));
            }
        }
        if state != self.state && now - self.announced >= CHANGES {
            self.state = state;
            self.announced = now;
            site.hub.send(None, event("changed", &json!({})));
        } else if now - self.announced >= KEEP_ALIVE {
            self.announced = now;
            site.hub.send(None, ":\n\n".into());
        }
        Ok(())
    }
}

/// Keeps the shows going and the spectators informed, until it is cancelled.
pub async fn broadcast(site: Arc<Site>) -> Result<()> {
    let now = Instant::now();
    let (scenes, next_steps, state) = Default::default();
    let mut crier = Crier {
        room: site.room()?,
        site,
        ticked: now,
        state,
        announced: now,
        scenes,
        next_steps,
    };
    loop {
        tokio::time::sleep(TICK).await;
        let outcome;
        (outcome, crier) = tokio::task::spawn_blocking(move || (crier.tick(), crier)).await?;
        if let Err(error) = outcome {
            tracing::error!("spectators can't be kept up to date: {error}");
            tokio::time::sleep(KEEP_ALIVE).await;
        }
    }
}
