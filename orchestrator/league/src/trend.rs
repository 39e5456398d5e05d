//! Ratings over time.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::cycle::Cycle;
use crate::error::Result;
use crate::history::TeamStatuses;
use crate::standings::StandingsTotals;
use crate::store::{Store, StoredEvent};

/// The most cycles that are given. A longer league is sampled evenly.
const MAX_POINTS: u32 = 60;

type RatingsById = BTreeMap<String, [f64; 3]>;

/// The ratings as they stood after one cycle.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Point")]
pub struct TrendPoint {
    pub cycle: u32,
    #[schemars(with = "String")]
    pub fired: Timestamp,
    /// By team's id: the rating, and the ends of its interval.
    pub ratings: RatingsById,
    /// The same from this cycle's matches alone. These show a change in a team, whereas `ratings`
    /// also spread out as matches add up.
    pub cycle_ratings: RatingsById,
    /// Whether all of the cycle has been played.
    pub finished: bool,
}

impl TrendPoint {
    fn after(cycle: &Cycle, tally: &StandingsTotals) -> TrendPoint {
        let mut alone = StandingsTotals::new(&cycle.settings);
        alone.add_cycle(cycle);
        TrendPoint {
            cycle: cycle.number,
            fired: cycle.fired,
            ratings: ratings_of(tally),
            cycle_ratings: ratings_of(&alone),
            finished: alone.is_latest_cycle_finished(),
        }
    }
}

fn ratings_of(tally: &StandingsTotals) -> RatingsById {
    let mut ratings = BTreeMap::new();
    for row in tally.rows(&TeamStatuses::default()) {
        ratings.insert(row.id, [row.rating, row.rating_low, row.rating_high]);
    }
    ratings
}

/// A point for each cycle that the standings count.
pub fn trend(store: &Store, event: &StoredEvent) -> Result<Vec<TrendPoint>> {
    store.read(|| {
        let history = store.history(&event.id)?;
        let last = store.last_cycle(&event.id)?;
        let stride = last.div_ceil(MAX_POINTS);
        let mut points = Vec::new();
        StandingsTotals::of_event(store, event, &history, |tally, cycle| {
            // Counting back from the latest cycle keeps that one in the sample.
            if (last - cycle.number).is_multiple_of(stride) {
                points.push(TrendPoint::after(cycle, tally));
            }
        })?;
        Ok(points)
    })
}
