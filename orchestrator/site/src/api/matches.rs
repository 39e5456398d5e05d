//! Lists of matches, and each match's frames and log.

use mazearena_games::json::tree;
use mazearena_league::Error;
use mazearena_league::store::{MatchFilter, MatchSummary, Store};
use mazearena_replay::{Frame, Synopsis};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::match_lookup::{MatchVisibility, finished_match, with_recording};
use crate::error::{ApiError, ApiResult};
use crate::request::{Anyone, Caller, EventPath, MatchPath, Path, Query};
use crate::response::{Download, JsonResponse};

const DEFAULT_PAGE_SIZE: usize = 100;
const MAX_PAGE_SIZE: usize = 1000;

/// Which of an event's matches to list.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct MatchListQuery {
    /// From 1 to 1,000. The default is 100.
    limit: Option<usize>,
    /// The id of the last match of the page before.
    after: Option<String>,
    team: Option<String>,
    /// Only matches that this team is in as well.
    opponent: Option<String>,
    cycle: Option<u32>,
    round: Option<u32>,
    /// A pairing's number in its round.
    pairing: Option<u32>,
    /// Only matches in which another bot ranked above `team`, or in which it did not finish.
    #[serde(default)]
    lost: bool,
    /// Latest first.
    #[serde(default)]
    reverse: bool,
    /// Also void matches.
    #[serde(default)]
    all: bool,
}

impl MatchListQuery {
    fn page_size(&self) -> usize {
        self.limit
            .unwrap_or(DEFAULT_PAGE_SIZE)
            .clamp(1, MAX_PAGE_SIZE)
    }

    fn into_filter(self) -> ApiResult<MatchFilter> {
        let after = match non_empty(self.after) {
            Some(id) => Some(id.parse()?),
            None => None,
        };
        let team = non_empty(self.team);
        Ok(MatchFilter {
            lost_by: team.clone().filter(|_| self.lost),
            team,
            opponent: non_empty(self.opponent),
            cycle: self.cycle,
            round: self.round,
            pairing: self.pairing,
            is_reversed: self.reverse,
            with_void: self.all,
            after,
        })
    }
}

fn non_empty(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.is_empty())
}

pub async fn list(
    Path(path): Path<EventPath>,
    Anyone(caller): Anyone,
    Query(query): Query<MatchListQuery>,
) -> ApiResult<JsonResponse<Vec<MatchSummary>>> {
    caller
        .run(move |caller| {
            let page_size = query.page_size();
            let filter = query.into_filter()?;
            let event = caller.find_visible_event(&path.event)?;
            let page = read_page(&caller.store, &event.id, &filter, page_size)?;
            JsonResponse::from_equivalent(&page)
        })
        .await
}

/// The first summaries that pass `filter`, without the seeds of sealed matches.
fn read_page(
    store: &Store,
    event: &str,
    filter: &MatchFilter,
    size: usize,
) -> Result<Vec<Value>, Error> {
    let mut page = Vec::new();
    let seals = store.seals(event)?;
    store.each_match(event, filter, |summary| {
        let mut json = tree(&summary);
        if seals.is_sealed(&summary.id.parse()?)? {
            json["seed"] = Value::Null;
        }
        page.push(json);
        let wants_more = page.len() < size;
        Ok::<_, Error>(wants_more)
    })?;
    Ok(page)
}

/// A match that is being played.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Live")]
pub struct LiveMatchSummary {
    id: String,
    /// In seat order.
    names: Vec<String>,
}

pub async fn list_live(
    Path(path): Path<EventPath>,
    Anyone(caller): Anyone,
) -> ApiResult<JsonResponse<Vec<LiveMatchSummary>>> {
    caller
        .run(move |caller| {
            let event = caller.find_visible_event(&path.event)?;
            let mut matches = Vec::new();
            for feed in caller.site.public_feeds() {
                if feed.id.event == event.id {
                    matches.push(LiveMatchSummary {
                        id: feed.id.to_string(),
                        names: feed.names.clone(),
                    });
                }
            }
            JsonResponse::new(&matches)
        })
        .await
}

/// What a viewer needs of a match, besides its frames.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Viewing")]
pub struct SynopsisResponse {
    #[serde(flatten)]
    visibility: MatchVisibility,
    #[serde(flatten)]
    synopsis: Synopsis,
    #[serde(flatten)]
    context: MatchContext,
}

/// A match's part in its event.
#[derive(Serialize, JsonSchema)]
pub struct MatchContext {
    event_name: String,
    /// Why it does not count, if it does not.
    void: Option<String>,
    /// Whether its cycle is practice.
    practice: bool,
}

impl MatchContext {
    fn of(caller: &Caller, id: &str, visibility: &MatchVisibility) -> ApiResult<MatchContext> {
        let mut context = MatchContext {
            event_name: caller.find_event(&visibility.event)?.name,
            void: visibility.called_off.clone(),
            practice: false,
        };
        // A team's own practice match has another kind of id.
        if let Ok(id) = id.parse()
            && !visibility.live
        {
            let summary = caller.store.match_summary(&id)?;
            context.void = summary.void;
            context.practice = summary.practice;
        }
        Ok(context)
    }
}

pub async fn synopsis(
    Path(path): Path<MatchPath>,
    Anyone(caller): Anyone,
) -> ApiResult<JsonResponse<SynopsisResponse>> {
    caller
        .run(move |caller| {
            let (synopsis, visibility) =
                with_recording(caller, &path.match_id, |recording, visibility| {
                    (recording.synopsis(visibility.last_visible_step), visibility)
                })?;
            let response = SynopsisResponse {
                context: MatchContext::of(caller, &path.match_id, &visibility)?,
                visibility,
                synopsis,
            };
            let mut json = tree(&response);
            if response.visibility.sealed
                && let Some(seed) = json.pointer_mut("/result/seed")
            {
                *seed = Value::Null;
            }
            JsonResponse::from_equivalent(&json)
        })
        .await
}

/// Which of a match's frames to give.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct FramesQuery {
    /// The first step wanted.
    #[serde(default)]
    pub from: u64,
}

pub async fn frames(
    Path(path): Path<MatchPath>,
    Anyone(caller): Anyone,
    Query(query): Query<FramesQuery>,
) -> ApiResult<JsonResponse<Vec<Frame>>> {
    caller
        .run(move |caller| {
            let frames = with_recording(caller, &path.match_id, |recording, visibility| {
                let last = visibility.last_visible_step.unwrap_or(u64::MAX);
                recording.frames(query.from, last)
            })?;
            JsonResponse::new(&frames)
        })
        .await
}

pub async fn log(Path(path): Path<MatchPath>, Anyone(caller): Anyone) -> ApiResult<Download> {
    caller
        .run(move |caller| {
            let finished = finished_match(caller, &path.match_id)?;
            if finished.is_sealed {
                return Err(ApiError::forbidden(
                    "this log has the seed of a match that is still to come, \
                    and is kept back until then",
                ));
            }
            Ok(Download {
                file_name: format!("{}.jsonl.zst", path.match_id),
                content: finished.log,
            })
        })
        .await
}
