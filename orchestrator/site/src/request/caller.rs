//! Who has made a request, and what they may see.

use std::sync::Arc;
use std::time::Instant;

use axum::http::StatusCode;
use mazearena_league::Error;
use mazearena_league::lineup::Lineup;
use mazearena_league::store::{Bearer, RosterTeam, Store, StoredEvent};

use crate::error::{ApiError, ApiResult};
use crate::site::Site;

/// The sender of a request whose token has been checked, with their view of the store.
pub struct Caller {
    pub site: Arc<Site>,
    /// Whose token came with the request, if one did.
    pub bearer: Option<Bearer>,
    /// Sees all of a staged event for the organiser, and for others only what has been shown.
    pub store: Store,
    pub arrived: Instant,
}

impl Caller {
    pub fn find_event(&self, id: &str) -> ApiResult<StoredEvent> {
        let events = self.store.events()?;
        let found = events.into_iter().find(|event| event.id == id);
        found.ok_or_else(|| ApiError::not_found("event"))
    }

    /// The same, if the caller may see its standings and its matches.
    pub fn find_visible_event(&self, id: &str) -> ApiResult<StoredEvent> {
        let event = self.find_event(id)?;
        if event.is_private && self.bearer.is_none() {
            let message = "this event's results are kept to its teams; sign in with your token";
            return Err(ApiError::new(StatusCode::UNAUTHORIZED, message));
        }
        Ok(event)
    }

    /// Which of a team's bots plays in an event. It is `None` if the event is not served.
    pub fn lineup(&self, event: &str, team: &str) -> ApiResult<Option<Lineup>> {
        let Some(served) = self.site.served_events.get(event) else {
            return Ok(None);
        };
        let file = served.reloader.current();
        let snapshots = &self.site.arena.snapshots;
        Ok(Some(Lineup::of(&self.store, &file, team, snapshots)?))
    }

    pub fn is_organiser(&self) -> bool {
        self.bearer == Some(Bearer::Organiser)
    }

    pub fn find_team(&self, id: &str) -> ApiResult<RosterTeam> {
        match self.store.team(id) {
            // The store takes an id that it can't find for the organiser's mistake.
            Err(Error::Organiser(cause)) => Err(ApiError::new(StatusCode::NOT_FOUND, cause)),
            found => Ok(found?),
        }
    }

    /// Refuses anyone but `team` and the organiser.
    pub fn check_may_act_for(&self, team: &str) -> ApiResult<()> {
        let Some(bearer) = &self.bearer else {
            return Err(ApiError::no_token());
        };
        if !bearer.speaks_for(team) {
            return Err(ApiError::forbidden("that is another team's"));
        }
        Ok(())
    }

    /// The team that the request is for: the caller's own, or the one that the organiser names.
    pub fn resolve_team(&self, named: Option<&str>) -> ApiResult<String> {
        let own = self.bearer.as_ref().and_then(Bearer::team);
        let Some(team) = named.or(own) else {
            return Err(ApiError::bad_request("the organiser must name a `team`"));
        };
        self.check_may_act_for(team)?;
        Ok(self.find_team(team)?.id)
    }
}
