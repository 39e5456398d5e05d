//! `adopt`

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use mazearena_classroom::adopt::{AdoptedTeam, Adopter, Adoption, Deadline, Status};
use mazearena_classroom::roster;
use mazearena_replay::summary;
use mazearena_text::{Columns, count, printable};

use super::rule_flags::GameFlags;
use crate::exit::Ending;
use crate::output;
use crate::progress::ProgressBar;
use crate::runtime::Workbench;

/// How many unused files are named, and how many of those from one folder.
const MAX_UNUSED: usize = 40;
const MAX_UNUSED_IN_FOLDER: usize = 3;
const MAX_LINE: usize = 600;

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 0 once it has been through every team, even if some fail.

Examples:
  mazearena adopt submissions.zip --into teams --roster roster.csv
  mazearena adopt clones --into teams --game castle --deadline 2027-04-09T18:00"
)]
pub struct Args {
    /// A folder of submissions, or the zip that Canvas, Moodle, Blackboard or Gradescope gives
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Where to write a folder for each team
    #[arg(long, value_name = "FOLDER")]
    into: PathBuf,
    /// A CSV or .xlsx file that says which students are in which team
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The heading of the roster's column of teams, where it can't be told
    #[arg(long, value_name = "HEADING", requires = "roster")]
    team_column: Option<String>,
    /// What was handed in after this is late; a date alone includes that whole day
    #[arg(long, value_name = "DATE", value_parser = Deadline::parse)]
    deadline: Option<Deadline>,
    #[command(flatten)]
    flags: GameFlags,
    /// Try each bot alone, as in a time-trial
    #[arg(long)]
    solo: bool,
    /// Try the teams that failed again, as after you have installed a compiler
    #[arg(long)]
    retry: bool,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Ending> {
    let bench = Workbench::new()?;
    let (game, rules) = args.flags.rules(&bench)?;
    let mut teams = Vec::new();
    if let Some(file) = &args.roster {
        let roster = roster::read(file, args.team_column.as_deref())?;
        output::note(roster.notes.join("\n"));
        teams = roster.teams;
    }
    let deadline = args.deadline.clone().unwrap_or_else(Deadline::none);
    let adopter = Adopter {
        checker: bench.checker(game, &rules, args.solo),
        into: &args.into,
        roster: &teams,
        deadline: &deadline,
        retries: args.retry,
    };
    let mut bar = ProgressBar::new("teams");
    let adoption = adopter.adopt(&args.sources, |done, total| {
        bar.show(done as u64, total as u64, "");
    });
    drop(bar);
    if bench.cancellation.is_cancelled() {
        output::note("Interrupted. Run it again to go on from here.");
        return Ok(Ending::Interrupted);
    }
    let adoption = adoption?;
    if args.json {
        output::print_json(&adoption)?;
    } else {
        output::print(describe(&adoption, &deadline))?;
    }
    output::note(tally(&adoption));
    Ok(Ending::Done)
}

fn describe(adoption: &Adoption, deadline: &Deadline) -> String {
    let mut table = Columns::new(["Team", "Status", "Handed in", "Bot"]);
    let mut notes = String::new();
    for team in &adoption.teams {
        let status = match team.status {
            Status::Plays => "plays",
            Status::Fails => "FAILS",
            Status::Missing => "missing",
        };
        let program = team.program.clone().unwrap_or_default();
        table.row([
            team.id.clone(),
            status.into(),
            when(team, deadline),
            program,
        ]);
        if !team.notes.is_empty() {
            notes += &format!("\n{}:\n", team.id);
            notes.extend(team.notes.iter().map(|note| describe_note(note)));
        }
    }
    format!("{table}{notes}{}", describe_unused(&adoption.unused))
}

fn when(team: &AdoptedTeam, deadline: &Deadline) -> String {
    let time = team.handed_in.map(|at| deadline.zone.to_datetime(at));
    let time = time.map(|time| time.strftime("%Y-%m-%d %H:%M").to_string());
    let late = team.late.then(|| "LATE".to_owned());
    time.into_iter().chain(late).collect::<Vec<_>>().join(" ")
}

/// A note of several lines is a bot's own output.
fn describe_note(note: &str) -> String {
    if note.contains('\n') {
        summary::quote(note.lines())
    } else {
        format!("  {}\n", printable(note, MAX_LINE))
    }
}

fn describe_unused(unused: &[String]) -> String {
    if unused.is_empty() {
        return String::new();
    }
    let mut by_folder: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
    for name in unused {
        let folder = name
            .split_once('/')
            .map_or(name.as_str(), |(folder, _)| folder);
        by_folder.entry(folder).or_default().push(name);
    }
    let from_each = by_folder
        .values()
        .flat_map(|names| names.iter().take(MAX_UNUSED_IN_FOLDER));
    let shown: Vec<String> = from_each
        .take(MAX_UNUSED)
        .map(|name| format!("  {}\n", printable(name, MAX_LINE)))
        .collect();
    let mut text = format!("\nNot used:\n{}", shown.concat());
    if shown.len() < unused.len() {
        text += &format!(
            "  and {} more, which --json lists\n",
            unused.len() - shown.len()
        );
    }
    text
}

fn tally(adoption: &Adoption) -> String {
    let teams = &adoption.teams;
    let with = |status| teams.iter().filter(|team| team.status == status).count();
    format!(
        "{}: {} playing, {} failing, {} missing, {} late. {} changed.",
        count(teams.len(), "team"),
        with(Status::Plays),
        with(Status::Fails),
        with(Status::Missing),
        teams.iter().filter(|team| team.late).count(),
        count(teams.iter().filter(|team| team.changed).count(), "folder"),
    )
}
