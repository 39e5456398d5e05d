//! Mistakes that one match shows by itself: crashes, silences, and lines that should not be there.

use mazearena_referee::bot::{Entrant, Launch};
use mazearena_referee::log::FaultKind;
use mazearena_referee::rules::{ExtraActions, Rules};

use super::bearings::CORRIDOR;
use super::report::Finding;
use super::trial::Outcome;

/// How Python, Node, Ruby, Java and the dynamic linker say that something is not installed.
const NO_MODULE: [&str; 6] = [
    "No module named",
    "Cannot find module",
    "Cannot find package",
    "cannot load such file",
    "NoClassDefFoundError",
    "cannot open shared object file",
];
pub(super) const FLUSHING: &str = "Flush after each answer: print(action, flush=True) in Python, fflush(stdout) in C, std::endl in C++.";

fn missing_program(reason: &str) -> Option<Finding> {
    let cause = reason.split_once("could not start: ")?.1;
    let advice = "Check the spelling of `command` and `build` in bot.toml. If it is right, install the program, or ask the \
                  organiser to.";
    Some(Finding::error(
        "missing-interpreter",
        format!("It could not start: {cause}."),
        advice,
    ))
}

pub(super) fn failed_build(reason: &str, output: &str) -> Finding {
    let advice = "Mend the first error below. The build runs in the bot's folder, with no network.";
    missing_program(reason)
        .unwrap_or_else(|| Finding::error("build-failed", sentence(reason), advice).showing(output))
}

/// A reason for a forfeit, as a sentence.
fn sentence(reason: &str) -> String {
    reason
        .strip_prefix("its ")
        .map_or_else(|| format!("It {reason}."), |rest| format!("Its {rest}."))
}

pub(super) fn of(outcome: &Outcome, bot: &Entrant, rules: &Rules) -> Vec<Finding> {
    let end = silence_after_block(outcome).or_else(|| why_out(outcome, bot));
    strays(outcome, bot, rules).into_iter().chain(end).collect()
}

fn strays(outcome: &Outcome, bot: &Entrant, rules: &Rules) -> Option<Finding> {
    let noise = outcome.strays.iter().find(|(_, _, is_action)| !is_action);
    let has_actions = outcome.strays.iter().any(|&(_, _, is_action)| is_action)
        || outcome.player.actions > outcome.player.faults.invalid_action;
    let is_stdio = matches!(bot.launch, Launch::Stdio { .. });
    if let Some((step, text, _)) = noise {
        let when = if *step == 0 {
            "before `ready`".into()
        } else {
            format!("in step {step}")
        };
        let is_one_word =
            text.split_whitespace().count() == 1 && outcome.player.faults.extra_action == 0;
        return Some(
            if is_stdio && (*step == 0 || (has_actions && !is_one_word)) {
                let problem = format!(
                    "It has debug prints on stdout, where only answers belong: {when}, it printed `{text}`."
                );
                let advice = "Print everything else to stderr: print(..., file=sys.stderr) in Python, console.error in \
                          JavaScript, fprintf(stderr, ...) in C, eprintln! in Rust.";
                Finding::error("debug-output", problem, advice)
            } else {
                let advice = "Answer with one of the game's actions and nothing else. In the maze those are up, down, left, right \
                          and wait.";
                Finding::error(
                    "invalid-action",
                    format!("It answered `{text}` {when}, which is not an action."),
                    advice,
                )
            },
        );
    }
    let extras = outcome.player.faults.extra_action;
    (extras > 0 && rules.extra_actions != ExtraActions::Queue).then(|| {
        let problem = format!("It sent several actions for one position: {extras} too many in {}.", outcome.trial.name);
        let advice = match bot.launch {
            Launch::Files { .. } => {
                "Write one action, and no other until the metadata has changed. If you plan a whole path, write only its \
                 first move."
            }
            _ => "Send exactly one line for each `step` message. If you plan a whole path, send only its first move.",
        };
        Finding::error("several-actions", problem, advice)
    })
}

