//! The extractor for the id that a sender may give a write, so that it acts once however often it
//! is sent.

use std::fmt::Debug;

use aide::OperationInput;
use aide::generate::GenContext;
use aide::openapi::Operation;
use aide::operation::{ParamLocation, add_parameters, parameters_from_schema};
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use mazearena_league::store::IdentifiedRequest;
use schemars::JsonSchema;
use sha2::{Digest, Sha256};

use crate::error::{ApiError, ApiResult};

const HEADER: &str = "Idempotency-Key";
const MAX_LENGTH: usize = 200;

/// The header `Idempotency-Key`, if the request has it, with the request's method and path.
pub struct RequestId {
    id: Option<String>,
    route: String,
}

impl RequestId {
    /// The request as it is remembered, given its body.
    pub fn with_body(self, body: &impl Debug) -> Option<IdentifiedRequest> {
        let id = self.id?;
        let content = Sha256::digest(format!("{} {body:?}", self.route));
        Some(IdentifiedRequest {
            id,
            content: hex::encode(content),
        })
    }
}

impl<S: Send + Sync> FromRequestParts<S> for RequestId {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, _: &S) -> ApiResult<Self> {
        let id = match request.headers.get(HEADER).map(|value| value.to_str()) {
            None => None,
            Some(Ok(id)) if (1..=MAX_LENGTH).contains(&id.len()) => Some(id.into()),
            Some(_) => {
                return Err(ApiError::bad_request(format!(
                    "`{HEADER}` must have 1 to {MAX_LENGTH} ASCII characters"
                )));
            }
        };
        Ok(RequestId {
            id,
            route: format!("{} {}", request.method, request.uri.path()),
        })
    }
}

/// The header, as the OpenAPI document describes it.
#[derive(JsonSchema)]
#[schemars(inline)]
struct Headers {
    /// Any text that is new for each action. A request that repeats one acts no more, and gets the
    /// first answer.
    #[schemars(rename = "Idempotency-Key", length(min = 1, max = MAX_LENGTH))]
    _id: Option<String>,
}

impl OperationInput for RequestId {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        let schema = context.schema.subschema_for::<Headers>();
        let parameters = parameters_from_schema(context, schema, ParamLocation::Header);
        add_parameters(context, operation, parameters);
    }
}
