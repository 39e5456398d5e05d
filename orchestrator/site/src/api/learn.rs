//! What a student needs to begin: an event's rules, an example match and a starter.

use std::sync::Arc;

use mazearena_bots::starter::LANGUAGES;
use mazearena_classroom::learn::{runnable_languages, starter_zip};
use mazearena_league::event::Event;
use mazearena_referee::TranscriptLine;
use mazearena_replay::{Frame, Synopsis};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::matches::FramesQuery;
use crate::blocking::run_blocking;
use crate::error::{ApiError, ApiResult};
use crate::learn::{Lesson, ReadyExample};
use crate::lock::lock;
use crate::request::{Anyone, EventPath, Path, Query, Visitor};
use crate::response::{Download, JsonResponse};

/// All that the page to learn from shows.
#[derive(Serialize, JsonSchema)]
pub struct Learning {
    #[serde(flatten)]
    lesson: Lesson,
    /// Those that have a starter which this host can run.
    languages: Vec<&'static str>,
    /// A match between house bots. It is null if the game has failed.
    example: Option<Synopsis>,
    /// The first lines between the referee and one bot in that match, and the end message.
    exchange: Vec<TranscriptLine>,
}

/// Which starter to give.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct StarterQuery {
    /// The default is `python`.
    lang: Option<String>,
}

/// A served event with its example. The store is not kept open while that is played.
async fn with_example(
    visitor: Visitor,
    id: String,
) -> ApiResult<(Arc<Event>, Option<Arc<ReadyExample>>)> {
    let site = visitor.run(|caller| Ok(caller.site.clone())).await?;
    let served = site.served_event(&id)?;
    let event = served.reloader.current();
    let cache = served.example.clone();
    let example = cache.get(site.arena.clone(), event.clone()).await;
    Ok((event, example))
}

pub async fn lesson(
    Path(path): Path<EventPath>,
    Anyone(visitor): Anyone,
) -> ApiResult<JsonResponse<Learning>> {
    let (event, example) = with_example(visitor, path.event).await?;
    run_blocking(move || {
        let (game, rules) = event.terms.rules()?;
        let synopsis = example
            .as_ref()
            .map(|it| lock(&it.recording).synopsis(None));
        JsonResponse::new(&Learning {
            lesson: Lesson::of(game, &rules),
            languages: runnable_languages(&rules),
            example: synopsis,
            exchange: example.map(|it| it.exchange.clone()).unwrap_or_default(),
        })
    })
    .await
}

pub async fn frames(
    Path(path): Path<EventPath>,
    Anyone(visitor): Anyone,
    Query(query): Query<FramesQuery>,
) -> ApiResult<JsonResponse<Vec<Frame>>> {
    let (_, example) = with_example(visitor, path.event).await?;
    let example = example.ok_or_else(|| ApiError::not_found("example match"))?;
    run_blocking(move || JsonResponse::new(&lock(&example.recording).frames(query.from, u64::MAX)))
        .await
}

pub async fn starter(
    Path(path): Path<EventPath>,
    Anyone(visitor): Anyone,
    Query(query): Query<StarterQuery>,
) -> ApiResult<Download> {
    let (event, example) = with_example(visitor, path.event).await?;
    let language = query.lang.as_deref().unwrap_or(LANGUAGES[0]).to_lowercase();
    run_blocking(move || {
        let opening = example.as_ref().and_then(|it| it.opening_action.as_deref());
        Ok(Download {
            content: starter_zip(&event, &language, opening)?,
            file_name: format!("my-bot-{language}.zip"),
        })
    })
    .await
}
