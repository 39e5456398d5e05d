//! Standings, worked out from the stored matches whenever they are asked for.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::cycle::{Cycle, standings_in};
use crate::event::Terms;
use crate::format::{Kind, Mark, Record, Series, Sheet, Slot, Standing, Team};
use crate::rating::Results;
use crate::store::{Effort, Store, StoredEvent};
use crate::{Result, rating};

/// An event's standings, as `standings --json` gives them. `docs/standings.md` describes each field.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Standings {
    pub event: String,
    pub name: String,
    pub format: Kind,
    pub cycles: u32,
    pub practice: bool,
    pub finished: bool,
    pub matches: u64,
    pub standings: Vec<Row>,
    /// By row, then by column, both in the order of `standings`: wins, draws and losses.
    pub cross_table: Vec<Vec<Option<[u64; 3]>>>,
    pub seat_bias: Option<SeatBias>,
    pub bracket: Vec<Series<String>>,
}

/// One team's line.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Row {
    pub id: String,
    pub name: String,
    pub rank: usize,
    pub played: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub points: f64,
    pub rating: f64,
    pub rating_low: f64,
    pub rating_high: f64,
    pub tied_with_next: bool,
    pub credited: u64,
    pub forfeits: u64,
    pub score: i64,
    pub status: Standing,
    #[serde(flatten)]
    pub trial: Option<Trial>,
}

/// A team's totals in a time-trial.
#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
pub struct Trial {
    pub actions: i64,
    pub fewest_actions: i64,
    pub time_ms: f64,
}

/// The first seat's share of the points, with its 95% interval.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct SeatBias {
    pub first_seat: f64,
    pub low: f64,
    pub high: f64,
    pub matches: u64,
}

/// One team's solo matches.
#[derive(Clone, Copy, Default)]
struct Solo {
    played: u64,
    forfeits: u64,
    score: i64,
    effort: Effort,
}

/// Sums cycles. Teams are numbered here as they first appear, and not as in any one cycle.
pub(crate) struct Tally {
    kind: Kind,
    ranks_by_time: bool,
    teams: Vec<(String, String)>,
    numbers: BTreeMap<String, Team>,
    sheet: Sheet,
    solos: Vec<Solo>,
    results: Results,
    /// The first seat's points, and the matches that neither seat forfeited.
    first_seat: (f64, u64),
    matches: u64,
    cycles: u32,
    /// Of the latest cycle.
    reach: Option<BTreeMap<Team, u32>>,
    bracket: Vec<Series<String>>,
}

fn share(mark: Mark) -> f64 {
    match mark {
        Mark::Win => 1.0,
        Mark::Draw => 0.5,
        Mark::Loss | Mark::Forfeit => 0.0,
    }
}

fn rounded(value: f64, places: i32) -> f64 {
    (value * 10f64.powi(places)).round() / 10f64.powi(places)
}

impl Tally {
    /// Ranks by the format, the points and the game of `terms`.
    pub fn like(terms: &Terms) -> Tally {
        Tally {
            kind: terms.format.kind,
            ranks_by_time: mazearena_games::find(&terms.game)
                .is_ok_and(|game| game.description().ranks_by_time),
            teams: Vec::new(),
            numbers: BTreeMap::new(),
            sheet: Sheet::new(0, terms.format.points),
            solos: Vec::new(),
            results: Results::default(),
            first_seat: (0.0, 0),
            matches: 0,
            cycles: 0,
            reach: None,
            bracket: Vec::new(),
        }
    }

