//! `submit`

use std::path::PathBuf;

use anyhow::Result;
use mazearena_classroom::submit::{Packed, Receipt, SiteAddress, Submission};
use mazearena_text::{BadInput, count, printable};

use super::check;
use crate::exit::Ending;
use crate::output;

const MAX_LINE: usize = 2000;

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 1 if the bot fails its check on the site.

Example:
  mazearena submit my-bot --to https://arena.example.edu --token mza_869c…"
)]
pub struct Args {
    /// The bot's folder. `.git`, virtual environments and build output are left out
    folder: PathBuf,
    /// The address of your class's site, or of any page on it
    #[arg(long, value_name = "URL")]
    to: String,
    /// The event to upload to [default: the only one that is open]
    #[arg(long, value_name = "ID")]
    event: Option<String>,
    /// Your team's token
    #[arg(
        long,
        value_name = "T",
        env = "MAZEARENA_TOKEN",
        hide_env_values = true
    )]
    token: Option<String>,
    /// Print the upload and its report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Ending> {
    let address = SiteAddress::parse(&args.to)?;
    let Some(token) = args.token.as_ref().or(address.fragment.as_ref()) else {
        let cause = "your team's token is needed; give it with --token, or set MAZEARENA_TOKEN";
        return Err(BadInput(cause.into()).into());
    };
    let packed = Packed::of(&args.folder)?;
    let event = args.event.as_ref().or(address.event.as_ref());
    let submission = Submission::begin(&address, token, event.map(String::as_str))?;
    output::note(format_args!(
        "Sending {} to {} for {}. The site checks the bot before it answers.",
        count(packed.files, "file"),
        submission.event_name,
        submission.team_name
    ));
    let receipt = submission.send(&packed)?;
    if args.json {
        output::print_json(&receipt.json)?;
    } else {
        output::print(describe(&receipt))?;
    }
    if receipt.accepted {
        Ok(Ending::Done)
    } else {
        Ok(Ending::CheckFailed)
    }
}

/// All of it comes from the site, so none of it may command the terminal.
fn describe(receipt: &Receipt) -> String {
    let mut text = check::describe(&format!("Upload {}", receipt.id), &receipt.report);
    text += match receipt.late_days {
        _ if !receipt.accepted => "It is refused.".into(),
        0 => "It is accepted.".into(),
        days => format!("It is accepted, {} late.", count(days, "day")),
    }
    .as_str();
    let lines = text
        .lines()
        .chain(receipt.explanation.iter().map(|it| &**it));
    lines.map(|line| printable(line, MAX_LINE) + "\n").collect()
}
