//! How one step's actions are put in order and played. Matches, replays and the course's updater
//! all come through here.

use mazearena_games::{Action, Effect, Play, priority};

/// One step's actions, by seat.
pub struct Moves<'a, Time: Fn(usize) -> u64> {
    /// The step's number, from 1.
    pub step: u64,
    pub actions: &'a [Option<Action>],
    /// The whole milliseconds by which a seat is put in order.
    pub whole_ms: Time,
}

/// Plays the seats that are to move: the quickest first, and equals by a priority that rotates.
/// `order` and `effects` are filled in.
pub fn play_step(
    play: &mut dyn Play,
    moves: Moves<'_, impl Fn(usize) -> u64>,
    order: &mut Vec<usize>,
    effects: &mut [Effect],
) {
    let seats = moves.actions.len();
    order.clear();
    order.extend((0..seats).filter(|&seat| play.is_to_move(seat)));
    order.sort_unstable_by_key(|&seat| ((moves.whole_ms)(seat), priority(moves.step, seat, seats)));
    effects.fill(Effect::Done);
    play.step(order, moves.actions, effects);
}
