//! The stream of server-sent events.

use std::convert::Infallible;
use std::sync::Arc;

use aide::OperationOutput;
use aide::generate::GenContext;
use aide::openapi::Operation;
use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::header::{CONTENT_TYPE, HeaderName};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use mazearena_text::printable;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::connections::Activity;
use crate::request::Query;
use crate::response::{DescribedResponses, describe_success};
use crate::site::Site;
use crate::subscriptions::{Subscriber, Topic};

const EVENT_STREAM: &str = "text/event-stream";
/// Tells a browser to reconnect one second after losing the stream.
const FIRST_MESSAGE: &str = "retry: 1000\n\n";
const MAX_MATCH_ID: usize = 400;

/// What a spectator asks to follow.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct StreamQuery {
    /// A live match, whose `frames` are wanted.
    #[serde(rename = "match")]
    match_id: Option<String>,
    /// An event, whose `show` is wanted.
    show: Option<String>,
}

impl StreamQuery {
    fn topic(self) -> Option<Topic> {
        if let Some(event) = self.show {
            return Some(Topic::Show(event));
        }
        let id = self.match_id?;
        Some(Topic::Match(printable(&id, MAX_MATCH_ID)))
    }
}

pub async fn subscribe(
    State(site): State<Arc<Site>>,
    Query(query): Query<StreamQuery>,
) -> StreamResponse {
    let subscriber = site.subscriptions.clone().subscribe(query.topic());
    StreamResponse(subscriber)
}

/// A response that passes on a subscriber's messages until the client leaves.
pub struct StreamResponse(Subscriber);

impl IntoResponse for StreamResponse {
    fn into_response(self) -> Response {
        let messages = stream::unfold(self.0, |mut subscriber| async {
            let message = subscriber.next_message().await?;
            Some((message, subscriber))
        });
        let chunks = stream::iter([Bytes::from(FIRST_MESSAGE)])
            .chain(messages)
            .map(Ok::<_, Infallible>);
        let headers = [
            (CONTENT_TYPE, EVENT_STREAM),
            // nginx would otherwise hold messages back.
            (HeaderName::from_static("x-accel-buffering"), "no"),
        ];
        (
            headers,
            Extension(Activity::Streaming),
            Body::from_stream(chunks),
        )
            .into_response()
    }
}

impl OperationOutput for StreamResponse {
    type Inner = String;

    fn inferred_responses(_: &mut GenContext, _: &mut Operation) -> DescribedResponses {
        describe_success(EVENT_STREAM)
    }
}
