//! The bracket that all knockouts share. It is worked out from the first round forwards.

use super::plan::{BracketSection, CyclePlan, Series, SeriesSource};
use super::planner::Planner;
use super::series::SeriesMatches;
use super::slot::{Slot, TeamIndex};
use mazearena_games::Score;

/// The reach of a team that has not been knocked out.
pub(super) const STILL_IN: u32 = u32::MAX;
/// The reach of a team that is not in the bracket.
const NOT_QUALIFIED: u32 = 0;
/// The reach of one round. It leaves space for the winner of third place between two rounds.
const REACH_PER_ROUND: u32 = 4;
/// Puts the loser of a final above the winner of third place, who plays in the same round.
const LOSER_REACH: u32 = 2;

/// The teams that enter a bracket.
pub(super) enum Seeding {
    /// Best first.
    Known(Vec<TeamIndex>),
    /// An earlier stage has yet to decide them.
    Undecided { teams: usize },
}

impl Seeding {
    fn team_count(&self) -> usize {
        match self {
            Seeding::Known(teams) => teams.len(),
            Seeding::Undecided { teams } => *teams,
        }
    }

    /// A team's seed, where 0 is the best.
    fn seed_of(&self, team: TeamIndex) -> Option<usize> {
        match self {
            Seeding::Known(teams) => teams.iter().position(|&seeded| seeded == team),
            Seeding::Undecided { .. } => None,
        }
    }

    fn occupant(&self, seed: usize) -> Occupant {
        if seed >= self.team_count() {
            return Occupant::Bye;
        }
        match self {
            Seeding::Known(teams) => Occupant::Team(teams[seed]),
            Seeding::Undecided { .. } => Occupant::Undecided,
        }
    }

    /// The sides of the first round, in which neighbours meet. The best seed meets the last, and
    /// the two best can meet only in the final.
    pub fn first_round(&self, earlier_rounds: u32) -> Vec<BracketSide> {
        let mut seeds = vec![0];
        while seeds.len() < self.team_count() {
            let last = 2 * seeds.len() - 1;
            seeds = seeds.iter().flat_map(|&seed| [seed, last - seed]).collect();
        }
        let side = |seed| BracketSide {
            occupant: self.occupant(seed),
            after_round: earlier_rounds,
            source: None,
            is_stale: false,
        };
        seeds.into_iter().map(side).collect()
    }
}

/// Who is on one side of a series.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Occupant {
    Team(TeamIndex),
    Bye,
    Undecided,
}

/// One side of a series.
#[derive(Clone, Copy, Debug)]
pub(super) struct BracketSide {
    pub occupant: Occupant,
    /// The round after which it is known.
    pub after_round: u32,
    pub source: Option<SeriesSource>,
    /// Whether the matches that led to it have just become stale.
    pub is_stale: bool,
}

impl BracketSide {
    fn team(self) -> Option<TeamIndex> {
        match self.occupant {
            Occupant::Team(team) => Some(team),
            Occupant::Bye | Occupant::Undecided => None,
        }
    }
}

/// The two sides that come out of a series.
pub(super) struct SeriesResult {
    pub winner: BracketSide,
    pub loser: BracketSide,
}

/// The sides that come out of a round, in the order of its series.
#[derive(Default)]
pub(super) struct RoundResult {
    pub winners: Vec<BracketSide>,
    pub losers: Vec<BracketSide>,
}

/// What a series is called, and where it is drawn.
pub(super) struct Stage {
    pub name: String,
    pub section: BracketSection,
}

impl Stage {
    pub fn new(name: impl Into<String>, section: BracketSection) -> Stage {
        Stage {
            name: name.into(),
            section,
        }
    }
}

/// The name of the round that `sides` teams start.
pub(super) fn stage_name(sides: usize) -> String {
    match sides {
        2 => "final".into(),
        4 => "semi-final".into(),
        8 => "quarter-final".into(),
        _ => format!("round of {sides}"),
    }
}

