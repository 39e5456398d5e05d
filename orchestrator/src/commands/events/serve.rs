//! `serve`

use std::io;
use std::io::IsTerminal;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mazearena_league::event::Event;
use mazearena_league::ruling::{Ruling, rule};
use mazearena_league::store::{Bearer, Store};
use mazearena_sandbox::Cancellation;
use mazearena_site::BasePath;
use mazearena_text::BadInput;

use super::load_event;
use crate::commands::nats_flags::NatsFlags;
use crate::daemon::Daemon;
use crate::diagnostics::LogFormat;
use crate::exit::Ending;
use crate::{output, runtime};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazearena serve league.toml final.toml --data data")]
pub struct Args {
    /// Event files. One with a schedule waits for its firings, and one without is played at once
    #[arg(required = true, value_name = "EVENT.toml")]
    events: Vec<PathBuf>,
    /// The data folder; it is made if need be
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Where to serve the site and its API
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080", value_parser = address)]
    listen: SocketAddr,
    /// The path under which a proxy has the site, such as /arena
    #[arg(long, value_name = "PATH", default_value = "/")]
    base_path: BasePath,
    /// Play a cycle of each league at once, without waiting for its schedule
    #[arg(long)]
    now: bool,
    /// How to write the daemon's own log, on stderr
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
    #[command(flatten)]
    nats: NatsFlags,
}

/// Reads `--listen`. Of a name's addresses, an IPv4 one is taken first.
pub fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().ok().and_then(Iterator::min);
    found.ok_or("expected an address and a port, such as 127.0.0.1:8080")
}

pub fn listen_on(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address)
        .with_context(|| format!("can't listen on {address}; try another with --listen"))
}

fn load_events(files: &[PathBuf]) -> Result<Vec<Event>> {
    let events: Vec<Event> = files
        .iter()
        .map(|file| load_event(file))
        .collect::<Result<_, _>>()?;
    for (index, event) in events.iter().enumerate() {
        if events[..index].iter().any(|other| other.id == event.id) {
            let cause = format!("two events have the id `{}`; rename one's file", event.id);
            return Err(BadInput::at(&event.path, cause).into());
        }
    }
    Ok(events)
}

pub fn run(args: &Args) -> Result<Ending> {
    let events = load_events(&args.events)?;
    let host = runtime::host()?;
    let arena = args
        .nats
        .arena(&args.data, &host, &Cancellation::default())?;
    let listener = listen_on(args.listen)?;
    let store = arena.store()?;
    let address = listener.local_addr()?;
    let leagues: Vec<String> = events
        .iter()
        .filter(|event| event.schedule.is_some())
        .map(|event| event.id.clone())
        .collect();
    let daemon = Daemon::new(arena, events, args.base_path.clone())?;
    if args.now {
        for league in &leagues {
            let league = store.event(Some(league))?;
            rule(&store, &league, &Ruling::Start, "serve --now", None)?;
        }
    }
    daemon.run(listener, async {
        tracing::info!("listening on http://{address}");
        let site = format!("http://{address}{}", args.base_path);
        if !args.base_path.is_root() {
            tracing::info!("the site is at {site}/");
        }
        if !store.has_organiser()? {
            offer_organiser_token(&store, &site, &args.data)?;
        }
        std::future::pending::<Result<()>>().await
    })?;
    tracing::info!("stopped; matches that were under way will be played again at the next start");
    Ok(Ending::Done)
}

/// A token must not end up in a log file, so only a terminal is shown one.
fn offer_organiser_token(store: &Store, site: &str, data: &Path) -> Result<()> {
    if io::stderr().is_terminal() {
        let token = store.issue_token(&Bearer::Organiser)?;
        output::note(format_args!(
            "Your organiser's link, which is shown only once: {site}/organiser#{token}"
        ));
    } else {
        tracing::info!(
            "`mazearena teams organiser --data {}` gives the token for /organiser",
            data.display()
        );
    }
    Ok(())
}
