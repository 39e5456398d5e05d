//! `rehearse`

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use indicatif::HumanDuration;
use mazearena_games::json::tree;
use mazearena_league::event::Event;
use mazearena_league::rehearsal::{Rehearsal, RehearsedBot, rehearse};
use mazearena_referee::log::Status;
use mazearena_replay::summary;
use mazearena_text::{Columns, count};
use serde_json::{Value, json};

use crate::exit::Ending;
use crate::{output, runtime};

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 1 if a bot forfeits its trial.\n\nExample:\n  mazearena rehearse final.toml"
)]
pub struct Args {
    /// The event file
    #[arg(value_name = "EVENT.toml")]
    event: PathBuf,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

fn ms(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn has_failed(trial: &RehearsedBot) -> bool {
    trial.played.result.players[0].status == Status::Forfeited
}

pub fn run(args: &Args) -> Result<Ending> {
    let event = Event::load(&args.event)?;
    let host = runtime::host()?;
    let cancellation = runtime::cancelled_by_signals()?;
    let (snapshots, _folder) = runtime::temporary_snapshots(&host)?;
    let rehearsal = rehearse(&event, &host, &snapshots, &cancellation);
    if cancellation.is_cancelled() {
        return Ok(Ending::Interrupted);
    }
    let rehearsal = rehearsal?;
    if args.json {
        output::print_json(&as_json(&rehearsal))?;
    } else {
        output::print(describe(&event, &rehearsal))?;
    }
    if rehearsal.trials.iter().any(has_failed) {
        return Ok(Ending::CheckFailed);
    }
    Ok(Ending::Done)
}

/// Every protection that any bot had, in order of name.
fn protections(rehearsal: &Rehearsal) -> Vec<&str> {
    let all: BTreeSet<&str> = rehearsal
        .trials
        .iter()
        .flat_map(|trial| &trial.played.bots[0].protections)
        .map(String::as_str)
        .collect();
    all.into_iter().collect()
}

fn as_json(rehearsal: &Rehearsal) -> Value {
    let bots: Vec<_> = rehearsal
        .trials
        .iter()
        .map(|trial| &trial.played.result.players[0])
        .collect();
    let [median, p99, max] = rehearsal.jitter.map(ms);
    json!({
        "bots": bots,
        "protections": protections(rehearsal),
        "jitter_ms": {"median": median, "p99": p99, "max": max},
        "matches": rehearsal.matches,
        "estimate_seconds": ms(rehearsal.estimate) / 1000.0,
    })
}

fn describe(event: &Event, rehearsal: &Rehearsal) -> String {
    let mut text = describe_bots(&rehearsal.trials);
    let mut protections = protections(rehearsal).join(", ");
    if protections.is_empty() {
        protections = "none in use".into();
    }
    text += &format!("\nProtections: {protections}.\n");
    let [median, p99, max] = rehearsal.jitter.map(ms);
    text += &format!(
        "Jitter: a 1 ms sleep overran by {median:.2} ms at the median, {p99:.2} ms at p99 and {max:.2} ms at most.\n"
    );
    let matches = count(rehearsal.matches, "match");
    let estimate = HumanDuration(rehearsal.estimate.max(Duration::from_secs(1)));
    text += &format!(
        "Estimate: {matches}, {} at once, will take about {estimate}.\n",
        rehearsal.parallel
    );
    if let Some(schedule) = &event.schedule {
        match schedule.next_after(jiff::Timestamp::now()) {
            Some(next) => text += &format!("The next cycle fires {}.\n", schedule.show(next)),
            None => text += "The schedule has ended.\n",
        }
    }
    text
}

/// A table of the bots, and why any of them failed.
fn describe_bots(trials: &[RehearsedBot]) -> String {
    let mut table = Columns::new([
        "Team",
        "Trial",
        "Clock",
        ">Start-up ms",
        ">Median ms",
        ">Max ms",
        "Faults",
    ]);
    let mut notes = String::new();
    for trial in trials {
        let player = &trial.played.result.players[0];
        let state = if has_failed(trial) { "FAILED" } else { "ok" };
        let clock = tree(trial.played.bots[0].clock);
        table.row([
            player.id.clone(),
            state.into(),
            clock.as_str().unwrap_or_default().into(),
            format!("{:.1}", ms(trial.overhead)),
            format!("{:.1}", player.time_ms.median),
            format!("{:.1}", player.time_ms.max),
            summary::faults(&player.faults),
        ]);
        if has_failed(trial)
            && let Some(forfeit) = summary::why_out(player)
        {
            notes += &format!(
                "\n{} {forfeit}.\n{}",
                player.id,
                summary::tail(&trial.played.stderr[0])
            );
        }
    }
    format!("{table}{notes}")
}
