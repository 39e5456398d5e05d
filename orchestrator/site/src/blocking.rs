//! Running work that blocks, such as a query, away from the thread that serves connections.

use tokio::sync::oneshot;

use crate::error::{ApiError, ApiResult};

/// Runs `work` on one of tokio's threads for blocking. Once begun, it goes on to its end even if
/// the client leaves.
pub async fn run_blocking<T: Send + 'static>(
    work: impl FnOnce() -> ApiResult<T> + Send + 'static,
) -> ApiResult<T> {
    let (sender, receiver) = oneshot::channel();
    // With the types hidden in a box, tokio's code for a task is compiled once, not for each route.
    let task: Box<dyn FnOnce() + Send> = Box::new(move || {
        // It fails only if the client has left.
        _ = sender.send(work());
    });
    tokio::task::spawn_blocking(task)
        .await
        .map_err(ApiError::host_fault)?;
    receiver.await.map_err(ApiError::host_fault)?
}
