//! Findings about a bot that misreads the board, such as by swapping rows and columns.
//!
//! Each is a theory of what the bot takes the board to be, and is reported only if all its moves
//! are right under that theory.

use mazearena_games::grid::{Grid, Move};
use mazearena_games::scene::Board;

use super::moves;
use super::moves::{every_move, heads_for_the_coin, leads_nearer};
use super::trials::{COIN_BELOW, COIN_TO_THE_LEFT, SECOND_SEAT, SMALL_MAZE, TALL_ROOM, WIDE_ROOM};
use crate::check::advice::USE_OWN_SEAT;
use crate::check::forfeits::is_crash;
use crate::check::played::PlayedTrial;
use crate::check::report::Finding;
use crate::check::trial::TrialSpec;

const ROW_THEN_COLUMN: &str = "A position is [row, column]: the first number counts down from the \
                               top, and the second counts from the left.";

/// The one misreading of the board that accounts for the bot's moves, if there is one.
pub fn misreading(played: &[PlayedTrial]) -> Option<Finding> {
    let coin_to_the_left = find(played, COIN_TO_THE_LEFT)?;
    let coin_below = find(played, COIN_BELOW)?;
    let small_maze = find(played, SMALL_MAZE)?;
    let square_rooms = [coin_to_the_left, coin_below];

    if is_right_if_read_as(square_rooms, transposed) {
        return Some(swapped_rows_and_columns(coin_to_the_left));
    }
    if is_right_if_read_as(square_rooms, upside_down) {
        return Some(swapped_up_and_down(coin_below));
    }
    if square_rooms.into_iter().all(steers_rival) {
        return Some(hard_coded_slot(coin_to_the_left));
    }

    // What follows compares trials, which says little unless the bot played the square rooms
    // without a fault.
    if !square_rooms.into_iter().all(is_flawless) {
        return None;
    }
    // The small maze is square, so a crash there is not from a swap of width and height.
    let crashes_anyway = small_maze.forfeit.as_ref().is_some_and(is_crash);
    for room in [find(played, WIDE_ROOM)?, find(played, TALL_ROOM)?] {
        if room.player.score == 0 && !is_cut_short(room) && !crashes_anyway {
            return Some(swapped_width_and_height(room));
        }
    }
    if follows_transposed_walls(small_maze) {
        return Some(swapped_walls(small_maze));
    }
    let second_seat = find(played, SECOND_SEAT)?;
    if steers_rival(second_seat) {
        return Some(hard_coded_slot(second_seat));
    }
    None
}

fn find(played: &[PlayedTrial], spec: TrialSpec) -> Option<&PlayedTrial> {
    played.iter().find(|trial| trial.spec == spec)
}

/// Whether every move in these rooms would lead to the coin, if it were replaced by `meant`.
fn is_right_if_read_as(rooms: [&PlayedTrial; 2], meant: fn(Move) -> Move) -> bool {
    rooms.into_iter().all(|room| {
        every_move(room, |grid, chosen| {
            leads_nearer(grid, chosen.position, meant(chosen.direction), chosen.coin)
        })
    })
}

fn transposed(direction: Move) -> Move {
    match direction {
        Move::Up => Move::Left,
        Move::Left => Move::Up,
        Move::Down => Move::Right,
        Move::Right => Move::Down,
        Move::Wait => Move::Wait,
    }
}

fn upside_down(direction: Move) -> Move {
    match direction {
        Move::Up => Move::Down,
        Move::Down => Move::Up,
        other => other,
    }
}

/// Whether the bot's moves would be right from where its rival stands, and are wrong for itself.
fn steers_rival(trial: &PlayedTrial) -> bool {
    let suits_rival = every_move(trial, |grid, chosen| match chosen.rival {
        Some(rival) => leads_nearer(grid, rival, chosen.direction, chosen.coin),
        None => false,
    });
    suits_rival && !heads_for_the_coin(trial)
}

