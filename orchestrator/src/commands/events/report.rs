//! `standings`, `matches`, `export` and `verify`: what a data folder holds.

use std::io;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use mazearena_games::json::tree;
use mazearena_league::standings::{Standings, has_entered};
use mazearena_league::store::{Filter, Store, StoredEvent};
use mazearena_replay::summary;
use mazearena_text::{BadInput, Spreadsheet, count, printable};
use serde_json::json;

use super::{Place, standings_text};
use crate::commands::Ending;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// Only this team
    #[arg(long, value_name = "ID")]
    team: Option<String>,
    /// Print JSON
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print CSV
    #[arg(long)]
    csv: bool,
}

#[derive(clap::Args)]
pub struct MatchesArgs {
    #[command(flatten)]
    report: Args,
    /// Also list void matches
    #[arg(long)]
    all: bool,
}

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// The data folder
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
}

impl Args {
    fn open(&self) -> Result<(Store, StoredEvent)> {
        let (store, event) = self.place.open()?;
        match &self.team {
            Some(team) if !has_entered(&store, &event.id, team)? => Err(BadInput(format!(
                "{} has no team `{}`",
                event.id,
                printable(team, 100)
            ))
            .into()),
            _ => Ok((store, event)),
        }
    }

    fn wants(&self, id: &str) -> bool {
        self.team.as_ref().is_none_or(|team| team == id)
    }
}

pub fn standings(args: &Args) -> Result<Ending> {
    let (store, event) = args.open()?;
    let mut standings = Standings::of(&store, &event)?;
    if !args.json && !args.csv {
        output::print(standings_text::describe(&standings, args.team.as_deref()))?;
        return Ok(Ending::Done);
    }
    let rows = std::mem::take(&mut standings.standings)
        .into_iter()
        .zip(std::mem::take(&mut standings.cross_table));
    (standings.standings, standings.cross_table) =
        rows.filter(|(row, _)| args.wants(&row.id)).unzip();
    if args.json {
        output::print_json(&standings)?
    } else {
        Spreadsheet::print(&standings.standings)?
    }
    Ok(Ending::Done)
}

pub fn export(args: &Args) -> Result<Ending> {
    let (store, event) = args.open()?;
    let mut grades = mazearena_league::export::grades(&store, &event)?;
    grades.retain(|grade| args.wants(&grade.id));
    if args.json {
        output::print_json(&grades)?
    } else {
        Spreadsheet::print(&grades)?
    }
    Ok(Ending::Done)
}

/// Streams its rows, since an event may have very many.
pub fn matches(MatchesArgs { report: args, all }: &MatchesArgs) -> Result<Ending> {
    let (store, event) = args.open()?;
    let filter = Filter {
        team: args.team.clone(),
        with_void: *all,
        ..Filter::default()
    };
    if args.csv {
        let mut sheet = Spreadsheet::new();
        store.each_match(&event.id, &filter, |listed| {
            let result = &listed.result;
            let mut row = json!({"id": listed.id, "cycle": listed.cycle, "round": listed.round});
            row["seed"] = result.seed.into();
            row["steps"] = result.steps.into();
            row["void"] = tree(&listed.void);
            for seat in 0..2 {
                let player = tree(result.players.get(seat));
                ["id", "name", "rank", "score", "status"]
                    .into_iter()
                    .for_each(|key| row[format!("seat{seat}_{key}")] = player[key].clone());
            }
            Ok::<_, anyhow::Error>(sheet.row(&row).map(|()| true)?)
        })?;
        sheet.finish()?;
        return Ok(Ending::Done);
    }
    let mut out = BufWriter::new(io::stdout().lock());
    let mut separator = "";
    out.write_all(if args.json { b"[" } else { b"" })?;
    store.each_match(&event.id, &filter, |listed| {
        if args.json {
            write!(
                out,
                "{}{}",
                std::mem::replace(&mut separator, ",\n"),
                serde_json::to_string(&listed)?
            )?;
        } else {
            let players: Vec<&str> = listed
                .result
                .players
                .iter()
                .map(|player| player.id.as_str())
                .collect();
            let void = listed
                .void
                .map(|reason| format!(" Void: {reason}."))
                .unwrap_or_default();
            writeln!(
                out,
                "{}  {}  {}{void}",
                listed.id,
                players.join(" v "),
                summary::verdict(&listed.result)
            )?;
        }
        Ok::<_, anyhow::Error>(true)
    })?;
    out.write_all(if args.json { b"]\n" } else { b"" })
        .and_then(|()| out.flush())?;
    Ok(Ending::Done)
}

pub fn verify(args: &VerifyArgs) -> Result<Ending> {
    let store = Store::open(&args.data)?;
    if let Some(damage) = store.damage()? {
        output::print(format_args!("The database is damaged: {damage}\n"))?;
        return Ok(Ending::CheckFailed);
    }
    let mut checked = 0u64;
    let mut failed = 0u64;
    for event in store.events()? {
        store.each_match(
            &event.id,
            &Filter {
                with_void: true,
                ..Filter::default()
            },
            |listed| {
                checked += 1;
                if let Some(departure) = store.stored(&listed.id.parse()?)?.departure() {
                    failed += 1;
                    output::print(format_args!("{departure}\n"))?;
                }
                Ok::<_, anyhow::Error>(true)
            },
        )?;
    }
    let checked = count(checked, "match");
    output::print(if failed == 0 {
        format!("Verified {checked}.\n")
    } else {
        format!("{failed} of {checked} failed.\n")
    })?;
    Ok(if failed == 0 {
        Ending::Done
    } else {
        Ending::CheckFailed
    })
}
