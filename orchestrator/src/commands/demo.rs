//! `demo`

use std::io;
use std::io::IsTerminal;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use mazearena_league::Arena;
use mazearena_league::event::Event;
use mazearena_league::standings::Standings;
use mazearena_league::store::{Bearer, Store};
use mazearena_sandbox::Cancellation;
use mazearena_site::{BasePath, ShowCommand, ShowPhase, Site};

use super::events::{serve, standings_text};
use super::rule_flags::seed_parser;
use crate::daemon::Daemon;
use crate::exit::Ending;
use crate::{output, runtime};

const CUP: &str = include_str!("demo.toml");
const ID: &str = "demo";
/// At this speed, the cup's eight matches take about 90 seconds to show.
const SPEED: f64 = 1.5;

#[derive(clap::Args)]
pub struct Args {
    /// The source of the mazes and the coins [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = seed_parser())]
    seed: Option<u64>,
    /// Where to serve the show [default: 127.0.0.1:8080, or else a free port]
    #[arg(long, value_name = "ADDRESS", value_parser = serve::address)]
    listen: Option<SocketAddr>,
}

async fn wait_until(holds: impl Fn() -> mazearena_league::Result<bool>) -> Result<()> {
    while !holds()? {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    Ok(())
}

/// Listens on the usual port, or else on any free one.
fn listen_locally() -> Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    bind(8080)
        .or_else(|_| bind(0))
        .context("can't listen on this machine's own address")
}

pub fn run(args: &Args) -> Result<Ending> {
    let host = runtime::host()?;
    let folder = host.temporary_folder()?;
    let event_file = folder.path().join(ID).with_extension("toml");
    let seed = args.seed.unwrap_or_else(runtime::fresh_seed);
    std::fs::write(&event_file, format!("seed = {seed}\n{CUP}"))?;
    let data = folder.path().join("data");
    let arena = Arena::own(&data, host.clone(), Cancellation::default())?;
    let store = arena.store()?;
    let daemon = Daemon::new(
        arena,
        vec![Event::load(&event_file, &runtime::find_game)?],
        BasePath::default(),
    )?;
    let listener = match args.listen {
        Some(address) => serve::listen_on(address)?,
        None => listen_locally()?,
    };
    let demo = Demo {
        store,
        site: daemon.site.clone(),
        address: listener.local_addr()?,
        is_watched: io::stdout().is_terminal(),
    };
    let finished = daemon.run(listener, demo.present())?;
    // In a terminal, Ctrl-C is the usual way to end it.
    if finished.is_none() && !demo.is_watched {
        return Ok(Ending::Interrupted);
    }
    Ok(Ending::Done)
}

struct Demo {
    store: Store,
    site: Arc<Site>,
    address: SocketAddr,
    /// Whether somebody is at a terminal, to open the show in a browser.
    is_watched: bool,
}

impl Demo {
    async fn present(&self) -> Result<()> {
        let Demo { store, address, .. } = self;
        output::print(format_args!(
            "Watch the cup at http://{address}/events/{ID}/projector\n"
        ))?;
        wait_until(|| Ok(store.last_cycle(ID)? > 0 && store.open_cycle(ID)?.is_none())).await?;
        if self.is_watched {
            self.run_show().await?;
        }
        let standings = Standings::of(store, &store.event(Some(ID))?)?;
        let table = standings_text::describe(&standings, None);
        let winner = &standings.standings[0].name;
        output::print(format_args!("\n{table}\n{winner} wins the cup.\n"))?;
        if self.is_watched {
            output::note(format_args!(
                "Every match can be replayed at http://{address}/events/{ID}"
            ));
            std::future::pending::<()>().await;
        }
        Ok(())
    }

    async fn run_show(&self) -> Result<()> {
        let Demo { site, address, .. } = self;
        let token = self.store.issue_token(&Bearer::Organiser)?;
        output::note(format_args!(
            "Pause or skip at http://{address}/organiser#{token}"
        ));
        output::note("The show starts when you open it. Ctrl-C ends the demo.");
        wait_until(|| Ok(site.show_has_spectators(ID))).await?;
        site.command_show(ID, ShowCommand::Speed { speed: SPEED })?;
        site.command_show(ID, ShowCommand::Start)?;
        wait_until(|| Ok(site.show_phase(ID) == Some(ShowPhase::Winner))).await
    }
}
