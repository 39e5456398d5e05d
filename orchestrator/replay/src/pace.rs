//! How fast an outside game's match is shown. Nothing but its length says what suits it.

/// Steps a second. A match of 20 steps lasts 12 seconds, and one of 2,000 a little over a minute.
pub(crate) fn of_outside_match(steps: u64) -> f64 {
    // The pace is public before the result is, and an exact length could tell who moved last.
    let rough_steps = steps.max(1).next_power_of_two() as f64;
    (0.15 * rough_steps.powf(0.7)).max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_and_long_matches_both_last_as_long_as_an_audience_will_watch() {
        let seconds = |steps| (steps as f64 / of_outside_match(steps)).round();
        assert_eq!([5, 20, 200, 2000].map(seconds), [5.0, 12.0, 27.0, 64.0]);
        assert_eq!(of_outside_match(21), of_outside_match(22));
    }
}