fn silence_after_block(outcome: &Outcome) -> Option<Finding> {
    let step = outcome.silence_after_standstill()?;
    let advice = "A blocked move leaves the bot where it was, so a bot that waits for its position to change waits for ever. \
                  Act whenever `step` changes.";
    Some(
        if outcome.has_fault(step + 1, FaultKind::Timeout) && outcome.trial != CORRIDOR {
            let problem = format!(
                "It fell silent after a blocked move or a pass, in step {step} of {}.",
                outcome.trial.name
            );
            Finding::error("silent-after-block", problem, advice).showing(outcome.drawing(step))
        } else {
            let problem = "It falls silent after a move that a rival blocked. That matters only under `collision = \"block\"`.";
            Finding::warning("silent-after-block", problem, advice)
        },
    )
}

fn why_out(outcome: &Outcome, bot: &Entrant) -> Option<Finding> {
    // A trial can run out of time before a silent bot has missed enough steps to forfeit.
    let is_mute = outcome.player.faults.timeout > 0 && !outcome.has_acted();
    let reason = outcome.forfeit().or(is_mute.then_some("gave no answer"))?;
    let stderr = &outcome.stderr;
    let place = format!(
        "in step {} of {}",
        outcome.steps.len() - 1,
        outcome.trial.name
    );
    let module = stderr
        .lines()
        .rfind(|line| NO_MODULE.iter().any(|sign| line.contains(sign)));
    let finding = if let Some(finding) = missing_program(reason) {
        finding
    } else if let Some(line) = module {
        let advice = "Bots run with no network and nothing is installed for them. Use the standard library, put the module \
                      in the bot's folder, or ask the organiser to install it.";
        Finding::error(
            "missing-module",
            format!("It needs a module that is missing here: {}", line.trim()),
            advice,
        )
    } else if reason.starts_with("crashed") {
        let advice = match stderr.is_empty() {
            true => {
                "It left no message. Run it under a debugger with `mazearena replay LOG --bot BOT --debug`."
            }
            false => {
                "Its own message is below. In a traceback, the last lines give the error and the line that raised it."
            }
        };
        Finding::error("crash", format!("It {reason}, {place}."), advice)
    } else if reason.contains("exited") {
        let advice = match bot.launch {
            Launch::Files { .. } => {
                "Write the action to the file that `-o` names. If the bot talks on stdin and stdout, it needs a bot.toml with transport = \"stdio\"."
            }
            _ => "Keep reading messages in a loop until the input ends, and answer each one.",
        };
        Finding::error("exited", format!("It {reason}, {place}."), advice)
    } else if is_mute {
        silence(outcome, bot)
    } else if outcome.player.faults.timeout > 0 {
        // The timing says more about a bot that answers late.
        return None;
    } else {
        Finding::error(
            "forfeit",
            sentence(reason),
            "The rules that it has to keep to are in docs/rules.md.",
        )
    };
    Some(finding.showing(stderr))
}

/// A bot that never answered, though no remedy helped.
fn silence(outcome: &Outcome, bot: &Entrant) -> Finding {
    let (problem, advice) = match (&bot.launch, outcome.steps.len()) {
        (Launch::Files { .. }, _) => (
            "No action ever reached its file. Most often, its output is not flushed.",
            "Close or flush the file after each line: `with open(path, \"a\") as file:` does. Write to the file that `-o` \
             names, and not to the screen. Then look for a loop that never ends."
                .into(),
        ),
        (Launch::Stdio { .. }, 1) => (
            "It never said `ready`. Either it does not answer the start message, or its output is not flushed.",
            format!("Read one line at a time, and answer the start message with `ready` and a newline. {FLUSHING}"),
        ),
        (Launch::Stdio { .. }, _) => (
            "It said `ready`, but answered no step in time. Its answers lack a newline or are not flushed, or it waits for more input, or it is too slow.",
            format!("Read one line at a time, since readlines() and read() wait for the end of the match. End each answer with a newline. {FLUSHING}"),
        ),
        _ => return Finding::error("no-answer", sentence(outcome.forfeit().unwrap_or("gave no answer")), "docs/bots.md gives the protocol."),
    };
    Finding::error("no-answer", problem, advice)
}
