//! The maze's own rules and limits.

use mazearena_protocol::maze::Collision;

use crate::rules::{Reader, RuleError};

/// The most bots in one maze.
pub(super) const MAX_BOTS: usize = 8;

/// The maze's own rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    /// What a move onto a live rival does.
    pub collision: Collision,
    /// The score that ends the match, or 0 for none.
    pub coins: u64,
}

impl Rules {
    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Rules, RuleError> {
        Ok(Rules {
            collision: reader.choice("collision", &["share", "block", "eliminate"])?,
            coins: reader.whole("coins", 0, 0..=1_000_000_000)?,
        })
    }
}
