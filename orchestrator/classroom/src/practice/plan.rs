//! Turns a team's request into the matches that are to be played.

use std::sync::Arc;

use mazearena_games::random::{MAX_SEED, derive_seed};
use mazearena_league::Result;
use mazearena_league::event::Event;
use mazearena_league::store::MatchId;
use mazearena_referee::bot::Entrant;
use mazearena_sandbox::HostFault;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::players::{Players, refuse};

const MAX_PAIRS: u32 = 10;
/// A series of many seats has fewer pairs.
const MAX_MATCHES: usize = 40;

/// What a team wants to practise. With nothing set, it is one match on a new map.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Challenge")]
pub struct PracticeRequest {
    /// A house bot, `staff:NAME`, or `upload:NUMBER` for one of the team's own. The default is the
    /// game's best house bot.
    pub opponent: Option<String>,
    /// The upload that plays. The default is the bot that plays for the team in the event.
    pub upload: Option<i64>,
    /// The seed of the first match. The default is a new one.
    pub seed: Option<u64>,
    /// Makes it a series of up to 10 seeds, each of which is played from every seat.
    pub pairs: Option<u32>,
    /// The id of one of the team's matches in the event, whose map, seed and seat are used again.
    pub rematch: Option<String>,
    /// For the organiser: the team that plays.
    pub team: Option<String>,
}

/// One match of a plan.
pub(super) struct PlannedMatch {
    pub seed: u64,
    /// Without one, it is generated from the seed, so that it tells nothing of the event's own.
    pub map: Option<Arc<Value>>,
    /// The team's.
    pub seat: usize,
}

pub(super) struct Plan {
    pub seats: usize,
    pub matches: Vec<PlannedMatch>,
    /// The bot in every other seat. There is none in solo play.
    pub opponent: Option<Entrant>,
}

impl Plan {
    pub fn of(request: &PracticeRequest, players: &Players<'_>) -> Result<Plan> {
        let mut usual_opponent = mazearena_bots::best(players.event.terms.game()?).to_owned();
        let mut seats = players.event.terms.format.seats();
        let matches = match &request.rematch {
            Some(_) if request.seed.is_some() || request.pairs.is_some() => {
                return Err(refuse("a rematch is one match, and has its own seed"));
            }
            Some(id) => {
                let earlier = EarlierMatch::find(id, players)?;
                seats = earlier.seats;
                usual_opponent = earlier.house_bot.unwrap_or(usual_opponent);
                vec![earlier.again]
            }
            None => on_new_maps(request, players.event)?,
        };
        let name = request.opponent.as_ref().unwrap_or(&usual_opponent);
        Ok(Plan {
            seats,
            matches,
            opponent: (seats > 1).then(|| players.opponent(name)).transpose()?,
        })
    }
}

fn on_new_maps(request: &PracticeRequest, event: &Event) -> Result<Vec<PlannedMatch>> {
    let first_seed = match request.seed {
        Some(seed @ ..=MAX_SEED) => seed,
        Some(_) => return Err(refuse(format!("a seed is from 0 to {MAX_SEED}"))),
        None => getrandom::u64().map_err(HostFault::cannot("draw a seed"))? & MAX_SEED,
    };
    let (pairs, seats) = match request.pairs {
        None => (1, 1),
        Some(pairs @ 1..=MAX_PAIRS) => (pairs as usize, event.terms.format.seats()),
        Some(_) => return Err(refuse(format!("a series has 1 to {MAX_PAIRS} pairs"))),
    };
    let mut matches = Vec::new();
    for pair in 0..pairs.min(MAX_MATCHES / seats) {
        let seed = match pair {
            0 => first_seed,
            _ => derive_seed(first_seed, &format!("practice {pair}")),
        };
        matches.extend((0..seats).map(|seat| PlannedMatch {
            seed,
            map: None,
            seat,
        }));
    }
    Ok(matches)
}

/// A match of the event that a team wants to try again.
struct EarlierMatch {
    again: PlannedMatch,
    seats: usize,
    /// A house bot that was among its rivals.
    house_bot: Option<String>,
}

impl EarlierMatch {
    /// Only what the public may see of the event is found.
    fn find(id: &str, players: &Players<'_>) -> Result<EarlierMatch> {
        let not_found = || refuse("the team has played no such match in this event");
        let id: MatchId = id.parse().map_err(|_| not_found())?;
        if id.event != players.event.id {
            return Err(not_found());
        }
        let (stored, is_sealed) = players.arena.with_public_store(|store| {
            let stored = store.stored_match(&id).map_err(|_| not_found())?;
            Ok((stored, store.seals(&id.event)?.is_sealed(&id)?))
        })?;
        let start = stored.reader()?.begin()?;
        let header = start.header();
        let seat = header.bots.iter().position(|bot| bot.id == players.team);
        let seat = seat.ok_or_else(not_found)?;
        if is_sealed {
            return Err(refuse(
                "that match's map is still to be used in another, so try again when it has been",
            ));
        }
        if header.game != players.event.terms.game {
            return Err(refuse("the event has changed its game since that match"));
        }
        let house_bot = header.bots.iter().find(|bot| bot.id.starts_with("house:"));
        Ok(EarlierMatch {
            again: PlannedMatch {
                seed: header.seed,
                map: Some(header.map.clone()),
                seat,
            },
            seats: header.bots.len(),
            house_bot: house_bot.map(|bot| bot.id.clone()),
        })
    }
}
