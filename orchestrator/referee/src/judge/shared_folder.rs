//! Judging in the course's shared folder, where `mazearena update` plays action files.
//!
//! Nobody starts or times the bots there, so nothing is a fault. What is left to decide is when a
//! bot has finished its turn, and which of its lines count.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use mazearena_games::course::split_claim;

/// How long a bot's `stop` is waited for after its line, or its line after its `stop`.
const HANDSHAKE: Duration = Duration::from_millis(250);

/// One bot's unplayed lines, and its turn so far.
#[derive(Debug, Default)]
pub struct SharedFolderBot {
    lines: VecDeque<String>,
    /// Whether it sets its status to `stop`, once that is known.
    says_stop: Option<bool>,
    /// When its line was first seen in this step.
    acted: Option<Instant>,
    /// When its `stop` was.
    stopped: Option<Instant>,
}

impl SharedFolderBot {
    /// Takes the lines that are new in its action file. Older unplayed ones count as an action too.
    pub fn on_lines(&mut self, lines: impl IntoIterator<Item = String>, now: Instant) {
        self.lines.extend(lines);
        if !self.lines.is_empty() {
            self.acted.get_or_insert(now);
        }
    }

    /// Its status is `stop`.
    pub fn on_stop(&mut self, now: Instant) {
        self.stopped.get_or_insert(now);
    }

    /// Somebody's late write has put an old view back. The line of a bot that goes by its status
    /// may answer that view, so it is asked again.
    pub fn on_stale_view(&mut self) {
        if self.says_stop == Some(true) {
            self.lines.clear();
            self.acted = None;
            self.stopped = None;
        }
    }

    pub fn has_acted(&self) -> bool {
        self.acted.is_some()
    }

    pub fn has_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    pub fn unplayed_lines(&self) -> usize {
        self.lines.len()
    }

    /// Whether it has finished its turn. Metadata that `has_statuses` is a battle's.
    pub fn has_finished(&self, has_statuses: bool, now: Instant) -> bool {
        if !has_statuses {
            return self.has_acted();
        }
        match (self.acted, self.stopped) {
            (None, None) => false,
            (Some(_), Some(_)) => true,
            (Some(_), None) if self.says_stop == Some(false) => true,
            (Some(since), None) | (None, Some(since)) => now - since > HANDSHAKE,
        }
    }

    /// Ends its turn, and gives the line to play, if it wrote one.
    pub fn end_turn(&mut self) -> Option<String> {
        let has_stopped = self.has_stopped();
        self.acted = None;
        self.stopped = None;
        let line = self.lines.pop_front()?;
        let usually_stops = self.says_stop == Some(true);
        // A rival's stale write can tell a bot to move twice for one position. That is one action.
        let (word, _) = split_claim(&line);
        let are_repeats = self.lines.iter().all(|other| split_claim(other).0 == word);
        if has_stopped && (usually_stops || are_repeats) {
            self.lines.clear();
        }
        self.says_stop = Some(has_stopped || (usually_stops && self.lines.is_empty()));
        Some(line)
    }
}

/// Whether the step can be played: all the `live` bots have finished, or the slower ones have had
/// `move_time` since the first answer.
pub fn is_step_due<'a>(
    live: impl Iterator<Item = &'a SharedFolderBot>,
    have_all_finished: bool,
    move_time: Duration,
    now: Instant,
) -> bool {
    let first_answer = live.filter_map(|bot| bot.acted.or(bot.stopped)).min();
    first_answer.is_some_and(|first| have_all_finished || now - first > move_time + HANDSHAKE)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOON: Duration = Duration::from_millis(1);

    fn play_turn(bot: &mut SharedFolderBot, lines: &[&str], stops: bool) -> Option<String> {
        let now = Instant::now();
        bot.on_lines(lines.iter().map(|&line| line.to_owned()), now);
        if stops {
            bot.on_stop(now);
        }
        bot.end_turn()
    }

    #[test]
    fn a_stop_is_waited_for_only_until_the_bot_is_known_to_say_none() {
        let mut bot = SharedFolderBot::default();
        let now = Instant::now();
        bot.on_lines(["up".to_owned()], now);
        assert!(bot.has_finished(false, now));
        assert!(!bot.has_finished(true, now + SOON));
        assert!(bot.has_finished(true, now + HANDSHAKE + SOON));
        bot.end_turn();
        bot.on_lines(["up".to_owned()], now);
        assert!(bot.has_finished(true, now));
    }

    #[test]
    fn a_path_is_played_line_by_line_but_a_repeated_answer_once() {
        let mut planner = SharedFolderBot::default();
        assert_eq!(play_turn(&mut planner, &["up", "up"], false).unwrap(), "up");
        assert_eq!(planner.unplayed_lines(), 1);

        let mut battler = SharedFolderBot::default();
        assert_eq!(
            play_turn(&mut battler, &["up 1.5", "up 2"], true).unwrap(),
            "up 1.5"
        );
        assert_eq!(play_turn(&mut battler, &[], true), None);
    }

    #[test]
    fn a_silent_bot_holds_a_step_up_for_its_move_time() {
        let mut bots = [SharedFolderBot::default(), SharedFolderBot::default()];
        let now = Instant::now();
        let move_time = Duration::from_secs(1);
        assert!(!is_step_due(
            bots.iter(),
            false,
            move_time,
            now + 9 * move_time
        ));
        bots[0].on_stop(now);
        assert!(!is_step_due(bots.iter(), false, move_time, now + move_time));
        assert!(is_step_due(
            bots.iter(),
            false,
            move_time,
            now + 2 * move_time
        ));
    }
}
