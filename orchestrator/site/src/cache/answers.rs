//! The latest answers that hold new tokens, for a request that is sent twice. They are kept in
//! memory alone, since a token is never stored.

use std::collections::VecDeque;
use std::sync::Mutex;

use axum::body::Bytes;
use mazearena_league::store::IdentifiedRequest;

use crate::error::ApiResult;
use crate::lock::lock;
use crate::response::JsonResponse;

const MAX_ANSWERS: usize = 32;

/// Requests with their answers, latest first.
#[derive(Default)]
pub struct RecentAnswers(Mutex<VecDeque<(IdentifiedRequest, Bytes)>>);

impl RecentAnswers {
    /// What `work` answers. If `request` has been done lately, it is the answer that was given then.
    pub fn once<T>(
        &self,
        request: Option<IdentifiedRequest>,
        work: impl FnOnce() -> ApiResult<JsonResponse<T>>,
    ) -> ApiResult<JsonResponse<T>> {
        let Some(request) = request else {
            return work();
        };
        let mut answers = lock(&self.0);
        let earlier = answers.iter().find(|(earlier, _)| earlier.id == request.id);
        if let Some((earlier, answer)) = earlier {
            request.check_repeats(&earlier.content)?;
            return Ok(JsonResponse::from_bytes(answer.clone()));
        }
        let response = work()?;
        answers.push_front((request, response.bytes()));
        answers.truncate(MAX_ANSWERS);
        Ok(response)
    }
}
