//! The order in which a show brings an event's matches before the room: that in which they would be played one at a
//! time. It goes by what has been shown alone, so even the order gives nothing away.

use schemars::JsonSchema;
use serde::Serialize;

use crate::Result;
use crate::cycle::Cycle;
use crate::format::{Kind, Mark, Slot, Team};
use crate::store::{MatchId, Store};

/// What the show has next.
#[derive(Clone, Debug, PartialEq)]
pub enum Cue {
    /// A match that has been played.
    Match(MatchId),
    /// The next match has not been played yet. It may wait for the release of its round.
    Wait { is_held: bool },
    /// All has been shown.
    End,
}

/// A pairing, as far as it has been shown.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Bout {
    pub round: u32,
    /// Such as `semi-final` or `round 3`.
    pub stage: String,
    /// The match's number within the pairing.
    pub number: u32,
    pub sides: Vec<Side>,
    /// The id of the team that goes through, once a knockout series is decided.
    pub winner: Option<String>,
}

/// One team of a pairing.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Side {
    pub id: String,
    pub name: String,
    /// One for each match won, and a half for each drawn.
    pub points: f64,
}

/// The next thing to show. `room` reads for [`crate::store::Audience::Projector`].
pub fn next(room: &Store, event: &str) -> Result<Cue> {
    let number = room.last_cycle(event)?;
    if number == 0 {
        return Ok(Cue::Wait { is_held: false });
    }
    loop {
        let cycle = room.cycle(event, number, &room.history(event)?)?;
        let Some(fixture) = cycle.plan().fixtures.first().copied() else {
            return Ok(Cue::End);
        };
        match room.holder(&MatchId {
            event: event.into(),
            cycle: number,
            slot: fixture.slot,
            take: 1,
        })? {
            Some((id, true)) => room.reveal(&id)?,
            Some((id, false)) => return Ok(Cue::Match(id)),
            None => {
                return Ok(Cue::Wait {
                    is_held: cycle.is_held(&fixture),
                });
            }
        }
    }
}

/// The pairing that a match belongs to, if it has been shown or is next in line.
pub fn bout(room: &Store, id: &MatchId) -> Result<Option<Bout>> {
    let cycle: Cycle = room.cycle(&id.event, id.cycle, &room.history(&id.event)?)?;
    let plan = cycle.plan();
    let Slot {
        round,
        pairing,
        number,
    } = id.slot;
    let planned = plan
        .fixtures
        .iter()
        .find(|fixture| fixture.slot == id.slot)
        .map(|fixture| fixture.teams);
    let Some(mut teams) = planned.or(cycle.state.records.get(&id.slot).map(|record| record.teams))
    else {
        return Ok(None);
    };
    // The seats change from match to match, and the sides of the screen do not.
    if number % 2 == 0 {
        teams.reverse();
    }
    let played = || {
        cycle
            .state
            .records
            .range(
                Slot {
                    round,
                    pairing,
                    number: 0,
                }..=id.slot,
            )
            .map(|(_, record)| record)
    };
    let side = |&team: &Team| {
        let marks = played()
            .filter(|record| !record.is_void)
            .map(|record| record.marks[usize::from(record.teams[0] != team)]);
        let points = marks.fold(0.0, |sum, mark| {
            sum + f64::from(mark == Mark::Win) + f64::from(mark == Mark::Draw) / 2.0
        });
        Side {
            id: cycle.entrants[team].id.clone(),
            name: cycle.entrants[team].name.clone(),
            points,
        }
    };
    let series = plan
        .bracket
        .iter()
        .find(|series| series.round == round && series.teams == teams.map(Some));
    let unit = if cycle.terms.format.kind == Kind::TimeTrial {
        "map"
    } else {
        "round"
    };
    Ok(Some(Bout {
        round,
        stage: series.map_or_else(|| format!("{unit} {round}"), |series| series.stage.clone()),
        number,
        sides: teams[..cycle.terms.format.kind.seats()]
            .iter()
            .map(side)
            .collect(),
        winner: series
            .and_then(|series| series.winner)
            .map(|team| cycle.entrants[team].id.clone()),
    }))
}

/// Reveals `id`, and then each match that follows it for as long as `goes_on` holds.
pub fn reveal_while(room: &Store, id: &MatchId, goes_on: impl Fn(Slot) -> bool) -> Result<MatchId> {
    room.write(|| {
        let mut last = id.clone();
        room.reveal(id)?;
        loop {
            let cycle = room.cycle(&id.event, id.cycle, &room.history(&id.event)?)?;
            let before = last.clone();
            for fixture in cycle
                .plan()
                .fixtures
                .iter()
                .take_while(|fixture| goes_on(fixture.slot))
            {
                let Some((next, _)) = room.holder(&MatchId {
                    slot: fixture.slot,
                    ..id.clone()
                })?
                else {
                    break;
                };
                room.reveal(&next)?;
                last = next;
            }
            if last == before {
                return Ok(last);
            }
        }
    })
}
