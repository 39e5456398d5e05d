//! The places in the standings that each team can't be told apart from.

use std::collections::BTreeMap;

use mazearena_referee::bot::Entrant;

use super::tally::StandingsTotals;
use crate::error::Result;
use crate::history::TeamStatuses;
use crate::store::{Store, StoredEvent};

/// One team's place among some of an event's teams.
#[derive(Clone, Debug)]
pub struct TeamPlace {
    pub team: String,
    /// Its own place, and that of each team that is statistically tied with it. They count from 1.
    /// A team that is tied only with one of those is not among them.
    pub tied_places: Vec<usize>,
    /// The bots that played for it, each after the number of its cycle.
    pub bots: Vec<(u32, Entrant)>,
}

/// The teams that `is_wanted` picks, best first, as if the standings had no others. The
/// disqualified are left out.
pub fn places(
    store: &Store,
    event: &StoredEvent,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<TeamPlace>> {
    store.read(|| {
        let history = store.history(&event.id)?;
        let statuses = TeamStatuses::now(&history);
        let mut bots: BTreeMap<String, Vec<(u32, Entrant)>> = BTreeMap::new();
        let tally = StandingsTotals::of_event(store, event, &history, |_, cycle| {
            for bot in cycle.entrants_and_substitutes() {
                bots.entry(bot.id.clone())
                    .or_default()
                    .push((cycle.number, bot.clone()));
            }
        })?;
        let ratings = tally.pair_results.rate(tally.teams.len());
        let mut placings = tally.ranking(&statuses).placings();
        placings.retain(|placing| {
            let id = &tally.teams[placing.index].id;
            is_wanted(id) && !statuses.is_disqualified(id)
        });
        let mut places = Vec::new();
        for own in &placings {
            let tied = (1..).zip(&placings).filter(|(_, other)| {
                other.rank == own.rank || ratings.are_tied(own.index, other.index)
            });
            let team = tally.teams[own.index].id.clone();
            places.push(TeamPlace {
                bots: bots.remove(&team).unwrap_or_default(),
                team,
                tied_places: tied.map(|(place, _)| place).collect(),
            });
        }
        Ok(places)
    })
}
