//! The site's files, which are built into the binary.

use std::borrow::Cow;
use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use mazearena_replay::ViewerAssets;
use sha2::{Digest, Sha256};

use crate::error::ApiError;
use crate::site::Site;

#[derive(rust_embed::Embed)]
#[folder = "web"]
struct SiteAssets;

/// The one document. Its links are given the site's base path, which its scripts learn from their
/// own addresses.
pub async fn page(State(site): State<Arc<Site>>, request_headers: HeaderMap) -> Response {
    let file = SiteAssets::get("index.html").map(|file| file.data);
    let text = String::from_utf8_lossy(&file.unwrap_or_default())
        .replace("=\"/", &format!("=\"{}/", site.base_path));
    let hash = Sha256::digest(&text);
    respond(
        "index.html",
        text.into_bytes().into(),
        &hash,
        &request_headers,
    )
}

pub async fn file(Path(path): Path<String>, request_headers: HeaderMap) -> Response {
    let Some(file) = SiteAssets::get(&path).or_else(|| ViewerAssets::get(&path)) else {
        return ApiError::not_found("file").into_response();
    };
    respond(
        &path,
        file.data,
        &file.metadata.sha256_hash(),
        &request_headers,
    )
}

fn respond(
    path: &str,
    content: Cow<'static, [u8]>,
    hash: &[u8],
    request_headers: &HeaderMap,
) -> Response {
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
    (headers, content).into_response()
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}
