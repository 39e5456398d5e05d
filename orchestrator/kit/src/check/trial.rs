//! The short matches of a check, and what was seen in each.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use mazearena_games::Game;
use mazearena_games::grid::Position;
use mazearena_games::scene::{Board, Scene};
use mazearena_referee::bot::{Entrant, SnapshotStore, Source};
use mazearena_referee::log::{
    Fault, FaultKind, MatchResult, MemorySink, Player, Reader, Replay, Status, Step,
};
use mazearena_referee::rules::Rules;
use mazearena_referee::{Failure, Habits, MatchSpec};
use mazearena_sandbox::{Cancellation, Host, HostFault};
use mazearena_text::{BadInput, printable};
use serde_json::{Value, json};

use super::report::TrialSummary;

/// How many lines of stderr a report quotes.
const STDERR_LINES: usize = 25;
/// A slow bot's trial is cut to about this long.
const LONGEST: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Map {
    Generated,
    Drawn(&'static str),
    /// A maze with no walls. `bot` is where the first seat starts.
    Room {
        size: Position,
        bot: Position,
        coin: Position,
        rival: Position,
    },
}

impl Map {
    fn file(self) -> Option<String> {
        match self {
            Map::Generated => None,
            Map::Drawn(text) => Some(text.into()),
            Map::Room { size: [height, width], bot, coin, rival } => {
                Some(json!({"width": width, "height": height, "obstacles": [], "bots": [{"pos": bot}, {"pos": rival}], "coin": coin}).to_string())
            }
        }
    }
}

/// A match to try a bot in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Trial {
    /// Completes "in …".
    pub name: &'static str,
    pub map: Map,
    pub steps: u64,
    /// The bot's seat, and the house bot that takes the other.
    pub rival: Option<(usize, &'static str)>,
    pub rules: &'static [(&'static str, &'static str)],
}

/// Where trials are played.
#[derive(Clone, Copy)]
pub(super) struct Bench<'a> {
    pub host: &'a Host,
    pub cancellation: &'a Cancellation,
    pub snapshots: &'a SnapshotStore,
    pub game: &'static dyn Game,
    /// The rules that the bot is to be judged by. Trials are more patient, so as to measure by how much it is late.
    pub rules: &'a Rules,
    pub is_solo: bool,
}

/// A trial that has been played.
pub(super) struct Outcome {
    pub trial: Trial,
    pub seat: usize,
    pub player: Player,
    pub habits: Habits,
    pub stderr: String,
    pub board: Board,
    /// From step 0: the step's line, and the sprites after it.
    pub steps: Vec<(Step, Scene)>,
    /// What the bot wrote in place of an action or beside one: the step, the text, and whether that is an action.
    pub strays: Vec<(u64, String, bool)>,
}

fn ours(error: BadInput) -> HostFault {
    HostFault(format!("can't set up a trial: {error}"))
}

fn time(time: Duration) -> Value {
    format!("{}us", time.as_micros()).into()
}

