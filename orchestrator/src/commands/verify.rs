//! `verify`

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::Result;
use mazearena_league::store::{MatchFilter, Store};
use mazearena_text::count;
use serde_json::json;

use super::events::required_data;
use super::logged_game::{GameSource, LogVerifier};
use super::marks::appeal;
use crate::exit::Ending;
use crate::output;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mazearena verify --data data\n  mazearena verify team-3.zip")]
pub struct Args {
    /// An appeal bundle
    #[arg(
        value_name = "FILE.zip",
        required_unless_present = "data",
        conflicts_with = "data"
    )]
    bundle: Option<PathBuf>,
    /// The data folder
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The commitment that the site showed, by which the marks must have been given
    #[arg(long, value_name = "HASH", conflicts_with = "data")]
    commitment: Option<String>,
    #[command(flatten)]
    game: GameSource,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Ending> {
    match &args.bundle {
        Some(bundle) => appeal::verify(bundle, args.commitment.as_deref(), &args.game, args.json),
        None => verify_folder(required_data(args.data.as_deref())?, &args.game, args.json),
    }
}

fn verify_folder(data: &Path, source: &GameSource, as_json: bool) -> Result<Ending> {
    let store = Store::open(data)?;
    let mut checked = 0u64;
    let mut differences = Vec::new();
    let damage = store.damage()?;
    match &damage {
        Some(damage) => differences.push(format!("The database is damaged: {damage}")),
        None => check_matches(&store, source, &mut |departure| {
            checked += 1;
            differences.extend(departure);
        })?,
    }
    let verified = differences.is_empty();
    let matches = count(checked, "match");
    if as_json {
        output::print_json(
            &json!({"verified": verified, "logs": checked, "differences": differences}),
        )?;
    } else if verified {
        output::print(format_args!("Verified {matches}.\n"))?;
    } else {
        output::print(differences.join("\n") + "\n")?;
        if damage.is_none() {
            output::print(format_args!("{} of {matches} failed.\n", differences.len()))?;
        }
    }
    Ok(if verified {
        Ending::Done
    } else {
        Ending::CheckFailed
    })
}

/// Re-simulates every stored match, and tells `note` how each is wrong, if it is.
fn check_matches(
    store: &Store,
    source: &GameSource,
    note: &mut dyn FnMut(Option<String>),
) -> Result<()> {
    let bench = OnceCell::new();
    let mut verifier = LogVerifier::new(source, Some(store), &bench);
    let mut verify = |reader| match reader {
        Ok(reader) => verifier.verify(reader),
        Err(unreadable) => Ok(Err(unreadable)),
    };
    let every_match = MatchFilter {
        with_void: true,
        ..MatchFilter::default()
    };
    for event in store.events()? {
        store.each_match(&event.id, &every_match, |listed| {
            let stored = store.stored_match(&listed.id.parse()?)?;
            note(stored.departure(verify(stored.reader())?));
            anyhow::Ok(true)
        })?;
    }
    for (series, number) in store.graded_match_places()? {
        let graded = store.graded_match(&series, number)?;
        note(graded.departure(verify(graded.reader())?));
    }
    Ok(())
}
