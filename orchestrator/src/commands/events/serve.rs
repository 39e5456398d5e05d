//! `serve`

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::Result;
use mazearena_league::Arena;
use mazearena_league::event::Event;
use mazearena_referee::input::BadInput;

use crate::commands::Ending;
use crate::diagnostics::LogFormat;
use crate::{daemon, runtime};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazearena serve league.toml final.toml --data data")]
pub struct Args {
    /// Event files. One with a schedule waits for its firings, and one without is played at once
    #[arg(required = true, value_name = "EVENT.toml")]
    events: Vec<PathBuf>,
    /// The data folder; it is made if need be
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Where to serve the JSON API
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080", value_parser = address)]
    listen: SocketAddr,
    /// Play a cycle of each league at once, without waiting for its schedule
    #[arg(long)]
    now: bool,
    /// How to write the daemon's own log, on stderr
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = std::net::ToSocketAddrs::to_socket_addrs(text).ok().and_then(|found| found.min());
    found.ok_or("expected an address and a port, such as 127.0.0.1:8080")
}

pub fn run(args: &Args) -> Result<Ending> {
    let events = args.events.iter().map(|path| Event::load(path)).collect::<Result<Vec<_>, _>>()?;
    for (index, event) in events.iter().enumerate() {
        if events[..index].iter().any(|other| other.id == event.id) {
            return Err(
                BadInput::at(&event.path, format!("two events have the id `{}`; rename one's file", event.id)).into()
            );
        }
    }
    let host = runtime::host()?;
    let arena = Arena::own(&args.data, host.clone())?;
    let executor = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    executor.block_on(daemon::serve(host, arena, events, args.listen, args.now))?;
    Ok(Ending::Done)
}
