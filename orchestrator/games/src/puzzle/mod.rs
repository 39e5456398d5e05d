//! What the solo puzzles share: reading their maps, reading a solver's answer, and making a play of
//! their rules.

pub(crate) mod answer;
pub(crate) mod legend;
pub(crate) mod solo;

pub use answer::IMPOSSIBLE;
