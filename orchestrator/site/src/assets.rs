//! The site's files, which are built into the binary.

use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use mazearena_replay::ViewerAssets;

use crate::error::ApiError;

#[derive(rust_embed::Embed)]
#[folder = "web"]
struct SiteAssets;

pub async fn page(request_headers: HeaderMap) -> Response {
    respond_with_file("index.html", &request_headers)
}

pub async fn file(Path(path): Path<String>, request_headers: HeaderMap) -> Response {
    respond_with_file(&path, &request_headers)
}

fn respond_with_file(path: &str, request_headers: &HeaderMap) -> Response {
    let Some(file) = SiteAssets::get(path).or_else(|| ViewerAssets::get(path)) else {
        return ApiError::not_found("file").into_response();
    };
    let hash = file.metadata.sha256_hash();
    let etag = format!("\"{}\"", hex::encode(&hash[..8]));
    let headers = [
        (CONTENT_TYPE, content_type(path)),
        (ETAG, &etag),
        (CACHE_CONTROL, "no-cache"),
    ];
    let cached_etag = request_headers.get(IF_NONE_MATCH);
    if cached_etag.is_some_and(|cached| *cached == etag) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    (headers, file.data).into_response()
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}