/// A bracket that is being added to a plan, one series at a time.
pub(super) struct Bracket<'p, 'a> {
    planner: &'p mut Planner<'a>,
    seeding: Seeding,
    /// By round: how many series it has so far.
    series_counts: Vec<u32>,
    /// By team: how far it has got.
    reach: Vec<u32>,
}

impl<'p, 'a> Bracket<'p, 'a> {
    pub fn new(planner: &'p mut Planner<'a>, seeding: Seeding) -> Bracket<'p, 'a> {
        let first_reach = |team| match &seeding {
            Seeding::Known(teams) if !teams.contains(&team) => NOT_QUALIFIED,
            _ => STILL_IN,
        };
        let reach = (0..planner.state.team_count()).map(first_reach).collect();
        Bracket {
            planner,
            seeding,
            series_counts: Vec::new(),
            reach,
        }
    }

    pub fn finish(self) {
        self.planner.plan.reach = Some(self.reach);
    }

    /// Teams that go out in one round are level.
    pub fn knock_out(&mut self, sides: &[BracketSide]) {
        for side in sides {
            if let Some(team) = side.team() {
                self.reach[team] = REACH_PER_ROUND * side.after_round + LOSER_REACH;
            }
        }
    }

    pub fn award_third_place(&mut self, side: BracketSide) {
        if let Some(team) = side.team() {
            self.reach[team] = REACH_PER_ROUND * side.after_round;
        }
    }

    /// Adds a series for each two neighbours in `sides`.
    pub fn add_round(&mut self, sides: &[BracketSide], stage: &Stage) -> RoundResult {
        let mut round = RoundResult::default();
        for neighbours in sides.chunks(2) {
            let series = self.add_series([neighbours[0], neighbours[1]], stage);
            round.winners.push(series.winner);
            round.losers.push(series.loser);
        }
        round
    }

    /// Adds a series, in the first round in which both its sides are known.
    pub fn add_series(&mut self, sides: [BracketSide; 2], stage: &Stage) -> SeriesResult {
        let round = sides[0].after_round.max(sides[1].after_round) + 1;
        let pairing = self.next_pairing(round);
        let is_stale = sides.iter().any(|side| side.is_stale)
            || self.was_played_by_others(round, pairing, sides);
        if is_stale {
            self.planner.mark_stale_after(Slot::new(round, pairing, 0));
        }
        let undecided = |is_loser| BracketSide {
            occupant: Occupant::Undecided,
            after_round: round,
            source: Some(SeriesSource {
                round,
                pairing,
                is_loser,
            }),
            is_stale,
        };
        let mut result = SeriesResult {
            winner: undecided(false),
            loser: undecided(true),
        };
        let mut series = self.unplayed_series(round, pairing, sides, stage);
        match sides.map(|side| side.occupant) {
            [_, Occupant::Bye] => return self.pass_through(sides[0], series, result),
            [Occupant::Bye, _] => return self.pass_through(sides[1], series, result),
            [Occupant::Team(first), Occupant::Team(second)] => {
                self.contest(&mut series, [first, second], is_stale);
                if let Some(winner) = series.winner {
                    let loser = if winner == first { second } else { first };
                    result.winner.occupant = Occupant::Team(winner);
                    result.loser.occupant = Occupant::Team(loser);
                }
            }
            _ => self.planner.expect_later_pairings(1),
        }
        self.planner.plan.bracket.push(series);
        result
    }

    fn unplayed_series(
        &self,
        round: u32,
        pairing: u32,
        sides: [BracketSide; 2],
        stage: &Stage,
    ) -> Series {
        let teams = sides.map(BracketSide::team);
        Series {
            round,
            stage: stage.name.clone(),
            teams,
            points: [0.0; 2],
            winner: None,
            decided_by: None,
            pairing,
            section: stage.section,
            seeds: teams.map(|team| Some(self.seeding.seed_of(team?)? + 1)),
            scores: [Score::ZERO; 2],
            sources: sides.map(|side| side.source),
        }
    }

