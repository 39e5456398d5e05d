//! Ratings on the Elo scale, with intervals: Bradley–Terry's, and with three or more seats
//! Plackett–Luce's.
//!
//! A draw is half a win. A weak normal prior keeps ratings finite at 100% scores. Intervals come
//! from the curvature of the fit, scaled by how much the pairs really scatter: draws make that less
//! than the model says, and the two matches of one seed are not independent.
//!
//! Published ratings must come out the same in every version, so the order of the floating-point
//! operations here matters.

mod derivatives;
mod estimate;
mod fit;
mod matrix;
mod tables;
#[cfg(test)]
mod tests;

pub(crate) use self::estimate::Estimate;
pub(crate) use self::fit::{PairResults, Ratings};
pub(crate) use self::tables::FinishingOrder;
