//! Extractors that check a request's token. A handler's choice of one says who may use its route.

use std::sync::Arc;
use std::time::Instant;

use aide::OperationInput;
use aide::generate::GenContext;
use aide::openapi::{Operation, SecurityRequirement};
use axum::extract::FromRequestParts;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use mazearena_league::store::{Bearer, Store};

use super::visitor::{StoreSession, Visitor};
use crate::error::{ApiError, ApiResult};
use crate::site::Site;

/// What the OpenAPI document calls the scheme of bearer tokens.
pub const TOKEN_SCHEME: &str = "token";

/// The caller of a public route. It needs no token, but a wrong one is refused.
pub struct Anyone(pub Visitor);

/// A caller with a team's token or the organiser's. The handler must still check that what is
/// asked for is the team's own.
pub struct TeamOrOrganiser(pub Visitor);

/// A caller with the organiser's token.
pub struct OrganiserOnly(pub Visitor);

/// Who may use a route.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Anyone,
    TeamOrOrganiser,
    OrganiserOnly,
}

impl Access {
    fn check(self, bearer: Option<&Bearer>) -> ApiResult<()> {
        match (self, bearer) {
            (Access::TeamOrOrganiser | Access::OrganiserOnly, None) => Err(ApiError::no_token()),
            (Access::OrganiserOnly, Some(Bearer::Team(_))) => {
                Err(ApiError::forbidden("only the organiser may do that"))
            }
            _ => Ok(()),
        }
    }

    fn describe(self, operation: &mut Operation) {
        if self == Access::Anyone {
            // In OpenAPI, an empty requirement makes the others optional.
            operation.security.push(SecurityRequirement::default());
        }
        let mut token = SecurityRequirement::default();
        token.insert(TOKEN_SCHEME.into(), Vec::new());
        operation.security.push(token);
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<String> {
    let credentials = headers.get(AUTHORIZATION)?.to_str().ok()?;
    let (scheme, token) = credentials.split_once(' ')?;
    // Other schemes are for a proxy in front.
    if !scheme.eq_ignore_ascii_case("bearer") {
        return None;
    }
    Some(token.into())
}

fn find_bearer(store: &Store, token: Option<&str>) -> ApiResult<Option<Bearer>> {
    let Some(token) = token else {
        return Ok(None);
    };
    match store.bearer(token)? {
        Some(bearer) => Ok(Some(bearer)),
        None => Err(ApiError::new(
            StatusCode::UNAUTHORIZED,
            "the token is unknown or has been revoked",
        )),
    }
}

async fn authenticate(request: &Parts, site: &Arc<Site>, access: Access) -> ApiResult<Visitor> {
    let arrived = Instant::now();
    let token = bearer_token(&request.headers);
    let is_read = request.method.is_safe();
    let permits = if is_read || access != Access::OrganiserOnly {
        site.reader_permits.clone()
    } else {
        site.organiser_permit.clone()
    };
    let site = site.clone();
    StoreSession::open(site.clone(), permits.clone(), move |session| {
        let bearer = find_bearer(&session.store, token.as_deref())?;
        access.check(bearer.as_ref())?;
        Ok(Visitor {
            site,
            bearer,
            arrived,
            permits,
            session: is_read.then_some(session),
        })
    })
    .await
}

impl FromRequestParts<Arc<Site>> for Anyone {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, site: &Arc<Site>) -> ApiResult<Self> {
        let caller = authenticate(request, site, Access::Anyone).await?;
        Ok(Anyone(caller))
    }
}

impl OperationInput for Anyone {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        Access::Anyone.describe(operation);
    }
}

impl FromRequestParts<Arc<Site>> for TeamOrOrganiser {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, site: &Arc<Site>) -> ApiResult<Self> {
        let caller = authenticate(request, site, Access::TeamOrOrganiser).await?;
        Ok(TeamOrOrganiser(caller))
    }
}

impl OperationInput for TeamOrOrganiser {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        Access::TeamOrOrganiser.describe(operation);
    }
}

impl FromRequestParts<Arc<Site>> for OrganiserOnly {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, site: &Arc<Site>) -> ApiResult<Self> {
        let caller = authenticate(request, site, Access::OrganiserOnly).await?;
        Ok(OrganiserOnly(caller))
    }
}

impl OperationInput for OrganiserOnly {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        Access::OrganiserOnly.describe(operation);
    }
}
