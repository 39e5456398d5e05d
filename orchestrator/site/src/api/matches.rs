//! Matches: stored, live, on the projector, or a team's practice.

use axum::extract::Query;
use mazearena_games::json::tree;
use mazearena_league::Error;
use mazearena_league::store::{Filter, MatchId, Practice, Summary};
use mazearena_referee::log::MatchResult;
use mazearena_replay::{Frame, Recording, Synopsis};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::call::{Call, Refusal, Reply};
use crate::lock;
use crate::routes::{Data, Download};

const DEFAULT_PAGE: usize = 100;
const MAX_PAGE: usize = 1000;

#[derive(Deserialize, JsonSchema)]
pub struct Page {
    /// From 1 to 1,000. The default is 100.
    limit: Option<usize>,
    /// The id of the last match of the page before.
    after: Option<String>,
    team: Option<String>,
    /// Only matches that this team is in as well.
    opponent: Option<String>,
    /// Latest first.
    #[serde(default)]
    reverse: bool,
    /// Also void matches.
    #[serde(default)]
    all: bool,
}

pub fn list(call: &Call, Query(page): Query<Page>) -> Reply<Data<Vec<Summary>>> {
    let given = |text: Option<String>| text.filter(|text| !text.is_empty());
    let filter = Filter {
        team: given(page.team),
        opponent: given(page.opponent),
        is_reversed: page.reverse,
        with_void: page.all,
        after: given(page.after).map(|id| id.parse()).transpose()?,
    };
    let limit = page.limit.unwrap_or(DEFAULT_PAGE).clamp(1, MAX_PAGE);
    let mut found = Vec::new();
    call.store
        .each_match(&call.event()?.id, &filter, |summary| {
            let mut listed = tree(&summary);
            if call.store.is_sealed(&summary.id.parse()?)? {
                listed["seed"] = Value::Null;
            }
            found.push(listed);
            Ok::<_, Error>(found.len() < limit)
        })?;
    Data::like(&found)
}

/// A finished match that the caller may see.
struct Record {
    event: String,
    log: Vec<u8>,
    result: MatchResult,
    stderr: Vec<String>,
    /// Its seed would predict a match that has not been played.
    is_sealed: bool,
}

fn match_id(call: &Call) -> Reply<MatchId> {
    call.part("match")
        .parse()
        .map_err(|_| Refusal::missing("match"))
}

/// A match that is out of sight is like one that does not exist.
fn record(call: &Call) -> Reply<Option<Record>> {
    if let Some(number) = Practice::number(call.part("match")) {
        let Some((
            Practice {
                event,
                team,
                result,
                stderr,
                ..
            },
            log,
        )) = call.store.practice(number)?
        else {
            return Ok(None);
        };
        call.speak_for(&team)?;
        return Ok(Some(Record {
            event,
            log,
            result,
            stderr: vec![stderr],
            is_sealed: false,
        }));
    }
    let id = match_id(call)?;
    match call.store.stored(&id) {
        Ok(stored) => {
            let log = stored.log;
            let result = stored.result;
            let stderr = stored.stderr;
            let is_sealed = call.store.is_sealed(&id)?;
            Ok(Some(Record {
                event: id.event,
                log,
                result,
                stderr,
                is_sealed,
            }))
        }
        Err(Error::Organiser(_)) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

fn finished(call: &Call) -> Reply<Record> {
    record(call)?.ok_or_else(|| Refusal::missing("match"))
}

/// How much of a match can be seen.
#[derive(Serialize, JsonSchema)]
struct Sight {
    event: String,
    /// Whether more steps are to come.
    live: bool,
    /// Whether its seed and its log are kept back for now.
    sealed: bool,
    #[serde(skip)]
    horizon: Option<u64>,
}

fn view<T>(call: &Call, view: impl FnOnce(&mut Recording, Sight) -> T) -> Reply<T> {
    let site = &call.site;
    let name = call.part("match");
    // A match leaves the air only once it is stored, so in this order it is never missed.
    let feed = site
        .public_feeds()
        .into_iter()
        .find(|feed| feed.id.to_string() == name);
    if let Some(Record {
        event,
        log,
        is_sealed,
        ..
    }) = record(call)?
    {
        return Ok(site.films.stored(name, log, |recording| {
            view(
                recording,
                Sight {
                    event,
                    live: false,
                    sealed: is_sealed,
                    horizon: None,
                },
            )
        })?);
    }
    let id = match_id(call)?;
    let sight = |horizon| Sight {
        event: id.event.clone(),
        live: true,
        sealed: true,
        horizon,
    };
    if let Some(feed) = feed {
        return Ok(site
            .films
            .live(&feed, |recording| view(recording, sight(None)))?);
    }
    let mut show = site.served.get(&id.event).map(|served| lock(&served.show));
    let (recording, step) = show
        .as_mut()
        .and_then(|show| show.showing(&id))
        .ok_or_else(|| Refusal::missing("match"))?;
    Ok(view(recording, sight(Some(step))))
}

#[derive(Serialize, JsonSchema)]
pub struct Viewing {
    #[serde(flatten)]
    sight: Sight,
    #[serde(flatten)]
    synopsis: Synopsis,
}

pub fn synopsis(call: &Call, (): ()) -> Reply<Data<Viewing>> {
    let viewing = view(call, |recording, sight| Viewing {
        synopsis: recording.synopsis(sight.horizon),
        sight,
    })?;
    let mut answer = tree(&viewing);
    if let Some(seed) = answer
        .pointer_mut("/result/seed")
        .filter(|_| viewing.sight.sealed)
    {
        *seed = Value::Null;
    }
    Data::like(&answer)
}

#[derive(Deserialize, JsonSchema)]
pub struct Reel {
    /// The first step wanted.
    #[serde(default)]
    from: u64,
}

pub fn frames(call: &Call, Query(Reel { from }): Query<Reel>) -> Reply<Data<Vec<Frame>>> {
    Data::of(&view(call, |recording, sight| {
        recording.frames(from, sight.horizon.unwrap_or(u64::MAX))
    })?)
}

pub fn log(call: &Call, (): ()) -> Reply<Download> {
    let record = finished(call)?;
    if record.is_sealed {
        return Err(Refusal::forbidden(
            "this log has the seed of a match that is still to come, and is kept back until then",
        ));
    }
    Ok(Download(
        format!("{}.jsonl.zst", call.part("match")),
        record.log,
    ))
}

pub fn stderr(call: &Call, (): ()) -> Reply<Data<Vec<Option<String>>>> {
    let Record { result, stderr, .. } = finished(call)?;
    let own = |(seat, text)| {
        call.speak_for(&result.players.get::<usize>(seat)?.id)
            .ok()
            .map(|()| text)
    };
    let tails: Vec<Option<String>> = stderr.into_iter().enumerate().map(own).collect();
    if tails.iter().all(Option::is_none) {
        Err(Refusal::forbidden("the team did not play in that match"))
    } else {
        Data::of(&tails)
    }
}
