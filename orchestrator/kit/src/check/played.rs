//! What was seen of a bot in one trial.

use std::io::Cursor;
use std::path::Path;
use std::time::Duration;

use mazearena_games::Play;
use mazearena_games::scene::{Board, Scene};
use mazearena_referee::log::{Fault, FaultKind, Player, Reader, Replay, Step};
use mazearena_referee::{ForfeitReason, Habits, PlayedMatch};
use mazearena_text::BadInput;

use super::report::TrialSummary;
use super::stderr;
use super::trial::TrialSpec;

/// A trial that has been played, from the side of the bot that is being checked.
pub(super) struct PlayedTrial {
    pub spec: TrialSpec,
    pub player: Player,
    /// Why the bot forfeited, if it did.
    pub forfeit: Option<ForfeitReason>,
    pub habits: Habits,
    /// The end of the bot's stderr, safe to show.
    pub stderr: String,
    pub board: Board,
    /// By number. Step 0 is the start-up.
    pub steps: Vec<PlayedStep>,
    pub rejected_lines: Vec<RejectedLine>,
}

/// One step of a trial.
pub(super) struct PlayedStep {
    /// Its line in the log.
    pub logged: Step,
    /// The scene after it.
    pub scene: Scene,
}

/// Something that the bot wrote in place of an action, or beside one.
pub(super) struct RejectedLine {
    pub step: u64,
    pub text: String,
    /// Whether it is an action of the game, and so was only one too many.
    pub is_action: bool,
}

impl PlayedTrial {
    /// Reads back a match that was played to its end, with its log.
    pub fn read(
        spec: TrialSpec,
        played: &PlayedMatch,
        log: Vec<u8>,
    ) -> Result<PlayedTrial, BadInput> {
        let reader = Reader::new(Path::new(spec.name), Cursor::new(log))?;
        let mut replay = Replay::read(reader)?;
        let mut steps = Vec::new();
        for number in 0..=played.result.steps {
            if let Some(logged) = replay.step(number) {
                let scene = replay.seek(number).play().scene();
                steps.push(PlayedStep { logged, scene });
            }
        }
        let last_state = replay.latest().play();
        let mut trial = PlayedTrial {
            spec,
            player: played.result.players[spec.seat].clone(),
            forfeit: played.forfeits[spec.seat].clone(),
            habits: played.habits[spec.seat],
            stderr: stderr::last_lines(&played.stderr[spec.seat]),
            board: last_state.scene().board,
            steps,
            rejected_lines: Vec::new(),
        };
        trial.rejected_lines = trial.find_rejected_lines(last_state);
        Ok(trial)
    }

    fn find_rejected_lines(&self, play: &dyn Play) -> Vec<RejectedLine> {
        let mut lines = Vec::new();
        for (step, fault) in self.faults() {
            if let Some(text) = &fault.text
                && fault.kind != FaultKind::Timeout
            {
                lines.push(RejectedLine {
                    step,
                    text: text.clone(),
                    is_action: mazearena_referee::is_action(text, play)
                        || (fault.kind == FaultKind::ExtraAction && self.was_played(text)),
                });
            }
        }
        lines
    }

    /// Whether any seat played `text`. A log of an outside game has no other sign of what an
    /// action is.
    fn was_played(&self, text: &str) -> bool {
        let actions = self.steps.iter().flat_map(|step| &step.logged.actions);
        actions.flatten().any(|action| action == text)
    }

    /// The bot's faults, each after the number of its step.
    fn faults(&self) -> impl Iterator<Item = (u64, &Fault)> {
        self.steps
            .iter()
            .map(|step| &step.logged)
            .flat_map(|step| step.faults.iter().map(|fault| (step.step, fault)))
            .filter(|(_, fault)| fault.seat == self.spec.seat)
    }

    /// Whether the game is one of the organiser's own.
    pub fn is_of_outside_game(&self) -> bool {
        self.steps[0].logged.frame.is_some()
    }

    /// The bot's first fault of this kind, after the number of its step.
    pub fn first_fault(&self, kind: FaultKind) -> Option<(u64, &Fault)> {
        self.faults().find(|(_, fault)| fault.kind == kind)
    }

    pub fn has_fault(&self, step: u64, kind: FaultKind) -> bool {
        self.faults()
            .any(|(number, fault)| number == step && fault.kind == kind)
    }

    /// The number of the bot's last step. Its rivals may have played on after it forfeited.
    pub fn last_step(&self) -> u64 {
        let mut steps = self.steps.iter();
        let forfeit = steps.position(|step| step.logged.has_forfeit(self.spec.seat));
        forfeit.unwrap_or(self.steps.len() - 1) as u64
    }

    /// The bot's action in `step`, if it gave one.
    pub fn action(&self, step: u64) -> Option<&str> {
        let logged = &self.steps[step as usize].logged;
        let is_played_for = logged.played_for.contains(&self.spec.seat);
        logged.actions[self.spec.seat]
            .as_deref()
            .filter(|_| !is_played_for)
    }

    pub fn has_forfeited(&self) -> bool {
        self.forfeit.is_some()
    }

    /// Whether the bot ever answered a step.
    pub fn has_acted(&self) -> bool {
        self.player.actions > 0
    }

    pub fn has_timed_out(&self) -> bool {
        self.player.faults.timeout > 0
    }

    /// Whether the bot was waited for, and answered no step.
    pub fn never_answered_in_time(&self) -> bool {
        self.has_timed_out() && !self.has_acted()
    }

    /// What the bot was charged for each step, leaving out steps in which a move was retried.
    fn charges(&self) -> impl Iterator<Item = Duration> {
        self.steps
            .iter()
            .filter(|step| step.logged.retried.is_empty())
            .filter_map(|step| step.logged.us[self.spec.seat])
            .map(Duration::from_micros)
    }

    /// The bot's first charge, which holds its start-up.
    pub fn start_up_time(&self) -> Duration {
        self.charges().next().unwrap_or_default()
    }

    /// Each of the bot's later charges.
    pub fn move_times(&self) -> impl Iterator<Item = Duration> {
        self.charges().skip(1)
    }

    /// The board as the bot saw it when it was asked for `step`.
    pub fn drawing(&self, step: u64) -> String {
        let seats = self.steps[0].logged.actions.len();
        let before = &self.steps[step.saturating_sub(1) as usize];
        before.scene.to_text(seats)
    }

    pub fn summary(&self) -> TrialSummary {
        TrialSummary {
            name: self.spec.name.into(),
            finished: !self.has_forfeited(),
            actions: self.player.actions,
            score: self.player.score,
            median_ms: self.player.time_ms.median,
        }
    }
}
