//! Findings about a bot that could not be built, forfeited, or never answered.

use std::path::Path;

use mazearena_referee::bot::{Entrant, Launch};
use mazearena_referee::forfeit::{Breakdown, MissCause, NoAnswer, StartFailure};
use mazearena_referee::{ForfeitCode, ForfeitReason};

use super::advice::FLUSH;
use super::played::PlayedTrial;
use super::report::Finding;
use super::{missing_module, stderr};

pub(super) fn failed_build(reason: &ForfeitReason, output: &str) -> Finding {
    if let Some(failure) = reason.start_failure() {
        return could_not_start(failure);
    }
    let advice = "Mend the first error below. The build runs in the bot's folder, with no network.";
    let problem = with_key_line(reason.sentence(), output);
    Finding::error("build-failed", problem, advice).showing(output)
}

/// Why the bot forfeited this trial or never answered in it, with its stderr. `folder` is its
/// snapshot.
pub(super) fn finding(trial: &PlayedTrial, bot: &Entrant, folder: &Path) -> Option<Finding> {
    let has_failed = trial.has_forfeited() || trial.never_answered_in_time();
    if has_failed && let Some(finding) = missing_module::finding(&trial.stderr, folder) {
        return Some(finding.showing(&trial.stderr));
    }
    let finding = match &trial.forfeit {
        Some(reason) => explain_forfeit(reason, trial, bot)?,
        // A trial can run out of time before a silent bot has missed enough steps to forfeit.
        None if trial.never_answered_in_time() => no_answer(trial, bot),
        None => return None,
    };
    Some(finding.showing(&trial.stderr))
}

fn explain_forfeit(reason: &ForfeitReason, trial: &PlayedTrial, bot: &Entrant) -> Option<Finding> {
    if let Some(failure) = reason.start_failure() {
        Some(could_not_start(failure))
    } else if stderr::was_refused_fork_server(&trial.stderr) {
        Some(start_method())
    } else if stderr::was_refused_manager(&trial.stderr) {
        Some(manager())
    } else if is_crash(reason) {
        Some(crash(reason, trial))
    } else if is_early_exit(reason) {
        Some(early_exit(reason, trial, bot))
    } else if trial.never_answered_in_time() {
        Some(no_answer(trial, bot))
    } else if trial.has_timed_out() {
        // The findings on timing say more about a bot that answers late.
        None
    } else {
        let advice = "The rules that it has to keep to are in docs/rules.md.";
        let on_site = "The event's Learn page lists the limits that it has to keep to.";
        Some(Finding::error("forfeit", reason.sentence(), advice).on_site(on_site))
    }
}

/// Whether the bot's process died. A call that returns an error has the same code, but leaves no
/// traceback and nothing to run under a debugger.
pub(super) fn is_crash(reason: &ForfeitReason) -> bool {
    let is_failed_call = matches!(reason, ForfeitReason::BrokeDown(Breakdown::CallFailed(_)));
    reason.code() == ForfeitCode::Crashed && !is_failed_call
}

/// Whether the bot's program ended of its own accord. A file bot is started again when it does, so
/// its exits show as missed steps.
fn is_early_exit(reason: &ForfeitReason) -> bool {
    match reason {
        ForfeitReason::MissedSteps { cause, .. } => *cause == MissCause::NoAnswer(NoAnswer::Exited),
        _ => reason.code() == ForfeitCode::Exited,
    }
}

fn could_not_start(failure: &StartFailure) -> Finding {
    let problem = format!("It could not start: {failure}.");
    if let StartFailure::PortTaken(_) = failure {
        let advice = "The referee puts a free port in $PORT, and in place of {port} in `command`.";
        return Finding::error("port-taken", problem, advice);
    }
    let advice = "Check the spelling of `command` and `build` in bot.toml. If it is right, \
                  install the program, or ask the organiser to.";
    let on_site = "Check the spelling of `command` and `build` in bot.toml. If it is right, ask \
                   the organiser to install the program. The Learn page has a starter in each \
                   language that runs here.";
    Finding::error("missing-interpreter", problem, advice).on_site(on_site)
}

fn start_method() -> Finding {
    let problem = "It starts processes by `forkserver`, which is Python's default from 3.14. That \
                   needs a Unix socket, which the sandbox can't allow on this host.";
    let advice = "Use the start method `fork` or `spawn`: call \
                  multiprocessing.set_start_method(\"spawn\") before anything else, or use \
                  multiprocessing.get_context(\"spawn\").";
    Finding::error("start-method", problem, advice)
}

