//! Ratings over time.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Result;
use crate::standings::Standings;
use crate::store::{Store, StoredEvent};

/// The most cycles that are given. A longer league is sampled evenly.
const MAX_POINTS: u32 = 60;

/// The ratings as they stood after one cycle.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Point {
    pub cycle: u32,
    #[schemars(with = "String")]
    pub fired: Timestamp,
    /// By team's id: the rating, and the ends of its interval.
    pub ratings: BTreeMap<String, [f64; 3]>,
}

/// A point for each cycle that the standings count.
pub fn trend(store: &Store, event: &StoredEvent) -> Result<Vec<Point>> {
    let mut points = Vec::new();
    Standings::by_cycle(store, event, |tally, cycle, last| {
        if (last - cycle.number).is_multiple_of(last.div_ceil(MAX_POINTS)) {
            let rows = tally.rows(&BTreeMap::new()).into_iter();
            let ratings = rows
                .map(|(_, row)| (row.id, [row.rating, row.rating_low, row.rating_high]))
                .collect();
            points.push(Point {
                cycle: cycle.number,
                fired: cycle.fired,
                ratings,
            });
        }
    })?;
    Ok(points)
}
