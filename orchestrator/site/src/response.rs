//! The types that handlers return. Each also describes itself for the OpenAPI document.

use std::marker::PhantomData;

use aide::OperationOutput;
use aide::generate::GenContext;
use aide::openapi::{self, MediaType, Operation};
use axum::body::Bytes;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;

use crate::error::{ApiError, ApiResult};

/// The responses of a route in the OpenAPI document, each with its status.
pub type DescribedResponses = Vec<(Option<openapi::StatusCode>, openapi::Response)>;

const SUCCESS: &str = "Done";
const OCTET_STREAM: &str = "application/octet-stream";

/// Describes a route that succeeds with a body of `media_type`.
pub fn describe_success(media_type: &str) -> DescribedResponses {
    let mut response = openapi::Response {
        description: SUCCESS.into(),
        ..Default::default()
    };
    response
        .content
        .insert(media_type.into(), MediaType::default());
    vec![(Some(openapi::StatusCode::Code(200)), response)]
}

/// A response of JSON that has the shape of a `T`.
///
/// Unlike axum's `Json`, it is serialised when it is made. So the work is done away from the thread
/// that serves connections, and the result can be cached.
pub struct JsonResponse<T> {
    bytes: Bytes,
    shape: PhantomData<fn() -> T>,
}

impl<T> JsonResponse<T> {
    pub fn new(value: &T) -> ApiResult<JsonResponse<T>>
    where
        T: Serialize,
    {
        JsonResponse::from_equivalent(value)
    }

    /// For a value of another type that has the same shape, such as a `T` that was edited as a JSON
    /// tree.
    pub fn from_equivalent(value: &impl Serialize) -> ApiResult<JsonResponse<T>> {
        let bytes = serde_json::to_vec(value).map_err(ApiError::host_fault)?;
        Ok(JsonResponse::from_bytes(bytes.into()))
    }

    pub fn from_bytes(bytes: Bytes) -> JsonResponse<T> {
        JsonResponse {
            bytes,
            shape: PhantomData,
        }
    }

    pub fn bytes(&self) -> Bytes {
        self.bytes.clone()
    }
}

impl<T> IntoResponse for JsonResponse<T> {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, "application/json")], self.bytes).into_response()
    }
}

impl<T: JsonSchema> OperationOutput for JsonResponse<T> {
    type Inner = T;

    fn operation_response(
        context: &mut GenContext,
        operation: &mut Operation,
    ) -> Option<openapi::Response> {
        axum::Json::<T>::operation_response(context, operation)
    }

    fn inferred_responses(
        context: &mut GenContext,
        operation: &mut Operation,
    ) -> DescribedResponses {
        let mut responses = axum::Json::<T>::inferred_responses(context, operation);
        for (_, response) in &mut responses {
            response.description = SUCCESS.into();
        }
        responses
    }
}

/// A response of plain text.
pub struct TextResponse(pub String);

impl IntoResponse for TextResponse {
    fn into_response(self) -> Response {
        self.0.into_response()
    }
}

impl OperationOutput for TextResponse {
    type Inner = String;

    fn inferred_responses(_: &mut GenContext, _: &mut Operation) -> DescribedResponses {
        describe_success("text/plain")
    }
}

/// A file for the client to save.
pub struct Download {
    pub file_name: String,
    pub content: Vec<u8>,
}

impl IntoResponse for Download {
    fn into_response(self) -> Response {
        let file_name = self.file_name.replace(is_unsafe_in_file_name, "_");
        let disposition = format!("attachment; filename=\"{file_name}\"");
        let headers = [
            (CONTENT_TYPE, OCTET_STREAM),
            (CONTENT_DISPOSITION, &disposition),
        ];
        (headers, self.content).into_response()
    }
}

fn is_unsafe_in_file_name(symbol: char) -> bool {
    !symbol.is_ascii_alphanumeric() && !matches!(symbol, '.' | '-')
}

impl OperationOutput for Download {
    type Inner = Vec<u8>;

    fn inferred_responses(_: &mut GenContext, _: &mut Operation) -> DescribedResponses {
        describe_success(OCTET_STREAM)
    }
}
