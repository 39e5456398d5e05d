//! `run`

use std::path::PathBuf;

use anyhow::Result;
use mazearena_league::event::Event;
use mazearena_league::standings::Standings;
use mazearena_league::{Arena, RunProgress};

use super::{load_event, standings_text};
use crate::commands::nats_flags::NatsFlags;
use crate::exit::Ending;
use crate::progress::ProgressBar;
use crate::{output, runtime};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazearena run cup.toml --data data")]
pub struct Args {
    /// The event file
    #[arg(value_name = "EVENT.toml")]
    event: PathBuf,
    /// The data folder; it is made if need be
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// If the last cycle has finished, play another
    #[arg(long)]
    new_cycle: bool,
    /// Print the standings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    nats: NatsFlags,
}

pub fn run(args: &Args) -> Result<Ending> {
    let event = load_event(&args.event)?;
    let host = runtime::host()?;
    let cancellation = runtime::cancelled_by_signals()?;
    let arena = args.nats.arena(&args.data, &host, &cancellation)?;
    let checked = mazearena_classroom::check_uploads_left_waiting(&arena, &event);
    if cancellation.is_cancelled() {
        return Ok(Ending::Interrupted);
    }
    checked?;
    let Some(standings) = run_with_progress(&arena, &event, args)? else {
        output::note(
            "Stopped. Every finished match is stored, and the same command goes on from there.",
        );
        return Ok(Ending::Interrupted);
    };
    if args.json {
        output::print_json(&standings)?;
    } else {
        output::print(standings_text::describe(&standings, None))?;
    }
    Ok(Ending::Done)
}

/// Plays an event to its end, and returns its standings unless it was interrupted.
fn run_with_progress(arena: &Arena, event: &Event, args: &Args) -> Result<Option<Standings>> {
    let id = &event.id;
    let data = args.data.display();
    let mut bar = None;
    let mut report = |progress| match progress {
        RunProgress::AlreadyPlayed => tracing::info!(
            "{id} has been played already; --new-cycle plays it again on fresh seeds"
        ),
        RunProgress::Playing(pace) => {
            let bar = bar.get_or_insert_with(|| ProgressBar::new("matches"));
            bar.show(pace.played, pace.total, "");
        }
        RunProgress::Stopped => bar = None,
        RunProgress::Held { round } => tracing::info!(
            "round {round} is held until `mazearena rule release --data {data} --event {id}`"
        ),
    };
    Ok(arena.run_event(event, args.new_cycle, &mut report)?)
}
