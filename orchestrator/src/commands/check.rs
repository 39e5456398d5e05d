//! `check`

use std::path::Path;

use anyhow::Result;
use mazearena_kit::check::{Report, Severity, check};
use mazearena_referee::bot::Source;
use mazearena_replay::summary;
use mazearena_text::{Columns, count};

use super::Ending;
use super::rule_flags::GameFlags;
use crate::{output, runtime};

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 1 if it finds an error, and 0 if it finds only warnings.

Examples:
  mazearena check my-bot
  mazearena check my-robot --game brains --move-time 100ms"
)]
pub struct Args {
    /// A folder, a .py file, a shared library or an http:// URL
    bot: String,
    #[command(flatten)]
    flags: GameFlags,
    /// Try it alone, as in a time-trial
    #[arg(long)]
    solo: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Ending> {
    let (game, rules) = args.flags.rules()?;
    let host = runtime::host()?;
    let cancellation = runtime::cancelled_by_signals()?;
    let (snapshots, _folder) = runtime::temporary_snapshots(&host)?;
    let bot = snapshots.add(&Source::find(&args.bot, Path::new(""), game)?)?;
    let report = match check(
        &host,
        &snapshots,
        game,
        &rules,
        &bot,
        args.solo,
        &cancellation,
    ) {
        Err(_) if cancellation.is_cancelled() => return Ok(Ending::Interrupted),
        report => report?,
    };
    if args.json {
        output::print_json(&report)
    } else {
        output::print(describe(&bot.name, &report))
    }?;
    Ok(if report.passed {
        Ending::Done
    } else {
        Ending::CheckFailed
    })
}

fn describe(name: &str, report: &Report) -> String {
    let mut table = Columns::new(["Tried in", ">Actions", ">Score", ">Median ms", ""]);
    for trial in &report.trials {
        let median = format!("{:.2}", trial.median_ms);
        let end = if trial.finished { "" } else { "forfeited" };
        table.row([
            trial.name.clone(),
            trial.actions.to_string(),
            trial.score.to_string(),
            median,
            end.into(),
        ]);
    }
    let mut text = if report.trials.is_empty() {
        String::new()
    } else {
        format!("{table}\n")
    };
    for finding in &report.findings {
        let level = if finding.severity == Severity::Error {
            "error"
        } else {
            "warning"
        };
        let detail = summary::quote(finding.detail.iter().flat_map(|detail| detail.lines()));
        text += &format!(
            "{level}: {}\nhelp: {}\n{detail}\n",
            finding.problem, finding.advice
        );
    }
    text + &match (report.passed, report.findings.len()) {
        (false, _) => format!("{name} fails the check.\n"),
        (true, 0) => format!("{name} passes the check.\n"),
        (true, warnings) => format!(
            "{name} passes the check, with {}.\n",
            count(warnings, "warning")
        ),
    }
}
