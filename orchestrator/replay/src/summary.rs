//! A match's result in words.

use mazearena_games::scene::seat_letter;
use mazearena_referee::PlayedMatch;
use mazearena_referee::forfeit::with_subject;
use mazearena_referee::log::{Fault, FaultCounts, MatchResult, Player, Status};
use mazearena_text::{Columns, count, printable};

/// How many lines of a bot's stderr are shown.
const STDERR_LINES: usize = 15;
/// How many time-outs of each bot are shown.
const TIMEOUTS: usize = 20;
/// How many characters a verdict gives of the reason why a bot is out.
const MAX_CAUSE: usize = 120;

/// A bot's name, with its letter if a rival has the same name.
fn label(result: &MatchResult, seat: usize) -> String {
    let players = &result.players;
    let name = &players[seat].name;
    let namesakes = players.iter().filter(|player| player.name == *name);
    if namesakes.count() > 1 {
        format!("{name} ({})", seat_letter(seat, players.len()))
    } else {
        name.clone()
    }
}

/// Who won and why, in a sentence.
pub fn verdict(result: &MatchResult) -> String {
    if result.ending == MatchResult::UNFINISHED {
        let steps = count(result.steps, "step");
        return format!("No result: the match was cut short after {steps}.");
    }
    let players = &result.players;
    let winners: Vec<usize> = (0..players.len())
        .filter(|&seat| players[seat].rank == 1)
        .collect();
    let Some(&first_seat) = winners.first() else {
        return String::new();
    };
    let winner = &players[first_seat];
    let labels: Vec<String> = winners.iter().map(|&seat| label(result, seat)).collect();
    let names = match labels.split_last() {
        Some((last, earlier)) if !earlier.is_empty() => {
            format!("{} and {last}", earlier.join(", "))
        }
        _ => labels.concat(),
    };
    let when = when_it_ended(result);

    if players.len() == 1 {
        return solo_verdict(result, &when);
    }
    if players
        .iter()
        .all(|player| player.status == Status::Forfeited)
    {
        let causes: Vec<String> = (0..players.len())
            .map(|seat| how_it_left(result, seat))
            .collect();
        return format!("No winner: {}.", causes.join(", and "));
    }
    if winners.len() > 1 {
        return format!("A draw: {names} each scored {} {when}.", winner.score);
    }
    let others = (0..players.len()).filter(|&seat| players[seat].rank != 1);
    let Some(runner_up) = others.min_by_key(|&seat| players[seat].rank) else {
        return format!("{names} wins {when}.");
    };
    let other = &players[runner_up];
    if winner.status == Status::Finished && other.status != Status::Finished {
        let cause = how_it_left(result, runner_up);
        return match result.steps {
            0 => format!("{names} wins, because {cause}."),
            _ => format!("{names} wins {when}, because {cause}."),
        };
    }
    if winner.score > other.score {
        let scores = [winner.score, other.score];
        let [more, less] = if scores[0].to_string() == scores[1].to_string() {
            scores.map(|score| score.value().to_string())
        } else {
            scores.map(|score| score.to_string())
        };
        return format!("{names} wins on score, {more} to {less}, {when}.");
    }
    let tie_break = tie_break_name(result).unwrap_or("the game's tie-break");
    match (winner.tie_break, other.tie_break) {
        (Some(more), Some(less)) => {
            format!("{names} wins on {tie_break}, {more} to {less}, {when}.")
        }
        _ => format!("{names} wins on {tie_break}, {when}."),
    }
}

/// What the game's tie-break counts, if it has one.
pub(crate) fn tie_break_name(result: &MatchResult) -> Option<&'static str> {
    // An outside game has none, though it may have the name of a built-in game that has.
    result.players.first()?.tie_break?;
    mazearena_games::find(&result.game)
        .ok()?
        .description()
        .tie_break
}

/// Such as `Ada crashed: exit status 1`, for a bot that did not finish. Any advice is left out.
fn how_it_left(result: &MatchResult, seat: usize) -> String {
    let name = label(result, seat);
    let reason = result.players[seat].reason.as_deref().unwrap_or("is out");
    let cause = printable(reason.split("; ").next().unwrap_or(reason), MAX_CAUSE);
    match cause.strip_prefix("its ") {
        Some(rest) => format!("{name}'s {rest}"),
        None => format!("{name} {cause}"),
    }
}

/// Such as `after 30 steps`.
fn when_it_ended(result: &MatchResult) -> String {
    let steps = count(result.steps, "step");
    match result.ending.as_str() {
        "steps" | "game-over" | "one-left" | "none-left" | "solved" | "failed" => {
            format!("after {steps}")
        }
        "duration" => format!("when time ran out after {steps}"),
        "coins" => format!("on reaching the coin target after {steps}"),
        other => format!("after {steps} ({})", other.replace('-', " ")),
    }
}

fn solo_verdict(result: &MatchResult, when: &str) -> String {
    let player = &result.players[0];
    let actions = count(player.actions, "action");
    let mut verdict = format!(
        "{} scored {} {when}, with {actions}",
        player.name, player.score
    );
    if let (Some(name), Some(figure)) = (tie_break_name(result), player.tie_break) {
        verdict += &format!(" and {figure} {name}");
    }
    if player.status != Status::Finished {
        return format!("{verdict}. {}.", how_it_left(result, 0));
    }
    match player.fewest_actions {
        Some(fewest) => format!("{verdict}; the fewest possible is {fewest}."),
        None => format!("{verdict}."),
    }
}

