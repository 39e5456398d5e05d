//! `replay --bot`

use std::path::Path;

use anyhow::Result;
use mazearena_games::rules::Table;
use mazearena_games::scene::seat_letter;
use mazearena_referee::bot::{Entrant, Source};
use mazearena_referee::log::{FaultKind, Replay};
use mazearena_referee::rules::{Rules, parse_setting};
use mazearena_referee::{Departure, MatchSpec, retrace};
use mazearena_replay::summary;
use mazearena_text::{BadInput, count, printable};
use serde_json::Value;

use super::Ending;
use crate::{output, runtime};

/// A log may be anybody's, so it has no say in what a bot can do on this host.
const HOST_RULES: [&str; 6] = [
    "sandbox",
    "readable",
    "python",
    "memory",
    "processes",
    "disk",
];

#[derive(clap::Args)]
pub struct Flags {
    /// Feed the match to this bot in --seat, and stop at its first different action
    #[arg(long, group = "mode")]
    pub bot: Option<String>,
    /// Run --bot with no clock and no sandbox, for a debugger
    #[arg(long, requires = "bot")]
    debug: bool,
    /// Change a rule for --bot, such as python=venv
    #[arg(long, requires = "bot", value_name = "RULE=VALUE", value_parser = parse_setting)]
    set: Vec<(String, Value)>,
}

pub fn run(flags: &Flags, bot: &str, seat: usize, mut replay: Replay) -> Result<Ending> {
    let header = replay.latest().header().clone();
    let game = mazearena_games::find(&header.game).map_err(BadInput)?;
    let host = runtime::host()?;
    let cancellation = runtime::cancelled_by_signals()?;
    let mut given: Table = header
        .rules
        .into_iter()
        .filter(|(key, _)| !HOST_RULES.contains(&key.as_str()))
        .collect();
    given.extend(
        flags
            .debug
            .then(|| {
                [
                    ("sandbox".into(), "off".into()),
                    ("clock".into(), "wall".into()),
                ]
            })
            .into_iter()
            .flatten(),
    );
    given.extend(flags.set.iter().cloned());
    let rules = Rules::read(game, &given).map_err(|error| BadInput(error.message))?;

    let (snapshots, _folder) = runtime::temporary_snapshots(&host)?;
    let entrant = snapshots.add(&Source::find(bot, Path::new(""), game)?)?;
    // Only the one seat is started, and every seat keeps its name, since names are part of the view.
    let bots = header
        .bots
        .iter()
        .map(|logged| Entrant {
            name: logged.name.clone(),
            ..entrant.clone()
        })
        .collect();
    let spec = MatchSpec {
        game,
        rules,
        map: header.map,
        seed: header.seed,
        bots,
    };
    let retraced = retrace(
        &host,
        &snapshots,
        &spec,
        seat,
        &replay,
        !flags.debug,
        &cancellation,
    )?;
    if cancellation.is_cancelled() {
        return Ok(Ending::Interrupted);
    }
    let agreed = count(retraced.agreed, "step");
    let Some(departure) = retraced.departure else {
        output::print(format_args!(
            "{bot} gave the recorded action in all {agreed}.\n"
        ))?;
        return Ok(Ending::Done);
    };
    let step = departure.step;
    let seats = header.bots.len();
    let recorded = recorded(&departure, &replay, seat);
    let action = answer(&departure);
    let play = replay.seek(step.saturating_sub(1)).play();
    let board = play.scene().to_text(seats);
    let letter = seat_letter(seat, seats);
    let stderr = if retraced.stderr.trim().is_empty() {
        String::new()
    } else {
        format!(
            "\nThe end of its stderr:\n{}",
            summary::tail(&retraced.stderr)
        )
    };
    output::print(format_args!(
        "{bot} agreed with the log for {agreed}, up to step {step}. It is {letter}.\n\n{board}\nRecorded: {recorded}\nNow:      {action}\n{stderr}"
    ))?;
    Ok(Ending::CheckFailed)
}

fn recorded(departure: &Departure, replay: &Replay, seat: usize) -> String {
    let downfall = || {
        summary::downfall(&replay.result().players[seat]).filter(|_| {
            replay
                .step(departure.step)
                .is_some_and(|step| step.forfeits.iter().any(|forfeit| forfeit.seat == seat))
        })
    };
    departure
        .recorded
        .as_ref()
        .map(|action| printable(action, 300))
        .or_else(downfall)
        .unwrap_or_else(|| "started".into())
}

fn answer(
    Departure {
        step,
        action,
        faults,
        forfeit,
        ..
    }: &Departure,
) -> String {
    let invalid = faults
        .iter()
        .find(|fault| fault.kind == FaultKind::InvalidAction)
        .and_then(|fault| fault.text.as_ref());
    let said = invalid
        .map(|text| format!(", since `{text}` is no action"))
        .unwrap_or_default();
    match (forfeit, action) {
        (Some(reason), _) => format!("forfeited: {reason}"),
        (_, Some(action)) => printable(action, 300) + &said,
        _ if *step == 0 => "started".into(),
        _ => "no action in time".into(),
    }
}
