//! One match's scenes, as its log holds them.

use mazearena_games::json::Append;
use mazearena_games::picture::{PictureChange, PictureEncoder};

use super::answer::State;
use super::fault::{FaultCode, GameFault};

/// A match whose pictures have changed by this much JSON keeps its last one. How long a match lasts
/// is up to its bots, so this is no fault of the game's.
const MAX_BYTES: usize = 64 << 20;

#[derive(Clone, Default)]
pub(super) struct Pictures {
    encoder: PictureEncoder,
    bytes: usize,
}

impl Pictures {
    /// How the scene of `state` differs from the last, if it does.
    pub fn next(
        &mut self,
        state: &State<'_>,
        seats: usize,
    ) -> Result<Option<PictureChange>, GameFault> {
        if self.bytes > MAX_BYTES {
            return Ok(None);
        }
        let change = self.encoder.encode(state.scene, seats).map_err(|cause| {
            let problem = format!("its scene can't be drawn: {cause}");
            GameFault::new(FaultCode::BadScene, problem).in_method("draw")
        })?;
        self.bytes += Vec::new().value(&change).len();
        Ok(change)
    }

    pub fn blemish(&self) -> Option<&str> {
        self.encoder.blemish.as_deref()
    }
}
