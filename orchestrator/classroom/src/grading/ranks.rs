//! The places in the standings whose marks each team shares.

use std::collections::{BTreeMap, BTreeSet};

use mazearena_games::json::tree;
use mazearena_league::event::Event;
use mazearena_league::standings::{TeamPlace, places};
use mazearena_league::store::Store;
use mazearena_league::{Result, Submissions};
use mazearena_referee::bot::SnapshotStore;
use mazearena_text::BadInput;

use super::bots::fingerprint;
use super::findings::RankFacts;

/// The teams of the standings.
pub struct Ranks(Vec<RankedTeam>);

struct RankedTeam {
    place: TeamPlace,
    /// The fingerprint of each bot that played for it, after the number of its cycle.
    played_with: Vec<(u32, String)>,
}

impl Ranks {
    pub fn of(
        store: &Store,
        event: &Event,
        submissions: &Submissions,
        snapshots: &SnapshotStore,
    ) -> Result<Ranks> {
        check_is_played(store, event)?;
        let stored = store.event(Some(&event.id))?;
        // A bot that plays in many cycles is read once.
        let mut known: BTreeMap<String, String> = BTreeMap::new();
        let mut teams = Vec::new();
        for place in places(store, &stored, |id| submissions.is_team(id))? {
            let mut played_with = Vec::new();
            for (cycle, bot) in &place.bots {
                let key = tree(bot).to_string();
                if !known.contains_key(&key) {
                    known.insert(key.clone(), fingerprint(bot, snapshots)?);
                }
                played_with.push((*cycle, known[&key].clone()));
            }
            teams.push(RankedTeam { place, played_with });
        }
        Ok(Ranks(teams))
    }

    /// Teams that had the same files in every cycle can't be told apart, so they pool their places.
    /// What a team has handed in since plays no part, or a copy could take marks from its original.
    pub fn facts_of(&self, team: &str) -> RankFacts {
        let own = self.0.iter().find(|ranked| ranked.place.team == team);
        let is_twin =
            |other: &&RankedTeam| own.is_some_and(|own| own.played_with == other.played_with);
        let twins = self.0.iter().filter(is_twin);
        let pooled: BTreeSet<&usize> = twins.flat_map(|twin| &twin.place.tied_places).collect();
        RankFacts {
            teams: self.0.len(),
            tied_places: pooled.into_iter().copied().collect(),
        }
    }
}

fn check_is_played(store: &Store, event: &Event) -> Result<()> {
    let unfinished = match (store.last_cycle(&event.id)?, store.open_cycle(&event.id)?) {
        (0, _) => "the event has not been played; `mazearena run` plays it".into(),
        (_, Some(cycle)) => format!("cycle {cycle} has not finished; `mazearena run` finishes it"),
        (_, None) => return Ok(()),
    };
    let cause = format!("[grading.rank] needs the standings, and {unfinished}");
    Err(BadInput::at(&event.path, cause).into())
}