fn manager() -> Finding {
    let problem = "It uses a `multiprocessing.Manager`. That needs a Unix socket, which the sandbox \
                   can't allow on this host.";
    let advice = "Share data through multiprocessing's Queue, Pipe, Value or Array instead.";
    Finding::error("unix-socket", problem, advice)
}

/// A sentence with the reason for a forfeit, and where it happened.
fn reason_and_place(reason: &ForfeitReason, trial: &PlayedTrial) -> String {
    let step = trial.last_step();
    format!("It {reason}, in step {step} of {}.", trial.spec.name)
}

fn crash(reason: &ForfeitReason, trial: &PlayedTrial) -> Finding {
    let problem = with_key_line(reason_and_place(reason, trial), &trial.stderr);
    if trial.stderr.is_empty() {
        let advice = "It left no message. Run it under a debugger with \
                      `mazearena replay LOG --bot BOT --debug`.";
        let on_site = "It left no message. Have it print to stderr how far it has got, and upload \
                       it again.";
        return Finding::error("crash", problem, advice).on_site(on_site);
    }
    let advice = "Its own message is below. In a traceback, the last lines give the error and the \
                  line that raised it.";
    Finding::error("crash", problem, advice)
}

fn with_key_line(sentence: String, output: &str) -> String {
    match stderr::key_line(output) {
        Some(line) => format!("{sentence} {line}"),
        None => sentence,
    }
}

fn early_exit(reason: &ForfeitReason, trial: &PlayedTrial, bot: &Entrant) -> Finding {
    let advice = match bot.launch {
        Launch::Files { .. } => {
            "Write the action to the file that `-o` names. If the bot talks on stdin and stdout, \
             it needs a bot.toml with transport = \"stdio\"."
        }
        _ => "Keep reading messages in a loop until the input ends, and answer each one.",
    };
    Finding::error("exited", reason_and_place(reason, trial), advice)
}

/// The finding for a bot that never answered, and that no remedy helped.
fn no_answer(trial: &PlayedTrial, bot: &Entrant) -> Finding {
    const CODE: &str = "no-answer";
    match bot.launch {
        Launch::Files { .. } => {
            let problem = "No action ever reached its file. Most often, its output is not flushed.";
            let advice = "Close or flush the file after each line: `with open(path, \"a\") as \
                          file:` does. Write to the file that `-o` names, and not to the screen. \
                          Then look for a loop that never ends. If it looks for itself under a \
                          name, give that as `own_name` under [files] in a bot.toml.";
            Finding::error(CODE, problem, advice)
        }
        Launch::Stdio { .. } if trial.last_step() == 0 => {
            let problem = "It never said `ready`. Either it does not answer the start message, or \
                           its output is not flushed.";
            let advice = format!(
                "Read one line at a time, and answer the start message with `ready` and a \
                 newline. {FLUSH}"
            );
            Finding::error(CODE, problem, advice)
        }
        Launch::Stdio { .. } => {
            let problem = "It said `ready`, but answered no step in time. Its answers lack a \
                           newline or are not flushed, or it waits for more input, or it is too \
                           slow.";
            let advice = format!(
                "Read one line at a time, since readlines() and read() wait for the end of the \
                 match. End each answer with a newline. {FLUSH}"
            );
            Finding::error(CODE, problem, advice)
        }
        _ => {
            let problem = match &trial.forfeit {
                Some(reason) => reason.sentence(),
                None => "It gave no answer.".into(),
            };
            Finding::error(CODE, problem, "docs/bots.md gives the protocol.")
                .on_site("Compare it with a starter from the event's Learn page.")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn missed_steps(how: NoAnswer) -> ForfeitReason {
        ForfeitReason::MissedSteps {
            steps: 3,
            cause: MissCause::NoAnswer(how),
        }
    }

    #[test]
    fn only_a_process_that_dies_has_crashed() {
        let crashes = |breakdown| is_crash(&ForfeitReason::BrokeDown(breakdown));
        assert!(crashes(Breakdown::Exited(1)));
        assert!(crashes(Breakdown::Killed(11)));
        assert!(!crashes(Breakdown::Exited(0)));
        assert!(!crashes(Breakdown::CallFailed("bad map".into())));
    }

    #[test]
    fn a_file_bot_that_keeps_exiting_without_an_action_has_exited_early() {
        let clean_exit = ForfeitReason::BrokeDown(Breakdown::Exited(0));
        assert!(is_early_exit(&clean_exit));
        assert!(is_early_exit(&missed_steps(NoAnswer::Exited)));
        assert!(!is_early_exit(&missed_steps(NoAnswer::EmptyReturn)));
    }
}
