//! Single and double knockouts, evaluated from the first round forwards.

use std::cmp::Ordering;

use super::planner::{Planner, seated};
use super::{Fixture, Kind, Series, Sheet, Slot, Standing, Team};

/// The reach of a team that has not been knocked out.
const STILL_IN: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Who {
    Team(Team),
    /// A bye.
    Nobody,
    Undecided,
}

/// One side of a series.
#[derive(Clone, Copy, Debug)]
struct Side {
    who: Who,
    /// The round after which it is known.
    after: u32,
    /// Whether the matches that led to it have just become stale.
    is_tainted: bool,
}

impl Side {
    fn team(&self) -> Option<Team> {
        if let Who::Team(team) = self.who {
            Some(team)
        } else {
            None
        }
    }
}

struct Bracket<'p, 'a> {
    planner: &'p mut Planner<'a>,
    /// How many series each round has so far.
    series_in: Vec<u32>,
    reach: Vec<u32>,
    /// Seeding within the bracket, best first.
    seeds: Vec<Team>,
}

/// Plans a knockout of `size` teams, in rounds after `offset`. `seeds` is `None` while they are not known.
pub(super) fn plan(planner: &mut Planner<'_>, seeds: Option<&[Team]>, size: usize, offset: u32) {
    // Seed 1 meets the last, and the two best can meet only in the final.
    let mut order = vec![0];
    while order.len() < size {
        order = order
            .iter()
            .flat_map(|&seed| [seed, 2 * order.len() - 1 - seed])
            .collect();
    }
    let who = |seed: usize| {
        if seed >= size {
            Who::Nobody
        } else {
            seeds.map_or(Who::Undecided, |seeds| Who::Team(seeds[seed]))
        }
    };
    let first = order
        .into_iter()
        .map(|seed| Side {
            who: who(seed),
            after: offset,
            is_tainted: false,
        })
        .collect();
    let reach = (0..planner.state.teams.len()).map(|team| {
        if seeds.is_none_or(|seeds| seeds.contains(&team)) {
            STILL_IN
        } else {
            0
        }
    });
    let mut bracket = Bracket {
        reach: reach.collect(),
        planner,
        series_in: Vec::new(),
        seeds: seeds.unwrap_or_default().into(),
    };
    if bracket.planner.format.kind == Kind::DoubleKnockout {
        bracket.double(first)
    } else {
        bracket.single(first)
    }
    bracket.planner.plan.reach = Some(bracket.reach);
}

fn stage(sides: usize) -> String {
    match sides {
        2 => "final".into(),
        4 => "semi-final".into(),
        8 => "quarter-final".into(),
        _ => format!("round of {sides}"),
    }
}

impl Bracket<'_, '_> {
    fn single(&mut self, mut sides: Vec<Side>) {
        while sides.len() > 1 {
            let (winners, losers) = self.round(&sides, &stage(sides.len()));
            self.knock_out(&losers, 2);
            if sides.len() == 4 && self.planner.format.third_place {
                let (third, _) = self.round(&losers, "third place");
                self.knock_out(&third, 0);
            }
            sides = winners;
        }
    }

    fn double(&mut self, mut upper: Vec<Side>) {
        let mut lower: Vec<Side> = Vec::new();
        for depth in 0..upper.len().ilog2() {
            let (winners, mut dropped) =
                self.round(&upper, &format!("upper {}", stage(upper.len())));
            upper = winners;
            // Dropping in on the far side puts off rematches.
            if depth % 2 == 1 {
                dropped.reverse();
            }
            lower = if depth == 0 {
                dropped
            } else {
                self.lower_round(
                    lower
                        .into_iter()
                        .zip(dropped)
                        .flat_map(<[Side; 2]>::from)
                        .collect(),
                )
            };
            if lower.len() > 1 {
                lower = self.lower_round(lower);
            }
        }
        let (winner, loser) = self.series([upper[0], lower[0]], "final");
        // The unbeaten team has to be beaten twice.
        let is_reset = loser.who != Who::Nobody && winner.who == lower[0].who;
        let (_, second) = match winner.who {
            Who::Undecided => self.series([winner, loser], "second final"),
            _ if is_reset => self.series([loser, winner], "second final"),
            _ => (
                self.series(
                    [Side {
                        who: Who::Nobody,
                        ..winner
                    }; 2],
                    "second final",
                )
                .0,
                loser,
            ),
        };
        self.knock_out(&[second], 2);
    }

    fn lower_round(&mut self, sides: Vec<Side>) -> Vec<Side> {
        let (winners, losers) = self.round(&sides, "lower bracket");
        self.knock_out(&losers, 2);
        winners
    }

    /// Teams that go out in one round are level. `bonus` puts the loser of a final above the winner of third place.
    fn knock_out(&mut self, sides: &[Side], bonus: u32) {
        for side in sides {
            side.team()
                .into_iter()
                .for_each(|team| self.reach[team] = 4 * side.after + bonus);
        }
    }

