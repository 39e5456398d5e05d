//! `standings`, `matches` and `export`: what a data folder holds.

use std::io;
use std::io::{BufWriter, Write};

use anyhow::Result;
use mazearena_games::json::tree;
use mazearena_league::standings::{Standings, has_entered};
use mazearena_league::store::{MatchFilter, MatchSummary, Store, StoredEvent};
use mazearena_replay::summary;
use mazearena_text::{BadInput, Spreadsheet, printable};
use serde_json::{Value, json};

use super::{EventFlags, standings_text};
use crate::exit::Ending;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    event: EventFlags,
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

impl Args {
    fn open(&self) -> Result<(Store, StoredEvent)> {
        let (store, event) = self.event.open()?;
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
    let mut are_wanted = standings.standings.iter().map(|row| args.wants(&row.id));
    standings
        .cross_table
        .retain(|_| are_wanted.next() == Some(true));
    standings.standings.retain(|row| args.wants(&row.id));
    if args.json {
        output::print_json(&standings)?;
    } else {
        Spreadsheet::print(&standings.standings)?;
    }
    Ok(Ending::Done)
}

pub fn export(args: &Args) -> Result<Ending> {
    let (store, event) = args.open()?;
    let mut grades = mazearena_league::export::grades(&store, &event)?;
    grades.retain(|grade| args.wants(&grade.id));
    if args.json {
        output::print_json(&grades)?;
    } else {
        Spreadsheet::print(&grades)?;
    }
    Ok(Ending::Done)
}

/// Streams its rows, since an event may have very many.
pub fn matches(args: &MatchesArgs) -> Result<Ending> {
    let (store, event) = args.report.open()?;
    let filter = MatchFilter {
        team: args.report.team.clone(),
        with_void: args.all,
        ..MatchFilter::default()
    };
    let seats = store.most_seats(&event.id)?;
    let for_each_match = |print: &mut dyn FnMut(&MatchSummary) -> io::Result<()>| {
        store.each_match(&event.id, &filter, |summary| {
            print(&summary)?;
            anyhow::Ok(true)
        })
    };
    if args.report.csv {
        let mut sheet = Spreadsheet::new();
        for_each_match(&mut |summary| sheet.row(&spreadsheet_row(summary, seats)))?;
        sheet.finish()?;
        return Ok(Ending::Done);
    }
    let mut out = BufWriter::new(io::stdout().lock());
    if args.report.json {
        let mut separator = "";
        write!(out, "[")?;
        for_each_match(&mut |summary| {
            write!(out, "{separator}{}", serde_json::to_string(summary)?)?;
            separator = ",\n";
            Ok(())
        })?;
        writeln!(out, "]")?;
    } else {
        for_each_match(&mut |summary| writeln!(out, "{}", text_line(summary)))?;
    }
    out.flush()?;
    Ok(Ending::Done)
}

fn spreadsheet_row(listed: &MatchSummary, seats: usize) -> Value {
    let mut row = json!({
        "id": listed.id,
        "cycle": listed.cycle,
        "round": listed.round,
        "seed": listed.result.seed,
        "steps": listed.result.steps,
        "void": listed.void,
    });
    for seat in 0..seats {
        let player = tree(listed.result.players.get(seat));
        for key in ["id", "name", "rank", "score", "status"] {
            row[format!("seat{seat}_{key}")] = player[key].clone();
        }
    }
    row
}

fn text_line(listed: &MatchSummary) -> String {
    let teams: Vec<&str> = listed
        .result
        .players
        .iter()
        .map(|player| player.id.as_str())
        .collect();
    let verdict = summary::verdict(&listed.result);
    let mut line = format!("{}  {}  {verdict}", listed.id, teams.join(" v "));
    if let Some(reason) = &listed.void {
        line += &format!(" Void: {reason}.");
    }
    line
}
