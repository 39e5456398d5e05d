//! `run`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use mazearena_league::event::Event;
use mazearena_league::ruling::is_start_requested;
use mazearena_league::standings::Standings;
use mazearena_league::{Arena, Halt, Pace};
use mazearena_referee::Host;
use mazearena_referee::input::BadInput;

use super::standings_text;
use crate::commands::Ending;
use crate::{output, runtime};

/// How often progress is printed where there is no terminal for a bar.
const REPORT_EVERY: Duration = Duration::from_secs(5);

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
}

/// Shows how far a cycle has got, and how long it has left.
struct Meter {
    bar: ProgressBar,
    /// When this run began to play, and how many matches had been played by then.
    start: Option<(Instant, u64)>,
    reported: Instant,
}

impl Meter {
    fn new() -> Result<Meter> {
        let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template("{bar:30} {msg}")?);
        Ok(Meter { bar, start: None, reported: Instant::now() })
    }

    fn show(&mut self, pace: Pace) {
        let (began, before) = *self.start.get_or_insert((Instant::now(), pace.played));
        let (done, left) = (pace.played.saturating_sub(before), pace.total.saturating_sub(pace.played));
        let time_left =
            (done > 0 && left > 0).then(|| HumanDuration(began.elapsed().mul_f64(left as f64 / done as f64)));
        let time_left = time_left.map(|time| format!(", about {time} left")).unwrap_or_default();
        let message = format!("{} of {} matches{time_left}", pace.played, pace.total);
        if io::stderr().is_terminal() {
            self.bar.set_length(pace.total);
            self.bar.set_position(pace.played);
            self.bar.set_message(message);
        } else if self.reported.elapsed() >= REPORT_EVERY {
            self.reported = Instant::now();
            output::note(message);
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

pub fn run(args: &Args) -> Result<Ending> {
    let event = Event::load(&args.event)?;
    let Some(standings) = play(&runtime::interruptible_host()?, &event, &args.data, args.new_cycle)? else {
        output::note("Stopped. Every finished match is stored, and the same command goes on from there.");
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
pub fn play(host: &Arc<Host>, event: &Event, data: &Path, new_cycle: bool) -> Result<Option<Standings>> {
    let arena = Arena::own(data, host.clone())?;
    let store = arena.store()?;
    let is_idle = store.open_cycle(&event.id)?.is_none();
    let starts = is_idle && (new_cycle || store.last_cycle(&event.id)? == 0 || is_start_requested(&store, &event.id)?);
    if !starts {
        arena.check_unchanged(&store, event)?;
    }
    store.register(event)?;
    if starts && arena.begin_cycle(&store, event, None)?.is_none() {
        return Err(BadInput::at(&event.path, "there are too few teams to play").into());
    }
    if !starts && is_idle {
        tracing::info!("{} has been played already; --new-cycle plays it again on fresh seeds", event.id);
    }
    while let Some(cycle) = store.open_cycle(&event.id)? {
        let (mark, mut meter) = (store.history_mark(&event.id)?, Meter::new()?);
        let halt = arena.play_cycle(&store, &event.id, cycle, event.concurrency, &mut |pace| meter.show(pace))?;
        drop(meter);
        if let Halt::Held(round) = halt {
            tracing::info!(
                "round {round} is held until `mazearena rule release --data {} --event {}`",
                data.display(),
                event.id
            );
            while store.history_mark(&event.id)? == mark && !host.is_stopping() {
                std::thread::sleep(Duration::from_millis(50));
            }
        }
        if halt == Halt::Stopped {
            return Ok(None);
        }
    }
    Ok(Some(Standings::of(&store, &store.event(Some(&event.id))?)?))
}
