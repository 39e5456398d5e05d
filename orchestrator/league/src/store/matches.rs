//! Matches in the store.

use std::fmt;
use std::io::Cursor;
use std::path::Path;
use std::str::FromStr;

use mazearena_games::json::tree;
use mazearena_referee::PlayedMatch;
use mazearena_referee::log::{MatchResult, Reader, Status, Verdict, verify};
use mazearena_text::{BadInput, printable};
use rusqlite::{OptionalExtension, Row, params, params_from_iter};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Act, Store, json};
use crate::cycle::{Cycle, disqualified};
use crate::format::{Fixture, Mark, Record, Slot};
use crate::live::Broadcast;
use crate::{Error, Result};

const MARKS: [Mark; 4] = [Mark::Win, Mark::Draw, Mark::Loss, Mark::Forfeit];
pub(super) const KEY: &str = "(event, cycle, round, pairing, number, take) = (?, ?, ?, ?, ?, ?)";

/// A match's place in its event, written `cup-c1-r2-p3-m4`, with `-t2` for a second take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchId {
    pub event: String,
    pub cycle: u32,
    pub slot: Slot,
    pub take: u32,
}

impl fmt::Display for MatchId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{}-c{}-r{}-p{}-m{}",
            self.event, self.cycle, self.slot.round, self.slot.pairing, self.slot.number
        )?;
        if self.take > 1 {
            write!(out, "-t{}", self.take)
        } else {
            Ok(())
        }
    }
}

impl FromStr for MatchId {
    type Err = Error;

    fn from_str(text: &str) -> Result<MatchId> {
        let mut rest = text;
        let mut part = |letter: &str| {
            let (before, number) = rest.rsplit_once(letter)?;
            number.parse::<u32>().ok().inspect(|_| rest = before)
        };
        let take = part("-t").unwrap_or(1);
        let [Some(number), Some(pairing), Some(round), Some(cycle)] =
            ["-m", "-p", "-r", "-c"].map(part)
        else {
            return Err(Error::input(format!(
                "`{}` is not a match's id, which is like cup-c1-r2-p3-m4",
                printable(text, 100)
            )));
        };
        Ok(MatchId {
            event: rest.into(),
            cycle,
            slot: Slot {
                round,
                pairing,
                number,
            },
            take,
        })
    }
}

impl MatchId {
    pub(super) fn key(&self) -> Vec<rusqlite::types::Value> {
        let numbers = [
            self.cycle,
            self.slot.round,
            self.slot.pairing,
            self.slot.number,
            self.take,
        ];
        [self.event.clone().into()]
            .into_iter()
            .chain(numbers.map(Into::into))
            .collect()
    }
}

/// What a time-trial ranks a solo match by, besides its score.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effort {
    pub actions: i64,
    pub fewest: Option<i64>,
    pub micros: i64,
    pub tie_break: i64,
}

/// A match that is ready to be stored.
pub(crate) struct Finished {
    pub fixture: Fixture,
    pub take: u32,
    pub played: PlayedMatch,
    pub log: Vec<u8>,
    pub worker: Option<String>,
    /// Why it does not count, if it was set aside.
    pub void: Option<String>,
    /// Keeps the match on the air until it is in the store.
    pub _broadcast: Option<Broadcast>,
}

/// A stored match as `matches --json` gives it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Summary {
    pub id: String,
    pub event: String,
    pub cycle: u32,
    pub round: u32,
    /// Why it does not count, if it does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub void: Option<String>,
    /// The content hash of each seat's bot.
    pub versions: Vec<Option<String>>,
    /// The worker that played it, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
    #[serde(flatten)]
    pub result: MatchResult,
}

/// A stored match's log and stderr.
pub struct Stored {
    id: String,
    pub log: Vec<u8>,
    pub stderr: Vec<String>,
    pub result: MatchResult,
    columns: ([Mark; 2], [i64; 2], Effort),
}

/// Which matches to list.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub team: Option<String>,
    /// Only those that this team is in as well.
    pub opponent: Option<String>,
    /// Last first, so that `after` means earlier.
    pub is_reversed: bool,
    /// Also those that do not count.
    pub with_void: bool,
    /// Only those after this one.
    pub after: Option<MatchId>,
}

/// The narrow columns, from a result.
fn columns(result: &MatchResult) -> ([Mark; 2], [i64; 2], Effort) {
    let seats = [
        &result.players[0],
        &result.players[result.players.len() - 1],
    ];
    let marks = [0, 1].map(|seat| match seats[seat].rank.cmp(&seats[1 - seat].rank) {
        _ if seats[seat].status == Status::Forfeited => Mark::Forfeit,
        _ if seats[1 - seat].status == Status::Forfeited => Mark::Win,
        order => MARKS[(order as i8 + 1) as usize],
    });
    let actions = seats[0].actions as i64;
    let fewest = seats[0].fewest_actions.map(|fewest| fewest as i64);
    (
        marks,
        seats.map(|player| player.score),
        Effort {
            actions,
            fewest,
            micros: (seats[0].time_ms.total * 1000.0).round() as i64,
            tie_break: seats[0].tie_break.unwrap_or(0),
        },
    )
}

