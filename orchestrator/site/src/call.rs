//! One request as a handler sees it, and the ways of refusing one.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::response::{IntoResponse, Response};
use mazearena_league::Error;
use mazearena_league::store::{Audience, Bearer, Store, StoredEvent};
use mazearena_sandbox::HostFault;
use mazearena_text::BadInput;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Served, Site};

pub(super) type Reply<T> = Result<T, Refusal>;

/// Why a request was not carried out.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Refusal {
    #[serde(skip)]
    status: StatusCode,
    #[serde(skip)]
    wait: Option<Duration>,
    error: String,
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl ToString) -> Refusal {
        Refusal {
            status,
            wait: None,
            error: cause.to_string(),
        }
    }

    pub fn bad(cause: impl ToString) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, cause)
    }

    pub fn forbidden(cause: impl ToString) -> Refusal {
        Refusal::new(StatusCode::FORBIDDEN, cause)
    }

    pub fn missing(what: &str) -> Refusal {
        Refusal::new(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }

    pub fn too_often(cause: &str, wait: Duration) -> Refusal {
        let cause = format!("{cause}; try again in {} s", wait.as_secs().max(1));
        Refusal {
            wait: Some(wait),
            ..Refusal::new(StatusCode::TOO_MANY_REQUESTS, cause)
        }
    }

    /// The cause may name the host's paths, so it goes to the daemon's log alone.
    pub fn failed(cause: impl std::fmt::Display) -> Refusal {
        tracing::error!("a request failed: {cause}");
        Refusal::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "the server could not do that; its log says why",
        )
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        match error {
            Error::Team(_) | Error::Organiser(_) => Refusal::bad(error),
            Error::Host(_) => Refusal::failed(error),
        }
    }
}

impl From<BadInput> for Refusal {
    fn from(cause: BadInput) -> Refusal {
        Refusal::bad(cause)
    }
}

impl From<HostFault> for Refusal {
    fn from(fault: HostFault) -> Refusal {
        Refusal::failed(fault)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let wait = self
            .wait
            .map(|wait| [(RETRY_AFTER, wait.as_secs().max(1).to_string())]);
        let challenge =
            (self.status == StatusCode::UNAUTHORIZED).then_some([(WWW_AUTHENTICATE, "Bearer")]);
        (self.status, wait, challenge, Json(self)).into_response()
    }
}

/// Who may use a route.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Anyone,
    /// A team, for what is its own, or the organiser.
    Team,
    Organiser,
}

pub(super) struct Call {
    pub site: Arc<Site>,
    pub bearer: Option<Bearer>,
    /// Reads for the bearer: all of a staged event for the organiser, and for others what has been shown.
    pub store: Store,
    pub arrived: Instant,
    parts: HashMap<String, String>,
}

impl Call {
    /// Checks the token. A wrong one is refused even where none is needed.
    pub fn admit(
        site: Arc<Site>,
        access: Access,
        token: Option<&str>,
        parts: HashMap<String, String>,
        arrived: Instant,
    ) -> Reply<Call> {
        let store = site.arena.store()?;
        let bearer = token.map(|token| store.bearer(token)).transpose()?;
        match (&bearer, access) {
            (Some(None), _) => {
                return Err(Refusal::new(
                    StatusCode::UNAUTHORIZED,
                    "the token is unknown or has been revoked",
                ));
            }
            (None, Access::Team | Access::Organiser) => return Err(no_token()),
            (Some(Some(Bearer::Team(_))), Access::Organiser) => {
                return Err(Refusal::forbidden("only the organiser may do that"));
            }
            _ => {}
        }
        let bearer = bearer.flatten();
        let audience = if bearer == Some(Bearer::Organiser) {
            Audience::Organiser
        } else {
            Audience::Public
        };
        Ok(Call {
            site,
            bearer,
            store: store.seen_by(audience),
            arrived,
            parts,
        })
    }

    /// The part of the path that the route calls `{name}`.
    pub fn part(&self, name: &str) -> &str {
        self.parts.get(name).map_or("", String::as_str)
    }

    pub fn event(&self) -> Reply<StoredEvent> {
        let found = self
            .store
            .events()?
            .into_iter()
            .find(|event| event.id == self.part("event"));
        found.ok_or_else(|| Refusal::missing("event"))
    }

    pub fn served(&self) -> Reply<&Served> {
        self.site
            .served
            .get(self.part("event"))
            .ok_or_else(|| Refusal::missing("event being served"))
    }

    /// Refuses anyone but `team` and the organiser.
    pub fn speak_for(&self, team: &str) -> Reply<()> {
        let is_own = self.bearer.as_ref().ok_or_else(no_token)?.speaks_for(team);
        is_own
            .then_some(())
            .ok_or_else(|| Refusal::forbidden("that is another team's"))
    }

    /// The team that the request is for: the bearer's own, or the one that the organiser names.
    pub fn team(&self, named: Option<&str>) -> Reply<String> {
        let team = named.or(self.bearer.as_ref().and_then(Bearer::team));
        let team = team.ok_or_else(|| Refusal::bad("the organiser must name a `team`"))?;
        self.speak_for(team)?;
        Ok(self.store.team(team)?.id)
    }
}

fn no_token() -> Refusal {
    Refusal::new(
        StatusCode::UNAUTHORIZED,
        "this needs a token, in the header `Authorization: Bearer TOKEN`",
    )
}
