//! One cycle: its entrants, its matches so far, the rulings that bear on it, and the spec of each of its matches.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::Timestamp;
use mazearena_games::Game;
use mazearena_games::random::derive_seed;
use mazearena_referee::MatchSpec;
use mazearena_referee::bot::Entrant;
use mazearena_referee::rules::Rules;
use serde_json::Value;

use crate::Result;
use crate::event::Terms;
use crate::format::{Fixture, Kind, Plan, Slot, Standing, State, Team};
use crate::store::{Act, Effort, Entry, MatchId, Store};

pub(crate) struct Cycle {
    pub event: String,
    pub number: u32,
    pub fired: Timestamp,
    pub terms: Terms,
    /// The snapshots taken at its start, in seeding order.
    pub entrants: Vec<Entrant>,
    pub state: State,
    /// For solo matches.
    pub efforts: BTreeMap<Slot, Effort>,
    /// The last take of each place that was freed to be played again.
    pub vacated: BTreeMap<Slot, u32>,
    /// The latest round that has a finished match.
    pub last_round: u32,
    /// The latest round that the organiser has released.
    pub released: u32,
    /// A team, the round from which a bot plays for it, and that bot.
    substitutes: Vec<(Team, u32, Entrant)>,
}

/// Where each team that has been ruled on stands in `cycle`. A disqualification reaches back to every cycle.
pub(crate) fn standings_in(history: &[Entry], cycle: u32) -> BTreeMap<&str, Standing> {
    let mut standings = BTreeMap::new();
    for entry in history {
        match &entry.act {
            Act::Disqualify { team } => _ = standings.insert(team.as_str(), Standing::Disqualified),
            Act::Withdraw { team } if entry.cycle <= cycle => {
                _ = standings.insert(team, Standing::Withdrawn)
            }
            Act::Reinstate { team }
                if entry.cycle <= cycle
                    || standings.get(team.as_str()) == Some(&Standing::Disqualified) =>
            {
                standings.remove(team.as_str());
            }
            _ => {}
        }
    }
    standings
}

pub(crate) fn disqualified(history: &[Entry]) -> BTreeSet<String> {
    let standings = standings_in(history, u32::MAX).into_iter();
    standings
        .filter(|&(_, standing)| standing == Standing::Disqualified)
        .map(|(team, _)| team.into())
        .collect()
}

impl Cycle {
    pub fn new(
        event: &str,
        number: u32,
        fired: Timestamp,
        terms: Terms,
        entrants: Vec<Entrant>,
        state: State,
    ) -> Cycle {
        let (efforts, vacated, substitutes) = Default::default();
        Cycle {
            event: event.into(),
            number,
            fired,
            terms,
            entrants,
            state,
            efforts,
            vacated,
            last_round: 0,
            released: 0,
            substitutes,
        }
    }

    pub fn apply(&mut self, history: &[Entry]) {
        let standings = standings_in(history, self.number);
        self.state.teams = self
            .entrants
            .iter()
            .map(|entrant| {
                standings
                    .get(entrant.id.as_str())
                    .copied()
                    .unwrap_or_default()
            })
            .collect();
        // Only the latest cycle can be released, so an earlier one that a ruling has reopened is not held.
        if history
            .last()
            .is_some_and(|entry| entry.cycle > self.number)
        {
            self.released = u32::MAX;
        }
        for entry in history.iter().filter(|entry| entry.cycle == self.number) {
            match &entry.act {
                Act::Release { round } => self.released = self.released.max(*round),
                Act::Substitute {
                    team, round, bot, ..
                } => self
                    .substitutes
                    .extend(self.team(team).map(|team| (team, *round, (**bot).clone()))),
                _ => {}
            }
        }
    }

    pub fn team(&self, id: &str) -> Option<Team> {
        self.entrants.iter().position(|entrant| entrant.id == id)
    }

    pub fn plan(&self) -> Plan {
        self.terms.format.plan(&self.state)
    }

    /// The take of the match that is in `slot`, or that is to be played there.
    pub fn take(&self, slot: Slot) -> u32 {
        self.vacated.get(&slot).map_or(1, |last| last + 1)
    }

    pub fn is_held(&self, fixture: &Fixture) -> bool {
        self.terms.hold && fixture.slot.round > self.released
    }

    /// The bots that play a fixture, in seat order.
    pub fn bots(&self, fixture: &Fixture) -> Vec<Entrant> {
        let bot = |&team: &Team| {
            let substitute = self
                .substitutes
                .iter()
                .rfind(|(own, from, _)| *own == team && *from <= fixture.slot.round);
            substitute
                .map_or(&self.entrants[team], |(_, _, bot)| bot)
                .clone()
        };
        fixture.teams[..self.terms.format.kind.seats()]
            .iter()
            .map(bot)
            .collect()
    }

    /// Loads a cycle, and stores what follows from its results: stale matches become void, and a new Swiss round is
    /// kept. Every change to a cycle ends with this.
    pub fn reconcile(store: &Store, event: &str, number: u32) -> Result<(Cycle, Plan)> {
        const STALE: &str = "a result that led to it has changed";
        store.write(|| {
            let mut cycle = store.cycle(event, number, &store.history(event)?)?;
            let plan = cycle.plan();
            for &slot in &plan.stale {
                let id = MatchId {
                    event: event.into(),
                    cycle: number,
                    slot,
                    take: cycle.take(slot),
                };
                store.void_match(&id, STALE, true)?;
                store.record(
                    event,
                    &Act::Void {
                        r#match: id.to_string(),
                    },
                    STALE,
                )?;
                cycle.state.records.remove(&slot);
                cycle.vacated.insert(slot, id.take);
            }
            cycle.state.draws.extend(plan.new_draws.iter().cloned());
            store.update_cycle(&cycle, !plan.fixtures.is_empty(), &cycle.state.draws)?;
            Ok((cycle, plan))
        })
    }
}

/// Makes a cycle's match specs.
pub(crate) struct Specs {
    pub game: &'static dyn Game,
    pub rules: Rules,
    maps: Vec<Arc<Value>>,
}

impl Specs {
    pub fn new(terms: &Terms, maps: Vec<Arc<Value>>) -> Result<Specs> {
        let (game, rules) = terms.rules()?;
        Ok(Specs { game, rules, maps })
    }

    /// Each pair has its own seed, except that in a time-trial every team gets the same. Maps take turns.
    pub fn of(&self, terms: &Terms, cycle: u32, slot: Slot, bots: Vec<Entrant>) -> MatchSpec {
        let Slot {
            round,
            pairing,
            number,
        } = slot;
        let pair = (number - 1) / 2;
        let (pairing, turn) = match terms.format.kind {
            Kind::TimeTrial => (0, round - 1),
            _ => (pairing, (round - 1) * terms.format.pairs + pair),
        };
        let secret = terms.secret.as_deref().unwrap_or_default();
        let seed = derive_seed(
            terms.seed,
            &format!("{secret}/cycle {cycle}/round {round}/pairing {pairing}/pair {pair}"),
        );
        let map = self
            .maps
            .get((turn + cycle - 1) as usize % self.maps.len().max(1))
            .cloned();
        let map = map.unwrap_or_else(|| Arc::new(self.game.generate_map(seed, bots.len())));
        MatchSpec {
            game: self.game,
            rules: self.rules.clone(),
            map,
            seed,
            bots,
        }
    }
}