    fn round(&mut self, sides: &[Side], stage: &str) -> (Vec<Side>, Vec<Side>) {
        sides
            .chunks(2)
            .map(|pair| self.series([pair[0], pair[1]], stage))
            .unzip()
    }

    /// Plans one series, and returns its winner and its loser.
    fn series(&mut self, sides: [Side; 2], stage: &str) -> (Side, Side) {
        let round = sides[0].after.max(sides[1].after) + 1;
        self.series_in
            .resize(self.series_in.len().max(round as usize + 1), 0);
        self.series_in[round as usize] += 1;
        let pairing = self.series_in[round as usize];

        let is_bye = sides.iter().any(|side| side.who == Who::Nobody);
        let is_misplaced = self.planner.records(round, pairing).any(|(slot, record)| {
            let played_by = seated(record.teams, slot.number);
            is_bye
                || sides
                    .iter()
                    .zip(played_by)
                    .any(|(side, team)| side.team().is_some_and(|due| due != team))
        });
        let is_tainted = is_misplaced || sides.iter().any(|side| side.is_tainted);
        let mut view = Series {
            round,
            stage: stage.into(),
            teams: sides.map(|side| side.team()),
            points: [0.0; 2],
            winner: None,
            decided_by: None,
        };
        let mut needed = u32::MAX;
        let mut outcome = [Who::Undecided; 2];
        match sides.map(|side| side.who) {
            [who, Who::Nobody] | [Who::Nobody, who] => outcome = [who, Who::Nobody],
            [Who::Team(a), Who::Team(b)] => {
                needed = self.contest(&mut view, pairing, [a, b], is_tainted);
                if let Some(winner) = view.winner {
                    outcome = [Who::Team(winner), Who::Team(a + b - winner)];
                }
            }
            _ => self.planner.plan.later += 2 * u64::from(self.planner.format.pairs),
        }
        let stale = self
            .planner
            .records(round, pairing)
            .filter(|(slot, _)| is_tainted || slot.number > needed);
        self.planner.plan.stale.extend(stale.map(|(slot, _)| *slot));
        self.planner.plan.bracket.extend((!is_bye).then_some(view));
        outcome
            .map(|who| Side {
                who,
                after: round,
                is_tainted,
            })
            .into()
    }

    /// Fills in the series' points and winner, or adds its fixtures. Returns how many of its matches can still count.
    fn contest(
        &mut self,
        view: &mut Series,
        pairing: u32,
        teams: [Team; 2],
        is_tainted: bool,
    ) -> u32 {
        let format = self.planner.format;
        let state = self.planner.state;
        let mut sheet = Sheet::new(2, [1.0, 0.5, 0.0]);
        let seed = |side: usize| self.seeds.iter().position(|&team| team == teams[side]);
        let by_seed = seed(1).cmp(&seed(0));
        let presence = |side: usize| -(state.teams[teams[side]] as i32);
        let is_struck = teams
            .iter()
            .any(|&team| state.teams[team] == Standing::Disqualified);
        let mut missing = Vec::new();
        let mut number = 0;
        // Further pairs are played one at a time, while the series is level.
        while number < 2 * format.pairs
            || (missing.is_empty()
                && sheet.points(0) == sheet.points(1)
                && number < 2 * (format.pairs + format.extra_pairs))
        {
            for _ in 0..2 {
                number += 1;
                let slot = Slot {
                    round: view.round,
                    pairing,
                    number,
                };
                match state.records.get(&slot).filter(|_| !is_tainted) {
                    Some(record) => sheet.add(&super::Record {
                        teams: seated([0, 1], number),
                        ..*record
                    }),
                    None => missing.push(Fixture {
                        slot,
                        teams: seated(teams, number),
                    }),
                }
            }
        }
        view.points = [sheet.points(0), sheet.points(1)];
        let reasons = if is_struck
            || (!missing.is_empty() && teams.iter().any(|&team| !self.planner.is_active(team)))
        {
            vec![("walkover", presence(0).cmp(&presence(1)).then(by_seed))]
        } else if missing.is_empty() {
            let by_score = sheet.lines[0].scored.cmp(&sheet.lines[1].scored);
            vec![
                ("points", view.points[0].total_cmp(&view.points[1])),
                ("score", by_score),
                ("seed", by_seed),
            ]
        } else {
            self.planner.plan.fixtures.extend(&missing);
            Vec::new()
        };
        if let Some((reason, order)) = reasons.into_iter().find(|(_, order)| order.is_ne()) {
            view.decided_by = Some(reason);
            view.winner = Some(teams[usize::from(order == Ordering::Less)]);
        }
        if missing.is_empty() { number } else { u32::MAX }
    }
}
