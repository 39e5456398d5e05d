//! The steps of one upload: checking the site, the token and the deadline, and then sending.

use jiff::Timestamp;
use mazearena_kit::check::Report;
use mazearena_referee::Failure;
use mazearena_text::{printable, unknown};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::address::SiteAddress;
use super::client::{Client, mistake, past_deadline};
use super::pack::Packed;

const TOKEN_PREFIX: &str = "mza_";
const MAX_NAME: usize = 200;

#[derive(Clone, Deserialize)]
struct EventListing {
    id: String,
    name: String,
    game: String,
    uploads: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Identity {
    team: Option<Team>,
}

#[derive(Deserialize)]
struct Team {
    name: String,
}

#[derive(Deserialize)]
struct HandIn {
    closes: Option<Timestamp>,
    open: bool,
    #[serde(default)]
    settled: bool,
    #[serde(default)]
    explanation: Vec<String>,
}

/// An upload that the site is ready to take.
pub struct Submission<'a> {
    client: Client<'a>,
    token: String,
    event_id: String,
    /// The other events in which an upload for this game can play.
    others: Vec<EventListing>,
    pub event_name: String,
    pub team_name: String,
}

/// What came of an upload.
#[derive(Deserialize)]
pub struct Receipt {
    pub id: i64,
    pub accepted: bool,
    pub late_days: u32,
    pub report: Report,
    /// The upload as the API gave it.
    #[serde(skip)]
    pub json: Value,
    /// Which bot plays now, and why, in this event and in others that go on.
    #[serde(skip)]
    pub explanation: Vec<String>,
}

impl<'a> Submission<'a> {
    /// Without an `event`, it is the only one that the team can upload to. The token is not sent
    /// until the address has answered as a class's site.
    pub fn begin(
        address: &'a SiteAddress,
        token: &str,
        event: Option<&str>,
    ) -> Result<Submission<'a>, Failure> {
        let token = token_in(token)?;
        let client = Client::new(address);
        let mut events: Vec<EventListing> = client.get("/api/events", None)?;
        events.retain(|event| event.uploads.is_some());
        let identity: Identity = client.get("/api/me", Some(&token))?;
        let team = identity
            .team
            .ok_or_else(|| mistake("that is the organiser's token; use a team's"))?;
        let event = choose_event(&client, &token, events.clone(), event)?;
        events.retain(|other| other.game == event.game && other.id != event.id);
        Ok(Submission {
            client,
            token,
            event_id: event.id,
            others: events,
            event_name: printable(&event.name, MAX_NAME),
            team_name: printable(&team.name, MAX_NAME),
        })
    }

    /// Sends the bot, and waits for its check.
    pub fn send(&self, packed: &Packed) -> Result<Receipt, Failure> {
        let name = utf8_percent_encode(&packed.name, NON_ALPHANUMERIC);
        let path = format!("{}/uploads?name={name}", path_of(&self.event_id));
        let json: Value = self.client.upload(&path, &self.token, &packed.content)?;
        let receipt = Receipt::deserialize(&json).map_err(|_| {
            mistake("the upload has arrived, but its report can't be read here; see the site")
        })?;
        Ok(Receipt {
            // The report is worth giving even if this fails.
            explanation: self.explain().unwrap_or_default(),
            json,
            ..receipt
        })
    }

    fn explain(&self) -> Result<Vec<String>, Failure> {
        let mut lines = hand_in(&self.client, &self.token, &self.event_id)?.explanation;
        for other in &self.others {
            let state = hand_in(&self.client, &self.token, &other.id)?;
            if !state.settled {
                lines.push(format!(
                    "In {}: {}",
                    other.name,
                    state.explanation.join(" ")
                ));
            }
        }
        Ok(lines)
    }
}

/// The token in what a student has pasted, which may have quotes around it or be a sign-in link.
fn token_in(pasted: &str) -> Result<String, Failure> {
    let Some((_, rest)) = pasted.split_once(TOKEN_PREFIX) else {
        return Err(mistake(format!(
            "that is not a token; a token begins with {TOKEN_PREFIX}, and the organiser has yours"
        )));
    };
    let digits: String = rest
        .chars()
        .take_while(char::is_ascii_alphanumeric)
        .collect();
    Ok(format!("{TOKEN_PREFIX}{digits}"))
}

fn path_of(event: &str) -> String {
    format!(
        "/api/events/{}",
        utf8_percent_encode(event, NON_ALPHANUMERIC)
    )
}

fn hand_in(client: &Client<'_>, token: &str, event: &str) -> Result<HandIn, Failure> {
    client.get(&format!("{}/hand-in", path_of(event)), Some(token))
}

/// `events` are those that take uploads.
fn choose_event(
    client: &Client<'_>,
    token: &str,
    mut events: Vec<EventListing>,
    wanted: Option<&str>,
) -> Result<EventListing, Failure> {
    if let Some(wanted) = wanted.filter(|_| !events.is_empty()) {
        let ids = events.iter().map(|event| &*event.id);
        let error = unknown("event with uploads", wanted, ids);
        events.retain(|event| event.id == wanted);
        if events.is_empty() {
            return Err(mistake(printable(&error, 1000)));
        }
    }
    let mut open = Vec::new();
    let mut last_closing = None;
    for event in events {
        let state = hand_in(client, token, &event.id)?;
        last_closing = last_closing.max(state.closes);
        if state.open {
            open.push(event);
        }
    }
    match (open.len(), last_closing) {
        (1, _) => Ok(open.remove(0)),
        (0, Some(closing)) => Err(past_deadline(closing)),
        (0, None) => Err(mistake("no event on this site takes uploads")),
        _ => {
            let ids: Vec<String> = open.iter().map(|it| printable(&it.id, MAX_NAME)).collect();
            Err(mistake(format!(
                "several events take uploads; choose one with --event: {}",
                ids.join(", ")
            )))
        }
    }
}
