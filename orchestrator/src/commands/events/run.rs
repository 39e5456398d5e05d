//! `run`

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use mazearena_league::Halt;
use mazearena_league::event::Event;
use mazearena_league::ruling::is_start_requested;
use mazearena_league::standings::Standings;
use mazearena_sandbox::{Cancellation, Host};
use mazearena_text::BadInput;

use super::standings_text;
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
    let event = Event::load(&args.event)?;
    let Some(standings) = play(
        &runtime::host()?,
        &runtime::cancelled_by_signals()?,
        &event,
        args,
    )?
    else {
        output::note(
            "Stopped. Every finished match is stored, and the same command goes on from there.",
        );
        return Ok(Ending::Interrupted);
    };
    if args.json {
        output::print_json(&standings)?
    } else {
        print(&standings)?
    }
    Ok(Ending::Done)
}

pub fn print(standings: &Standings) -> io::Result<()> {
    output::print(standings_text::describe(standings, None))
}

/// Plays an event to its end, and returns its standings unless it was interrupted.
fn play(
    host: &Arc<Host>,
    cancellation: &Cancellation,
    event: &Event,
    args: &Args,
) -> Result<Option<Standings>> {
    let data = &args.data;
    let new_cycle = args.new_cycle;
    let arena = args.nats.arena(data, host, cancellation)?;
    let store = arena.store()?;
    let is_idle = store.open_cycle(&event.id)?.is_none();
    let starts = is_idle
        && (new_cycle
            || store.last_cycle(&event.id)? == 0
            || is_start_requested(&store, &event.id)?);
    if !starts {
        arena.check_unchanged(&store, event)?;
    }
    store.register(event)?;
    if starts && arena.begin_cycle(&store, event, None)?.is_none() {
        return Err(BadInput::at(&event.path, "there are too few teams to play").into());
    }
    if !starts && is_idle {
        tracing::info!(
            "{} has been played already; --new-cycle plays it again on fresh seeds",
            event.id
        );
    }
    while let Some(cycle) = store.open_cycle(&event.id)? {
        let mark = store.history_mark(&event.id)?;
        let mut bar = ProgressBar::new("matches");
        let halt = arena.play_cycle(&store, &event.id, cycle, event.concurrency, &mut |pace| {
            bar.show(pace.played, pace.total, "")
        })?;
        drop(bar);
        if let Halt::Held(round) = halt {
            tracing::info!(
                "round {round} is held until `mazearena rule release --data {} --event {}`",
                data.display(),
                event.id
            );
            while store.history_mark(&event.id)? == mark && !cancellation.is_cancelled() {
                std::thread::sleep(Duration::from_millis(50));
            }
        }
        if halt == Halt::Stopped {
            return Ok(None);
        }
    }
    Ok(Some(Standings::of(&store, &store.event(Some(&event.id))?)?))
}
