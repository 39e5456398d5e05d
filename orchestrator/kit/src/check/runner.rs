//! Plays trials.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use mazearena_games::{Game, MapError};
use mazearena_referee::bot::{Entrant, FailedBuild, SnapshotStore, Source};
use mazearena_referee::log::{MatchResult, MemorySink};
use mazearena_referee::rules::Rules;
use mazearena_referee::{Failure, MatchSpec};
use mazearena_sandbox::{Cancellation, Host, HostFault};
use mazearena_text::BadInput;
use serde_json::Value;

use super::played::PlayedTrial;
use super::trial::{TrialMap, TrialSpec};
use crate::parallel;

/// A slow bot's trial is cut to about this long.
const MAX_DURATION: Duration = Duration::from_secs(4);
const MAX_MISSED_STEPS: u64 = 3;
/// The width and height of a small map. A solver that skips three rows is left with too few.
const SMALL_SIZE: [u32; 2] = [7, 5];

/// Everything that is needed to play a check's trials.
#[derive(Clone, Copy)]
pub struct Checker<'a> {
    pub host: &'a Host,
    pub cancellation: &'a Cancellation,
    /// Where the snapshots of the bots that it checks are.
    pub snapshots: &'a SnapshotStore,
    pub game: &'static dyn Game,
    /// The rules that the bot is to be judged by. Each trial changes a few.
    pub rules: &'a Rules,
    /// Whether a bot meets no rival.
    pub is_solo: bool,
}

impl Checker<'_> {
    /// Builds the bot unless that has been done, and says why it can't play, if it can't.
    pub(super) fn build(&self, bot: &Entrant) -> Result<Option<FailedBuild>, HostFault> {
        self.snapshots
            .build(self.host, bot, self.rules, self.cancellation)
    }

    /// Plays one trial, in which the bot has `start_time` to start.
    pub(super) fn play(
        &self,
        bot: &Entrant,
        trial: TrialSpec,
        start_time: Duration,
    ) -> Result<PlayedTrial, Failure> {
        // Nothing of the bot is read here. Only the game or the rules can be unfit for a trial,
        // and the organiser chose those.
        let spec = self
            .match_spec(bot, trial, start_time)
            .map_err(|cause| BadInput(cannot_set_up(cause)))?;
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
        // This host has just written the log, so it is to blame if the log can't be read.
        let played_trial = PlayedTrial::read(trial, &played, log.bytes)
            .map_err(|cause| HostFault(cannot_set_up(cause)))?;
        Ok(played_trial)
    }

    /// Plays each bot in its trial, all at once, which the fair clock allows. Most of a failing
    /// bot's time is spent waiting.
    pub(super) fn play_at_once<'bot>(
        &self,
        entries: impl Iterator<Item = (&'bot Entrant, TrialSpec)>,
        start_time: Duration,
    ) -> Result<Vec<PlayedTrial>, Failure> {
        let entries: Vec<_> = entries.collect();
        parallel::try_map(&entries, entries.len(), |&(bot, trial)| {
            self.play(bot, trial, start_time)
        })
    }

    fn match_spec(
        &self,
        bot: &Entrant,
        trial: TrialSpec,
        start_time: Duration,
    ) -> Result<MatchSpec, BadInput> {
        let game = self.game;
        let rules = self.trial_rules(trial, start_time)?;
        let bots = self.seat_bots(bot, trial)?;
        let seed = trial.steps;
        let map = match trial.map {
            TrialMap::Generated => game.generate_map(seed, bots.len()),
            TrialMap::Small => small_map(game, seed).map_err(|error| BadInput(error.0))?,
            TrialMap::File(text) => game.read_map(text).map_err(|error| BadInput(error.0))?,
        };
        Ok(MatchSpec {
            game,
            rules,
            map: Arc::new(map),
            seed,
            bots,
            has_public_log: false,
        })
    }

    fn trial_rules(&self, trial: TrialSpec, start_time: Duration) -> Result<Rules, BadInput> {
        let game = self.game;
        let mut rules = self
            .rules
            .with(game, "steps", trial.steps.min(self.rules.steps))?
            .with(game, "start_time", time_rule(start_time))?
            .with(game, "duration", time_rule(MAX_DURATION))?
            .with(game, "max_missed", MAX_MISSED_STEPS)?;
        for &(name, value) in trial.rules {
            rules = rules.with(game, name, value)?;
        }
        Ok(rules)
    }

    /// How many seats a trial of an outside game has.
    pub(super) fn fewest_seats(&self) -> usize {
        let seats = &self.game.description().seats;
        let wanted = if self.is_solo { 1 } else { 2 };
        wanted.clamp(*seats.start(), *seats.end())
    }

    /// The trial's bots, in seat order.
    fn seat_bots(&self, bot: &Entrant, trial: TrialSpec) -> Result<Vec<Entrant>, BadInput> {
        if self.game.outside().is_some() {
            let mut bots = MatchSpec::fill_seats(self.game, vec![bot.clone()], self.fewest_seats());
            bots.swap(0, trial.seat);
            return Ok(bots);
        }
        let mut bots = vec![bot.clone()];
        if let Some(house_bot) = trial.rival
            && !self.is_solo
        {
            let rival = Source::find(house_bot, Path::new(""), self.game)
                .map_err(|error| BadInput(error.to_string()))?;
            bots.insert(1 - trial.seat, rival.entrant);
        }
        Ok(bots)
    }
}

fn small_map(game: &dyn Game, seed: u64) -> Result<Value, MapError> {
    match game.map_maker() {
        Some(maker) => game.read_map(&maker.generate_file(seed, SMALL_SIZE)?),
        None => Ok(game.generate_map(seed, 1)),
    }
}

fn cannot_set_up(cause: impl Display) -> String {
    format!("can't set up a trial: {cause}")
}

/// A time, as the value of a rule.
pub(super) fn time_rule(time: Duration) -> Value {
    format!("{}us", time.as_micros()).into()
}
