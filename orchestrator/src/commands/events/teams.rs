//! `teams`

use std::path::PathBuf;

use anyhow::Result;
use mazearena_classroom::roster;
use mazearena_league::store::{Bearer, Member, Store};
use mazearena_text::{BadInput, Columns, MAX_CONFIG_BYTES, Spreadsheet, read_text};
use serde_json::json;

use crate::commands::Ending;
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
    /// Add the teams of a CSV file with the columns id and name, and print each new team's token as CSV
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
    let data = args
        .data
        .as_ref()
        .ok_or_else(|| BadInput("name the data folder with --data DIR".into()))?;
    let issue = |store: Store, bearer: Bearer| -> Result<()> {
        let token = store.issue_token(&bearer)?;
        Ok(if args.json {
            output::print_json(&json!({"token": token}))
        } else {
            output::print(token + "\n")
        }?)
    };
    match &args.command {
        Command::Import { roster: path } => {
            let teams = roster::parse(path, &read_text(path, MAX_CONFIG_BYTES)?)?;
            let members = Store::create(data)?.enrol(&teams)?;
            let row = |Member {
                           id, name, token, ..
                       }: &Member| json!({"id": id, "name": name, "token": token});
            if args.json {
                output::print_json(&members)
            } else {
                Spreadsheet::print(&members.iter().map(row).collect::<Vec<_>>())
            }?;
            if members.iter().any(|member| member.token.is_none()) {
                output::note(
                    "Teams that were on the roster already keep their tokens, which can't be shown again.",
                );
            }
        }
        Command::List if args.json => output::print_json(&Store::open(data)?.teams()?)?,
        Command::List => {
            let mut table = Columns::new(["Id", "Name", "Token"]);
            for team in Store::open(data)?.teams()? {
                table.row([
                    team.id,
                    team.name,
                    if team.has_token { "valid" } else { "revoked" }.into(),
                ]);
            }
            output::print(table)?;
        }
        Command::Token { team } => issue(Store::open(data)?, Bearer::Team(team.clone()))?,
        Command::Organiser => issue(Store::create(data)?, Bearer::Organiser)?,
        Command::Revoke { team, .. } => {
            Store::open(data)?
                .revoke_token(&team.clone().map_or(Bearer::Organiser, Bearer::Team))?;
            output::note("The token is revoked.");
        }
    }
    Ok(Ending::Done)
}
