//! Sums the matches of one or more cycles.

use std::collections::BTreeMap;

use mazearena_games::Score;
use smallvec::smallvec;

use super::solo::{Merit, SoloRanking, SoloTotals, ranks_by_forfeits};
use crate::cycle::Cycle;
use crate::event::CycleSettings;
use crate::format::{
    Credit, CyclePlan, Finish, FormatKind, MatchRecord, PointsTable, Slot, TeamIndex, TeamResult,
};
use crate::rating::{FinishingOrder, PairResults};

/// A team that has entered at least one of the cycles.
pub(super) struct TalliedTeam {
    pub id: String,
    /// As of its latest cycle.
    pub name: String,
    pub solo: SoloTotals,
}

/// How the first seat has done in the matches that no seat forfeited.
#[derive(Clone, Copy, Default)]
pub(super) struct FirstSeatTotals {
    pub points: f64,
    pub matches: u64,
}

/// A match that counts, with its teams numbered as in the tally.
struct CountedMatch {
    slot: Slot,
    record: MatchRecord,
}

/// The sums that standings are made from. Teams are numbered here as they first appear, and not as
/// in any one cycle.
pub(crate) struct StandingsTotals {
    pub(super) kind: FormatKind,
    pub(super) seats: usize,
    pub(super) game: SoloRanking,
    pub(super) teams: Vec<TalliedTeam>,
    pub(super) indexes_by_id: BTreeMap<String, TeamIndex>,
    pub(super) table: PointsTable,
    pub(super) pair_results: PairResults,
    pub(super) first_seat: FirstSeatTotals,
    pub(super) matches: u64,
    pub(super) cycles: u32,
    /// The plan of the cycle that was added last. It numbers teams as that cycle does.
    pub(super) latest_plan: CyclePlan,
    /// The index here of each of that cycle's entrants.
    pub(super) latest_teams: Vec<TeamIndex>,
}

impl StandingsTotals {
    /// An empty tally that ranks by the format, the points and the game of `settings`.
    pub fn new(settings: &CycleSettings) -> StandingsTotals {
        StandingsTotals {
            kind: settings.format.kind,
            seats: settings.format.seats(),
            game: SoloRanking::of(settings),
            teams: Vec::new(),
            indexes_by_id: BTreeMap::new(),
            table: PointsTable::new(0, settings.format.points),
            pair_results: PairResults::default(),
            first_seat: FirstSeatTotals::default(),
            matches: 0,
            cycles: 0,
            latest_plan: CyclePlan::default(),
            latest_teams: Vec::new(),
        }
    }

    pub fn add_cycle(&mut self, cycle: &Cycle) {
        let indexes = self.enter_teams(cycle);
        let counted = counted_matches(cycle, &indexes);
        self.cycles += 1;
        self.matches += counted.len() as u64;
        if cycle.settings.format.kind.is_solo() {
            for round in counted.chunk_by(|a, b| a.slot.round == b.slot.round) {
                self.add_solo_round(round, cycle);
            }
        } else {
            let seats = self.seats;
            for pair in counted.chunk_by(|a, b| a.slot.is_in_pair_with(b.slot, seats)) {
                self.add_pair(pair);
            }
        }

        self.latest_plan = cycle.plan();
        for &credit in &self.latest_plan.credits {
            let team = indexes[credit.team];
            self.table.credit(Credit { team, ..credit });
        }
        self.latest_teams = indexes;
    }

    pub fn is_latest_cycle_finished(&self) -> bool {
        self.latest_plan.fixtures.is_empty()
    }

    /// One of the latest cycle's entrants.
    pub(super) fn latest_team(&self, entrant: TeamIndex) -> &TalliedTeam {
        &self.teams[self.latest_teams[entrant]]
    }

    /// Returns the index here of each of the cycle's entrants.
    fn enter_teams(&mut self, cycle: &Cycle) -> Vec<TeamIndex> {
        let mut indexes = Vec::new();
        for entrant in &cycle.entrants {
            let index = match self.indexes_by_id.get(&entrant.id) {
                Some(&index) => index,
                None => self.add_team(&entrant.id),
            };
            self.teams[index].name.clone_from(&entrant.name);
            indexes.push(index);
        }
        indexes
    }

