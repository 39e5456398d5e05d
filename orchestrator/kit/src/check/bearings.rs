//! The maze's trials, and the mistakes that show in where a bot walks.

use mazearena_games::grid::{Grid, Move, Position};
use mazearena_games::scene::Board;
use mazearena_referee::log::FaultKind;

use super::report::Finding;
use super::trial::{Map, Outcome, Trial};

/// The bot is in the first seat, and its rival, which is there for bots that expect one, only wanders.
const fn plain(name: &'static str, map: Map) -> Trial {
    Trial {
        name,
        map,
        steps: 12,
        rival: Some((0, "house:random")),
        rules: &[("collision", "share")],
    }
}

// In each room the coin is five moves from the bot, and seven from the rival, on its other side. No move that suits the
// transposed room suits the real one.
const WEST: Trial = plain(
    "an empty room, with the coin to the left",
    Map::Room {
        size: [13, 13],
        bot: [6, 12],
        coin: [6, 7],
        rival: [6, 0],
    },
);
const SOUTH: Trial = plain(
    "an empty room, with the coin below",
    Map::Room {
        size: [13, 13],
        bot: [0, 6],
        coin: [5, 6],
        rival: [12, 6],
    },
);
const WIDE: Trial = plain(
    "a room that is wider than it is tall",
    Map::Room {
        size: [3, 13],
        bot: [1, 12],
        coin: [1, 7],
        rival: [1, 0],
    },
);
const TALL: Trial = plain(
    "a room that is taller than it is wide",
    Map::Room {
        size: [13, 3],
        bot: [0, 1],
        coin: [5, 1],
        rival: [12, 1],
    },
);
const MAZE: Trial = Trial {
    steps: 24,
    ..plain(
        "a small maze",
        Map::Drawn(
            "*********\n*       *\n* * *** *\n* * *   *\n*B  A* o*\n* * *   *\n* *   * *\n*       *\n*********",
        ),
    )
};
const USUAL: Trial = Trial {
    steps: 40,
    ..plain("a maze of the usual size", Map::Generated)
};
const SECOND_SEAT: Trial = Trial {
    rival: Some((1, "house:random")),
    steps: 4,
    ..plain(
        "the second seat",
        Map::Room {
            size: [13, 13],
            bot: [6, 0],
            coin: [6, 7],
            rival: [6, 12],
        },
    )
};
/// The bot follows its rival closely, and on every other step it moves first.
pub(super) const CORRIDOR: Trial = Trial {
    rival: Some((0, "house:shortest")),
    steps: 5,
    rules: &[("collision", "block"), ("order", "rotate")],
    ..plain(
        "a corridor, behind a rival that blocks it",
        Map::Drawn("***********\n*AB      o*\n*** *******\n***********"),
    )
};
pub(super) const TRIALS: [Trial; 8] = [WEST, SOUTH, WIDE, TALL, MAZE, USUAL, SECOND_SEAT, CORRIDOR];
/// Those that a bot for solo play gets, without their rivals.
pub(super) const SOLO_TRIALS: usize = 6;

pub(super) const OWN_SEAT: &str =
    "The start message's `you` is the bot's index in `bots`. Keep it, and use bots[you].";

/// One action, with where things were when it was chosen.
struct Choice {
    step: u64,
    here: Position,
    rival: Option<Position>,
    coin: Position,
    way: Move,
}

/// The moves that the bot chose on its way to the first coin.
fn choices(outcome: &Outcome) -> Vec<Choice> {
    let first_coin = outcome.steps[0].1.position_of("coin");
    let choices =
        outcome
            .steps
            .iter()
            .zip(&outcome.steps[1..])
            .filter_map(|((_, before), (step, _))| {
                Some(Choice {
                    step: step.step,
                    here: before.bot_position(outcome.seat)?,
                    rival: before.bot_position(1 - outcome.seat),
                    coin: before.position_of("coin")?,
                    way: Move::from_word(step.actions[outcome.seat].as_deref()?)
                        .filter(|&way| way != Move::Wait)?,
                })
            });
    choices
        .take_while(|choice| Some(choice.coin) == first_coin)
        .collect()
}