    pub fn add(&mut self, cycle: &Cycle) {
        let mut numbers = Vec::new();
        for entrant in &cycle.entrants {
            let number = *self
                .numbers
                .entry(entrant.id.clone())
                .or_insert(self.teams.len());
            self.teams.resize(self.numbers.len(), Default::default());
            self.teams[number] = (entrant.id.clone(), entrant.name.clone());
            numbers.push(number);
        }
        self.sheet
            .lines
            .resize(self.teams.len(), Default::default());
        self.solos.resize(self.teams.len(), Solo::default());

        let is_struck = |team: &Team| cycle.state.teams[*team] == Standing::Disqualified;
        let counted = cycle
            .state
            .records
            .iter()
            .filter(|(_, record)| !record.is_void && !record.teams.iter().any(is_struck));
        let counted: Vec<(Slot, Record)> = counted
            .map(|(&slot, record)| {
                (
                    slot,
                    Record {
                        teams: record.teams.map(|team| numbers[team]),
                        ..*record
                    },
                )
            })
            .collect();
        self.matches += counted.len() as u64;
        if cycle.terms.format.kind == Kind::TimeTrial {
            for round in counted.chunk_by(|(a, _), (b, _)| a.round == b.round) {
                self.add_trial(round, cycle);
            }
        } else {
            let pair_of = |slot: &Slot| (slot.round, slot.pairing, (slot.number - 1) / 2);
            for pair in counted.chunk_by(|(a, _), (b, _)| pair_of(a) == pair_of(b)) {
                self.add_pair(pair);
            }
        }

        let plan = cycle.plan();
        for &(team, matches) in plan.credits.iter() {
            self.sheet.credit(numbers[team], matches);
        }
        self.reach = plan
            .reach
            .map(|reach| numbers.iter().copied().zip(reach).collect());
        let id = |team: Option<Team>| team.map(|team| cycle.entrants[team].id.clone());
        let named = |series: Series| {
            let Series {
                round,
                stage,
                teams,
                points,
                winner,
                decided_by,
            } = series;
            Series {
                round,
                stage,
                teams: teams.map(id),
                points,
                winner: id(winner),
                decided_by,
            }
        };
        self.bracket = plan.bracket.into_iter().map(named).collect();
        self.bracket.sort_by_key(|series| series.round);
        self.cycles += 1;
    }

    fn add_pair(&mut self, pair: &[(Slot, Record)]) {
        let teams = pair[0].1.teams;
        let mut points = 0.0;
        let mut rated = 0.0;
        for (_, record) in pair {
            self.sheet.add(record);
            // Two forfeits say nothing of who is stronger.
            if record.marks != [Mark::Forfeit; 2] {
                points += share(record.marks[usize::from(record.teams != teams)]);
                rated += 1.0;
            }
            if !record.marks.contains(&Mark::Forfeit) {
                self.first_seat = (
                    self.first_seat.0 + share(record.marks[0]),
                    self.first_seat.1 + 1,
                );
            }
        }
        if rated > 0.0 {
            self.results.add(teams, points, rated);
        }
    }

    fn merit(&self, score: i64, effort: Effort) -> [i64; 4] {
        [
            score,
            effort.tie_break,
            -effort.actions,
            if self.ranks_by_time {
                -effort.micros
            } else {
                0
            },
        ]
    }

    /// One seed's solo matches. For ratings and the cross table, each team is compared with each other on it.
    fn add_trial(&mut self, round: &[(Slot, Record)], cycle: &Cycle) {
        let mut merits: Vec<(Team, [i64; 4])> = Vec::new();
        for (slot, record) in round {
            let team = record.teams[0];
            let is_forfeit = record.marks[0] == Mark::Forfeit;
            let score = if is_forfeit { 0 } else { record.scores[0] };
            let effort = cycle.efforts[slot];
            // Failing quickly is no merit.
            let effort = if score > 0 { effort } else { Effort::default() };
            let solo = &mut self.solos[team];
            solo.played += 1;
            solo.forfeits += u64::from(is_forfeit);
            solo.score += score;
            solo.effort.actions += effort.actions;
            solo.effort.tie_break += effort.tie_break;
            solo.effort.micros += effort.micros;
            solo.effort.fewest = Some(solo.effort.fewest.unwrap_or(0) + effort.fewest.unwrap_or(0));
            let merit = self.merit(score, effort);
            for &(other, theirs) in &merits {
                let marks = [merit.cmp(&theirs), theirs.cmp(&merit)]
                    .map(|order| [Mark::Loss, Mark::Draw, Mark::Win][(order as i8 + 1) as usize]);
                self.sheet.add(&Record {
                    teams: [team, other],
                    marks,
                    scores: [0, 0],
                    is_void: false,
                });
                self.results.add([team, other], share(marks[0]), 1.0);
            }
            merits.push((team, merit));
        }
    }

