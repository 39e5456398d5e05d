//! What each kind of ruling gives back.

use crate::history::HistoryAction;

/// A ruling that has been found to be in order, and whose changes to single matches have been made.
pub(super) struct Decision {
    /// What goes into the history.
    pub act: HistoryAction,
    /// What the organiser is told beforehand.
    pub proposal: String,
    /// What the organiser is told afterwards.
    pub message: String,
}
