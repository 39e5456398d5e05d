//! `check`

use std::convert::identity;
use std::path::Path;

use anyhow::Result;
use mazearena_kit::check::{Finding, Inferred, Report, Severity};
use mazearena_referee::bot::Source;
use mazearena_replay::summary;
use mazearena_text::{Columns, count};

use super::named_bots::refuse_if_broken;
use super::rule_flags::GameFlags;
use crate::exit::Ending;
use crate::output;
use crate::runtime::Workbench;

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
    let bench = Workbench::new()?;
    let (game, rules) = args.flags.rules(&bench)?;
    let bot = bench
        .snapshots
        .add(&Source::find(&args.bot, Path::new(""), game)?)?;
    let checker = bench.checker(game, &rules, args.solo);
    let diagnosis = match checker.diagnose(&bot, &identity) {
        Err(_) if bench.cancellation.is_cancelled() => return Ok(Ending::Interrupted),
        diagnosis => diagnosis?,
    };
    refuse_if_broken(&diagnosis.bot, &args.bot)?;
    let report = diagnosis.report;
    if args.json {
        output::print_json(&report)?;
    } else {
        output::print(describe(&bot.name, &report))?;
    }
    if report.passed {
        Ok(Ending::Done)
    } else {
        Ok(Ending::CheckFailed)
    }
}

pub fn describe(name: &str, report: &Report) -> String {
    let mut text = String::new();
    if let Some(inferred) = &report.inferred {
        text += &format!("{}\n", describe_inferred(inferred));
    }
    if !report.trials.is_empty() {
        text += &format!("{}\n", table_of_matches(report));
    }
    for finding in &report.findings {
        text += &format!("{}\n", describe_finding(finding));
    }
    let verdict = verdict(report.passed, report.findings.len());
    format!("{text}{name} {verdict}.\n")
}

/// Completes a sentence that begins with what was checked.
pub fn verdict(has_passed: bool, findings: usize) -> String {
    match findings {
        _ if !has_passed => "fails the check".into(),
        0 => "passes the check".into(),
        warnings => format!("passes the check, with {}", count(warnings, "warning")),
    }
}

fn describe_inferred(inferred: &Inferred) -> String {
    let lines = summary::quote(inferred.manifest.lines());
    format!("It has no bot.toml, so it was run as this one would run it:\n{lines}")
}

pub fn describe_finding(finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    };
    let detail = summary::quote(finding.detail.as_deref().unwrap_or_default().lines());
    format!(
        "{level}: {}\nhelp: {}\n{detail}",
        finding.problem, finding.advice
    )
}

fn table_of_matches(report: &Report) -> Columns {
    let mut table = Columns::new(["Tried in", ">Actions", ">Score", ">Median ms", ""]);
    for trial in &report.trials {
        let end = if trial.finished { "" } else { "forfeited" };
        table.row([
            trial.name.clone(),
            trial.actions.to_string(),
            trial.score.to_string(),
            format!("{:.2}", trial.median_ms),
            end.into(),
        ]);
    }
    table
}
