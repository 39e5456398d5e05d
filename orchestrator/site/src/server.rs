//! Connections, and the limits and headers that hold for every request.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::extract::{Request, State};
use axum::http::HeaderValue;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tower_http::set_header::response::SetMultipleResponseHeadersLayer;

use crate::base_path::BasePath;
use crate::connections::{Activity, Connection, Connections};
use crate::error::ApiError;
use crate::site::Site;
use crate::{routes, upload_checks};

/// The most bytes in a request's first line and headers.
const MAX_HEAD: usize = 16 << 10;
/// What the kernel holds for a client that has stopped reading.
#[cfg(target_os = "linux")]
const MAX_UNSENT: u32 = 64 << 10;
/// How long a connection may sit without a request, or without taking what is sent to it.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(50);
/// It is generous because a whole class may share one address, behind a proxy.
const REQUESTS_PER_ADDRESS: Quota =
    Quota::per_second(NonZeroU32::new(1000).unwrap()).allow_burst(NonZeroU32::new(5000).unwrap());
/// With more addresses than this, the rate limiter forgets those that have been quiet.
const MAX_ADDRESSES: usize = 10_000;

/// Answers requests until it is cancelled.
pub async fn serve(site: Arc<Site>, listener: TcpListener) -> Result<()> {
    let router = router_with_layers(&site);
    upload_checks::resume(&site)?;
    let connections = Connections::new(site.max_connections);
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            tokio::time::sleep(PAUSE_AFTER_FAILED_ACCEPT).await;
            continue;
        };
        let place = connections.admit().await;
        let router = router.clone();
        let base_path = site.base_path.clone();
        tokio::spawn(async move {
            let connection = place.connection.clone();
            tokio::select! {
                () = serve_connection(stream, peer, connection, router, base_path) => {}
                () = place.is_wanted_back() => {}
            }
        });
    }
}

fn router_with_layers(site: &Arc<Site>) -> Router {
    let rate_limiter = Arc::new(RateLimiter::keyed(REQUESTS_PER_ADDRESS));
    // A request meets these from first to last.
    let layers = (
        from_fn_with_state(site.clone(), keep_track),
        default_headers(),
        from_fn_with_state(rate_limiter, limit_rate),
    );
    // Giving the state last builds each route once, and not for every request.
    routes::router(&site.base_path)
        .layer(layers)
        .with_state(site.clone())
}

/// The headers of every response, unless its handler has set them.
fn default_headers() -> SetMultipleResponseHeadersLayer<Response> {
    let policy = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'";
    SetMultipleResponseHeadersLayer::if_not_present(vec![
        (CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy)).into(),
        (X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")).into(),
        (REFERRER_POLICY, HeaderValue::from_static("no-referrer")).into(),
        (CACHE_CONTROL, HeaderValue::from_static("no-store")).into(),
    ])
}

/// Notes what the connection is doing, and counts the response.
async fn keep_track(
    State(site): State<Arc<Site>>,
    Extension(connection): Extension<Connection>,
    request: Request,
    next: Next,
) -> Response {
    connection.begin(Activity::Waiting);
    let response = next.run(request).await;
    let activity = response.extensions().get().copied();
    connection.begin(activity.unwrap_or(Activity::Idle));
    site.counters.count_response(response.status());
    response
}

async fn limit_rate(
    State(limiter): State<Arc<DefaultKeyedRateLimiter<IpAddr>>>,
    Extension(peer): Extension<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    if limiter.len() > MAX_ADDRESSES {
        limiter.retain_recent();
    }
    match limiter.check_key(&peer.ip()) {
        Ok(()) => next.run(request).await,
        Err(_) => {
            let cause = "too many requests from this address";
            ApiError::too_many_requests(cause, Duration::from_secs(1)).into_response()
        }
    }
}

async fn serve_connection(
    stream: TcpStream,
    peer: SocketAddr,
    connection: Connection,
    router: Router,
    base_path: BasePath,
) {
    // The options only make things better, so a connection is served without them too.
    _ = stream.set_nodelay(true);
    #[cfg(target_os = "linux")]
    {
        _ = limit_stalled_client(&stream);
    }
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: hyper::Request<Incoming>| {
        if let Some(uri) = base_path.strip_from(request.uri()) {
            *request.uri_mut() = uri;
        }
        request.extensions_mut().insert(peer);
        request.extensions_mut().insert(connection.clone());
        router.call(request)
    });
    let mut options = http1::Builder::new();
    options
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE_TIMEOUT)
        .max_buf_size(MAX_HEAD);
    // A connection that has failed needs no report.
    _ = options
        .serve_connection(TokioIo::new(stream), service)
        .await;
}

/// Bounds the time and the memory that a client can take by not reading.
#[cfg(target_os = "linux")]
fn limit_stalled_client(stream: &TcpStream) -> std::io::Result<()> {
    let socket = socket2::SockRef::from(stream);
    socket.set_tcp_user_timeout(Some(IDLE_TIMEOUT))?;
    socket.set_tcp_notsent_lowat(MAX_UNSENT)
}
