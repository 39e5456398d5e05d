//! `teams`

use std::path::{Path, PathBuf};

use anyhow::Result;
use mazearena_classroom::roster;
use mazearena_league::store::{Bearer, Store};
use mazearena_text::{Columns, MAX_CONFIG_BYTES, Spreadsheet, read_text};
use serde_json::json;

use super::required_data;
use crate::exit::Ending;
use crate::output;

#[derive(clap::Args)]
#[command(after_help = "A token is shown once, and only its hash is kept.

Examples:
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
    /// Add the teams of a CSV file with the columns id and name, and print each new team's token as
    /// CSV
    Import { roster: PathBuf },
    /// Show the roster
    List,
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
    let data = required_data(args.data.as_deref())?;
    match &args.command {
        Command::Import { roster } => import(roster, data, args.json)?,
        Command::List => list(&Store::open(data)?, args.json)?,
        Command::Token { team } => {
            issue_token(&Store::open(data)?, &Bearer::Team(team.clone()), args.json)?
        }
        Command::Organiser => issue_token(&Store::create(data)?, &Bearer::Organiser, args.json)?,
        Command::Revoke { team, .. } => {
            let bearer = team.clone().map_or(Bearer::Organiser, Bearer::Team);
            Store::open(data)?.revoke_token(&bearer)?;
            output::note("The token is revoked.");
        }
    }
    Ok(Ending::Done)
}

fn import(file: &Path, data: &Path, as_json: bool) -> Result<()> {
    let teams = roster::parse(file, &read_text(file, MAX_CONFIG_BYTES)?)?;
    let members = Store::create(data)?.enrol(&teams)?;
    if as_json {
        output::print_json(&members)?;
    } else {
        let rows: Vec<_> = members
            .iter()
            .map(|team| json!({"id": team.id, "name": team.name, "token": team.token}))
            .collect();
        Spreadsheet::print(&rows)?;
    }
    if members.iter().any(|member| member.token.is_none()) {
        output::note(
            "Teams that were on the roster already keep their tokens, which can't be shown again.",
        );
    }
    Ok(())
}

fn list(store: &Store, as_json: bool) -> Result<()> {
    let teams = store.teams()?;
    if as_json {
        return Ok(output::print_json(&teams)?);
    }
    let mut table = Columns::new(["Id", "Name", "Token"]);
    for team in teams {
        let token = if team.has_token { "valid" } else { "revoked" };
        table.row([team.id, team.name, token.into()]);
    }
    Ok(output::print(table)?)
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
