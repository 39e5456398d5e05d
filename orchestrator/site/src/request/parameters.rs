//! Extractors for the parameters in a URL. They wrap axum's, to refuse in the API's own form.
//!
//! A struct of parameters needs `#[schemars(inline)]`, or the OpenAPI document would list it among
//! the shapes of bodies.

use aide::OperationInput;
use aide::generate::GenContext;
use aide::openapi::Operation;
use axum::extract::{self, FromRequestParts};
use axum::http::request::Parts;
use mazearena_text::printable;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::{ApiError, ApiResult};

/// The most of a parser's complaint that is sent back, since it may quote the request.
pub(super) const MAX_COMPLAINT: usize = 300;

/// The parts of the path that the route names in braces. Every field of `T` is a `String`.
pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, state: &S) -> ApiResult<Self> {
        match extract::Path::from_request_parts(request, state).await {
            Ok(extract::Path(parameters)) => Ok(Path(parameters)),
            Err(_) => Err(ApiError::bad_request("the path is not UTF-8")),
        }
    }
}

impl<T: JsonSchema> OperationInput for Path<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        extract::Path::<T>::operation_input(context, operation);
    }
}

/// The parameters after the `?`.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, _: &S) -> ApiResult<Self> {
        match extract::Query::try_from_uri(&request.uri) {
            Ok(extract::Query(parameters)) => Ok(Query(parameters)),
            Err(rejection) => {
                let complaint = printable(&rejection.body_text(), MAX_COMPLAINT);
                Err(ApiError::bad_request(complaint))
            }
        }
    }
}

impl<T: JsonSchema> OperationInput for Query<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        extract::Query::<T>::operation_input(context, operation);
    }
}

/// The path of a route under `/api/events/{event}`.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct EventPath {
    pub event: String,
}

/// The path of a route under `/api/matches/{match}`.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct MatchPath {
    #[serde(rename = "match")]
    pub match_id: String,
}

/// The query of a route that lists what belongs to one team.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct TeamQuery {
    /// For the organiser: the team.
    pub team: Option<String>,
}
