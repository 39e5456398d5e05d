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

/// A bot's name, with its letter if a rival has the same name.
fn label(result: &MatchResult, seat: usize) -> String {
    let name = &result.players[seat].name;
    let is_shared = result
        .players
        .iter()
        .filter(|player| player.name == *name)
        .count()
        > 1;
    if is_shared {
        format!("{name} ({})", seat_letter(seat, result.players.len()))
    } else {
        name.clone()
    }
}

/// Who won and why, in a sentence.
pub fn verdict(result: &MatchResult) -> String {
    let steps = count(result.steps, "step");
    let when = match result.ending.as_str() {
        "steps" | "one-left" | "none-left" | "solved" | "failed" => format!("after {steps}"),
        "duration" => format!("when time ran out after {steps}"),
        MatchResult::UNFINISHED => {
            return format!("No result: the match was cut short after {steps}.");
        }
        "coins" => format!("on reaching the coin target after {steps}"),
        other => format!("after {steps} ({})", other.replace('-', " ")),
    };
    let players = &result.players;
    let (best, rest): (Vec<usize>, Vec<usize>) =
        (0..players.len()).partition(|&seat| players[seat].rank == 1);
    let names = best
        .iter()
        .map(|&seat| label(result, seat))
        .collect::<Vec<_>>()
        .join(" and ");
    let Some(first) = best.first().map(|&seat| &players[seat]) else {
        return String::new();
    };
    let second = rest
        .iter()
        .map(|&seat| &players[seat])
        .min_by_key(|player| player.rank);
    match second {
        _ if players.len() == 1 => {
            let fewest = first
                .fewest_actions
                .map(|fewest| format!("; the fewest possible is {fewest}"));
            format!(
                "{names} scored {} {when}, with {}{}.",
                first.score,
                count(first.actions, "action"),
                fewest.unwrap_or_default()
            )
        }
        _ if players
            .iter()
            .all(|player| player.status == Status::Forfeited) =>
        {
            format!("No winner: every bot forfeited, {when}.")
        }
        _ if best.len() > 1 => format!("A draw: {names} each scored {} {when}.", first.score),
        Some(second) if second.status != Status::Finished && first.status == Status::Finished => {
            format!("{names} wins {when}, as the last bot left.")
        }
        Some(second) if first.score > second.score => {
            format!(
                "{names} wins on score, {} to {}, {when}.",
                first.score, second.score
            )
        }
        _ => format!("{names} wins on the game's tie-break, {when}."),
    }
}

/// `2 timeout, 1 blocked`, or `none`.
pub fn faults(faults: &FaultCounts) -> String {
    let kinds = faults.named().into_iter().filter(|&(_, number)| number > 0);
    let kinds: Vec<String> = kinds
        .map(|(kind, number)| format!("{number} {kind}"))
        .collect();
    if kinds.is_empty() {
        "none".into()
    } else {
        kinds.join(", ")
    }
}

/// `forfeited: it crashed…`, for a bot that did not finish.
pub fn downfall(player: &Player) -> Option<String> {
    let reason = player.reason.as_ref()?;
    let verb = if player.status == Status::Forfeited {
        "forfeited"
    } else {
        "was eliminated"
    };
    Some(format!("{verb}: {}", with_subject(reason)))
}

/// The verdict, a table of the bots, and what went wrong for any of them.
pub fn describe(result: &MatchResult, timeouts: &[(u64, Fault)]) -> String {
    let seats = result.players.len();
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
    let mut order: Vec<usize> = (0..seats).collect();
    order.sort_by_key(|&seat| result.players[seat].rank);
    let mut notes = String::new();
    for seat in order {
        let player = &result.players[seat];
        let times = [
            player.time_ms.median,
            player.time_ms.p99,
            player.time_ms.max,
            player.time_ms.total,
        ];
        let who = [
            player.rank.to_string(),
            seat_letter(seat, seats).into(),
            player.name.clone(),
        ];
        let did = [player.score.to_string(), player.actions.to_string()];
        table.row(
            who.into_iter()
                .chain(did)
                .chain(times.map(|time| format!("{time:.3}")))
                .chain([faults(&player.faults)]),
        );

        let name = label(result, seat);
        notes.extend(downfall(player).map(|downfall| format!("{name} {downfall}.\n")));
        for (step, fault) in timeouts
            .iter()
            .filter(|(_, fault)| fault.seat == seat)
            .take(TIMEOUTS)
        {
            let why = fault.evidence.map_or_else(
                || printable(fault.text.as_deref().unwrap_or_default(), 200),
                |evidence| evidence.to_string(),
            );
            notes += &format!("{name} missed step {step}: {why}\n");
        }
        if player.faults.invalid_action > 0 {
            notes += &format!(
                "{name} sent lines that are no actions. On stdout, a debug print puts later answers out of step.\n"
            );
        }
        if player.faults.timeout > TIMEOUTS as u64 {
            notes += &format!(
                "{name} missed {} more; the log has them all.\n",
                player.faults.timeout - TIMEOUTS as u64
            );
        }
    }
    format!(
        "{}\n\n{table}{}{notes}",
        verdict(result),
        if notes.is_empty() { "" } else { "\n" }
    )
}

/// The last lines of a bot's stderr.
pub fn tail(stderr: &str) -> String {
    let lines: Vec<&str> = stderr.trim_end().lines().collect();
    quote(
        lines[lines.len().saturating_sub(STDERR_LINES)..]
            .iter()
            .copied(),
    )
}

/// A bot's lines, indented and safe to print.
pub fn quote<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines
        .map(|line| format!("  | {}\n", printable(line.trim_end(), 300)))
        .collect()
}

/// The end of the stderr of each bot that forfeited or made faults, or with `of_all`, of each that wrote any.
pub fn stderr_tails(played: &PlayedMatch, of_all: bool) -> String {
    let went_wrong = |player: &Player| {
        player.status == Status::Forfeited
            || FaultCounts {
                blocked: 0,
                ..player.faults
            } != FaultCounts::default()
    };
    let shown = played.result.players.iter().zip(&played.stderr).enumerate();
    let shown = shown.filter(|(_, (player, stderr))| {
        (of_all || went_wrong(player)) && !stderr.trim().is_empty()
    });
    shown
        .map(|(seat, (_, stderr))| {
            format!(
                "The end of {}'s stderr:\n{}",
                label(&played.result, seat),
                tail(stderr)
            )
        })
        .collect()
}