/// `2 timeout, 1 blocked`, or `none`.
pub fn faults(faults: &FaultCounts) -> String {
    let mut parts = Vec::new();
    for (kind, number) in faults.named() {
        if number > 0 {
            parts.push(format!("{number} {kind}"));
        }
    }
    if parts.is_empty() {
        "none".into()
    } else {
        parts.join(", ")
    }
}

/// `forfeited: it crashed…`, for a bot that did not finish.
pub fn why_out(player: &Player) -> Option<String> {
    let reason = player.reason.as_ref()?;
    let verb = if player.status == Status::Forfeited {
        "forfeited"
    } else {
        "was eliminated"
    };
    Some(format!("{verb}: {}", with_subject(reason)))
}

/// The verdict, a table of the bots, and what went wrong for any of them. Each of `timeouts` comes
/// with its step.
pub fn describe(result: &MatchResult, timeouts: &[(u64, Fault)]) -> String {
    let mut seats_by_rank: Vec<usize> = (0..result.players.len()).collect();
    seats_by_rank.sort_by_key(|&seat| result.players[seat].rank);
    let mut table = Columns::new([
        ">Rank",
        "",
        "Bot",
        ">Score",
        ">Actions",
        ">Median ms",
        ">p99 ms",
        ">Max ms",
        ">Total ms",
        "Faults",
    ]);
    let mut notes = String::new();
    for seat in seats_by_rank {
        table.row(table_row(result, seat));
        notes += &notes_on_seat(result, seat, timeouts);
    }
    let mut text = format!("{}\n\n{table}", verdict(result));
    if !notes.is_empty() {
        text += "\n";
        text += &notes;
    }
    text
}

fn table_row(result: &MatchResult, seat: usize) -> Vec<String> {
    let player = &result.players[seat];
    vec![
        player.rank.to_string(),
        seat_letter(seat, result.players.len()).to_string(),
        player.name.clone(),
        player.score.to_string(),
        player.actions.to_string(),
        format!("{:.3}", player.time_ms.median),
        format!("{:.3}", player.time_ms.p99),
        format!("{:.3}", player.time_ms.max),
        format!("{:.3}", player.time_ms.total),
        faults(&player.faults),
    ]
}

/// A line for each thing that went wrong for the bot in `seat`.
fn notes_on_seat(result: &MatchResult, seat: usize, timeouts: &[(u64, Fault)]) -> String {
    let player = &result.players[seat];
    let name = label(result, seat);
    let mut notes = String::new();
    if let Some(why_out) = why_out(player) {
        notes += &format!("{name} {why_out}.\n");
    }
    let own_timeouts = timeouts.iter().filter(|(_, fault)| fault.seat == seat);
    for (step, fault) in own_timeouts.take(TIMEOUTS) {
        let why = match fault.evidence {
            Some(evidence) => evidence.to_string(),
            None => printable(fault.text.as_deref().unwrap_or_default(), 200),
        };
        notes += &format!("{name} missed step {step}: {why}\n");
    }
    if let Some(doubts) = player.doubts {
        notes += &format!(
            "{name} had the benefit of the doubt in {}: a stall of the host may have made it late.\n",
            count(doubts, "step")
        );
    }
    if player.faults.invalid_action > 0 {
        notes += &format!(
            "{name} sent lines that are no actions. \
             On stdout, a debug print puts later answers out of step.\n"
        );
    }
    let unlisted = player.faults.timeout.saturating_sub(TIMEOUTS as u64);
    if unlisted > 0 {
        notes += &format!("{name} missed {unlisted} more; the log has them all.\n");
    }
    notes
}

/// The last lines of a bot's stderr.
pub fn tail(stderr: &str) -> String {
    let lines: Vec<&str> = stderr.trim_end().lines().collect();
    let skipped = lines.len().saturating_sub(STDERR_LINES);
    quote(lines.into_iter().skip(skipped))
}

/// A bot's lines, indented and safe to print.
pub fn quote<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines
        .map(|line| format!("  | {}\n", printable(line.trim_end(), 300)))
        .collect()
}

/// The end of the stderr of each bot that forfeited or made faults, or with `of_all`, of each that
/// wrote any.
pub fn stderr_tails(played: &PlayedMatch, of_all: bool) -> String {
    let players = &played.result.players;
    let mut text = String::new();
    for (seat, (player, stderr)) in players.iter().zip(&played.stderr).enumerate() {
        let is_wanted = of_all || went_wrong(player);
        if is_wanted && !stderr.trim().is_empty() {
            text += &format!("The end of {}'s stderr:\n", label(&played.result, seat));
            text += &tail(stderr);
        }
    }
    text
}

/// Whether a bot forfeited, or made a fault other than a blocked move.
fn went_wrong(player: &Player) -> bool {
    let other_faults = FaultCounts {
        blocked: 0,
        ..player.faults
    };
    player.status == Status::Forfeited || other_faults != FaultCounts::default()
}
