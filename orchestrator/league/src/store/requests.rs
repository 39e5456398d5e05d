//! Requests that come with an id, so that one that is sent twice acts once.

use super::connection::Store;
use crate::error::{Error, Result};

/// How many requests are remembered.
const MAX_REQUESTS: u32 = 1000;

/// A request that its sender has given an id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdentifiedRequest {
    pub id: String,
    /// What it asks for, in any form. It tells a repeat from another request with the same id.
    pub content: String,
}

impl IdentifiedRequest {
    /// Refuses this request unless it asks for the same as an earlier one that had its id.
    pub fn check_repeats(&self, earlier_content: &str) -> Result<()> {
        if self.content != earlier_content {
            let cause = "that request id has been used for another request";
            return Err(Error::organiser(cause));
        }
        Ok(())
    }
}

impl Store {
    /// Does `work` as one transaction, and returns its answer. If `request` has been done before,
    /// it only returns the answer that was given then.
    pub fn once(
        &self,
        request: Option<&IdentifiedRequest>,
        work: impl FnOnce() -> Result<String>,
    ) -> Result<String> {
        self.write(|| {
            let Some(request) = request else {
                return work();
            };
            if let Some(answer) = self.earlier_answer(request)? {
                return Ok(answer);
            }
            let answer = work()?;
            let insert = "INSERT INTO requests VALUES (?, ?, ?)";
            self.connection
                .execute(insert, [&request.id, &request.content, &answer])?;
            let forget = "DELETE FROM requests WHERE rowid <= last_insert_rowid() - ?";
            self.connection.execute(forget, [MAX_REQUESTS])?;
            Ok(answer)
        })
    }

    fn earlier_answer(&self, request: &IdentifiedRequest) -> Result<Option<String>> {
        let select = "SELECT content, answer FROM requests WHERE id = ?";
        let earlier: Option<(String, String)> =
            self.select_optional(select, [&request.id], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let Some((content, answer)) = earlier else {
            return Ok(None);
        };
        request.check_repeats(&content)?;
        Ok(Some(answer))
    }
}