/// Reads `mark0, mark1, score0, score1, actions, fewest, micros, tie_break` from the start of a row.
fn read_columns(row: &Row<'_>) -> rusqlite::Result<([Mark; 2], [i64; 2], Effort)> {
    let mark = |column| {
        row.get::<_, u8>(column)
            .map(|code| MARKS[usize::from(code) % MARKS.len()])
    };
    Ok((
        [mark(0)?, mark(1)?],
        [row.get(2)?, row.get(3)?],
        Effort {
            actions: row.get(4)?,
            fewest: row.get(5)?,
            micros: row.get(6)?,
            tie_break: row.get(7)?,
        },
    ))
}

impl Stored {
    /// Starts reading the log.
    pub fn reader(&self) -> std::result::Result<Reader<'static>, BadInput> {
        Reader::new(Path::new(&self.id), Cursor::new(self.log.clone()))
    }

    /// Re-simulates the log, and says how it or the stored result is wrong, if either is.
    pub fn departure(&self) -> Option<String> {
        match self.reader().and_then(verify) {
            Ok(Verdict::Sound(result))
                if result == self.result && columns(&result) == self.columns =>
            {
                None
            }
            Ok(Verdict::Sound(_)) => Some(format!(
                "{}: the stored result is not the one that its log gives",
                self.id
            )),
            Ok(Verdict::Departs(place)) => Some(format!("{}: {place}", self.id)),
            Err(error) => Some(error.0),
        }
    }
}

impl Store {
    /// Stores a match with its log, unless it is there already.
    pub(crate) fn add_match(&self, cycle: &Cycle, finished: &Finished) -> Result<()> {
        let Finished {
            fixture,
            take,
            played,
            log,
            ..
        } = finished;
        let Slot {
            round,
            pairing,
            number,
        } = finished.fixture.slot;
        let id = MatchId {
            event: cycle.event.clone(),
            cycle: cycle.number,
            slot: fixture.slot,
            take: *take,
        };
        if self
            .connection
            .prepare_cached(&format!("SELECT 1 FROM matches WHERE {KEY}"))?
            .exists(params_from_iter(id.key()))?
        {
            return Ok(());
        }
        let versions: Vec<_> = played.bots.iter().map(|bot| &bot.hash).collect();
        let mut insert = self.connection.prepare_cached(
            "INSERT INTO details (result, bots, stderr, log, worker) VALUES (?, ?, ?, ?, ?)",
        )?;
        let [result, versions, stderr] =
            [tree(&played.result), tree(versions), tree(&played.stderr)]
                .map(|value| value.to_string());
        let details = insert.insert(params![result, versions, stderr, log, finished.worker])?;
        let (marks, scores, effort) = columns(&played.result);
        let [team0, team1] = fixture.teams.map(|team| team as u32);
        let [mark0, mark1] = marks.map(|mark| mark as u8);
        self.connection
            .prepare_cached("INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?, 0)")?
            .execute(params![
                id.event,
                id.cycle,
                round,
                pairing,
                number,
                take,
                team0,
                team1,
                mark0,
                mark1,
                scores[0],
                scores[1],
                effort.actions,
                effort.fewest,
                effort.micros,
                effort.tie_break,
                finished.void,
                details
            ])?;
        finished.void.iter().try_for_each(|reason| {
            self.record(
                &id.event,
                &Act::Void {
                    r#match: id.to_string(),
                },
                reason,
            )
        })
    }

    pub(super) fn load_matches(&self, cycle: &mut Cycle) -> Result<()> {
        let mut query = self.connection.prepare_cached(&format!(
            "SELECT mark0, mark1, score0, score1, actions, fewest, micros, tie_break, round, pairing, number, take, team0, team1,
             void IS NOT NULL, vacated FROM matches WHERE event = ? AND cycle = ? AND {} ORDER BY round, pairing, number, take",
            self.in_sight(&cycle.event)?
        ))?;
        let mut rows = query.query(params![cycle.event, cycle.number])?;
        let mut records = Vec::new();
        while let Some(row) = rows.next()? {
            let (marks, scores, effort) = read_columns(row)?;
            let slot = Slot {
                round: row.get(8)?,
                pairing: row.get(9)?,
                number: row.get(10)?,
            };
            let teams = [
                row.get::<_, u32>(12)? as usize,
                row.get::<_, u32>(13)? as usize,
            ];
            if teams.iter().any(|&team| team >= cycle.entrants.len()) {
                return Err(Error::input(format!(
                    "the database is damaged: a match of cycle {} has an unknown team",
                    cycle.number
                )));
            }
            if row.get(15)? {
                cycle.vacated.insert(slot, row.get(11)?);
            } else {
                cycle.last_round = cycle.last_round.max(slot.round);
                records.push((
                    slot,
                    Record {
                        teams,
                        marks,
                        scores,
                        is_void: row.get(14)?,
                    },
                ));
                cycle
                    .efforts
                    .extend((teams[0] == teams[1]).then_some((slot, effort)));
            }
        }
        cycle.state.records = records.into_iter().collect();
        Ok(())
    }

