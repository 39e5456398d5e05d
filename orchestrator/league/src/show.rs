//! The order in which a show puts an event's matches on the projector: that in which they would be
//! played one at a time. It goes by what has been shown alone, so even the order gives nothing
//! away.
//!
//! Each function here takes a store that reads for
//! [`Audience::Projector`](crate::store::Audience::Projector).

use schemars::JsonSchema;
use serde::Serialize;

use crate::cycle::Cycle;
use crate::error::Result;
use crate::format::{CyclePlan, Slot, TeamIndex};
use crate::match_id::MatchId;
use crate::store::Store;

/// What the show has next.
#[derive(Clone, Debug, PartialEq)]
pub enum NextInShow {
    /// A match that has been played.
    Match(MatchId),
    /// The next match has not been played yet. It may wait for the release of its round.
    Wait { is_held: bool },
    /// All has been shown.
    End,
}

/// A pairing, as far as it has been shown.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "Bout")]
pub struct ShownPairing {
    pub round: u32,
    /// Such as `semi-final` or `round 3`.
    pub stage: String,
    /// The match's number within the pairing.
    pub number: u32,
    pub sides: Vec<PairingSide>,
    /// The id of the team that goes through, once a knockout series is decided.
    pub winner: Option<String>,
}

/// One team of a pairing.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "Side")]
pub struct PairingSide {
    pub id: String,
    pub name: String,
    /// One for each match won, and a half for each drawn.
    pub points: f64,
}

/// The next thing to show. Void matches are passed over, and count as shown.
pub fn next(projector: &Store, event: &str) -> Result<NextInShow> {
    let number = projector.last_cycle(event)?;
    if number == 0 {
        return Ok(NextInShow::Wait { is_held: false });
    }
    loop {
        let cycle = projector.ruled_cycle(event, number)?;
        let plan = cycle.plan();
        let Some(fixture) = plan.fixtures.first() else {
            return Ok(NextInShow::End);
        };
        let Some(played) = projector.match_in_slot(event, number, fixture.slot)? else {
            return Ok(NextInShow::Wait {
                is_held: cycle.is_held(fixture),
            });
        };
        if !played.is_void {
            return Ok(NextInShow::Match(played.id));
        }
        projector.reveal(&played.id)?;
    }
}

/// The pairing that a match belongs to, if it has been shown or is next in line.
pub fn shown_pairing(projector: &Store, id: &MatchId) -> Result<Option<ShownPairing>> {
    let cycle = projector.ruled_cycle(&id.event, id.cycle)?;
    let plan = cycle.plan();
    let slot = id.slot;
    let Some(seated) = seated_teams(&cycle, &plan, slot) else {
        return Ok(None);
    };
    // The seats change from match to match, and the sides of the screen do not.
    let teams = slot.seat_order(seated);
    let kind = cycle.settings.format.kind;
    let sides = teams[..kind.seats()]
        .iter()
        .map(|&team| side(&cycle, team, slot))
        .collect();
    let series = plan
        .bracket
        .iter()
        .find(|series| series.round == slot.round && series.teams == teams.map(Some));
    let stage = match series {
        Some(series) => series.stage.clone(),
        None if kind.is_solo() => format!("map {}", slot.round),
        None => format!("round {}", slot.round),
    };
    let winner = series.and_then(|series| series.winner);
    Ok(Some(ShownPairing {
        round: slot.round,
        stage,
        number: slot.number,
        sides,
        winner: winner.map(|team| cycle.entrants[team].id.clone()),
    }))
}

fn seated_teams(cycle: &Cycle, plan: &CyclePlan, slot: Slot) -> Option<[TeamIndex; 2]> {
    match plan.fixtures.iter().find(|fixture| fixture.slot == slot) {
        Some(fixture) => Some(fixture.teams),
        None => Some(cycle.state.records.get(&slot)?.teams),
    }
}

/// A team, with its points from the matches of a pairing that have been shown, up to `last`.
fn side(cycle: &Cycle, team: TeamIndex, last: Slot) -> PairingSide {
    let mut points = 0.0;
    for (slot, record) in cycle.state.records_of_pairing(last.round, last.pairing) {
        if slot.number <= last.number && !record.is_void {
            points += record.result_of(team).share();
        }
    }
    let entrant = &cycle.entrants[team];
    PairingSide {
        id: entrant.id.clone(),
        name: entrant.name.clone(),
        points,
    }
}

/// Reveals `id`, and then each match that follows it for as long as `goes_on` holds. Returns the
/// last that it revealed.
pub fn reveal_while(
    projector: &Store,
    id: &MatchId,
    goes_on: impl Fn(Slot) -> bool,
) -> Result<MatchId> {
    projector.write(|| {
        projector.reveal(id)?;
        let mut last = id.clone();
        // What is revealed can make further fixtures known, so the cycle is planned again.
        loop {
            let cycle = projector.ruled_cycle(&id.event, id.cycle)?;
            match reveal_planned(projector, &cycle, &goes_on)? {
                Some(revealed) if revealed != last => last = revealed,
                _ => return Ok(last),
            }
        }
    })
}

/// Reveals the cycle's next matches, up to one that is unplayed or that `goes_on` refuses. Returns
/// the last that it revealed.
fn reveal_planned(
    projector: &Store,
    cycle: &Cycle,
    goes_on: impl Fn(Slot) -> bool,
) -> Result<Option<MatchId>> {
    let mut last = None;
    for fixture in cycle.plan().fixtures {
        if !goes_on(fixture.slot) {
            break;
        }
        let Some(played) = projector.match_in_slot(&cycle.event, cycle.number, fixture.slot)?
        else {
            break;
        };
        projector.reveal(&played.id)?;
        last = Some(played.id);
    }
    Ok(last)
}