    fn add_team(&mut self, id: &str) -> TeamIndex {
        let index = self.teams.len();
        self.teams.push(TalliedTeam {
            id: id.into(),
            name: String::new(),
            solo: SoloTotals::default(),
        });
        self.indexes_by_id.insert(id.into(), index);
        self.table.add_team();
        index
    }

    /// Adds the matches that one pairing played on one seed.
    fn add_pair(&mut self, pair: &[CountedMatch]) {
        for CountedMatch { record, .. } in pair {
            self.table.add(record);
            if record.teams.len() == self.seats && !record.finishes.contains(&Finish::Forfeit) {
                self.first_seat.points += record.share_of(0) / (self.seats - 1) as f64;
                self.first_seat.matches += 1;
            }
        }
        if self.seats == 2 {
            self.rate_pair_of_two(pair);
        } else {
            let orders = pair.iter().map(|counted| finishing_order(&counted.record));
            self.pair_results.add_table_seed(orders.collect());
        }
    }

    fn rate_pair_of_two(&mut self, pair: &[CountedMatch]) {
        let teams = [pair[0].record.teams[0], pair[0].record.teams[1]];
        let mut points = 0.0;
        let mut rated_matches = 0.0;
        for CountedMatch { record, .. } in pair {
            // Two forfeits say nothing of who is stronger.
            if record.finishes[..] != [Finish::Forfeit; 2] {
                let seat = if record.teams[0] == teams[0] { 0 } else { 1 };
                points += record.share_of(seat);
                rated_matches += 1.0;
            }
        }
        if rated_matches > 0.0 {
            self.pair_results.add(teams, points, rated_matches);
        }
    }

    /// Adds one seed's solo matches. For ratings and the cross table, each team is compared with
    /// each other on it.
    fn add_solo_round(&mut self, round: &[CountedMatch], cycle: &Cycle) {
        let mut earlier: Vec<(TeamIndex, Merit)> = Vec::new();
        let all_totals: Vec<SoloTotals> = round
            .iter()
            .map(|counted| SoloTotals::of_match(&counted.record, cycle.solo_efforts[&counted.slot]))
            .collect();
        let by_forfeits = ranks_by_forfeits(&all_totals);
        for (counted, totals) in round.iter().zip(all_totals) {
            let team = counted.record.teams[0];
            self.teams[team].solo.add(&totals);
            let merit = totals.merit(self.game.ranks_by_time, by_forfeits);
            for &(other, other_merit) in &earlier {
                let comparison = merit.cmp(&other_merit);
                let results = [comparison, comparison.reverse()].map(TeamResult::from_comparison);
                self.table.add(&MatchRecord {
                    teams: smallvec![team, other],
                    finishes: results.map(TeamResult::finish).into(),
                    scores: smallvec![Score::ZERO; 2],
                    absent: Vec::new(),
                    is_void: false,
                });
            }
            earlier.push((team, merit));
        }
        let (teams, merits): (Vec<TeamIndex>, Vec<Merit>) = earlier.into_iter().unzip();
        self.pair_results.add_solo_seed(&teams, |a, b| {
            TeamResult::from_comparison(merits[a].cmp(&merits[b])).share()
        });
    }
}

/// The cycle's matches that are neither void nor struck, in order.
fn counted_matches(cycle: &Cycle, indexes: &[TeamIndex]) -> Vec<CountedMatch> {
    let mut counted = Vec::with_capacity(cycle.state.records.len());
    for (&slot, record) in &cycle.state.records {
        let Some(mut record) = cycle.state.counted(record) else {
            continue;
        };
        for team in &mut record.teams {
            *team = indexes[*team];
        }
        counted.push(CountedMatch { slot, record });
    }
    counted
}

fn finishing_order(record: &MatchRecord) -> FinishingOrder {
    let mut by_finish: BTreeMap<Finish, Vec<TeamIndex>> = BTreeMap::new();
    for (&finish, &team) in record.finishes.iter().zip(&record.teams) {
        by_finish.entry(finish).or_default().push(team);
    }
    FinishingOrder {
        forfeited: by_finish.remove(&Finish::Forfeit).unwrap_or_default(),
        groups: by_finish.into_values().collect(),
    }
}
