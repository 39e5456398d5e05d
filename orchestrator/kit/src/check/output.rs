//! Findings about lines that a bot should not have written.

use mazearena_referee::bot::{Entrant, Launch};
use mazearena_referee::rules::{ExtraActions, Rules};

use super::maze;
use super::played::{PlayedTrial, RejectedLine};
use super::report::Finding;

pub(super) fn finding(trial: &PlayedTrial, bot: &Entrant, rules: &Rules) -> Option<Finding> {
    if let Some(line) = trial.rejected_lines.iter().find(|line| !line.is_action) {
        if is_debug_output(line, trial, bot) {
            return Some(debug_output(line));
        }
        if trial.is_of_outside_game() {
            return Some(illegal_action(line));
        }
        return Some(invalid_action(line));
    }
    if trial.player.faults.extra_action > 0 && rules.extra_actions != ExtraActions::Queue {
        return Some(several_actions(trial, bot, rules));
    }
    None
}

/// Whether a line that is no action is a print, and not an answer that went wrong.
fn is_debug_output(line: &RejectedLine, trial: &PlayedTrial, bot: &Entrant) -> bool {
    if !matches!(bot.launch, Launch::Stdio { .. }) {
        return false;
    }
    if line.step == 0 {
        return true;
    }
    let faults = &trial.player.faults;
    let knows_actions = trial.player.actions > faults.invalid_action
        || trial.rejected_lines.iter().any(|line| line.is_action);
    let looks_like_answer = line.text.split_whitespace().count() == 1 && faults.extra_action == 0;
    knows_actions && !looks_like_answer
}

fn when(line: &RejectedLine) -> String {
    match line.step {
        0 => "before `ready`".into(),
        step => format!("in step {step}"),
    }
}

fn debug_output(line: &RejectedLine) -> Finding {
    let problem = format!(
        "It has debug prints on stdout, where only answers belong: {}, it printed `{}`.",
        when(line),
        line.text
    );
    let advice = "Print everything else to stderr: print(..., file=sys.stderr) in Python, \
                  console.error in JavaScript, fprintf(stderr, ...) in C, eprintln! in Rust.";
    Finding::error("debug-output", problem, advice)
}

fn invalid_action(line: &RejectedLine) -> Finding {
    let problem = format!(
        "It answered `{}` {}, which is not an action.",
        line.text,
        when(line)
    );
    let advice = format!(
        "Answer with one of the game's actions and nothing else. {}",
        maze::LIST_OF_ACTIONS
    );
    Finding::error("invalid-action", problem, advice)
}

fn illegal_action(line: &RejectedLine) -> Finding {
    let problem = format!(
        "It answered `{}` {}, which was not legal there.",
        line.text,
        when(line)
    );
    let advice = "Answer with one legal action and nothing else. If the step message has \
                  `actions`, give one of those, exactly as it is written.";
    Finding::error("invalid-action", problem, advice)
}

fn several_actions(trial: &PlayedTrial, bot: &Entrant, rules: &Rules) -> Finding {
    let problem = format!(
        "It sent several actions for one position: {} too many in {}.",
        trial.player.faults.extra_action, trial.spec.name
    );
    let advice = match bot.launch {
        Launch::Files { .. } => {
            "Write one action, and no other until the metadata has changed. If you plan a whole \
             path, write only its first move."
        }
        _ => {
            "Send exactly one line for each `step` message. If you plan a whole path, send only \
             its first move."
        }
    };
    // The referee plays a file bot's first line and discards the rest, so such a bot still plays.
    let is_file_bot = matches!(bot.launch, Launch::Files { .. });
    if is_file_bot && rules.extra_actions == ExtraActions::Discard {
        Finding::warning("several-actions", problem, advice)
    } else {
        Finding::error("several-actions", problem, advice)
    }
}
