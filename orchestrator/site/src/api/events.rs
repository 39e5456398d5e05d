//! The list of events, and what each one is.

use jiff::Timestamp;
use mazearena_league::disclosure::is_published;
use mazearena_league::event::Event;
use mazearena_league::format::FormatKind;
use mazearena_league::hand_in::HandIn;
use mazearena_league::store::{Store, StoredEvent};
use schemars::JsonSchema;
use serde::Serialize;

use super::waiting::{WaitingFor, waiting_for};
use crate::error::ApiResult;
use crate::request::{Anyone, Caller, EventPath, Path};
use crate::response::JsonResponse;

/// An event's name, game, format and state.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Listing")]
pub struct EventSummary {
    id: String,
    name: String,
    game: String,
    format: FormatKind,
    /// How many bots play each match.
    seats: usize,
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
    uploads: Option<UploadTerms>,
    /// The house bots of its game, best last.
    house_bots: Vec<&'static str>,
    /// Null if it has finished, or is not served.
    waiting_for: Option<WaitingFor>,
    /// The round that waits for the organiser's release.
    held_round: Option<u32>,
    /// Whether its results need a token.
    private: bool,
    /// Present if it gives marks.
    grading: Option<GradingState>,
}

/// What everyone may know of an event's marks.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Grading")]
struct GradingState {
    /// The SHA-256 of its grading seeds and its rubric, which an appeal bundle opens.
    commitment: String,
    #[schemars(with = "String")]
    committed_at: Timestamp,
    /// How many commitments came before this one.
    earlier_commitments: usize,
    /// The percentage of its marks that a team loses for each late day begun.
    late_penalty: Option<f64>,
    /// How many late days are free.
    late_days: u32,
    /// Whether `grade` has finished at least once.
    graded: bool,
    /// Whether teams can see their marks.
    published: bool,
}

/// What teams need to know in order to upload and to practise.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Intake")]
struct UploadTerms {
    #[schemars(with = "Option<String>")]
    deadline: Option<Timestamp>,
    /// The house bots that a practice match can be against, best last. Empty for solo play.
    opponents: Vec<&'static str>,
    /// The staff bots that it can be against, each as `staff:NAME`.
    staff_opponents: Vec<String>,
}

pub async fn list(Anyone(caller): Anyone) -> ApiResult<JsonResponse<Vec<EventSummary>>> {
    caller
        .run(|caller| {
            let mut summaries = Vec::new();
            for event in caller.store.events()? {
                summaries.push(summarise(caller, event)?);
            }
            JsonResponse::new(&summaries)
        })
        .await
}

pub async fn one(
    Path(path): Path<EventPath>,
    Anyone(caller): Anyone,
) -> ApiResult<JsonResponse<EventSummary>> {
    caller
        .run(move |caller| {
            let event = caller.find_event(&path.event)?;
            JsonResponse::new(&summarise(caller, event)?)
        })
        .await
}

fn summarise(caller: &Caller, event: StoredEvent) -> ApiResult<EventSummary> {
    let served = caller.site.served_events.get(&event.id);
    let file = served.map(|served| served.reloader.current());
    let cycles = caller.store.last_cycle(&event.id)?;
    let next_cycle = match &file {
        Some(file) => next_cycle(caller, file, cycles)?,
        None => None,
    };
    let uploads = file.as_ref().and_then(|file| upload_terms(file, &event));
    let playing = caller.store.is_under_way(&event.id)?;
    let held_round = caller.store.held_round(&event.id)?;
    let waiting_for = match &file {
        Some(file) => waiting_for(caller, &event, file)?,
        None => None,
    };
    Ok(EventSummary {
        grading: grading_state(&caller.store, &event.id)?,
        private: event.is_private,
        house_bots: house_bots(&event),
        seats: event.terms.format.seats(),
        id: event.id,
        name: event.name,
        game: event.terms.game,
        format: event.terms.format.kind,
        cycles,
        playing,
        next_cycle,
        league: event.schedule.is_some(),
        staged: event.is_staged,
        served: file.is_some(),
        uploads,
        waiting_for,
        held_round,
    })
}

/// When the next cycle starts, if that is known.
fn next_cycle(caller: &Caller, file: &Event, cycles_started: u32) -> ApiResult<Option<Timestamp>> {
    let now = Timestamp::now();
    if let Some(schedule) = &file.schedule {
        return Ok(schedule.next_after(now));
    }
    if cycles_started > 0 {
        return Ok(None);
    }
    let start = HandIn::of(&caller.store, file)?.start_of_cup(file);
    Ok(start.filter(|start| *start > now))
}

fn grading_state(store: &Store, event: &str) -> ApiResult<Option<GradingState>> {
    let mut commitments = store.commitments(event)?;
    let Some(latest) = commitments.pop() else {
        return Ok(None);
    };
    let rubric = latest.terms()?.rubric;
    Ok(Some(GradingState {
        commitment: latest.digest(),
        committed_at: latest.at,
        earlier_commitments: commitments.len(),
        late_penalty: rubric.late_penalty,
        late_days: rubric.late_days,
        graded: store.is_graded(event)?,
        published: is_published(store, event)?,
    }))
}

fn upload_terms(file: &Event, event: &StoredEvent) -> Option<UploadTerms> {
    let deadline = file.uploads?.deadline;
    let opponents = if event.terms.format.seats() > 1 {
        house_bots(event)
    } else {
        Vec::new()
    };
    let staff = file.opponents.iter();
    Some(UploadTerms {
        deadline,
        opponents,
        staff_opponents: staff.map(|bot| format!("staff:{}", bot.name)).collect(),
    })
}

fn house_bots(event: &StoredEvent) -> Vec<&'static str> {
    let game = event.terms.game().ok();
    game.map_or_else(Vec::new, |game| mazearena_bots::names(game).collect())
}
