//! The moves that a bot chose in a trial, and whether they led to the coin.

use mazearena_games::grid::{Grid, Move, Position};
use mazearena_games::scene::Board;

use super::trials;
use crate::check::played::PlayedTrial;

/// One move of the bot, with where things were when it was chosen.
pub(super) struct ChosenMove {
    pub step: u64,
    pub direction: Move,
    pub position: Position,
    pub rival: Option<Position>,
    pub coin: Position,
}

impl ChosenMove {
    /// The bot's move in `step`, unless it waited or gave none.
    fn in_step(trial: &PlayedTrial, step: u64) -> Option<ChosenMove> {
        let direction = Move::from_word(trial.action(step)?)?;
        if direction == Move::Wait {
            return None;
        }
        let seat = trial.spec.seat;
        let before = &trial.steps[step as usize - 1].scene;
        Some(ChosenMove {
            step,
            direction,
            position: before.bot_position(seat)?,
            rival: before.bot_position(1 - seat),
            coin: before.position_of("coin")?,
        })
    }

    /// Whether this move leads nearer to the coin on `grid`.
    pub fn nears_coin(&self, grid: &Grid) -> bool {
        leads_nearer(grid, self.position, self.direction, self.coin)
    }
}

/// Whether a move from `from` in `direction` shortens the way to `target`.
pub(super) fn leads_nearer(grid: &Grid, from: Position, direction: Move, target: Position) -> bool {
    let distances = grid.distances(grid.cell(target), &[]);
    let before = grid.cell(from);
    let after = grid.toward(before, direction);
    distances[after.index()] < distances[before.index()]
}

/// The moves that the bot chose on its way to the first coin.
pub(super) fn to_first_coin(trial: &PlayedTrial) -> Vec<ChosenMove> {
    let first_coin = trial.steps[0].scene.position_of("coin");
    (1..=trial.last_step())
        .filter_map(|step| ChosenMove::in_step(trial, step))
        .take_while(|chosen| Some(chosen.coin) == first_coin)
        .collect()
}

/// Whether the bot moved, and `holds` for every move on its way to the first coin.
pub(super) fn every_move(trial: &PlayedTrial, holds: impl Fn(&Grid, &ChosenMove) -> bool) -> bool {
    let Board::Grid(grid) = &trial.board else {
        return false;
    };
    let moves = to_first_coin(trial);
    !moves.is_empty() && moves.iter().all(|chosen| holds(grid, chosen))
}

pub(super) fn is_maze_trial(trial: &PlayedTrial) -> bool {
    trials::ALL.contains(&trial.spec) || trial.spec == trials::AUDITION
}

/// Whether every move led nearer to the coin. In a game without coins, that is taken on trust.
pub fn heads_for_the_coin(trial: &PlayedTrial) -> bool {
    !is_maze_trial(trial) || every_move(trial, |grid, chosen| chosen.nears_coin(grid))
}
