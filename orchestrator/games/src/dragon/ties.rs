//! The `ties` rule.

use std::str::FromStr;

use crate::grid::Move;
use crate::rules::{Reader, RuleError};

const EXPECTED: &str = "all four directions, in order, such as \"up,left,down,right\"";

/// The order in which the dragon prefers steps that are equally good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ties(pub [Move; 4]);

impl Default for Ties {
    fn default() -> Ties {
        Ties(Move::MOVES)
    }
}

impl FromStr for Ties {
    type Err = String;

    fn from_str(text: &str) -> Result<Ties, String> {
        Ties::parse(text).ok_or_else(|| format!("expected {EXPECTED}"))
    }
}

impl Ties {
    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Ties, RuleError> {
        reader.read("ties", "up,left,down,right", EXPECTED, |value| {
            Ties::parse(value.as_str()?)
        })
    }

    fn parse(text: &str) -> Option<Ties> {
        let words = text.split([',', ' ']).filter(|word| !word.is_empty());
        let ways: Vec<Move> = words.map(Move::from_word).collect::<Option<_>>()?;
        if !Move::MOVES.iter().all(|way| ways.contains(way)) {
            return None;
        }
        ways.try_into().ok().map(Ties)
    }
}
