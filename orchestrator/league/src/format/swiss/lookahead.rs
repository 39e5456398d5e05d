//! In a small field, the best round now can force a rematch later. This looks ahead for that.

use std::collections::BTreeMap;

/// The largest field, bye included, in which later rounds are looked at.
const MAX_PLACES: usize = 24;
/// How many pairings one search may try.
const SEARCH_BUDGET: u32 = 200_000;

/// Two places in the order of points, from 0. The place after the last team's is the bye.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Places {
    pub higher: usize,
    pub lower: usize,
}

/// If `chosen` would force a rematch within `later_rounds`, gives a round that does not. `unmet` is
/// each pairing that would be no rematch now, with its cost.
pub(super) fn avoid_later_rematch(
    unmet: impl Iterator<Item = (Places, i128)>,
    place_count: usize,
    chosen: &[Places],
    later_rounds: usize,
) -> Option<Vec<Places>> {
    if place_count > MAX_PLACES {
        return None;
    }
    let costs: BTreeMap<Places, i128> = unmet.collect();
    let pairings_per_round = place_count / 2;
    let possible_rounds = costs.len() / pairings_per_round;
    let later_rounds = later_rounds.min(possible_rounds.saturating_sub(1));

    let unmet_after_chosen = costs.keys().filter(|places| !chosen.contains(places));
    if find_rounds(unmet_after_chosen, place_count, later_rounds).is_some() {
        return None;
    }
    let rounds = find_rounds(costs.keys(), place_count, later_rounds + 1)?;
    rounds
        .chunks(pairings_per_round)
        .min_by_key(|round| round.iter().map(|places| costs[places]).sum::<i128>())
        .map(Vec::from)
}

/// Makes `rounds` whole rounds out of `unmet`, and returns their pairings, round after round.
fn find_rounds<'a>(
    unmet: impl Iterator<Item = &'a Places>,
    place_count: usize,
    rounds: usize,
) -> Option<Vec<Places>> {
    let mut search = RoundSearch {
        unmet: vec![0; place_count],
        pairings: Vec::new(),
        budget: SEARCH_BUDGET,
    };
    for places in unmet {
        search.unmet[places.higher] |= bit(places.lower);
    }
    let is_found = search.extend(0, rounds);
    is_found.then_some(search.pairings)
}

fn bit(place: usize) -> u32 {
    1 << place
}

/// A depth-first search for whole rounds of teams that have not met.
struct RoundSearch {
    /// For each place, a bit for each lower place that it has not met.
    unmet: Vec<u32>,
    pairings: Vec<Places>,
    budget: u32,
}

impl RoundSearch {
    /// Pairs the places whose bits are in `unpaired`, and then `rounds` further rounds. Says
    /// whether it could.
    fn extend(&mut self, unpaired: u32, rounds: usize) -> bool {
        if unpaired == 0 {
            if rounds == 0 {
                return true;
            }
            let every_place = bit(self.unmet.len()) - 1;
            return self.extend(every_place, rounds - 1);
        }
        let higher = unpaired.trailing_zeros() as usize;
        for lower in higher + 1..self.unmet.len() {
            let can_meet = self.unmet[higher] & unpaired & bit(lower) != 0;
            if !can_meet || self.budget == 0 {
                continue;
            }
            self.budget -= 1;
            self.unmet[higher] &= !bit(lower);
            self.pairings.push(Places { higher, lower });
            let is_found = self.extend(unpaired & !bit(higher) & !bit(lower), rounds);
            if is_found {
                return true;
            }
            self.pairings.pop();
            self.unmet[higher] |= bit(lower);
        }
        false
    }
}
