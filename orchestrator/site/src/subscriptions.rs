//! The spectators of `/api/stream`, and the messages on their way to them.
//!
//! Each message is made once and shared. A spectator who falls behind misses some, so nobody waits.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use serde::Serialize;
use serde_json::json;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::broadcast::{Receiver, Sender};

use crate::lock::lock;

/// How many messages a spectator can be behind.
const BACKLOG: usize = 64;

/// What a spectator can follow, besides changes to the store.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Topic {
    /// A live match, by its id.
    Match(String),
    /// A show, by its event's id.
    Show(String),
}

/// The text of one server-sent event.
pub fn server_sent_event(name: &str, data: &impl Serialize) -> Bytes {
    let json = serde_json::to_string(data).unwrap_or_default();
    format!("event: {name}\ndata: {json}\n\n").into()
}

/// The server-sent event that tells a page to ask again for what it shows.
pub fn changed_event() -> Bytes {
    server_sent_event("changed", &json!({}))
}

#[derive(Clone)]
struct Message {
    /// A message with no topic is for every spectator.
    topic: Option<Topic>,
    text: Bytes,
}

/// Every open stream, and what each follows.
pub struct Subscriptions {
    sender: Sender<Message>,
    /// A topic with no subscriber has no entry.
    counts_by_topic: Mutex<HashMap<Topic, usize>>,
}

impl Default for Subscriptions {
    fn default() -> Subscriptions {
        Subscriptions {
            sender: Sender::new(BACKLOG),
            counts_by_topic: Mutex::default(),
        }
    }
}

impl Subscriptions {
    pub fn subscribe(self: Arc<Self>, topic: Option<Topic>) -> Subscriber {
        if let Some(topic) = &topic {
            let mut counts = lock(&self.counts_by_topic);
            *counts.entry(topic.clone()).or_default() += 1;
        }
        Subscriber {
            receiver: self.sender.subscribe(),
            subscriptions: self,
            topic,
        }
    }

    fn unsubscribe(&self, topic: &Topic) {
        let mut counts = lock(&self.counts_by_topic);
        match counts.get_mut(topic) {
            Some(count) if *count > 1 => *count -= 1,
            _ => {
                counts.remove(topic);
            }
        }
    }

    pub fn count(&self) -> usize {
        self.sender.receiver_count()
    }

    pub fn has_subscriber(&self, topic: &Topic) -> bool {
        lock(&self.counts_by_topic).contains_key(topic)
    }

    pub fn send_to_topic(&self, topic: Topic, text: Bytes) {
        self.send(Some(topic), text);
    }

    pub fn send_to_all(&self, text: Bytes) {
        self.send(None, text);
    }

    fn send(&self, topic: Option<Topic>, text: Bytes) {
        // It fails only when nobody is listening.
        _ = self.sender.send(Message { topic, text });
    }
}

/// One spectator's stream. Dropping it ends the subscription.
pub struct Subscriber {
    subscriptions: Arc<Subscriptions>,
    topic: Option<Topic>,
    receiver: Receiver<Message>,
}

impl Subscriber {
    /// Waits for the next message that is meant for this spectator.
    pub async fn next_message(&mut self) -> Option<Bytes> {
        loop {
            let message = match self.receiver.recv().await {
                Ok(message) => message,
                Err(RecvError::Lagged(_)) => return Some(changed_event()),
                Err(RecvError::Closed) => return None,
            };
            if message.topic.is_none() || message.topic == self.topic {
                return Some(message.text);
            }
        }
    }
}

impl Drop for Subscriber {
    fn drop(&mut self) {
        if let Some(topic) = &self.topic {
            self.subscriptions.unsubscribe(topic);
        }
    }
}
