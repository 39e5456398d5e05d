//! One cycle: its entrants, its matches so far, and the rulings that bear on it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use mazearena_referee::bot::{Entrant, InferenceScope, Launch};

use crate::event::CycleSettings;
use crate::format::{CyclePlan, CycleState, Fixture, Slot, TeamIndex};
use crate::history::{HistoryAction, HistoryEntry, TeamStatuses};
use crate::match_id::MatchId;

/// One playing of an event's format, from its first round to its last, as far as it has got.
pub(crate) struct Cycle {
    pub event: String,
    pub number: u32,
    pub fired: Timestamp,
    pub settings: CycleSettings,
    /// The snapshots taken at its start, in seeding order.
    pub entrants: Vec<Entrant>,
    pub state: CycleState,
    pub solo_efforts: BTreeMap<Slot, SoloEffort>,
    /// The last take of each slot that was freed to be played again.
    pub vacated: BTreeMap<Slot, u32>,
    /// The latest round that has a finished match.
    pub last_played_round: u32,
    /// The latest round that the organiser has released.
    pub last_released_round: u32,
    /// Oldest first.
    substitutes: Vec<Substitute>,
}

/// What a time-trial ranks a solo match by, besides its score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SoloEffort {
    pub actions: i64,
    pub fewest_actions: Option<i64>,
    pub micros: i64,
    pub tie_break: i64,
}

/// A bot that plays in place of a team's own.
struct Substitute {
    team: TeamIndex,
    from_round: u32,
    bot: Entrant,
}

impl Cycle {
    /// A cycle with no matches and no rulings.
    pub fn new(
        event: &str,
        number: u32,
        fired: Timestamp,
        settings: CycleSettings,
        entrants: Vec<Entrant>,
    ) -> Cycle {
        Cycle {
            event: event.into(),
            number,
            fired,
            settings,
            state: CycleState::new(entrants.len()),
            entrants,
            solo_efforts: BTreeMap::new(),
            vacated: BTreeMap::new(),
            last_played_round: 0,
            last_released_round: 0,
            substitutes: Vec::new(),
        }
    }

    pub fn apply_rulings(&mut self, history: &[HistoryEntry]) {
        let statuses = TeamStatuses::in_cycle(history, self.number);
        self.state.statuses = self.entrant_ids().map(|id| statuses.of(id)).collect();
        // Only the latest cycle can be released, so an earlier one that a ruling has reopened is
        // not held.
        if history
            .last()
            .is_some_and(|entry| entry.cycle > self.number)
        {
            self.last_released_round = u32::MAX;
        }
        for entry in history.iter().filter(|entry| entry.cycle == self.number) {
            match &entry.act {
                HistoryAction::Release { round } => {
                    self.last_released_round = self.last_released_round.max(*round);
                }
                HistoryAction::Substitute {
                    team, round, bot, ..
                } => {
                    if let Some(team) = self.team_index(team) {
                        self.substitutes.push(Substitute {
                            team,
                            from_round: *round,
                            bot: Entrant::clone(bot),
                        });
                    }
                }
                _ => {}
            }
        }
    }

    pub fn entrant_ids(&self) -> impl Iterator<Item = &str> {
        self.entrants.iter().map(|entrant| entrant.id.as_str())
    }

    /// Every bot that plays in it, each with its team's id.
    pub fn entrants_and_substitutes(&self) -> impl Iterator<Item = &Entrant> {
        let substitutes = self.substitutes.iter().map(|substitute| &substitute.bot);
        self.entrants.iter().chain(substitutes)
    }

    pub fn team_index(&self, id: &str) -> Option<TeamIndex> {
        self.entrants.iter().position(|entrant| entrant.id == id)
    }

    /// The latest round in which `team` has a finished match, or 0.
    pub fn last_round_of(&self, team: TeamIndex) -> u32 {
        let mut records = self.state.records.iter();
        let last = records.rfind(|(_, record)| record.teams.contains(&team));
        last.map_or(0, |(slot, _)| slot.round)
    }

    pub fn plan(&self) -> CyclePlan {
        self.settings.format.plan(&self.state)
    }

    /// The id of the match that is in `slot`, or that is to be played there.
    pub fn match_id(&self, slot: Slot) -> MatchId {
        MatchId {
            event: self.event.clone(),
            cycle: self.number,
            slot,
            take: self.vacated.get(&slot).map_or(1, |last_take| last_take + 1),
        }
    }

    /// Whether the fixture waits for the organiser to release its round.
    pub fn is_held(&self, fixture: &Fixture) -> bool {
        self.settings.hold && fixture.slot.round > self.last_released_round
    }

    /// The bots that play a fixture, in seat order.
    pub fn bots(&self, fixture: &Fixture) -> Vec<Entrant> {
        let bot = |&team: &TeamIndex| {
            if fixture.absent.contains(&team) {
                empty_seat(&self.entrants[team])
            } else {
                self.bot_of(team, fixture.slot.round).clone()
            }
        };
        fixture.teams.iter().map(bot).collect()
    }

    fn bot_of(&self, team: TeamIndex, round: u32) -> &Entrant {
        let substitute = self
            .substitutes
            .iter()
            .rfind(|substitute| substitute.team == team && substitute.from_round <= round);
        match substitute {
            Some(substitute) => &substitute.bot,
            None => &self.entrants[team],
        }
    }
}

/// What forfeits the seat of a team that has left. None of the team's code is run.
fn empty_seat(team: &Entrant) -> Entrant {
    Entrant {
        id: team.id.clone(),
        name: team.name.clone(),
        hash: None,
        launch: Launch::Broken {
            reason: "the team has left the event".into(),
        },
        build: Vec::new(),
        directory: String::new(),
        to_infer: InferenceScope::Nothing,
        uploaded: false,
    }
}
