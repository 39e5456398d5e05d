//! The part of a match's result that has columns of its own, so that standings read no JSON.

use mazearena_games::Score;
use mazearena_referee::log::{MatchResult, Player, Status};
use rusqlite::Row;

use crate::cycle::SoloEffort;
use crate::format::TeamResult;

/// The columns that [`ResultColumns::read`] needs at the start of a row.
pub(super) const RESULT_COLUMNS: &str =
    "mark0, mark1, score0, score1, actions, fewest, micros, tie_break";

/// How many they are, and so the index of the first column after them.
pub(super) const AFTER_RESULT: usize = 8;

/// What standings need of a match. In solo play, both seats hold the same.
#[derive(PartialEq)]
pub(super) struct ResultColumns {
    pub results: [TeamResult; 2],
    pub scores: [Score; 2],
    /// Of seat 0.
    pub effort: SoloEffort,
}

impl ResultColumns {
    pub fn of(result: &MatchResult) -> ResultColumns {
        let first = &result.players[0];
        let last = &result.players[result.players.len() - 1];
        ResultColumns {
            results: [result_against(first, last), result_against(last, first)],
            scores: [first.score, last.score],
            effort: SoloEffort {
                actions: first.actions as i64,
                fewest_actions: first.fewest_actions.map(|fewest| fewest as i64),
                micros: (first.time_ms.total * 1000.0).round() as i64,
                tie_break: first.tie_break.unwrap_or(0),
            },
        }
    }

    pub fn read(row: &Row<'_>) -> rusqlite::Result<ResultColumns> {
        Ok(ResultColumns {
            results: [result_of_code(row.get(0)?), result_of_code(row.get(1)?)],
            scores: [row.get(2)?, row.get(3)?].map(Score::new),
            effort: SoloEffort {
                actions: row.get(4)?,
                fewest_actions: row.get(5)?,
                micros: row.get(6)?,
                tie_break: row.get(7)?,
            },
        })
    }
}

fn result_against(player: &Player, opponent: &Player) -> TeamResult {
    if player.status == Status::Forfeited {
        TeamResult::Forfeit
    } else if opponent.status == Status::Forfeited {
        TeamResult::Win
    } else {
        // The lower rank is the better one.
        TeamResult::from_comparison(opponent.rank.cmp(&player.rank))
    }
}

/// What the columns `mark0` and `mark1` hold.
pub(super) fn code_of_result(result: TeamResult) -> u8 {
    match result {
        TeamResult::Win => 0,
        TeamResult::Draw => 1,
        TeamResult::Loss => 2,
        TeamResult::Forfeit => 3,
    }
}

/// A damaged code still reads as some result, so that `verify` can say which match is wrong.
fn result_of_code(code: u8) -> TeamResult {
    match code % 4 {
        0 => TeamResult::Win,
        1 => TeamResult::Draw,
        2 => TeamResult::Loss,
        _ => TeamResult::Forfeit,
    }
}
