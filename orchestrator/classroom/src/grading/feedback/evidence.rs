//! Picks what a team can learn most from: its faults, its forfeits and its worst matches.

use mazearena_league::event::Goal;
use mazearena_league::store::{MatchFilter, MatchId, Store};
use mazearena_league::{Error, Result};
use mazearena_referee::log::{FaultKind, Line, MatchResult, Player, Reader, Status};
use mazearena_replay::{Recording, summary};
use mazearena_text::{BadInput, printable};

use crate::grading::own_matches::own_match;
use crate::grading::seeds::MatchPlace;
use crate::grading::sheet::{Graded, GradedTeam};

const MAX_REPLAYS: usize = 3;
/// How many matches are quoted for forfeits, and how many for other faults.
const MAX_EXAMPLES: usize = 3;
const MAX_QUOTE: usize = 300;

/// One of the matches that a team's marks came from.
pub struct TeamMatch<'a> {
    pub label: String,
    seat: usize,
    result: MatchResult,
    source: LogSource<'a>,
}

enum LogSource<'a> {
    Series {
        goal: &'a Goal,
        series: &'a str,
        number: u32,
    },
    Cycle(MatchId),
}

/// Something that went wrong in one match.
pub struct Example {
    pub place: String,
    pub what: String,
    /// The end of the bot's stderr, for a forfeit.
    pub stderr: String,
}

/// A team's matches, and the means to read them.
pub struct TeamMatches<'a> {
    store: &'a Store,
    team: &'a GradedTeam,
    matches: Vec<TeamMatch<'a>>,
}

impl TeamMatch<'_> {
    fn own(&self) -> &Player {
        &self.result.players[self.seat]
    }

    fn has_forfeited(&self) -> bool {
        self.own().status == Status::Forfeited
    }

    /// By how much the team fell short of its opponent, or alone of its tier's line. It is `None`
    /// if it did not.
    fn shortfall(&self) -> Option<f64> {
        let own = self.own();
        let best_rival = self
            .result
            .rivals_of(self.seat)
            .min_by_key(|rival| rival.rank);
        let (is_loss, target) = match (best_rival, &self.source) {
            (Some(other), _) => (own.rank > other.rank, other.score.value()),
            (None, LogSource::Series { goal, .. }) => {
                (own.score.value() < goal.line(), goal.line())
            }
            (None, LogSource::Cycle(_)) => (true, 0.0),
        };
        (is_loss || self.has_forfeited()).then_some(target - own.score.value())
    }
}

