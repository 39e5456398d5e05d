//! Finds by trial how to run a bot that has no `bot.toml`.

use mazearena_games::Score;
use mazearena_referee::Failure;
use mazearena_referee::bot::{Entrant, FileOptions, Launch};
use mazearena_text::{count, printable};

use super::attempt::{Attempt, Candidate};
use super::audition::{Achievement, audition, contest_score};
use super::candidates::run_as;
use super::report::{Finding, Inferred};
use super::runner::Checker;
use super::search::Search;
use crate::guess::{settings_of, write_manifest};
use crate::parallel;

const MAX_PATH: usize = 200;

/// Gives a bot what an event has set for it.
pub type Configure<'a> = &'a (dyn Fn(Entrant) -> Entrant + Sync);

/// What the trials found.
pub(super) struct Inference {
    /// The bot, to be run in the best way that was found.
    pub bot: Entrant,
    /// The path that stands for the program that was chosen.
    pub program: String,
    pub is_default: bool,
    pub inferred: Inferred,
    /// Warnings about the choice.
    pub doubts: Vec<Finding>,
}

/// Whether `candidate` runs `bot` as a bot with no `bot.toml` is run by default.
pub(super) fn is_default(candidate: &Candidate, bot: &Entrant) -> bool {
    let Launch::Files { command, files } = &candidate.guess.launch else {
        return false;
    };
    command == bot.launch.command()
        && *files == FileOptions::default()
        && candidate.guess.directory.is_empty()
}

/// Tries `candidates`, and gives `None` if there are none.
pub(super) fn infer(
    checker: &Checker<'_>,
    bot: &Entrant,
    mut candidates: Vec<Candidate>,
    configure: Configure<'_>,
) -> Result<Option<Inference>, Failure> {
    // What plays in the default way must go on playing in that way.
    let mut default_script = None;
    if let Some(index) = candidates
        .iter()
        .position(|candidate| is_default(candidate, bot))
    {
        candidates[..=index].rotate_right(1);
        default_script = Some(candidates[0].program.clone());
    }
    let entrant_of = |candidate: &Candidate| configure(run_as(bot, &candidate.guess));
    let mut search = Search::new(candidates);
    loop {
        let batch = search.next_batch();
        if batch.is_empty() {
            break;
        }
        let attempts = parallel::try_map(&batch, batch.len(), |candidate| {
            let audition = audition(checker, &entrant_of(candidate))?;
            let candidate = candidate.clone();
            Ok::<_, Failure>(Attempt {
                candidate,
                audition,
            })
        })?;
        search.record(attempts);
    }

    let is_default_script =
        |attempt: &Attempt| Some(&attempt.candidate.program) == default_script.as_ref();
    let mut players = search.best_of_each();
    players.retain(|attempt| {
        let has_lasted = attempt.audition.achievement >= Achievement::Runs;
        attempt.plays() || (has_lasted && is_default_script(attempt))
    });
    players.sort_by_key(|attempt| !is_default_script(attempt));
    if players.len() > 1 && !is_default_script(players[0]) {
        let scores = parallel::try_map(&players, players.len(), |attempt| {
            contest_score(checker, &entrant_of(&attempt.candidate))
        })?;
        players[..=clear_winner(&scores)].rotate_right(1);
    }
    let Some(chosen) = players.first().copied().or(search.least_bad()) else {
        return Ok(None);
    };
    let others = players.get(1..).unwrap_or_default();
    Ok(Some(Inference {
        bot: entrant_of(&chosen.candidate),
        program: name_of(chosen),
        is_default: is_default(&chosen.candidate, bot),
        inferred: describe(&search, chosen, others),
        doubts: doubts(&search, chosen, others),
    }))
}

/// The first program, which is the likeliest, unless another scores half as much again.
fn clear_winner(scores: &[Score]) -> usize {
    let mut winner = 0;
    for (index, &score) in scores.iter().enumerate() {
        if 2.0 * score.value() > 3.0 * scores[winner].value() + 1.0 {
            winner = index;
        }
    }
    winner
}

fn name_of(attempt: &Attempt) -> String {
    printable(&attempt.candidate.program, MAX_PATH)
}

fn kind_of(launch: &Launch) -> &'static str {
    match launch {
        Launch::Files { .. } => "a file bot",
        Launch::Once { .. } => "a one-shot solver",
        Launch::Http { .. } => "a web server",
        Launch::Library { .. } => "a library",
        _ => "a stdio bot",
    }
}

fn describe(search: &Search, chosen: &Attempt, others: &[&Attempt]) -> Inferred {
    let sentence_for = |attempt: &&Attempt| {
        let kind = kind_of(&attempt.candidate.guess.launch);
        let guesses = count(search.tries_of(&attempt.candidate.program), "guess");
        let summary = &attempt.audition.summary;
        format!(
            "{}, as {kind}, {summary}. It got {guesses}.",
            name_of(attempt)
        )
    };
    let tried: Vec<String> = search.best_of_each().iter().map(sentence_for).collect();
    let settings_for = |attempt: &Attempt| settings_of(&attempt.candidate.guess);
    let alternatives: Vec<_> = others
        .iter()
        .map(|&other| {
            let remark = format!(
                "{} plays too. To pick it, put these settings in place of those above:",
                name_of(other)
            );
            (remark, settings_for(other))
        })
        .collect();
    let mut remarks = vec![format!(
        "The bot is {}. This is what was tried:",
        name_of(chosen)
    )];
    remarks.extend(tried.iter().map(|sentence| format!("- {sentence}")));
    Inferred {
        manifest: write_manifest(&remarks, &settings_for(chosen), &alternatives),
        tried,
    }
}

fn doubts(search: &Search, chosen: &Attempt, others: &[&Attempt]) -> Vec<Finding> {
    let mut doubts = Vec::new();
    let name = name_of(chosen);
    if !others.is_empty() {
        let names: Vec<String> = others.iter().map(|other| name_of(other)).collect();
        let others = names.join(" and ");
        let problem = if chosen.plays() {
            format!("More than one program plays: {name} was chosen over {others}.")
        } else {
            let summary = &chosen.audition.summary;
            format!("{name} {summary}. It is the bot by default, and so was chosen over {others}.")
        };
        let advice = "To pick another, put its settings in bot.toml. They are in a comment at the \
                      end of the bot.toml that was inferred.";
        doubts.push(Finding::warning("several-bots", problem, advice));
    }
    let is_likelier =
        |attempt: &&Attempt| attempt.candidate.program_cost < chosen.candidate.program_cost;
    let passed_over = search
        .best_of_each()
        .into_iter()
        .filter(is_likelier)
        .find(|attempt| !attempt.plays());
    if let Some(likelier) = passed_over.filter(|_| chosen.plays()) {
        let problem = format!(
            "{name} was chosen, since it plays. {} looks more like the bot, but {}",
            name_of(likelier),
            likelier.audition.summary
        );
        let advice = "If that is the bot, mend it, or name it in a bot.toml.";
        doubts.push(Finding::warning("likelier-bot-fails", problem, advice));
    }
    doubts
}