fn nears(grid: &Grid, from: Position, way: Move, coin: Position) -> bool {
    let distances = grid.distances(grid.cell(coin), &[]);
    let from = grid.cell(from);
    distances[grid.toward(from, way).index()] < distances[from.index()]
}

/// Whether the bot moved, and `holds` for every move.
fn always(outcome: &Outcome, holds: impl Fn(&Grid, &Choice) -> bool) -> bool {
    let (Board::Grid(grid), choices) = (&outcome.board, choices(outcome)) else {
        return false;
    };
    !choices.is_empty() && choices.iter().all(|choice| holds(grid, choice))
}

/// Whether every move was one nearer to the coin. In a game without coins, that is taken on trust.
pub(super) fn heads_for_the_coin(outcome: &Outcome) -> bool {
    !TRIALS.contains(&outcome.trial)
        || always(outcome, |grid, choice| {
            nears(grid, choice.here, choice.way, choice.coin)
        })
}

fn transposed(way: Move) -> Move {
    match way {
        Move::Up => Move::Left,
        Move::Left => Move::Up,
        Move::Down => Move::Right,
        Move::Right => Move::Down,
        Move::Wait => Move::Wait,
    }
}

fn upside_down(way: Move) -> Move {
    match way {
        Move::Up => Move::Down,
        Move::Down => Move::Up,
        other => other,
    }
}

/// The board at the bot's first wrong move, with that move and its stderr.
fn evidence(outcome: &Outcome) -> String {
    let Board::Grid(grid) = &outcome.board else {
        return String::new();
    };
    let wrong = choices(outcome)
        .into_iter()
        .find(|choice| !nears(grid, choice.here, choice.way, choice.coin));
    let board = wrong.map_or_else(
        || outcome.drawing(1),
        |Choice {
             step,
             here,
             coin,
             way,
             ..
         }| {
            format!(
                "{}At {here:?}, with the coin `o` at {coin:?}, it said `{way}`.\n",
                outcome.drawing(step)
            )
        },
    );
    board + outcome.forfeit().map_or("", |_| &outcome.stderr)
}

/// The one misreading of the board that accounts for the bot's moves, if there is one.
pub(super) fn mistake(outcomes: &[Outcome]) -> Option<Finding> {
    let of = |trial: Trial| outcomes.iter().find(|outcome| outcome.trial == trial);
    let rooms = [of(WEST)?, of(SOUTH)?];
    let maze = of(MAZE)?;
    let means = |meant: fn(Move) -> Move| {
        rooms.iter().all(|room| {
            always(room, |grid, choice| {
                nears(grid, choice.here, meant(choice.way), choice.coin)
            })
        })
    };
    let order = "A position is [row, column]: the first number counts down from the top, and the second counts from the left.";
    if means(transposed) {
        let advice = format!(
            "{order} So `up` and `down` change pos[0], and `left` and `right` change pos[1]."
        );
        let problem = "It has rows and columns swapped: it reads a position as [x, y].";
        return Some(
            Finding::error("rows-and-columns", problem, advice).showing(evidence(rooms[0])),
        );
    }
    if means(upside_down) {
        let advice = "Row 0 is the top. So `up` subtracts 1 from the row, and `down` adds 1.";
        return Some(
            Finding::error("upside-down", "It has `up` and `down` swapped.", advice)
                .showing(evidence(rooms[1])),
        );
    }
    if rooms.iter().all(|room| steers_rival(room)) {
        return Some(wrong_slot(rooms[0]));
    }
    // What follows compares trials, which says little unless the bot played the plain rooms without a fault.
    let is_flawless = |room: &&Outcome| {
        room.player.score > 0 && room.forfeit().is_none() && room.strays.is_empty()
    };
    if !means(|way| way) || !rooms.iter().all(is_flawless) {
        return None;
    }
    let has_maze_crashed = maze
        .forfeit()
        .is_some_and(|reason| reason.starts_with("crashed"));
    if let Some(room) = [of(WIDE)?, of(TALL)?]
        .into_iter()
        .find(|room| room.player.score == 0 && !is_cut_short(room) && !has_maze_crashed)
    {
        let problem = format!(
            "It has width and height swapped: it plays well in square rooms, but not in {}.",
            room.trial.name
        );
        let advice = "`height` is the number of rows, and `width` the number of columns. Test 0 <= row < height and \
                      0 <= column < width, and make a grid as `height` lists of `width` cells.";
        return Some(Finding::error("width-and-height", problem, advice).showing(evidence(room)));
    }
    let has_turned_walls = always(maze, |grid, choice| {
        let mut turned = grid.clone();
        for [row, column] in grid.cells().map(|cell| grid.position(cell)) {
            turned.set_free(
                grid.cell([row, column]),
                grid.is_free(grid.cell([column, row])),
            );
        }
        nears(&turned, choice.here, choice.way, choice.coin)
    });
    if has_turned_walls && maze.player.faults.blocked > 0 && !is_blind(maze) {
        let problem = "It has the rows and columns of the walls swapped, and so walks into walls.";
        let advice = format!("{order} That holds for each entry of `obstacles` too.");
        return Some(Finding::error("rows-and-columns", problem, advice).showing(evidence(maze)));
    }
    of(SECOND_SEAT)
        .filter(|second| steers_rival(second))
        .map(wrong_slot)
}

