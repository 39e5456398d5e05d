//! An audition is the shortest play that shows whether a bot is being run in the right way. It goes
//! by what the bot achieves, since one that steers by its rival's position also answers.

use std::time::Duration;

use mazearena_games::Protocol;
use mazearena_games::Score;
use mazearena_referee::Failure;
use mazearena_referee::bot::{Entrant, Launch};
use mazearena_referee::rules::Rules;
use mazearena_text::BadInput;

use super::played::PlayedTrial;
use super::runner::{Checker, time_rule};
use super::trial::{self, TrialSpec};
use super::{maze, stderr};

const START_TIME: Duration = Duration::from_secs(2);
/// A bot that is only slow must not be taken for one that is run wrongly.
const LEAST_MOVE_TIME: Duration = Duration::from_secs(2);
const MOST_MOVE_TIME: Duration = Duration::from_secs(6);

/// What a bot achieved, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Achievement {
    /// It could not be built or loaded, so other arguments would make no difference.
    CannotLoad,
    NeverAnswers,
    /// It answered, and then forfeited without scoring.
    BreaksDown,
    /// It lasted, but did not score.
    Runs,
    /// It scored, but perhaps by luck.
    Wanders,
    /// It made straight for its goal, but broke a rule or forfeited.
    PlaysWithFaults,
    Plays,
}

/// How an audition went.
#[derive(Clone, Debug)]
pub(super) struct Audition {
    pub achievement: Achievement,
    /// What it answered, in order.
    pub actions: Vec<String>,
    /// The key that it looked up in vain, if that is why it crashed.
    pub missing_key: Option<String>,
    /// How many of its moves were blocked.
    pub blocked: u64,
    /// Whether its time ran out before it had answered at all.
    pub was_waited_for: bool,
    /// What happened. It completes a sentence that begins with the program's name.
    pub summary: String,
}

pub(super) fn audition(checker: &Checker<'_>, bot: &Entrant) -> Result<Audition, Failure> {
    if let Some(build) = checker.build(bot)? {
        let output = stderr::last_lines(&build.output);
        let cause = stderr::key_line(&output).unwrap_or_else(|| build.reason.to_string());
        return Ok(Audition {
            achievement: Achievement::CannotLoad,
            actions: Vec::new(),
            missing_key: None,
            blocked: 0,
            was_waited_for: false,
            summary: format!("could not be built: {cause}"),
        });
    }
    let move_time = checker
        .rules
        .move_time
        .clamp(LEAST_MOVE_TIME, MOST_MOVE_TIME);
    let rules = lenient_rules(checker, move_time)?;
    let lenient = Checker {
        rules: &rules,
        ..*checker
    };
    let (trials, must_score) = trials_for(checker, bot);
    let (last, earlier) = trials.split_last().expect("every game has an audition");
    for &trial in earlier {
        let result = judge(&lenient.play(bot, trial, START_TIME)?, must_score);
        if result.achievement < Achievement::Plays {
            return Ok(result);
        }
    }
    Ok(judge(&lenient.play(bot, *last, START_TIME)?, must_score))
}

/// The bot's score in a longer match, in a game where a few steps say little of its strength.
pub(super) fn contest_score(checker: &Checker<'_>, bot: &Entrant) -> Result<Score, Failure> {
    if !checker.game.description().offers(Protocol::CourseFiles) {
        return Ok(Score::ZERO);
    }
    Ok(checker.play(bot, maze::CONTEST, START_TIME)?.player.score)
}

/// Whether a file bot or a solver scores in an ordinary game.
pub(super) fn scores(checker: &Checker<'_>, bot: &Entrant) -> Result<bool, Failure> {
    if matches!(bot.launch, Launch::Once { .. }) {
        return Ok(audition(checker, bot)?.achievement == Achievement::Plays);
    }
    let trial = checker.play(bot, maze::ORDINARY, checker.rules.start_time)?;
    Ok(trial.player.score > 0 && !trial.has_forfeited())
}

fn lenient_rules(checker: &Checker<'_>, move_time: Duration) -> Result<Rules, BadInput> {
    let game = checker.game;
    checker
        .rules
        .with(game, "move_time", time_rule(move_time))?
        .with(game, "extra_actions", "discard")
}

/// The trials, and whether any bot that works can be expected to score in them.
fn trials_for(checker: &Checker<'_>, bot: &Entrant) -> (&'static [TrialSpec], bool) {
    if checker.game.description().offers(Protocol::CourseFiles) {
        (&[maze::AUDITION], true)
    } else if matches!(bot.launch, Launch::Once { .. }) {
        (&trial::SMALL_PUZZLES, true)
    } else {
        (&trial::FOR_ANY_GAME[..1], false)
    }
}

fn judge(trial: &PlayedTrial, must_score: bool) -> Audition {
    let achievement = achievement_in(trial, must_score);
    let summary = match (&trial.forfeit, achievement) {
        (_, Achievement::Plays | Achievement::PlaysWithFaults) => "plays".into(),
        (_, Achievement::Wanders) => "scores only by wandering".into(),
        (None, _) if trial.has_acted() => "answers, but scores nothing".into(),
        (forfeit, _) => match (stderr::key_line(&trial.stderr), forfeit) {
            (Some(line), _) => format!("failed: {line}"),
            (None, Some(reason)) if trial.has_acted() || !trial.has_timed_out() => {
                reason.to_string()
            }
            (None, _) => "never answered".into(),
        },
    };
    let actions = (1..=trial.last_step()).filter_map(|step| trial.action(step));
    Audition {
        achievement,
        actions: actions.map(String::from).collect(),
        missing_key: stderr::missing_key(&trial.stderr).map(String::from),
        blocked: trial.player.faults.blocked,
        was_waited_for: trial.never_answered_in_time(),
        summary,
    }
}

fn achievement_in(trial: &PlayedTrial, must_score: bool) -> Achievement {
    let faults = &trial.player.faults;
    let has_scored = trial.player.score > 0;
    if trial.player.actions <= faults.invalid_action {
        let cannot_load = stderr::has_bad_syntax(&trial.stderr)
            || stderr::missing_module(&trial.stderr).is_some();
        if cannot_load {
            return Achievement::CannotLoad;
        }
        return Achievement::NeverAnswers;
    }
    if !has_scored && trial.has_forfeited() {
        Achievement::BreaksDown
    } else if !has_scored && must_score {
        Achievement::Runs
    } else if !maze::heads_for_the_coin(trial) {
        Achievement::Wanders
    } else if trial.has_forfeited() || !trial.rejected_lines.is_empty() {
        Achievement::PlaysWithFaults
    } else {
        Achievement::Plays
    }
}
