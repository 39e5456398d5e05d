//! `rehearse`

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use indicatif::HumanDuration;
use mazearena_games::json::tree;
use mazearena_league::event::Event;
use mazearena_league::rehearsal::{Rehearsal, Trial, rehearse};
use mazearena_referee::log::Status;
use mazearena_replay::summary;
use mazearena_text::{Columns, count};
use serde_json::json;

use crate::commands::Ending;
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

fn has_failed(trial: &Trial) -> bool {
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
    let protections: BTreeSet<&str> = rehearsal
        .trials
        .iter()
        .flat_map(|trial| &trial.played.bots[0].protections)
        .map(String::as_str)
        .collect();
    if args.json {
        let [median, p99, max] = rehearsal.jitter.map(ms);
        output::print_json(&json!({
            "bots": rehearsal.trials.iter().map(|trial| &trial.played.result.players[0]).collect::<Vec<_>>(),
            "protections": protections,
            "jitter_ms": {"median": median, "p99": p99, "max": max},
            "matches": rehearsal.matches,
            "estimate_seconds": ms(rehearsal.estimate) / 1000.0,
        }))?;
    } else {
        output::print(describe(
            &event,
            &rehearsal,
            &Vec::from_iter(protections).join(", "),
        ))?;
    }
    Ok(if rehearsal.trials.iter().any(has_failed) {
        Ending::CheckFailed
    } else {
        Ending::Done
    })
}

fn describe(event: &Event, rehearsal: &Rehearsal, protections: &str) -> String {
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
    for trial in &rehearsal.trials {
        let player = &trial.played.result.players[0];
        let clock = tree(trial.played.bots[0].clock);
        let who = [
            player.id.as_str(),
            if has_failed(trial) { "FAILED" } else { "ok" },
            clock.as_str().unwrap_or_default(),
        ];
        let times = [
            ms(trial.overhead),
            player.time_ms.median,
            player.time_ms.max,
        ]
        .map(|time| format!("{time:.1}"));
        table.row(
            who.map(String::from)
                .into_iter()
                .chain(times)
                .chain([summary::faults(&player.faults)]),
        );
        if let Some(downfall) = summary::downfall(player).filter(|_| has_failed(trial)) {
            notes += &format!(
                "\n{} {downfall}.\n{}",
                player.id,
                summary::tail(&trial.played.stderr[0])
            );
        }
    }
    let [median, p99, max] = rehearsal.jitter.map(ms);
    let protections = if protections.is_empty() {
        "none in use"
    } else {
        protections
    };
    let matches = count(rehearsal.matches, "match");
    let estimate = HumanDuration(rehearsal.estimate.max(Duration::from_secs(1)));
    let mut text = format!("{table}{notes}\nProtections: {protections}.\n");
    text += &format!(
        "Jitter: a 1 ms sleep overran by {median:.2} ms at the median, {p99:.2} ms at p99 and {max:.2} ms at most.\n"
    );
    text += &format!(
        "Estimate: {matches}, {} at once, will take about {estimate}.\n",
        rehearsal.parallel
    );
    if let Some(schedule) = &event.schedule {
        let next = schedule.next_after(jiff::Timestamp::now());
        text += &next.map_or("The schedule has ended.\n".into(), |next| {
            format!("The next cycle fires {}.\n", schedule.show(next))
        });
    }
    text
}
