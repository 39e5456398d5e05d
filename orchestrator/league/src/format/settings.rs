//! A format as the organiser has set it.

use serde::{Deserialize, Serialize};

use super::kind::FormatKind;

/// The usual points for a win, a draw and a loss.
pub(crate) const DEFAULT_POINTS: [f64; 3] = [1.0, 0.5, 0.0];

/// A format with its settings. `docs/events.md` describes each.
///
/// It is stored as JSON with every cycle, so a new field needs a `#[serde(default)]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Format {
    pub kind: FormatKind,
    /// How many teams play each match, unless the format is solo. [`Format::seats`] allows for that.
    #[serde(default = "default_seats", rename = "seats")]
    pub pairing_size: usize,
    /// How many seeds each pairing plays, each from every seat.
    pub pairs: u32,
    /// How many rounds a Swiss has.
    pub rounds: Option<u32>,
    /// The most further pairs that a level knockout series plays.
    pub extra_pairs: u32,
    pub third_place: bool,
    /// How many groups come before the knockout.
    pub groups: Option<u32>,
    /// How many teams go on from each group, or from each table of a knockout.
    pub advance: u32,
    /// How many teams run a gauntlet.
    pub challengers: u32,
    /// For a win, a draw and a loss.
    pub points: [f64; 3],
}

fn default_seats() -> usize {
    2
}

impl Format {
    /// The default settings.
    pub fn of(kind: FormatKind) -> Format {
        Format {
            kind,
            pairing_size: default_seats(),
            pairs: 2,
            rounds: None,
            extra_pairs: 3,
            third_place: false,
            groups: None,
            advance: 2,
            challengers: 1,
            points: DEFAULT_POINTS,
        }
    }

    /// How many bots play each match.
    pub fn seats(&self) -> usize {
        match self.kind {
            FormatKind::TimeTrial => 1,
            _ => self.pairing_size,
        }
    }

    /// Whether its pairings are tables, of three or more teams.
    pub fn has_tables(&self) -> bool {
        self.seats() > 2
    }

    /// How many matches teams play when they meet, if they need no extra pairs.
    pub(super) fn matches_per_pairing(&self) -> u32 {
        self.seats() as u32 * self.pairs
    }
}
