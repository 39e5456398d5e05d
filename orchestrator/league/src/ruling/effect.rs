//! What a ruling does to the matches that count.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use mazearena_text::count;

use crate::error::Result;
use crate::store::{Place, Store, TakeFilter};

/// The matches that count at one moment.
pub(super) struct CountedMatches {
    /// By key: whether it has been shown.
    are_shown: BTreeMap<i64, bool>,
}

impl CountedMatches {
    pub fn of(store: &Store, event: &str, cycles: RangeInclusive<u32>) -> Result<CountedMatches> {
        let mut are_shown = BTreeMap::new();
        for number in cycles {
            let state = store.ruled_cycle(event, number)?.state;
            for take in store.takes(event, number, TakeFilter::All)? {
                let is_void = take.void.is_some() || state.is_struck(&take.teams, &take.absent);
                if take.place == Place::InTimeline && !is_void {
                    are_shown.insert(take.key, take.is_shown);
                }
            }
        }
        Ok(CountedMatches { are_shown })
    }

    /// How many of these `other` lacks, and how many of those have been shown.
    fn missing_from(&self, other: &CountedMatches) -> Tally {
        let mut tally = Tally::default();
        for (key, &is_shown) in &self.are_shown {
            if !other.are_shown.contains_key(key) {
                tally.matches += 1;
                tally.shown += u64::from(is_shown);
            }
        }
        tally
    }
}

#[derive(Default)]
struct Tally {
    matches: u64,
    shown: u64,
}

impl Tally {
    /// Such as `10 matches, 3 of them shown`.
    fn describe(&self, is_staged: bool) -> String {
        let matches = count(self.matches, "match");
        match (self.matches, self.shown) {
            _ if !is_staged => matches,
            (1, 0) => format!("{matches}, which has not been shown"),
            (1, _) => format!("{matches}, which has been shown"),
            (_, 0) => format!("{matches}, none of them shown"),
            (_, shown) => format!("{matches}, {shown} of them shown"),
        }
    }
}

/// What has come of a ruling.
pub(super) struct Effect {
    pub before: CountedMatches,
    pub after: CountedMatches,
    pub has_bracket_changed: bool,
    /// About how many matches are left to play.
    pub matches_left: u64,
}

impl Effect {
    pub fn sentences(&self, is_staged: bool) -> Vec<String> {
        let voided = self.before.missing_from(&self.after);
        let restored = self.after.missing_from(&self.before);
        let mut sentences = Vec::new();
        if self.has_bracket_changed && voided.matches > 0 {
            sentences.push("That changes who went through, so later matches are void too.".into());
        }
        if voided.matches > 0 {
            sentences.push(format!("The ruling voids {}.", voided.describe(is_staged)));
        }
        if restored.matches > 0 {
            sentences.push(format!("It restores {}.", restored.describe(is_staged)));
        }
        if sentences.is_empty() {
            sentences.push("The ruling voids no match.".into());
        }
        if self.matches_left > 0 {
            let left = count(self.matches_left, "match");
            sentences.push(format!("That leaves about {left} to play."));
        }
        sentences
    }
}