    /// Settles a series in which `side` has no opponent. Only a bye in the first round is drawn. A
    /// later one is left out, and its side still comes from where it did.
    fn pass_through(
        &mut self,
        side: BracketSide,
        mut series: Series,
        mut result: SeriesResult,
    ) -> SeriesResult {
        result.winner.occupant = side.occupant;
        result.loser.occupant = Occupant::Bye;
        if side.source.is_some() {
            result.winner.source = side.source;
        } else {
            series.winner = side.team();
            series.decided_by = Some("bye");
            self.planner.plan.byes.push(series);
        }
        result
    }

    fn next_pairing(&mut self, round: u32) -> u32 {
        let round = round as usize;
        if self.series_counts.len() <= round {
            self.series_counts.resize(round + 1, 0);
        }
        self.series_counts[round] += 1;
        self.series_counts[round]
    }

    /// Whether the pairing has a match that `sides` would not have played.
    fn was_played_by_others(&self, round: u32, pairing: u32, sides: [BracketSide; 2]) -> bool {
        for (slot, record) in self.planner.state.records_of_pairing(round, pairing) {
            for (side, played_by) in sides.iter().zip(slot.pairing_order(&record.teams)) {
                match side.occupant {
                    Occupant::Bye => return true,
                    Occupant::Team(team) if team != played_by => return true,
                    Occupant::Team(_) | Occupant::Undecided => {}
                }
            }
        }
        false
    }

    /// Fills in the series' points, and then its winner, or else adds its fixtures to the plan.
    fn contest(&mut self, series: &mut Series, teams: [TeamIndex; 2], is_stale: bool) {
        let pairing = series.pairing;
        let matches = SeriesMatches::gather(self.planner, series.round, pairing, teams, is_stale);
        series.points = matches.points();
        series.scores = matches.scores();
        // A changed result can decide a series before extra pairs that it has already played.
        if matches.unplayed.is_empty() && !self.planner.state.is_any_disqualified(&teams) {
            self.planner
                .mark_stale_after(Slot::new(series.round, pairing, matches.count));
        }
        let [first_seed, second_seed] = teams.map(|team| self.seeding.seed_of(team));
        match matches.decide(self.planner.state, second_seed.cmp(&first_seed)) {
            Some(decision) => {
                series.winner = Some(decision.winner);
                series.decided_by = Some(decision.reason);
            }
            None => self.planner.plan.fixtures.extend(matches.unplayed),
        }
    }
}

impl CyclePlan {
    /// How far a team has got, in a few words, if the cycle has a bracket.
    pub fn describe_reach(&self, team: TeamIndex) -> Option<String> {
        let words = match self.reach.as_ref()?[team] {
            STILL_IN if self.fixtures.is_empty() => "winner",
            STILL_IN => "still in",
            NOT_QUALIFIED => "groups",
            _ if !self.table_rounds.is_empty() => return self.describe_exit_from_table(team),
            _ => {
                let own = |series: &&Series| series.teams.contains(&Some(team));
                let last = self.bracket.iter().rfind(own)?;
                return Some(describe_exit(last, team));
            }
        };
        Some(words.into())
    }
}

/// The place of a team that is out, given its last series.
fn describe_exit(last: &Series, team: TeamIndex) -> String {
    match (last.section, last.winner) {
        (BracketSection::ThirdPlace, None) => stage_name(4),
        (BracketSection::ThirdPlace, Some(winner)) if winner == team => "third place".into(),
        (BracketSection::ThirdPlace, Some(_)) => "fourth place".into(),
        (BracketSection::Lower, _) => format!("lower bracket, round {}", last.round),
        (BracketSection::Main, _) => last.stage.clone(),
    }
}
