//! The part of a match's result that has columns of its own, so that standings read no JSON.

use mazearena_games::Score;
use mazearena_referee::log::{MatchResult, Player, Status};
use rusqlite::Row;

use super::columns::read_optional_json;
use super::seating::first_two;
use crate::cycle::SoloEffort;
use crate::format::{BySeat, Finish, TeamResult};

/// The columns that [`ResultColumns::read`] needs at the start of a row.
pub(super) const RESULT_COLUMNS: &str =
    "mark0, mark1, score0, score1, actions, fewest, micros, tie_break, table_results";

/// How many they are, and so the index of the first column after them.
pub(super) const AFTER_RESULT: usize = 9;

/// One seat of a table: its rank unless it forfeited, and its score.
type TableResult = (Option<u32>, Score);

/// What standings need of a match.
#[derive(PartialEq)]
pub(super) struct ResultColumns {
    /// Of the first two seats. In solo play, both hold the same.
    pub results: [TeamResult; 2],
    pub scores: [Score; 2],
    /// Of every seat, if there are three or more.
    pub table: Vec<TableResult>,
    /// Of seat 0.
    pub effort: SoloEffort,
}

impl ResultColumns {
    pub fn of(result: &MatchResult) -> ResultColumns {
        let [first, second] = first_two(&result.players);
        let mut table = Vec::new();
        if result.players.len() > 2 {
            table.extend(result.players.iter().map(table_result));
        }
        ResultColumns {
            results: [result_against(first, second), result_against(second, first)],
            scores: [first.score, second.score],
            table,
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
            table: read_optional_json(row, 8)?.unwrap_or_default(),
            effort: SoloEffort {
                actions: row.get(4)?,
                fewest_actions: row.get(5)?,
                micros: row.get(6)?,
                tie_break: row.get(7)?,
            },
        })
    }

    /// The finishes and the scores of a match of so many seats. A damaged row may give too few.
    pub fn by_seat(&self, seats: usize) -> (BySeat<Finish>, BySeat<Score>) {
        if seats <= 2 {
            let finishes = self.results.map(TeamResult::finish);
            return (finishes[..seats].into(), self.scores[..seats].into());
        }
        let finish = |rank: Option<u32>| rank.map_or(Finish::Forfeit, Finish::Rank);
        let results = self.table.iter();
        results.map(|&(rank, score)| (finish(rank), score)).unzip()
    }
}

fn table_result(player: &Player) -> TableResult {
    let has_finished = player.status != Status::Forfeited;
    (has_finished.then_some(player.rank as u32), player.score)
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
