//! What anyone can read of an event.

use jiff::Timestamp;
use mazearena_league::format::Kind;
use mazearena_league::standings::Standings;
use mazearena_league::store::{Store, StoredEvent};
use mazearena_league::trend::{Point, trend};
use schemars::JsonSchema;
use serde::Serialize;

use crate::call::{Call, Reply};
use crate::lock;
use crate::routes::Data;
use crate::show::Scene;

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    id: String,
    name: String,
    game: String,
    format: Kind,
    /// How many have started.
    cycles: u32,
    /// Whether there are results still to come in a cycle that has started.
    playing: bool,
    #[schemars(with = "Option<String>")]
    next_cycle: Option<Timestamp>,
    /// Whether it has a schedule.
    league: bool,
    /// Whether results are public only once the show has reached them.
    staged: bool,
    /// Whether the daemon has its file, and so plays it and can show it.
    served: bool,
    /// Present if teams can upload to it.
    uploads: Option<Intake>,
}

#[derive(Serialize, JsonSchema)]
struct Intake {
    #[schemars(with = "Option<String>")]
    deadline: Option<Timestamp>,
    /// The house bots that a practice match can be against, best last. Empty for solo play.
    opponents: Vec<&'static str>,
}

fn listing(call: &Call, event: StoredEvent) -> Reply<Listing> {
    let file = call
        .site
        .served
        .get(&event.id)
        .map(|served| served.reloader.current());
    let now = Timestamp::now();
    let cycles = call.store.last_cycle(&event.id)?;
    let uploads = file.as_ref().and_then(|file| file.uploads);
    let next_cycle = match file.as_ref().and_then(|file| file.schedule.as_ref()) {
        Some(schedule) => schedule.next_after(now),
        None => uploads
            .and_then(|uploads| uploads.deadline)
            .filter(|&deadline| cycles == 0 && deadline > now),
    };
    let format = event.terms.format.kind;
    let opponents = || {
        mazearena_bots::names(&event.terms.game)
            .filter(|_| format.seats() > 1)
            .collect()
    };
    Ok(Listing {
        uploads: uploads.map(|uploads| Intake {
            deadline: uploads.deadline,
            opponents: opponents(),
        }),
        playing: call.store.is_under_way(&event.id)?,
        id: event.id,
        name: event.name,
        game: event.terms.game,
        format,
        cycles,
        next_cycle,
        league: event.schedule.is_some(),
        staged: event.is_staged,
        served: file.is_some(),
    })
}

pub fn list(call: &Call, (): ()) -> Reply<Data<Vec<Listing>>> {
    Data::of(
        &call
            .store
            .events()?
            .into_iter()
            .map(|event| listing(call, event))
            .collect::<Reply<_>>()?,
    )
}

pub fn one(call: &Call, (): ()) -> Reply<Data<Listing>> {
    Data::of(&listing(call, call.event()?)?)
}

fn shared<T: Serialize>(
    call: &Call,
    store: &Store,
    question: &str,
    work: fn(&Store, &StoredEvent) -> mazearena_league::Result<T>,
) -> Reply<Data<T>> {
    let event = call.event()?;
    let key = format!("{question} {} {}", store.hides(&event.id)?, event.id);
    call.site
        .answers
        .get(call, key, || Data::of(&work(store, &event)?))
}

pub fn standings(call: &Call, (): ()) -> Reply<Data<Standings>> {
    shared(call, &call.store, "standings", Standings::of)
}

pub fn shown(call: &Call, (): ()) -> Reply<Data<Standings>> {
    shared(call, &call.site.room()?, "standings", Standings::of)
}

pub fn ratings(call: &Call, (): ()) -> Reply<Data<Vec<Point>>> {
    shared(call, &call.store, "ratings", trend)
}

#[derive(Serialize, JsonSchema)]
pub struct Live {
    id: String,
    /// In seat order.
    names: Vec<String>,
}

pub fn live(call: &Call, (): ()) -> Reply<Data<Vec<Live>>> {
    let event = call.event()?;
    let feeds = call
        .site
        .public_feeds()
        .into_iter()
        .filter(|feed| feed.id.event == event.id);
    Data::of(
        &feeds
            .map(|feed| Live {
                id: feed.id.to_string(),
                names: feed.names.clone(),
            })
            .collect(),
    )
}

pub fn show(call: &Call, (): ()) -> Reply<Data<Scene>> {
    Data::of(&lock(&call.served()?.show).scene())
}
