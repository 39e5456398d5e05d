//! `replay --bot`

use anyhow::Result;
use mazearena_games::rules::Table;
use mazearena_games::scene::seat_letter;
use mazearena_games::{BUILT_IN, Game};
use mazearena_league::store::Store;
use mazearena_referee::bot::Entrant;
use mazearena_referee::log::{FaultKind, Replay};
use mazearena_referee::rules::Rules;
use mazearena_referee::{Departure, MatchSpec, retrace};
use mazearena_replay::summary;
use mazearena_text::{BadInput, count, printable};

use super::logged_game::GameSource;
use super::named_bots;
use crate::exit::Ending;
use crate::output;
use crate::runtime::Workbench;

#[derive(clap::Args)]
pub struct Flags {
    /// Feed the match to this bot in --seat, and stop at its first different action
    #[arg(long, group = "mode")]
    pub bot: Option<String>,
    /// Run --bot with no clock and no sandbox, for a debugger
    #[arg(long, requires = "bot")]
    debug: bool,
}

impl Flags {
    /// The log's rules, as these flags and the `changes` change them.
    fn rules(&self, game: &dyn Game, logged: &Table, changes: Table) -> Result<Rules, BadInput> {
        let mut given = Rules::without_host_rules(logged);
        if self.debug {
            given.insert("sandbox".into(), "off".into());
            given.insert("clock".into(), "wall".into());
        }
        given.extend(changes);
        Rules::read(game, &given).map_err(|error| BadInput(error.message))
    }
}

pub fn run(
    flags: &Flags,
    bot: &str,
    seat: usize,
    mut replay: Replay,
    source: &GameSource,
    store: Option<&Store>,
) -> Result<Ending> {
    let header = replay.latest().header().clone();
    let bench = Workbench::new()?;
    let (game, changes): (&dyn Game, Table) = match &header.game_hash {
        Some(hash) => {
            let found = source.find(&bench, &header, hash, store)?;
            (found.game, found.host_rules)
        }
        None => {
            let game = BUILT_IN.find_version(&header.game, header.rules_version);
            (game.map_err(BadInput)?, source.given_rules())
        }
    };
    let rules = flags.rules(game, &header.rules, changes)?;
    let checker = bench.checker(game, &rules, header.bots.len() == 1);
    let entrant = named_bots::prepare(&checker, bot)?;
    // Only the one seat is started. Every seat keeps its name, since names are part of the view.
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
        has_public_log: false,
    };
    let retraced = retrace(
        &bench.host,
        &bench.snapshots,
        &spec,
        seat,
        &replay,
        !flags.debug,
        &bench.cancellation,
    )?;
    if bench.cancellation.is_cancelled() {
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
    let letter = seat_letter(seat, seats);
    let board = replay
        .seek(step.saturating_sub(1))
        .play()
        .scene()
        .to_text(seats);
    let mut text = format!(
        "{bot} agreed with the log for {agreed}, up to step {step}. It is {letter}.\n\n{board}\n"
    );
    text += &format!(
        "Recorded: {}\n",
        what_was_recorded(&departure, &replay, seat)
    );
    text += &format!("Now:      {}\n", what_it_did(&departure));
    if !retraced.stderr.trim().is_empty() {
        text += &format!(
            "\nThe end of its stderr:\n{}",
            summary::tail(&retraced.stderr)
        );
    }
    output::print(text)?;
    Ok(Ending::CheckFailed)
}

fn what_was_recorded(departure: &Departure, replay: &Replay, seat: usize) -> String {
    if let Some(action) = &departure.recorded {
        return printable(action, 300);
    }
    let has_forfeited = replay
        .step(departure.step)
        .is_some_and(|step| step.has_forfeit(seat));
    match summary::why_out(&replay.result().players[seat]) {
        Some(forfeit) if has_forfeited => forfeit,
        _ => "started".into(),
    }
}

fn what_it_did(departure: &Departure) -> String {
    if let Some(reason) = &departure.forfeit {
        return format!("forfeited: {reason}");
    }
    let Some(action) = &departure.action else {
        return match departure.step {
            0 => "started".into(),
            _ => "no action in time".into(),
        };
    };
    let action = printable(action, 300);
    let invalid = departure
        .faults
        .iter()
        .find(|fault| fault.kind == FaultKind::InvalidAction);
    match invalid.and_then(|fault| fault.text.as_ref()) {
        Some(text) => format!("{action}, since `{text}` is no action"),
        None => action,
    }
}
