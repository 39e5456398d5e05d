//! Connections, and the limits and headers that hold for every request.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router, middleware};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;

use super::call::Refusal;
use super::{Site, api};

/// Further connections wait in the system's queue.
const MAX_CONNECTIONS: usize = 2000;
const MAX_HEAD: usize = 16 << 10;
/// What the kernel holds for a client that has stopped reading.
#[cfg(target_os = "linux")]
const MAX_UNSENT: u32 = 64 << 10;
/// How long a connection may sit without a request, or without taking what is sent to it.
const PATIENCE: Duration = Duration::from_secs(30);
/// For each address. A whole class may share one, behind a proxy.
const RATE: Quota =
    Quota::per_second(NonZeroU32::new(1000).unwrap()).allow_burst(NonZeroU32::new(5000).unwrap());
const MAX_ADDRESSES: usize = 10_000;

const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
];

struct Gate {
    site: Arc<Site>,
    rates: DefaultKeyedRateLimiter<IpAddr>,
}

async fn admit(
    State(gate): State<Arc<Gate>>,
    Extension(peer): Extension<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    if gate.rates.len() > MAX_ADDRESSES {
        gate.rates.retain_recent();
    }
    let mut response = match gate.rates.check_key(&peer.ip()) {
        Ok(()) => next.run(request).await,
        Err(_) => Refusal::too_often(
            "too many requests from this address",
            Duration::from_secs(1),
        )
        .into_response(),
    };
    for (name, value) in HEADERS {
        response
            .headers_mut()
            .entry(HeaderName::from_static(name))
            .or_insert(HeaderValue::from_static(value));
    }
    gate.site.counters.count_response(response.status());
    response
}

async fn converse(stream: TcpStream, peer: SocketAddr, router: Router) {
    // These options only make things better, and a connection that has failed needs no report.
    _ = stream.set_nodelay(true);
    #[cfg(target_os = "linux")]
    {
        let socket = socket2::SockRef::from(&stream);
        _ = socket
            .set_tcp_user_timeout(Some(PATIENCE))
            .and_then(|()| socket.set_tcp_notsent_lowat(MAX_UNSENT));
    }
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(peer);
        router.call(request)
    });
    let mut options = http1::Builder::new();
    options
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .max_buf_size(MAX_HEAD);
    _ = options
        .serve_connection(TokioIo::new(stream), service)
        .await;
}

/// Answers requests until it is cancelled.
pub async fn serve(site: Arc<Site>, listener: TcpListener) -> Result<()> {
    let gate = Arc::new(Gate {
        site: site.clone(),
        rates: RateLimiter::keyed(RATE),
    });
    // Giving the state last builds each route once, and not for every request.
    let router: Router = api::router()
        .layer(middleware::from_fn_with_state(gate, admit))
        .with_state(site.clone());
    // Spectators must never take the descriptors that matches need.
    let room = Arc::new(Semaphore::new(
        MAX_CONNECTIONS.min(site.host.spare_descriptors()),
    ));
    loop {
        let seat = room.clone().acquire_owned().await?;
        match listener.accept().await {
            Ok((stream, peer)) => {
                let router = router.clone();
                tokio::spawn(async move { (converse(stream, peer, router).await, seat) });
            }
            Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
        }
    }
}
