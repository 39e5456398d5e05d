//! The error of a map that can't be played.

/// Why a map can't be used, which is for the organiser to mend. The message names the place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MapError(pub String);