    /// Makes a match not count. With `vacate`, its place is played again. False if there is nothing to change.
    pub(crate) fn void_match(&self, id: &MatchId, reason: &str, vacate: bool) -> Result<bool> {
        let update = format!(
            "UPDATE matches SET void = ifnull(void, ?), vacated = ?2 WHERE {KEY} AND NOT vacated AND (void IS NULL OR ?2)"
        );
        let values = [reason.to_owned().into(), vacate.into()]
            .into_iter()
            .chain(id.key());
        Ok(self.connection.execute(&update, params_from_iter(values))? > 0)
    }

    /// One match's log and stderr.
    pub fn stored(&self, id: &MatchId) -> Result<Stored> {
        let select = format!(
            "SELECT mark0, mark1, score0, score1, actions, fewest, micros, tie_break, result, stderr, log
             FROM matches JOIN details ON details.id = details WHERE {KEY} AND {}",
            self.in_sight(&id.event)?
        );
        let stored =
            self.connection
                .prepare_cached(&select)?
                .query_row(params_from_iter(id.key()), |row| {
                    Ok(Stored {
                        id: id.to_string(),
                        columns: read_columns(row)?,
                        result: json(row, 8)?,
                        stderr: json(row, 9)?,
                        log: row.get(10)?,
                    })
                });
        stored.optional()?.ok_or_else(|| {
            Error::input(format!(
                "there is no match {}",
                printable(&id.to_string(), 300)
            ))
        })
    }

    /// Passes an event's matches to `visit` in the order of their places, until it returns false.
    pub fn each_match<E: From<Error>>(
        &self,
        event: &str,
        filter: &Filter,
        mut visit: impl FnMut(Summary) -> std::result::Result<bool, E>,
    ) -> std::result::Result<(), E> {
        let struck = disqualified(&self.history(event)?);
        let (cycle, beyond, order) = match filter.is_reversed {
            true => (u32::MAX, '<', "1 DESC, 2 DESC, 3 DESC, 4 DESC, 5 DESC"),
            false => (0, '>', "1, 2, 3, 4, 5"),
        };
        let start = MatchId {
            event: event.into(),
            cycle,
            slot: Slot {
                round: 0,
                pairing: 0,
                number: 0,
            },
            take: 0,
        };
        let after = MatchId {
            event: event.into(),
            ..filter.after.clone().unwrap_or(start)
        };
        let select = format!(
            "SELECT cycle, round, pairing, number, take, void, bots, result, worker FROM matches JOIN details ON details.id = details
             WHERE event = ? AND (cycle, round, pairing, number, take) {beyond} (?, ?, ?, ?, ?) AND {} ORDER BY {order}",
            self.in_sight(event)?
        );
        let mut query = self
            .connection
            .prepare_cached(&select)
            .map_err(Error::from)?;
        let summaries = query.query_map(params_from_iter(after.key()), |row| {
            let slot = Slot {
                round: row.get(1)?,
                pairing: row.get(2)?,
                number: row.get(3)?,
            };
            let id = MatchId {
                event: event.into(),
                cycle: row.get(0)?,
                slot,
                take: row.get(4)?,
            };
            let result = json::<MatchResult>(row, 7)?;
            let struck = result
                .players
                .iter()
                .find(|player| struck.contains(&player.id));
            let void = row
                .get::<_, Option<String>>(5)?
                .or(struck.map(|player| format!("{} is disqualified", player.id)));
            Ok(Summary {
                id: id.to_string(),
                event: id.event,
                cycle: id.cycle,
                round: slot.round,
                void,
                versions: json(row, 6)?,
                worker: row.get(8)?,
                result,
            })
        });
        for summary in summaries.map_err(Error::from)? {
            let summary = summary.map_err(Error::from)?;
            let has_team = filter.team.iter().chain(&filter.opponent).all(|team| {
                summary
                    .result
                    .players
                    .iter()
                    .any(|player| player.id == *team)
            });
            if has_team && (filter.with_void || summary.void.is_none()) && !visit(summary)? {
                break;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_read_back_whatever_the_event_is_called() {
        for (event, take) in [
            ("cup", 1),
            ("spring-t2", 1),
            ("a-c1-r1-p1-m1", 3),
            ("giải đấu", 2),
        ] {
            let id = MatchId {
                event: event.into(),
                cycle: 12,
                slot: Slot {
                    round: 3,
                    pairing: 40,
                    number: 5,
                },
                take,
            };
            assert_eq!(id.to_string().parse(), Ok(id));
        }
        assert!("cup-c1-r1".parse::<MatchId>().is_err());
    }
}