fn steers_rival(outcome: &Outcome) -> bool {
    let suits_rival = |grid: &Grid, choice: &Choice| {
        choice
            .rival
            .is_some_and(|rival| nears(grid, rival, choice.way, choice.coin))
    };
    always(outcome, suits_rival) && !heads_for_the_coin(outcome)
}

fn wrong_slot(outcome: &Outcome) -> Finding {
    let problem = format!(
        "It has a hard-coded slot: in seat {}, it steers as if it stood where its rival does.",
        outcome.seat
    );
    Finding::error("hard-coded", problem, OWN_SEAT).showing(evidence(outcome))
}

/// Whether a slow bot ran out of the trial's time.
fn is_cut_short(room: &Outcome) -> bool {
    room.forfeit().is_none()
        && room.steps.len() as u64 <= room.trial.steps
        && heads_for_the_coin(room)
}

/// Whether its moves are also those of a bot that takes no notice of walls.
fn is_blind(maze: &Outcome) -> bool {
    always(maze, |grid, choice| {
        let open = Grid::filled(grid.width().into(), grid.height().into(), true);
        open.is_ok_and(|open| nears(&open, choice.here, choice.way, choice.coin))
    })
}

/// What keeps a working bot from scoring.
pub(super) fn weaknesses(outcomes: &[Outcome]) -> Vec<Finding> {
    let plain = || {
        outcomes
            .iter()
            .filter(|outcome| TRIALS[..SOLO_TRIALS].contains(&outcome.trial))
    };
    let bump = plain().find_map(|outcome| {
        let (step, _) = outcome.faults().find(|(_, fault)| fault.kind == FaultKind::Blocked)?;
        let way = outcome.steps[step as usize].0.actions[outcome.seat].as_deref()?;
        let problem = format!("It walks into walls: in step {step} of {}, it said `{way}`.", outcome.trial.name);
        let advice =
            "Such a move is lost. Before moving, test that the cell is on the board and not among `obstacles`.";
        Some(Finding::warning("hits-walls", problem, advice).showing(outcome.drawing(step)))
    });
    let is_aimless = outcomes.iter().all(|outcome| outcome.player.score == 0)
        && !outcomes
            .iter()
            .all(|outcome| TRIALS.contains(&outcome.trial) && heads_for_the_coin(outcome));
    let aimless = is_aimless.then(|| {
        let advice =
            "It keeps to the protocol, so what is left is its play. Watch it with `mazearena match BOT --watch`.";
        Finding::warning("no-score", "It scored nothing in any trial.", advice)
    });
    bump.into_iter().chain(aimless).collect()
}
