//! `rehearse`

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use indicatif::HumanDuration;
use mazearena_games::json::tree;
use mazearena_league::event::Event;
use mazearena_league::rehearsal::{Rehearsal, RehearsalData, RehearsedBot, rehearse};
use mazearena_league::store::Store;
use mazearena_replay::summary;
use mazearena_sandbox::{Host, MissingProtection, SandboxPolicy};
use mazearena_text::{Columns, count};
use serde_json::{Value, json};

use crate::commands::check::describe_finding;
use crate::exit::Ending;
use crate::output;
use crate::runtime::Workbench;

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 1 if a bot fails its check or forfeits its trial.\n\nExample:\n  mazearena rehearse final.toml --data data"
)]
pub struct Args {
    /// The event file
    #[arg(value_name = "EVENT.toml")]
    event: PathBuf,
    /// A data folder, whose uploaded bots and substitutes are then tried too. No result is stored
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

fn ms(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

pub fn run(args: &Args) -> Result<Ending> {
    let event = super::load_event(&args.event)?;
    let bench = Workbench::new()?;
    let store = args.data.as_deref().map(Store::open).transpose()?;
    let stored_snapshots = store
        .as_ref()
        .map(|store| store.snapshots_built_in(&bench.builds));
    let data = store
        .as_ref()
        .zip(stored_snapshots.as_ref())
        .map(|(store, snapshots)| RehearsalData { store, snapshots });
    if data.is_none() && event.uploads.is_some() {
        output::note("This event takes uploads. To try those too, give its folder with --data.");
    }

    let missing = missing_protections(&bench.host, &event)?;
    let rehearsal = rehearse(
        &event,
        data,
        &bench.host,
        &bench.snapshots,
        &bench.cancellation,
    );
    if bench.cancellation.is_cancelled() {
        return Ok(Ending::Interrupted);
    }
    // What is missing may be why it failed.
    let rehearsal = rehearsal.inspect_err(|_| output::note(describe_missing(&missing)))?;
    if args.json {
        output::print_json(&as_json(&rehearsal, &missing))?;
    } else {
        output::print(describe(&event, &rehearsal, &missing))?;
    }
    if !rehearsal.trials.iter().all(RehearsedBot::has_passed) {
        return Ok(Ending::CheckFailed);
    }
    Ok(Ending::Done)
}

fn missing_protections(host: &Host, event: &Event) -> Result<Vec<MissingProtection>> {
    let (_, rules) = event.terms.rules()?;
    if rules.sandbox != SandboxPolicy::Off {
        return Ok(host.missing_protections()?);
    }
    Ok(vec![MissingProtection {
        name: "sandbox",
        effect: "Bots can do anything that you can",
        remedy: "take `sandbox = \"off\"` out of the event file".into(),
    }])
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

fn bot_as_json(trial: &RehearsedBot) -> Value {
    let mut bot = tree(&trial.played.result.players[0]);
    bot["passed"] = trial.has_passed().into();
    bot["check"] = tree(&trial.report);
    bot
}

fn as_json(rehearsal: &Rehearsal, missing: &[MissingProtection]) -> Value {
    let bots: Vec<_> = rehearsal.trials.iter().map(bot_as_json).collect();
    let [median, p99, max] = rehearsal.timing.jitter.map(ms);
    let stalls = rehearsal.timing.stalls.map(|stalls| {
        json!({
            "watched_ms": ms(stalls.time),
            "stalled_ms": ms(stalls.stalled),
            "longest_ms": ms(stalls.longest_stall),
        })
    });
    json!({
        "bots": bots,
        "protections": protections(rehearsal),
        "missing_protections": missing,
        "jitter_ms": {"median": median, "p99": p99, "max": max},
        "stalls": stalls,
        "safe_move_time_ms": ms(rehearsal.safe_move_time),
        "matches": rehearsal.matches,
        "estimate_seconds": ms(rehearsal.estimate) / 1000.0,
    })
}

fn describe(event: &Event, rehearsal: &Rehearsal, missing: &[MissingProtection]) -> String {
    let mut text = describe_bots(&rehearsal.trials);
    let mut protections = protections(rehearsal).join(", ");
    if protections.is_empty() {
        protections = "none in use".into();
    }
    text += &format!("\nProtections: {protections}.\n");
    text += &describe_missing(missing);
    text += &describe_timing(rehearsal);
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

fn describe_timing(rehearsal: &Rehearsal) -> String {
    let [median, p99, max] = rehearsal.timing.jitter.map(ms);
    let mut text = format!(
        "Jitter: a 1 ms sleep overran by {median:.2} ms at the median, {p99:.2} ms at p99 and {max:.2} ms at most.\n"
    );
    if let Some(stalls) = rehearsal.timing.stalls {
        text += &format!(
            "Stalls: in {:.0} s with {} busy, each stood still for about {:.1} ms in all. The longest stall was {:.1} ms.\n",
            stalls.time.as_secs_f64(),
            count(stalls.cores as u64, "core"),
            ms(stalls.stalled),
            ms(stalls.longest_stall)
        );
    }
    let safe = ms(rehearsal.safe_move_time);
    let own = ms(rehearsal.move_time);
    text += &format!(
        "Clock: the shortest safe move_time on this host is {safe}ms. The event's is {own}ms"
    );
    if own < safe {
        text += ", so a stall could decide a move. Raise it, or use a steadier host";
    }
    text + ".\n"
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
        let state = if trial.has_passed() { "ok" } else { "FAILED" };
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
        if trial.has_forfeited()
            && let Some(forfeit) = summary::why_out(player)
        {
            notes += &format!(
                "\n{} {forfeit}.\n{}",
                player.id,
                summary::tail(&trial.played.stderr[0])
            );
        }
        for finding in trial.report.iter().flat_map(|report| &report.findings) {
            notes += &format!("\n{}: {}", player.id, describe_finding(finding));
        }
        let failed_report = trial.report.iter().filter(|report| !report.passed);
        for inferred in failed_report.filter_map(|report| report.inferred.as_ref()) {
            notes.extend(
                inferred
                    .tried
                    .iter()
                    .map(|tried| format!("tried: {tried}\n")),
            );
        }
    }
    format!("{table}{notes}")
}

fn describe_missing(missing: &[MissingProtection]) -> String {
    let mut text = String::new();
    for MissingProtection {
        name,
        effect,
        remedy,
    } in missing
    {
        text += &format!("Missing: {name}. {effect}.\n  To turn it on: {remedy}\n");
    }
    text
}