fn is_flawless(room: &PlayedTrial) -> bool {
    heads_for_the_coin(room)
        && room.player.score > 0
        && !room.has_forfeited()
        && room.rejected_lines.is_empty()
}

/// Whether a slow bot ran out of the trial's time on its way to the coin.
fn is_cut_short(room: &PlayedTrial) -> bool {
    !room.has_forfeited() && room.last_step() < room.spec.steps && heads_for_the_coin(room)
}

/// Whether the bot walks into walls, and would not if their rows and columns were swapped.
fn follows_transposed_walls(maze: &PlayedTrial) -> bool {
    let suits_transposed = every_move(maze, |grid, chosen| chosen.nears_coin(&transpose(grid)));
    suits_transposed && maze.player.faults.blocked > 0 && !ignores_walls(maze)
}

/// A square grid with its rows and columns swapped.
fn transpose(grid: &Grid) -> Grid {
    let mut transposed = grid.clone();
    for cell in grid.cells() {
        let [row, column] = grid.position(cell);
        let mirror = grid.cell([column, row]);
        transposed.set_free(cell, grid.is_free(mirror));
    }
    transposed
}

/// Whether its moves are also those of a bot that takes no notice of walls.
fn ignores_walls(maze: &PlayedTrial) -> bool {
    every_move(maze, |grid, chosen| {
        let without_walls = Grid::filled(grid.width().into(), grid.height().into(), true);
        without_walls.is_ok_and(|grid| chosen.nears_coin(&grid))
    })
}

fn swapped_rows_and_columns(room: &PlayedTrial) -> Finding {
    let problem = "It has rows and columns swapped: it reads a position as [x, y].";
    let advice = format!(
        "{ROW_THEN_COLUMN} So `up` and `down` change pos[0], and `left` and `right` change pos[1]."
    );
    Finding::error("rows-and-columns", problem, advice).showing(evidence(room))
}

fn swapped_up_and_down(room: &PlayedTrial) -> Finding {
    let problem = "It has `up` and `down` swapped.";
    let advice = "Row 0 is the top. So `up` subtracts 1 from the row, and `down` adds 1.";
    Finding::error("upside-down", problem, advice).showing(evidence(room))
}

fn swapped_width_and_height(room: &PlayedTrial) -> Finding {
    let problem = format!(
        "It has width and height swapped: it plays well in square rooms, but not in {}.",
        room.spec.name
    );
    let advice = "`height` is the number of rows, and `width` the number of columns. Test \
                  0 <= row < height and 0 <= column < width, and make a grid as `height` lists of \
                  `width` cells.";
    Finding::error("width-and-height", problem, advice).showing(evidence(room))
}

fn swapped_walls(maze: &PlayedTrial) -> Finding {
    let problem = "It has the rows and columns of the walls swapped, and so walks into walls.";
    let advice = format!("{ROW_THEN_COLUMN} That holds for each entry of `obstacles` too.");
    Finding::error("rows-and-columns", problem, advice).showing(evidence(maze))
}

fn hard_coded_slot(trial: &PlayedTrial) -> Finding {
    let problem = format!(
        "It has a hard-coded slot: in seat {}, it steers as if it stood where its rival does.",
        trial.spec.seat
    );
    Finding::error("hard-coded", problem, USE_OWN_SEAT).showing(evidence(trial))
}

/// The board at the bot's first wrong move, with that move, and its stderr if it forfeited.
fn evidence(trial: &PlayedTrial) -> String {
    let Board::Grid(grid) = &trial.board else {
        return String::new();
    };
    let moves = moves::to_first_coin(trial);
    let mut text = match moves.iter().find(|chosen| !chosen.nears_coin(grid)) {
        Some(wrong) => format!(
            "{}At {:?}, with the coin `o` at {:?}, it said `{}`.\n",
            trial.drawing(wrong.step),
            wrong.position,
            wrong.coin,
            wrong.direction
        ),
        None => trial.drawing(1),
    };
    if trial.has_forfeited() {
        text += &trial.stderr;
    }
    text
}
