//! Receiving an upload, which is too large to hold in memory.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use aide::OperationInput;
use aide::generate::GenContext;
use aide::openapi::Operation;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use bytesize::ByteSize;
use futures_util::StreamExt;
use mazearena_classroom::archive::MAX_UPLOAD;
use tokio::time::timeout;

use crate::connections::{Activity, Connection};
use crate::error::{ApiError, ApiResult};

const UPLOAD_TIMEOUT: Duration = Duration::from_secs(300);

/// The body of an upload, none of which has been read yet.
pub struct UploadBody {
    body: Body,
    connection: Option<Connection>,
}

impl<S: Send + Sync> FromRequest<S> for UploadBody {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> ApiResult<Self> {
        if let Some(content_type) = request.headers().get(CONTENT_TYPE)
            && content_type.as_bytes().starts_with(b"multipart/")
        {
            return Err(ApiError::new(
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                "send the file itself as the body, as `curl -T FILE` does, and not a form",
            ));
        }
        Ok(UploadBody {
            connection: request.extensions().get().cloned(),
            body: request.into_body(),
        })
    }
}

impl OperationInput for UploadBody {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Bytes::operation_input(context, operation);
    }
}

impl UploadBody {
    /// Adds the body to the file at `path` as it arrives.
    pub async fn save(self, path: &Path) -> ApiResult<()> {
        let begin = |activity| {
            if let Some(connection) = &self.connection {
                connection.begin(activity);
            }
        };
        begin(Activity::Uploading);
        let copied = timeout(UPLOAD_TIMEOUT, copy(self.body, path)).await;
        begin(Activity::Waiting);
        match copied {
            Ok(result) => result,
            Err(_) => Err(ApiError::new(
                StatusCode::REQUEST_TIMEOUT,
                "the upload took too long to arrive",
            )),
        }
    }
}

async fn copy(body: Body, path: &Path) -> ApiResult<()> {
    let stated_size = body.size_hint().lower();
    if stated_size > MAX_UPLOAD {
        return Err(too_large());
    }
    let mut chunks = body.into_data_stream();
    let mut received = 0;
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|_| ApiError::bad_request("the upload was cut short"))?;
        received += chunk.len() as u64;
        if received > MAX_UPLOAD {
            return Err(too_large());
        }
        // The file is not kept open, so that a slow upload takes only its connection's descriptor.
        File::options()
            .append(true)
            .open(path)
            .and_then(|mut file| file.write_all(&chunk))
            .map_err(ApiError::host_fault)?;
    }
    Ok(())
}

fn too_large() -> ApiError {
    ApiError::new(
        StatusCode::PAYLOAD_TOO_LARGE,
        format!("an upload may have at most {}", ByteSize(MAX_UPLOAD)),
    )
}
