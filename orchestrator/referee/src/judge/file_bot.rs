//! What the judge does for a file bot that keeps strictly to the course's rule.
//!
//! Such a bot sends no action until its position has changed, so it falls silent whenever it does
//! not move. A late action is therefore played in a later step, and a move that a rival blocked is
//! tried again. A move into a wall can never work, so that is only remembered, to explain the
//! forfeit.

use std::time::Duration;

use mazearena_games::{Action, Effect};

/// For how many steps a blocked bot gets its full time before its move is retried at once. One
/// silence might only be a slow move.
const SILENCES_WAITED_OUT: u32 = 2;

/// An action that came after its step was over.
pub(super) struct LateAction {
    pub line: String,
    pub lateness: Duration,
}

/// One file bot's late action, blocked move and silences.
#[derive(Default)]
pub(super) struct FileBotPolicy {
    late_action: Option<LateAction>,
    /// Its latest move, if a rival blocked it and the bot may be waiting for it to work.
    blocked_move: Option<Action>,
    /// How many times it has stayed silent after such a move, since it last spoke after one.
    silences: u32,
    /// The step in which its latest action ran into a wall.
    wall_step: Option<u64>,
}

impl FileBotPolicy {
    /// The bot answered while its step was still open.
    pub fn on_answer(&mut self) {
        if self.blocked_move.is_some() {
            self.silences = 0;
        }
    }

    /// That answer was over the time limit. A pass leaves nothing to play.
    pub fn on_slow_answer(&mut self, line: String, lateness: Duration) {
        if line != "wait" {
            self.late_action = Some(LateAction { line, lateness });
        }
    }

    /// The action for a step that is over has come.
    pub fn on_late_action(&mut self, line: String) {
        self.late_action = Some(LateAction {
            line,
            lateness: Duration::ZERO,
        });
        self.silences = 0;
    }

    pub fn has_late_action(&self) -> bool {
        self.late_action.is_some()
    }

    pub fn take_late_action(&mut self) -> Option<LateAction> {
        self.late_action.take()
    }

    /// The game played `action` in `step`. A bot that says `stop` or exits answers every step, so
    /// it does not `wait_to_move`.
    pub fn on_played(&mut self, step: u64, action: &Action, effect: Effect, waits_to_move: bool) {
        let is_stuck = effect == Effect::BlockedByRival && waits_to_move;
        self.blocked_move = is_stuck.then(|| action.clone());
        self.wall_step = (effect == Effect::Blocked).then_some(step);
    }

    /// The move to play for the bot if it stays silent.
    pub fn move_to_retry(&self) -> Option<&Action> {
        self.blocked_move.as_ref()
    }

    /// Whether it is blocked, and has shown that it would not answer.
    pub fn retries_at_once(&self) -> bool {
        self.blocked_move.is_some() && self.silences >= SILENCES_WAITED_OUT
    }

    /// Its blocked move is played again for it.
    pub fn on_retry(&mut self) {
        self.silences = self.silences.saturating_add(1);
    }

    pub fn wall_step(&self) -> Option<u64> {
        self.wall_step
    }
}
