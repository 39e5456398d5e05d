//! The ways in which a request can fail.

use std::fmt::Display;
use std::time::Duration;

use aide::OperationOutput;
use aide::generate::GenContext;
use aide::openapi::{self, Operation};
use axum::Json;
use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use mazearena_league::Error;
use mazearena_sandbox::HostFault;
use mazearena_text::BadInput;
use schemars::JsonSchema;
use serde::Serialize;

pub type ApiResult<T> = Result<T, ApiError>;

/// Why a request was not carried out.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Refusal")]
pub struct ApiError {
    #[serde(skip)]
    status: StatusCode,
    #[serde(skip)]
    retry_after_seconds: Option<u64>,
    error: String,
    /// If a deadline is the reason, when it passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    deadline: Option<Timestamp>,
}

impl ApiError {
    pub fn new(status: StatusCode, message: impl ToString) -> ApiError {
        ApiError {
            status,
            retry_after_seconds: None,
            error: message.to_string(),
            deadline: None,
        }
    }

    pub fn bad_request(message: impl ToString) -> ApiError {
        ApiError::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn no_token() -> ApiError {
        ApiError::new(
            StatusCode::UNAUTHORIZED,
            "this needs a token, in the header `Authorization: Bearer TOKEN`",
        )
    }

    pub fn forbidden(message: impl ToString) -> ApiError {
        ApiError::new(StatusCode::FORBIDDEN, message)
    }

    pub fn past_deadline(message: impl ToString, deadline: Option<Timestamp>) -> ApiError {
        ApiError {
            deadline,
            ..ApiError::forbidden(message)
        }
    }

    pub fn not_found(what: &str) -> ApiError {
        ApiError::new(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }

    pub fn too_many_requests(cause: &str, wait: Duration) -> ApiError {
        let seconds = wait.as_secs().max(1);
        ApiError {
            status: StatusCode::TOO_MANY_REQUESTS,
            retry_after_seconds: Some(seconds),
            error: format!("{cause}; try again in {seconds} s"),
            deadline: None,
        }
    }

    /// A failure of the host's. The cause may name the host's paths, so it goes to the daemon's log
    /// alone.
    pub fn host_fault(cause: impl Display) -> ApiError {
        tracing::error!("a request failed: {cause}");
        ApiError::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "the server could not do that; try again, or tell the organiser, whose log says why",
        )
    }
}

impl From<Error> for ApiError {
    fn from(error: Error) -> ApiError {
        match error {
            Error::Team(_) | Error::Organiser(_) => ApiError::bad_request(error),
            Error::Host(_) => ApiError::host_fault(error),
        }
    }
}

impl From<BadInput> for ApiError {
    fn from(cause: BadInput) -> ApiError {
        ApiError::bad_request(cause)
    }
}

impl From<HostFault> for ApiError {
    fn from(fault: HostFault) -> ApiError {
        ApiError::host_fault(fault)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut headers = HeaderMap::new();
        if let Some(seconds) = self.retry_after_seconds {
            headers.insert(RETRY_AFTER, HeaderValue::from(seconds));
        }
        if self.status == StatusCode::UNAUTHORIZED {
            headers.insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        (self.status, headers, Json(self)).into_response()
    }
}

impl OperationOutput for ApiError {
    type Inner = ApiError;

    fn operation_response(
        context: &mut GenContext,
        operation: &mut Operation,
    ) -> Option<openapi::Response> {
        let mut response = Json::<ApiError>::operation_response(context, operation)?;
        response.description = "Refused. The status is 400 for a body or a query that can't be \
            used, 401 for a token that is missing or wrong, 403 for one that does not allow it, \
            404 for an event, a team, a match or an upload that does not exist, 413 for too large \
            a body, 429 for too many requests, and 503 for a failure of the server"
            .into();
        Some(response)
    }
}
