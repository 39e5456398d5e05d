//! The site's files, which are built into the binary.

use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use mazearena_replay::ViewerAssets;

use super::call::Refusal;

/// Every page is the one document, whose script draws what its address names.
pub(super) const PAGES: [&str; 8] = [
    "/",
    "/events/{event}",
    "/events/{event}/matches",
    "/events/{event}/teams/{team}",
    "/events/{event}/projector",
    "/matches/{match}",
    "/organiser",
    "/my-bot",
];

#[derive(rust_embed::Embed)]
#[folder = "web"]
struct Assets;

pub(super) async fn page(headers: HeaderMap) -> Response {
    file(Path("index.html".into()), headers).await
}

pub(super) async fn file(Path(path): Path<String>, headers: HeaderMap) -> Response {
    let Some(file) = Assets::get(&path).or_else(|| ViewerAssets::get(&path)) else {
        return Refusal::missing("file").into_response();
    };
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let tag = format!("\"{}\"", hex::encode(&file.metadata.sha256_hash()[..8]));
    let head = [
        (CONTENT_TYPE, kind),
        (ETAG, &tag),
        (CACHE_CONTROL, "no-cache"),
    ];
    if headers
        .get(IF_NONE_MATCH)
        .is_some_and(|known| *known == tag)
    {
        return (StatusCode::NOT_MODIFIED, head).into_response();
    }
    (head, file.data).into_response()
}