impl Bench<'_> {
    fn spec(
        &self,
        bot: &Entrant,
        trial: Trial,
        start_time: Duration,
    ) -> Result<MatchSpec, BadInput> {
        let game = self.game;
        let patience = [
            ("steps", trial.steps.min(self.rules.steps).into()),
            ("start_time", time(start_time)),
            ("duration", time(LONGEST)),
            ("max_missed", 3.into()),
        ];
        let mut changes = patience
            .into_iter()
            .chain(trial.rules.iter().map(|&(key, value)| (key, value.into())));
        let rules = changes.try_fold(self.rules.clone(), |rules, (key, value)| {
            rules.with(game, key, value)
        })?;
        let mut bots = vec![bot.clone()];
        if let Some((seat, rival)) = trial.rival.filter(|_| !self.is_solo) {
            bots.insert(
                1 - seat,
                Source::find(rival, Path::new(""), game)
                    .map_err(|error| BadInput(error.0))?
                    .entrant,
            );
        }
        let map = trial
            .map
            .file()
            .map(|text| game.read_map(&text).map_err(|error| BadInput(error.0)))
            .transpose()?;
        let seed = trial.steps;
        Ok(MatchSpec {
            game,
            rules,
            map: Arc::new(map.unwrap_or_else(|| game.generate_map(seed, bots.len()))),
            seed,
            bots,
        })
    }

    pub fn play(
        &self,
        bot: &Entrant,
        trial: Trial,
        start_time: Duration,
    ) -> Result<Outcome, Failure> {
        let spec = self.spec(bot, trial, start_time).map_err(ours)?;
        let mut log = MemorySink::default();
        let played = mazearena_referee::play(
            self.host,
            self.snapshots,
            &spec,
            &mut log,
            self.cancellation,
        )?;
        if played.result.ending == MatchResult::UNFINISHED {
            return Err(HostFault("the check was interrupted".into()).into());
        }
        let seat = trial.rival.map_or(0, |(seat, _)| seat);
        let mut replay = Reader::new(Path::new(trial.name), Cursor::new(log.bytes))
            .and_then(Replay::read)
            .map_err(ours)?;
        let steps = (0..=played.result.steps)
            .filter_map(|number| Some((replay.step(number)?, replay.seek(number).play().scene())))
            .collect();
        let play = replay.latest().play();
        let mut outcome = Outcome {
            trial,
            seat,
            player: played.result.players[seat].clone(),
            habits: played.habits[seat],
            stderr: last_lines(&played.stderr[seat]),
            board: play.scene().board,
            steps,
            strays: Vec::new(),
        };
        let strays = outcome
            .faults()
            .filter(|(_, fault)| fault.kind != FaultKind::Timeout);
        outcome.strays = strays
            .filter_map(|(step, fault)| Some((step, fault.text.clone()?)))
            .map(|(step, text)| {
                (
                    step,
                    text.clone(),
                    mazearena_referee::is_action(&text, play),
                )
            })
            .collect();
        Ok(outcome)
    }

    /// Plays several trials at once, which the fair clock allows. Most of a failing bot's time is spent waiting.
    pub fn play_all(
        &self,
        trials: &[(Entrant, Trial)],
        start_time: Duration,
    ) -> Result<Vec<Outcome>, Failure> {
        std::thread::scope(|scope| {
            let playing: Vec<_> = trials
                .iter()
                .map(|(bot, trial)| scope.spawn(move || self.play(bot, *trial, start_time)))
                .collect();
            playing
                .into_iter()
                .map(|thread| {
                    thread
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        })
    }
}

/// The end of a program's output, safe to show.
pub(super) fn last_lines(output: &str) -> String {
    let lines: Vec<&str> = output.trim_end().lines().collect();
    let kept = lines[lines.len().saturating_sub(STDERR_LINES)..].iter();
    kept.map(|line| printable(&without_copy(line).replace('\t', "    "), 300))
        .collect::<Vec<_>>()
        .join("\n")
}

/// A traceback names the copy that the bot ran from, and its author knows only the file.
fn without_copy(line: &str) -> String {
    let is_copy = |word: &str| {
        word.starts_with('/') && word.contains("/mazearena") && !word.contains("/lib/")
    };
    let words = line.split_inclusive([' ', '"', '(']);
    words
        .map(|word| {
            word.rsplit('/')
                .next()
                .filter(|_| is_copy(word))
                .unwrap_or(word)
        })
        .collect()
}

impl Outcome {
    /// The bot's faults, each with its step.
    pub fn faults(&self) -> impl Iterator<Item = (u64, &Fault)> {
        let all = self
            .steps
            .iter()
            .flat_map(|(step, _)| step.faults.iter().map(|fault| (step.step, fault)));
        all.filter(|(_, fault)| fault.seat == self.seat)
    }

    pub fn has_fault(&self, step: u64, kind: FaultKind) -> bool {
        self.faults()
            .any(|(at, fault)| at == step && fault.kind == kind)
    }

    /// The first step that left the bot where it was, and after which it said nothing.
    pub fn silence_after_standstill(&self) -> Option<u64> {
        let mut pairs = self
            .steps
            .iter()
            .zip(&self.steps[1..])
            .map(|((step, _), (next, _))| (step, next));
        let found = pairs.find(|(step, next)| {
            let has_stood = self.has_fault(step.step, FaultKind::Blocked)
                || step.actions[self.seat].as_deref() == Some("wait");
            let has_resumed = self.steps[next.step as usize..]
                .iter()
                .any(|(later, _)| later.actions[self.seat].is_some());
            has_stood
                && (next.retried.contains(&self.seat)
                    || (self.has_fault(next.step, FaultKind::Timeout) && !has_resumed))
        });
        found.map(|(step, _)| step.step)
    }

    /// Why it forfeited, if it did.
    pub fn forfeit(&self) -> Option<&str> {
        self.player
            .reason
            .as_deref()
            .filter(|_| self.player.status == Status::Forfeited)
    }

    /// Whether it ever answered a step.
    pub fn has_acted(&self) -> bool {
        self.player.actions > 0
    }

    /// The first step that it is charged for, which holds its start-up, and what each later one cost.
    pub fn times(&self) -> (Duration, Vec<Duration>) {
        let charged = self
            .steps
            .iter()
            .filter_map(|(step, _)| step.us[self.seat].filter(|_| step.retried.is_empty()));
        let mut charged = charged.map(Duration::from_micros);
        (charged.next().unwrap_or_default(), charged.collect())
    }

    /// The board as the bot saw it when it was asked for `step`.
    pub fn drawing(&self, step: u64) -> String {
        self.steps[step.saturating_sub(1) as usize]
            .1
            .to_text(self.steps[0].0.actions.len())
    }

    pub fn summary(&self) -> TrialSummary {
        let Player {
            actions,
            score,
            time_ms,
            ..
        } = self.player;
        let finished = self.forfeit().is_none();
        TrialSummary {
            name: self.trial.name.into(),
            finished,
            actions,
            score,
            median_ms: time_ms.median,
        }
    }
}
