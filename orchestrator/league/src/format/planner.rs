//! What all formats share: a pairing's matches, and the round-robin.

use super::{Fixture, Format, Plan, Record, Sheet, Slot, Standing, State, Team};

pub(super) struct Planner<'a> {
    pub format: &'a Format,
    pub state: &'a State,
    pub plan: Plan,
    /// The results and credits of the pairings that have been planned so far.
    pub sheet: Sheet,
}

/// The teams of match `number` in seat order. Each seed is played from both seats.
pub(super) fn seated([a, b]: [Team; 2], number: u32) -> [Team; 2] {
    if number % 2 == 1 { [a, b] } else { [b, a] }
}

impl<'a> Planner<'a> {
    pub fn new(format: &'a Format, state: &'a State) -> Planner<'a> {
        Planner {
            format,
            state,
            plan: Plan::default(),
            sheet: Sheet::new(state.teams.len(), format.points),
        }
    }

    pub fn is_active(&self, team: Team) -> bool {
        self.state.teams[team] == Standing::Active
    }

    /// The played matches of one pairing.
    pub fn records(
        &self,
        round: u32,
        pairing: u32,
    ) -> impl Iterator<Item = (&'a Slot, &'a Record)> + use<'a> {
        self.state.records.range(
            Slot {
                round,
                pairing,
                number: 0,
            }..=Slot {
                round,
                pairing,
                number: u32::MAX,
            },
        )
    }

    pub fn credit(&mut self, team: Team, matches: u32) {
        if matches > 0 && self.is_active(team) {
            self.plan.credits.push((team, matches));
            self.sheet.credit(team, matches);
        }
    }

    /// Plans one pairing of a league format, and says whether it is complete.
    pub fn pairing(&mut self, round: u32, pairing: u32, teams: [Team; 2]) -> bool {
        let is_struck = teams
            .iter()
            .any(|&team| self.state.teams[team] == Standing::Disqualified);
        let is_on = teams.iter().all(|&team| self.is_active(team));
        let waiting = self.plan.fixtures.len();
        let mut walkovers = 0;
        for number in 1..=2 * self.format.pairs {
            let slot = Slot {
                round,
                pairing,
                number,
            };
            match self.state.records.get(&slot).filter(|_| !is_struck) {
                Some(record) => self.sheet.add(record),
                None if is_on => self.plan.fixtures.push(Fixture {
                    slot,
                    teams: seated(teams, number),
                }),
                None => walkovers += 1,
            }
        }
        teams
            .into_iter()
            .for_each(|team| self.credit(team, walkovers));
        self.plan.fixtures.len() == waiting
    }

    /// Plans a round-robin by the circle method, numbering its pairings after `offset`. Says whether it is complete.
    pub fn round_robin(&mut self, teams: &[Team], offset: u32) -> bool {
        let size = teams.len().next_multiple_of(2);
        let mut is_complete = true;
        for round in 0..size.saturating_sub(1) {
            // One place stays put and the rest turn. With an odd number, whoever meets the empty place rests.
            let at = |place: usize| {
                teams.get(if place == 0 {
                    0
                } else {
                    1 + (place - 1 + round) % (size - 1)
                })
            };
            let pairings =
                (0..size / 2).filter_map(|place| Some([*at(place)?, *at(size - 1 - place)?]));
            for (pairing, pair) in (offset + 1..).zip(pairings) {
                is_complete &= self.pairing(round as u32 + 1, pairing, pair);
            }
        }
        is_complete
    }

    /// Each round is one seed, which every team plays alone.
    pub fn time_trial(&mut self) {
        for round in 1..=self.format.pairs {
            for team in 0..self.state.teams.len() {
                let slot = Slot {
                    round,
                    pairing: team as u32 + 1,
                    number: 1,
                };
                if self.is_active(team) && !self.state.records.contains_key(&slot) {
                    self.plan.fixtures.push(Fixture {
                        slot,
                        teams: [team; 2],
                    });
                }
            }
        }
    }
}