    /// The rows, best first, each with its team's number.
    pub fn rows(&self, statuses: &BTreeMap<&str, Standing>) -> Vec<(Team, Row)> {
        let teams: Vec<Team> = (0..self.teams.len()).collect();
        let status = |team: Team| {
            statuses
                .get(self.teams[team].0.as_str())
                .copied()
                .unwrap_or_default()
        };
        let is_trial = self.kind == Kind::TimeTrial;
        let mut keys = self.sheet.keys(&teams, self.kind);
        for (team, key) in keys.iter_mut().enumerate() {
            if is_trial {
                *key = self
                    .merit(self.solos[team].score, self.solos[team].effort)
                    .map(|part| part as f64)
                    .into();
            }
            let reach = self
                .reach
                .as_ref()
                .filter(|_| self.cycles == 1)
                .map_or(0, |reach| reach[&team]);
            key.splice(
                ..0,
                [
                    f64::from(status(team) != Standing::Disqualified),
                    f64::from(reach),
                ],
            );
        }
        let ranked = Sheet::ranked(&keys);
        let ratings = self.results.rate(teams.len());
        let row = |(place, &(team, rank)): (usize, &(Team, usize))| {
            let line = &self.sheet.lines[team];
            let solo = self.solos[team];
            let (id, name) = self.teams[team].clone();
            let [wins, draws, losses] = line.results;
            let [rating, rating_low, rating_high] = ratings.of(team).map(|value| rounded(value, 1));
            let (played, points, forfeits, score) = match is_trial {
                true => (solo.played, solo.score as f64, solo.forfeits, solo.score),
                false => (
                    line.played(),
                    self.sheet.points(team),
                    line.forfeits,
                    line.scored,
                ),
            };
            let actions = solo.effort.actions;
            let fewest_actions = solo.effort.fewest.unwrap_or(0);
            let trial = is_trial.then_some(Trial {
                actions,
                fewest_actions,
                time_ms: solo.effort.micros as f64 / 1000.0,
            });
            let next = ranked
                .get(place + 1)
                .filter(|&&(next, _)| status(next) != Standing::Disqualified);
            let tied_with_next = next.is_some_and(|&(next, _)| ratings.are_tied(team, next));
            let credited = line.credits;
            let status = status(team);
            let row = Row {
                id,
                name,
                rank,
                played,
                wins,
                draws,
                losses,
                points,
                rating,
                rating_low,
                rating_high,
                tied_with_next,
                credited,
                forfeits,
                score,
                status,
                trial,
            };
            (team, row)
        };
        ranked.iter().enumerate().map(row).collect()
    }
}

impl Standings {
    /// The standings over the cycles that count, or over the practice cycles until one does.
    pub fn of(store: &Store, event: &StoredEvent) -> Result<Standings> {
        Standings::by_cycle(store, event, |_, _, _| {})
    }

    /// Also shows `visit` the tally after each cycle, with the number of the latest.
    pub(crate) fn by_cycle(
        store: &Store,
        event: &StoredEvent,
        mut visit: impl FnMut(&Tally, &Cycle, u32),
    ) -> Result<Standings> {
        store.read(|| {
            let history = store.history(&event.id)?;
            let last = store.last_cycle(&event.id)?;
            let latest = (last > 0)
                .then(|| store.cycle(&event.id, last, &history))
                .transpose()?;
            let counts = |cycle: &Cycle| event.counts(cycle.fired);
            let practice = latest.as_ref().is_some_and(|cycle| !counts(cycle));
            let terms = latest.as_ref().map_or(&event.terms, |cycle| &cycle.terms);
            let is_comparable = |other: &Terms| {
                other.game == terms.game && other.format.kind.seats() == terms.format.kind.seats()
            };
            let mut tally = Tally::like(terms);
            for number in 1..last {
                let cycle = store.cycle(&event.id, number, &history)?;
                if (practice || counts(&cycle)) && is_comparable(&cycle.terms) {
                    tally.add(&cycle);
                    visit(&tally, &cycle, last);
                }
            }
            if let Some(cycle) = &latest {
                tally.add(cycle);
                visit(&tally, cycle, last);
            }

            let (order, standings): (Vec<Team>, Vec<Row>) = tally
                .rows(&standings_in(&history, u32::MAX))
                .into_iter()
                .unzip();
            let against = |&team: &Team| {
                order
                    .iter()
                    .map(|other| tally.sheet.lines[team].against.get(other).copied())
                    .collect()
            };
            let (points, matches) = tally.first_seat;
            let [first_seat, low, high] =
                rating::share(points, matches as f64).map(|value| rounded(value, 4));
            Ok(Standings {
                event: event.id.clone(),
                name: event.name.clone(),
                format: tally.kind,
                cycles: tally.cycles,
                practice,
                finished: last > 0 && !store.is_under_way(&event.id)?,
                matches: tally.matches,
                standings,
                cross_table: order.iter().map(against).collect(),
                seat_bias: (matches > 0).then_some(SeatBias {
                    first_seat,
                    low,
                    high,
                    matches,
                }),
                bracket: tally.bracket,
            })
        })
    }
}

/// Whether `team` has been in any cycle of the event.
pub fn has_entered(store: &Store, event: &str, team: &str) -> Result<bool> {
    for number in (1..=store.last_cycle(event)?).rev() {
        if store.cycle(event, number, &[])?.team(team).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
