//! A request that has been let in, and its use of the store.

use std::sync::Arc;
use std::time::Instant;

use mazearena_league::store::{Audience, Bearer, Store};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::caller::Caller;
use crate::blocking::run_blocking;
use crate::error::{ApiError, ApiResult};
use crate::site::Site;

/// The sender of a request whose token has been checked. [`Visitor::run`] gives them the store.
pub struct Visitor {
    pub(super) site: Arc<Site>,
    pub(super) bearer: Option<Bearer>,
    pub(super) arrived: Instant,
    /// What it queues for, to have the store open.
    pub(super) permits: Arc<Semaphore>,
    /// A read keeps the one that its token was checked with. A write does not, since its body may
    /// take minutes to arrive.
    pub(super) session: Option<StoreSession>,
}

/// An open store, which counts among the few that requests may have.
pub(super) struct StoreSession {
    pub store: Store,
    permit: OwnedSemaphorePermit,
}

impl StoreSession {
    /// Opens the store and runs `first` with it, away from the thread that serves connections.
    pub async fn open<T: Send + 'static>(
        site: Arc<Site>,
        permits: Arc<Semaphore>,
        first: impl FnOnce(StoreSession) -> ApiResult<T> + Send + 'static,
    ) -> ApiResult<T> {
        let permit = permits
            .acquire_owned()
            .await
            .map_err(ApiError::host_fault)?;
        run_blocking(move || {
            let store = site.arena.store().map_err(ApiError::host_fault)?;
            first(StoreSession { store, permit })
        })
        .await
    }
}

impl Visitor {
    /// Runs a handler's work away from the thread that serves connections. All use of the store
    /// belongs in here.
    pub async fn run<T: Send + 'static>(
        mut self,
        work: impl FnOnce(&Caller) -> ApiResult<T> + Send + 'static,
    ) -> ApiResult<T> {
        let kept = self.session.take();
        let site = self.site.clone();
        let permits = self.permits.clone();
        let in_session: Box<dyn FnOnce(StoreSession) -> ApiResult<T> + Send> =
            Box::new(move |StoreSession { store, permit }| {
                let result = work(&self.into_caller(store));
                drop(permit);
                result
            });
        match kept {
            Some(session) => run_blocking(move || in_session(session)).await,
            None => StoreSession::open(site, permits, in_session).await,
        }
    }

    /// The same visitor, for more work later on.
    pub fn for_later(&self) -> Visitor {
        Visitor {
            site: self.site.clone(),
            bearer: self.bearer.clone(),
            arrived: self.arrived,
            permits: self.permits.clone(),
            session: None,
        }
    }

    fn into_caller(self, store: Store) -> Caller {
        let audience = match self.bearer {
            Some(Bearer::Organiser) => Audience::Organiser,
            Some(Bearer::Team(_)) | None => Audience::Public,
        };
        Caller {
            site: self.site,
            bearer: self.bearer,
            store: store.seen_by(audience),
            arrived: self.arrived,
        }
    }
}
