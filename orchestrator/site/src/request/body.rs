//! Extractors for a body that is small enough to hold in memory.
//!
//! The limits are kept here and not in a layer of the router. A layer would refuse a large body
//! before the token was checked, and not in the API's own form.

use std::time::Duration;

use aide::OperationInput;
use aide::generate::GenContext;
use aide::openapi::{Operation, ReferenceOr};
use axum::body::{Bytes, to_bytes};
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use bytesize::ByteSize;
use mazearena_text::printable;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::parameters::MAX_COMPLAINT;
use crate::error::{ApiError, ApiResult};

/// The largest body, other than an upload's.
const MAX_BODY: usize = 1 << 20;
const BODY_TIMEOUT: Duration = Duration::from_secs(30);

async fn read_body(request: Request) -> ApiResult<Bytes> {
    let reading = to_bytes(request.into_body(), MAX_BODY);
    match timeout(BODY_TIMEOUT, reading).await {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(_)) => Err(ApiError::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("a body may have at most {}", ByteSize(MAX_BODY as u64)),
        )),
        Err(_) => Err(ApiError::new(
            StatusCode::REQUEST_TIMEOUT,
            "the body took too long to arrive",
        )),
    }
}

/// A body of JSON, whatever its stated type, so that a plain `curl -d` works. An empty body counts
/// as `{}`.
pub struct JsonBody<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> ApiResult<Self> {
        let body = read_body(request).await?;
        let json: &[u8] = if body.is_empty() { b"{}" } else { &body };
        match serde_json::from_slice(json) {
            Ok(value) => Ok(JsonBody(value)),
            Err(error) => {
                let complaint = printable(&error.to_string(), MAX_COMPLAINT);
                Err(ApiError::bad_request(format!("the body: {complaint}")))
            }
        }
    }
}

impl<T: JsonSchema> OperationInput for JsonBody<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        axum::Json::<T>::operation_input(context, operation);
        if let Some(ReferenceOr::Item(body)) = &mut operation.request_body {
            body.required = false;
        }
    }
}

/// A file that is sent as the whole body.
pub struct FileBody(pub Bytes);

impl<S: Send + Sync> FromRequest<S> for FileBody {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> ApiResult<Self> {
        Ok(FileBody(read_body(request).await?))
    }
}

impl OperationInput for FileBody {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Bytes::operation_input(context, operation);
    }
}

/// The body of a write that needs none. It is read all the same, so that the limits hold for every
/// write and the connection can be used again.
pub struct IgnoredBody;

impl<S: Send + Sync> FromRequest<S> for IgnoredBody {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> ApiResult<Self> {
        read_body(request).await?;
        Ok(IgnoredBody)
    }
}

impl OperationInput for IgnoredBody {}