impl<'a> TeamMatches<'a> {
    /// Those that decided its tiers, and if there are marks for rank, those of the event's cycles.
    pub fn of(
        store: &'a Store,
        graded: &'a Graded,
        team: &'a GradedTeam,
    ) -> Result<TeamMatches<'a>> {
        let mut matches: Vec<TeamMatch<'a>> = Vec::new();
        let rubric = &graded.terms.rubric;
        for (index, (tier, found)) in rubric.tiers.iter().zip(&team.tiers).enumerate() {
            let earlier = team.tiers[..index]
                .iter()
                .filter(|other| other.series == found.series);
            let listed_seeds = earlier.map(|other| other.outcome.seeds).max().unwrap_or(0);
            for (number, result) in store.graded_results(&found.series)? {
                let place = MatchPlace::of(number, tier.goal.seats());
                if (listed_seeds..found.outcome.seeds).contains(&place.seed_index) {
                    matches.push(TeamMatch {
                        label: format!("Tier {}, match {}", index + 1, number + 1),
                        seat: place.seat,
                        result,
                        source: LogSource::Series {
                            goal: &tier.goal,
                            series: &found.series,
                            number,
                        },
                    });
                }
            }
        }
        if rubric.rank.is_some() {
            matches.extend(matches_of_cycles(
                store,
                &graded.event.id,
                &team.facts.team,
            )?);
        }
        Ok(TeamMatches {
            store,
            team,
            matches,
        })
    }

    pub fn count(&self) -> usize {
        self.matches.len()
    }

    /// How many forfeits it made, and how many faults of each kind.
    pub fn totals(&self) -> Vec<(&'static str, u64)> {
        let total =
            |of: fn(&Player) -> u64| self.matches.iter().map(|played| of(played.own())).sum();
        vec![
            (
                "Forfeits",
                total(|own| u64::from(own.status == Status::Forfeited)),
            ),
            ("Late answers", total(|own| own.faults.timeout)),
            ("Extra actions", total(|own| own.faults.extra_action)),
            ("Invalid actions", total(|own| own.faults.invalid_action)),
            ("Blocked moves", total(|own| own.faults.blocked)),
        ]
    }

    /// The first few forfeits, and the first fault of each kind in the first few matches that have
    /// any.
    pub fn examples(&self) -> Result<Vec<Example>> {
        let mut examples = Vec::new();
        let forfeited = self.matches.iter().filter(|played| played.has_forfeited());
        for played in forfeited.take(MAX_EXAMPLES) {
            let (_, stderr) = self.open(played)?;
            examples.push(Example {
                place: format!("{}, step {}", played.label, played.result.steps),
                what: format!("It {}.", summary::why_out(played.own()).unwrap_or_default()),
                stderr,
            });
        }
        let faulty = self.matches.iter().filter(|played| {
            let faults = played.own().faults;
            faults.timeout + faults.extra_action + faults.invalid_action > 0
        });
        for played in faulty.take(MAX_EXAMPLES) {
            examples.extend(first_faults(played, self.open(played)?.0)?);
        }
        Ok(examples)
    }

    /// The matches that it lost by the most, each with its label. One that it forfeited at the
    /// start has nothing to watch.
    pub fn worst(&self) -> Result<Vec<(&str, Recording)>> {
        let watchable = self.matches.iter().filter(|played| played.result.steps > 0);
        let mut losses: Vec<(f64, &TeamMatch<'_>)> = watchable
            .filter_map(|played| Some((played.shortfall()?, played)))
            .collect();
        losses.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut worst = Vec::new();
        for (_, played) in losses.into_iter().take(MAX_REPLAYS) {
            worst.push((
                played.label.as_str(),
                Recording::read(self.open(played)?.0)?,
            ));
        }
        Ok(worst)
    }

    /// A match's log, and the team's own stderr in it.
    fn open(&self, played: &TeamMatch<'_>) -> Result<(Reader<'static>, String)> {
        match &played.source {
            &LogSource::Series {
                goal,
                series,
                number,
            } => {
                let stored = own_match(self.store, &self.team.facts, goal, series, number)?;
                Ok((stored.reader()?, stored.stderr))
            }
            LogSource::Cycle(id) => {
                let stored = self.store.stored_match(id)?;
                let stderr = stored.stderr.get(played.seat).cloned();
                Ok((stored.reader()?, stderr.unwrap_or_default()))
            }
        }
    }
}

/// A cycle that is under way still has seeds to keep back.
fn matches_of_cycles<'a>(store: &Store, event: &str, team: &str) -> Result<Vec<TeamMatch<'a>>> {
    let open_cycle = store.open_cycle(event)?.unwrap_or(u32::MAX);
    let filter = MatchFilter {
        team: Some(team.into()),
        ..MatchFilter::default()
    };
    let mut matches = Vec::new();
    store.each_match::<Error>(event, &filter, |listed| {
        let seat = listed
            .result
            .players
            .iter()
            .position(|player| player.id == team);
        if let Some(seat) = seat.filter(|_| !listed.practice && listed.cycle < open_cycle) {
            matches.push(TeamMatch {
                source: LogSource::Cycle(listed.id.parse()?),
                label: listed.id,
                seat,
                result: listed.result,
            });
        }
        Ok(true)
    })?;
    Ok(matches)
}

fn first_faults(
    played: &TeamMatch<'_>,
    mut log: Reader<'_>,
) -> std::result::Result<Vec<Example>, BadInput> {
    let mut unseen = vec![
        (FaultKind::Timeout, "It answered late"),
        (FaultKind::ExtraAction, "It sent an extra action"),
        (FaultKind::InvalidAction, "It sent an invalid action"),
    ];
    let mut examples = Vec::new();
    log.begin()?;
    while let Some(Line::Step(step)) = log.next_line()? {
        unseen.retain(|&(kind, what)| {
            let Some(fault) = step.fault(played.seat, kind) else {
                return true;
            };
            let measured = fault.evidence.map(|evidence| evidence.to_string());
            let quoted = fault.text.as_ref().map(|text| printable(text, MAX_QUOTE));
            examples.push(Example {
                place: format!("{}, step {}", played.label, step.step),
                what: match measured.or(quoted) {
                    Some(evidence) => format!("{what}: {evidence}"),
                    None => format!("{what}."),
                },
                stderr: String::new(),
            });
            false
        });
    }
    Ok(examples)
}
