//! `rule`

use std::path::PathBuf;

use anyhow::Result;
use mazearena_games::json::tree;
use mazearena_league::format::TeamStatus;
use mazearena_league::ruling::{MarksRuling, Ruling, preview, rule};
use mazearena_league::store::{HistoryAction, Store};
use mazearena_text::Columns;

use super::required_data;
use crate::exit::Ending;
use crate::output;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazearena rule replay cup-c1-r2-p1-m3 --data data --reason \"the projector's laptop slept\"
  mazearena rule disqualify \"Ada and Co\" --data data --dry-run
  mazearena rule substitute team-3 fixed/team-3 --data data --reason \"wrong file handed in\"
  mazearena rule extend team-3 2027-04-12 --data data --reason \"doctor's note\"")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// The data folder (required)
    #[arg(long, global = true, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The event's id; needed only if the folder has several
    #[arg(long, global = true, value_name = "ID")]
    event: Option<String>,
    /// Why; it is kept with the ruling, and required except to release, start or publish
    #[arg(long, global = true, value_name = "TEXT")]
    reason: Option<String>,
    /// Say what the ruling would do, and change nothing
    #[arg(long, global = true)]
    dry_run: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make a match not count
    Void { r#match: String },
    /// Void a match, and play it again on the same seed
    Replay { r#match: String },
    /// Take back a void or a replay, so that the match counts again
    Unvoid { r#match: String },
    /// Take a team out; its results stand
    Withdraw { team: String },
    /// Take a team out, and strike its results
    Disqualify { team: String },
    /// Undo a withdrawal or a disqualification
    Reinstate { team: String },
    /// Give a team another bot, or upload:ID, from the next round
    Substitute { team: String, bot: String },
    /// Let the next held round be played
    Release,
    /// Play a new cycle at once
    Start,
    /// Give a team its own deadline, such as 2027-04-12 or 2027-04-12T18:00, in the event's time
    /// zone
    Extend { team: String, date: String },
    /// Add marks to a team's, or take some off with a number such as -5
    Adjust {
        team: String,
        #[arg(allow_negative_numbers = true)]
        marks: f64,
    },
    /// Have the next `grade` play a team's matches afresh, on the same seeds
    Regrade { team: String },
    /// Let each team see its own marks on the site
    Publish,
    /// Show every ruling, change of rules and skipped firing
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

pub fn run(args: &Args) -> Result<Ending> {
    let store = Store::open(required_data(args.data.as_deref())?)?;
    let ruling = match &args.command {
        Command::Void { r#match } => Ruling::Void(r#match.parse()?),
        Command::Replay { r#match } => Ruling::Replay(r#match.parse()?),
        Command::Unvoid { r#match } => Ruling::Unvoid(r#match.parse()?),
        Command::Withdraw { team } => Ruling::SetStatus(team.clone(), TeamStatus::Withdrawn),
        Command::Disqualify { team } => Ruling::SetStatus(team.clone(), TeamStatus::Disqualified),
        Command::Reinstate { team } => Ruling::SetStatus(team.clone(), TeamStatus::Active),
        Command::Substitute { team, bot } => Ruling::Substitute {
            team: team.clone(),
            bot: bot.clone(),
        },
        Command::Release => Ruling::Release,
        Command::Start => Ruling::Start,
        Command::Extend { team, date } => Ruling::Marks(MarksRuling::Extend {
            team: team.clone(),
            until: date.clone(),
        }),
        Command::Adjust { team, marks } => Ruling::Marks(MarksRuling::Adjust {
            team: team.clone(),
            marks: *marks,
        }),
        Command::Regrade { team } => Ruling::Marks(MarksRuling::Regrade { team: team.clone() }),
        Command::Publish => Ruling::Marks(MarksRuling::Publish),
        Command::List { json } => return list(&store, args.event.as_deref(), *json),
    };
    let event = match ruling.match_id() {
        Some(id) => store.event(Some(&id.event))?,
        None => store.event(args.event.as_deref())?,
    };
    let outcome = if args.dry_run {
        preview(&store, &event, &ruling)?
    } else {
        let reason = args.reason.as_deref().unwrap_or_default();
        rule(&store, &event, &ruling, reason, None)?
    };
    output::print(format_args!("{outcome}\n"))?;
    if args.dry_run {
        output::note("This was a dry run, and nothing has changed.");
    }
    Ok(Ending::Done)
}

fn list(store: &Store, event: Option<&str>, as_json: bool) -> Result<Ending> {
    let history = store.history(&store.event(event)?.id)?;
    if as_json {
        output::print_json(&history)?;
        return Ok(Ending::Done);
    }
    let mut table = Columns::new(["When", ">Cycle", "What", "Reason"]);
    for entry in history {
        table.row([
            entry.at.to_string(),
            entry.cycle.to_string(),
            describe(&entry.act),
            entry.reason,
        ]);
    }
    output::print(table)?;
    Ok(Ending::Done)
}

/// The act's name as JSON has it, and what it was about.
fn describe(act: &HistoryAction) -> String {
    let fields = tree(act);
    let words: Vec<&str> = ["act", "match", "team", "until"]
        .iter()
        .filter_map(|key| fields[key].as_str())
        .collect();
    let mut text = words.join(" ");
    for key in ["round", "upload"] {
        if let Some(number) = fields.get(key) {
            text += &format!(" {key} {number}");
        }
    }
    if let HistoryAction::Adjust { marks, .. } = act {
        text += &format!(" {marks:+}");
    }
    text
}
