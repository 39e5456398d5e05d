//! Failures of the NATS server, and of the machine that talks to it. No team is to blame for them.

use std::error::Error;
use std::fmt::{Debug, Display};

use async_nats::jetstream::ErrorCode;
use async_nats::jetstream::context::{
    GetStreamError, GetStreamErrorKind, PublishError, PublishErrorKind,
};
use mazearena_sandbox::HostFault;
use tokio::time::error::Elapsed;

/// A request to the NATS server failed, went unanswered, or brought back something unusable. It
/// may work later.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ServerError(async_nats::Error);

impl ServerError {
    pub fn new(cause: impl Into<async_nats::Error>) -> ServerError {
        ServerError(cause.into())
    }

    /// Whether the server has no such stream or bucket: its cycle has ended, or a coordinator has
    /// yet to make it.
    pub fn is_missing_stream(&self) -> bool {
        let outermost: &(dyn Error + 'static) = &*self.0;
        std::iter::successors(Some(outermost), |&error| error.source()).any(is_stream_not_found)
    }
}

fn is_stream_not_found(error: &(dyn Error + 'static)) -> bool {
    if let Some(error) = error.downcast_ref::<PublishError>() {
        return error.kind() == PublishErrorKind::StreamNotFound;
    }
    match error.downcast_ref().map(GetStreamError::kind) {
        Some(GetStreamErrorKind::JetStream(error)) => {
            error.error_code() == ErrorCode::STREAM_NOT_FOUND
        }
        _ => false,
    }
}

impl From<async_nats::Error> for ServerError {
    fn from(error: async_nats::Error) -> ServerError {
        ServerError(error)
    }
}

impl<Kind> From<async_nats::error::Error<Kind>> for ServerError
where
    Kind: Clone + Debug + Display + PartialEq + Send + Sync + 'static,
{
    fn from(error: async_nats::error::Error<Kind>) -> ServerError {
        ServerError::new(error)
    }
}

/// Every time-out in this crate is a wait for the server.
impl From<Elapsed> for ServerError {
    fn from(error: Elapsed) -> ServerError {
        ServerError::new(error)
    }
}

/// A failure of work that uses both the server and this machine. An `io::Error` can come from
/// either, so it does not convert into this.
#[derive(Debug, thiserror::Error)]
pub enum FleetError {
    #[error(transparent)]
    Server(#[from] ServerError),
    #[error(transparent)]
    Host(#[from] HostFault),
}

/// For `map_err`: puts an error down to this machine.
pub fn host_fault(cause: impl Display) -> HostFault {
    HostFault(cause.to_string())
}

/// Warns that the queue can't be used, once for each run of the same error.
#[derive(Default)]
pub struct RetryWarning {
    last_cause: String,
}

impl RetryWarning {
    pub fn warn(&mut self, error: impl Display) {
        let cause = error.to_string();
        if cause != self.last_cause {
            tracing::warn!("the queue can't be used just now, and will be tried again: {cause}");
            self.last_cause = cause;
        }
    }
}
