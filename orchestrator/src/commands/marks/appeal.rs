//! `appeal`, and `verify` on the file that it writes.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::Result;
use mazearena_classroom::grading::Graded;
use mazearena_classroom::grading::appeal::{self, Verified};
use mazearena_games::json::tree;
use mazearena_league::ruling::find_team;
use mazearena_referee::log;
use mazearena_text::{BadInput, count, save};

use super::marks_text;
use crate::commands::events::EventFlags;
use crate::commands::logged_game::{GameSource, LogVerifier};
use crate::exit::Ending;
use crate::output;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazearena appeal team-3 --data data -o team-3.zip")]
pub struct Args {
    /// The team's id or name
    team: String,
    #[command(flatten)]
    event: EventFlags,
    /// The file to write
    #[arg(short, long, value_name = "FILE.zip")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<Ending> {
    let (store, event) = args.event.open()?;
    let graded = Graded::for_teams(&store, &event)?;
    let team = find_team(&store, &event, &args.team)?;
    let bundle = appeal::write(&store, &graded, &team)?;
    save::replace(&args.output, &bundle).map_err(|error| BadInput::at(&args.output, error))?;
    if let Some(warning) = graded.platform_warning() {
        tracing::warn!("{warning}");
    }
    let game_flag = event.terms.outside.as_ref().map_or("", |_| " --game GAME");
    output::note(format_args!(
        "Wrote the bundle of {team}. Anyone can check it with:\n  mazearena verify {}{game_flag}",
        output::shell_word(&args.output)
    ));
    Ok(Ending::Done)
}

pub fn verify(
    bundle: &Path,
    commitment: Option<&str>,
    source: &GameSource,
    as_json: bool,
) -> Result<Ending> {
    let found = match source.game {
        Some(_) => verify_with_game(bundle, commitment, source)?,
        None => appeal::verify(bundle, commitment, &mut log::verify)?,
    };
    let is_game_unchecked = found.game_hash.is_some() && source.game.is_none();
    if as_json {
        let mut json = tree(&found);
        json["moves_checked"] = (!is_game_unchecked).into();
        output::print_json(&json)?;
    } else {
        output::print(describe(&found))?;
    }
    if let Some(hash) = found.game_hash.as_ref().filter(|_| is_game_unchecked) {
        tracing::warn!(
            "the game is the organiser's own, so its moves and scores are taken as the logs give \
             them. To check those too, name its file with --game; its hash is {hash}"
        );
    }
    Ok(if found.verified {
        Ending::Done
    } else {
        Ending::CheckFailed
    })
}

fn verify_with_game(
    bundle: &Path,
    commitment: Option<&str>,
    source: &GameSource,
) -> Result<Verified> {
    let bench = OnceCell::new();
    let mut verifier = LogVerifier::new(source, None, &bench);
    // A game that can't be found or run says nothing against the bundle.
    let mut cannot_run = None;
    let found = appeal::verify(bundle, commitment, &mut |reader| {
        verifier.verify(reader).unwrap_or_else(|error| {
            cannot_run = Some(error);
            Err(BadInput("the game can't be run".into()))
        })
    })?;
    cannot_run.map_or(Ok(found), Err)
}

fn describe(found: &Verified) -> String {
    let mut text = String::new();
    if let (Some(sheet), Some(at)) = (&found.sheet, found.committed_at) {
        for team in &sheet.teams {
            text += &marks_text::explain(team, sheet.out_of);
            if team.rank.is_some() {
                text += "  Its place in the standings is taken as the bundle states it.\n";
            }
        }
        text += &format!("\nThe commitment, made at {at}, is {}\n", sheet.commitment);
    }
    for change in &found.rubric_changes {
        let when = if change.is_after_deadline {
            ", after the deadline"
        } else {
            ""
        };
        text += &format!(
            "The rubric was changed at {}{when}: {}.\n  The commitment until then was {}\n",
            change.at, change.changes, change.replaces
        );
    }
    for difference in &found.differences {
        text += &format!("Differs: {difference}\n");
    }
    if found.verified {
        let matches = count(found.logs, "match");
        text + &format!("Verified: the marks follow from {matches}, the rubric and the rulings.\n")
    } else {
        text + "The bundle does not verify.\n"
    }
}
