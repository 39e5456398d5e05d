//! The maze's trials.
//!
//! Most are in rooms, which are maps with no walls. In each room the coin is five moves from the
//! bot, and seven from the rival, which is on its other side. No move that suits the transposed
//! room suits the real one.

use crate::check::trial::{TrialMap, TrialSpec};

/// A trial with the bot in the first seat. Its rival only wanders, and is there for bots that
/// expect one.
const fn basic(name: &'static str, map: TrialMap) -> TrialSpec {
    TrialSpec {
        name,
        map,
        steps: 12,
        seat: 0,
        rival: Some("house:random"),
        rules: &[("collision", "share")],
    }
}

pub(super) const COIN_TO_THE_LEFT: TrialSpec = basic(
    "an empty room, with the coin to the left",
    TrialMap::File(
        r#"{"width": 13, "height": 13, "obstacles": [],
            "bots": [{"pos": [6, 12]}, {"pos": [6, 0]}], "coin": [6, 7]}"#,
    ),
);

pub(super) const COIN_BELOW: TrialSpec = basic(
    "an empty room, with the coin below",
    TrialMap::File(
        r#"{"width": 13, "height": 13, "obstacles": [],
            "bots": [{"pos": [0, 6]}, {"pos": [12, 6]}], "coin": [5, 6]}"#,
    ),
);

pub(super) const WIDE_ROOM: TrialSpec = basic(
    "a room that is wider than it is tall",
    TrialMap::File(
        r#"{"width": 13, "height": 3, "obstacles": [],
            "bots": [{"pos": [1, 12]}, {"pos": [1, 0]}], "coin": [1, 7]}"#,
    ),
);

pub(super) const TALL_ROOM: TrialSpec = basic(
    "a room that is taller than it is wide",
    TrialMap::File(
        r#"{"width": 3, "height": 13, "obstacles": [],
            "bots": [{"pos": [0, 1]}, {"pos": [12, 1]}], "coin": [5, 1]}"#,
    ),
);

const SMALL_MAZE_MAP: &str = "\
*********
*       *
* * *** *
* * *   *
*B  A* o*
* * *   *
* *   * *
*       *
*********";

pub(super) const SMALL_MAZE: TrialSpec = TrialSpec {
    steps: 24,
    ..basic("a small maze", TrialMap::File(SMALL_MAZE_MAP))
};

const USUAL_MAZE: TrialSpec = TrialSpec {
    steps: 40,
    ..basic("a maze of the usual size", TrialMap::Generated)
};

const SECOND_SEAT_MAP: &str = r#"{"width": 13, "height": 13, "obstacles": [],
    "bots": [{"pos": [6, 0]}, {"pos": [6, 12]}], "coin": [6, 7]}"#;

/// The first room again, with the seats exchanged so that the bot starts where it did there.
pub(super) const SECOND_SEAT: TrialSpec = TrialSpec {
    steps: 4,
    seat: 1,
    ..basic("the second seat", TrialMap::File(SECOND_SEAT_MAP))
};

const CORRIDOR_MAP: &str = "\
***********
*AB      o*
*** *******
***********";

/// The bot follows its rival closely, and on every other step it moves first.
pub(super) const CORRIDOR: TrialSpec = TrialSpec {
    name: "a corridor, behind a rival that blocks it",
    map: TrialMap::File(CORRIDOR_MAP),
    steps: 5,
    seat: 0,
    rival: Some("house:shortest"),
    rules: &[("collision", "block"), ("order", "rotate")],
};

/// The coin is four moves from the bot, around a wall, and nine from its rival. Each first move that
/// suits the rival takes the bot into a wall.
const AUDITION_MAP: &str = "\
*********
*B  *   *
* * * * *
* *   * *
* *** * *
*   *   *
* * *o*A*
*     ***
*********";

/// This shows whether a guess at how to run a bot is right. A wrong one is not waited for.
pub const AUDITION: TrialSpec = TrialSpec {
    rules: &[
        ("collision", "share"),
        ("steps", "8"),
        ("max_missed", "1"),
        ("duration", "10s"),
    ],
    ..basic("a small maze", TrialMap::File(AUDITION_MAP))
};

/// This shows whether a bot that fails some other trial can play at all.
pub const ORDINARY: TrialSpec = TrialSpec {
    rules: &[("collision", "share"), ("steps", "16"), ("duration", "10s")],
    ..AUDITION
};

/// This shows which of two scripts that both play is much the better.
pub const CONTEST: TrialSpec = TrialSpec {
    rules: &[("collision", "share"), ("steps", "80")],
    ..basic("a longer match", TrialMap::File(AUDITION_MAP))
};

pub(super) const ALL: &[TrialSpec] = &[
    COIN_TO_THE_LEFT,
    COIN_BELOW,
    WIDE_ROOM,
    TALL_ROOM,
    SMALL_MAZE,
    USUAL_MAZE,
    SECOND_SEAT,
    CORRIDOR,
];

/// The trials in which the rival plays no part, so that they can be played without it.
pub(super) const SOLO: &[TrialSpec] = &[
    COIN_TO_THE_LEFT,
    COIN_BELOW,
    WIDE_ROOM,
    TALL_ROOM,
    SMALL_MAZE,
    USUAL_MAZE,
];

pub fn trials(is_solo: bool) -> &'static [TrialSpec] {
    if is_solo { SOLO } else { ALL }
}
