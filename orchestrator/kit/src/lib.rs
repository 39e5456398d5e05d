//! What a bot's author uses: a check that explains mistakes, and a comparison that shows an improvement.

pub mod check;
pub mod compare;
