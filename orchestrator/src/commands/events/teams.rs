//! `teams`

use std::path::{Path, PathBuf};

use anyhow::Result;
use mazearena_classroom::roster;
use mazearena_league::forget::forget;
use mazearena_league::store::{Bearer, NewTeam, Store, Student};
use mazearena_text::{Columns, Spreadsheet, count};
use serde_json::json;

use super::required_data;
use crate::exit::Ending;
use crate::output;

#[derive(clap::Args)]
#[command(after_help = "A token is shown once, and only its hash is kept.

Examples:
  mazearena teams import roster.xlsx --dry-run
  mazearena teams import roster.csv --data data > tokens.csv
  mazearena teams organiser --data data")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// The data folder (required)
    #[arg(long, global = true, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add the teams of a CSV or .xlsx file, which has a row for each team or for each student, and
    /// print each new team's token as CSV
    Import {
        roster: PathBuf,
        /// Only print what the file was understood to hold
        #[arg(long)]
        dry_run: bool,
        /// The heading of the column of teams, where it can't be told
        #[arg(long, value_name = "HEADING")]
        team_column: Option<String>,
    },
    /// Show the roster
    List,
    /// Take a team off the roster. Its results and uploads are kept
    Remove { team: String },
    /// Erase a team's students, its code and its names for good. Its results are kept
    Forget {
        team: String,
        /// Replace its id too, even if that is not known to be a student's
        #[arg(long)]
        replace_id: bool,
    },
    /// Print a new token for a team, and revoke its old one
    Token { team: String },
    /// Print a new token for the organiser, and revoke the old one
    Organiser,
    /// Revoke a token
    Revoke {
        #[arg(required_unless_present = "organiser")]
        team: Option<String>,
        /// The organiser's
        #[arg(long, conflicts_with = "team")]
        organiser: bool,
    },
}

pub fn run(args: &Args) -> Result<Ending> {
    let data = || required_data(args.data.as_deref());
    match &args.command {
        Command::Import {
            roster,
            dry_run,
            team_column,
        } => {
            let data = if *dry_run { None } else { Some(data()?) };
            import(roster, team_column.as_deref(), data, args.json)?;
        }
        Command::List => list(&Store::open(data()?)?, args.json)?,
        Command::Remove { team } => {
            Store::open(data()?)?.remove_team(team)?;
            output::note(
                "The team is off the roster, and its token is revoked. To take it out of a cycle \
                 that has begun, or if it also has a folder, use `rule withdraw`.",
            );
        }
        Command::Forget { team, replace_id } => {
            forget_team(&Store::open(data()?)?, team, *replace_id, args.json)?
        }
        Command::Token { team } => issue_token(
            &Store::open(data()?)?,
            &Bearer::Team(team.clone()),
            args.json,
        )?,
        Command::Organiser => issue_token(&Store::create(data()?)?, &Bearer::Organiser, args.json)?,
        Command::Revoke { team, .. } => {
            let bearer = team.clone().map_or(Bearer::Organiser, Bearer::Team);
            Store::open(data()?)?.revoke_token(&bearer)?;
            output::note("The token is revoked.");
        }
    }
    Ok(Ending::Done)
}

/// With no `data` folder, it is a dry run.
fn import(
    file: &Path,
    team_column: Option<&str>,
    data: Option<&Path>,
    as_json: bool,
) -> Result<()> {
    let roster = roster::read(file, team_column)?;
    output::note(roster.notes.join("\n"));
    let Some(data) = data else {
        if as_json {
            output::print_json(&roster.teams)?;
        } else {
            output::print(table_of(&roster.teams))?;
        }
        output::note("This was a dry run, so nothing was imported.");
        return Ok(());
    };
    if roster.teams.iter().any(|team| !team.members.is_empty()) {
        output::note(table_of(&roster.teams));
    }
    let enrolled = Store::create(data)?.enrol(&roster.teams)?;
    if as_json {
        output::print_json(&enrolled)?;
    } else {
        let rows: Vec<_> = enrolled
            .iter()
            .map(|team| json!({"id": team.id, "name": team.name, "token": team.token}))
            .collect();
        Spreadsheet::print(&rows)?;
    }
    if enrolled.iter().any(|team| team.token.is_none()) {
        output::note(
            "Teams that were on the roster already keep their tokens, which can't be shown again.",
        );
    }
    Ok(())
}

fn table_of(teams: &[NewTeam]) -> Columns {
    let mut table = Columns::new(["Id", "Name", "Members"]);
    for team in teams {
        table.row([team.id.clone(), team.name.clone(), names_of(&team.members)]);
    }
    table
}

fn names_of(members: &[Student]) -> String {
    let names: Vec<&str> = members.iter().map(|student| &*student.name).collect();
    names.join("; ")
}

fn list(store: &Store, as_json: bool) -> Result<()> {
    let teams = store.teams()?;
    if as_json {
        return Ok(output::print_json(&teams)?);
    }
    let mut table = Columns::new(["Id", "Name", "Token", "Members"]);
    for team in teams {
        let token = if team.has_token { "valid" } else { "revoked" };
        table.row([team.id, team.name, token.into(), names_of(&team.members)]);
    }
    Ok(output::print(table)?)
}

fn forget_team(store: &Store, team: &str, replace_id: bool, as_json: bool) -> Result<()> {
    let forgotten = forget(store, team, replace_id)?;
    let removed = count(forgotten.removed_versions, "version");
    if as_json {
        output::print_json(&json!({"id": forgotten.id, "name": forgotten.name}))?;
    } else {
        output::print(format_args!(
            "Erased the team's students and {removed} of its bot. Its results are kept as {} ({}).\n",
            forgotten.name, forgotten.id
        ))?;
    }
    if forgotten.id == team {
        output::note("If its id says who it is, run this again with --replace-id.");
    }
    if forgotten.shared_versions > 0 {
        let shared = count(forgotten.shared_versions, "version");
        output::note(format_args!(
            "Kept {shared}, whose files are also another team's or a staff bot's."
        ));
    }
    output::note(
        "Only the data folder was changed. Remove the team's own folder, the platform's downloads, \
         feedback and older backups yourself.",
    );
    Ok(())
}

fn issue_token(store: &Store, bearer: &Bearer, as_json: bool) -> Result<()> {
    let token = store.issue_token(bearer)?;
    if as_json {
        output::print_json(&json!({"token": token}))?;
    } else {
        output::print(token + "\n")?;
    }
    Ok(())
}
