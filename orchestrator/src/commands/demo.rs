//! `demo`

use std::io;
use std::io::IsTerminal;
use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use anyhow::{Context, Result};
use mazearena_league::Arena;
use mazearena_league::event::Event;
use mazearena_league::standings::Standings;
use mazearena_league::store::Bearer;
use mazearena_sandbox::Cancellation;
use mazearena_site::{Direction, Phase};

use super::events::run;
use super::rule_flags::seed_parser;
use crate::daemon::Daemon;
use crate::exit::Ending;
use crate::{output, runtime};

const CUP: &str = include_str!("demo.toml");
const ID: &str = "demo";

#[derive(clap::Args)]
pub struct Args {
    /// The source of the mazes and the coins [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = seed_parser())]
    seed: Option<u64>,
}

async fn until(holds: impl Fn() -> mazearena_league::Result<bool>) -> Result<()> {
    while !holds()? {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    Ok(())
}

pub fn run(args: &Args) -> Result<Ending> {
    let host = runtime::host()?;
    let folder = host.temporary_folder()?;
    let path = folder.path().join(ID).with_extension("toml");
    std::fs::write(
        &path,
        format!(
            "seed = {}\n{CUP}",
            args.seed.unwrap_or_else(runtime::fresh_seed)
        ),
    )?;
    let arena = Arena::own(
        &folder.path().join("data"),
        host.clone(),
        Cancellation::default(),
    )?;
    let store = arena.store()?;
    let daemon = Daemon::new(host, arena, vec![Event::load(&path)?])?;
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = bind(8080)
        .or_else(|_| bind(0))
        .context("can't listen on this machine's own address")?;
    let site = daemon.site.clone();
    let address = listener.local_addr()?;
    let is_watched = io::stdout().is_terminal();

    let ending = daemon.run(listener, async {
        output::print(format_args!(
            "Watch the cup at http://{address}/events/{ID}/projector\n"
        ))?;
        until(|| Ok(store.last_cycle(ID)? > 0 && store.open_cycle(ID)?.is_none())).await?;
        if is_watched {
            let token = store.issue_token(&Bearer::Organiser)?;
            output::note(format_args!(
                "Pause or skip at http://{address}/organiser#{token}"
            ));
            output::note("The show starts when you open it. Ctrl-C ends the demo.");
            until(|| Ok(site.has_audience(ID))).await?;
            site.direct(ID, Direction::Start)?;
            until(|| Ok(site.phase(ID) == Some(Phase::Winner))).await?;
        }
        let standings = Standings::of(&store, &store.event(Some(ID))?)?;
        output::print("\n")?;
        run::print(&standings)?;
        output::print(format_args!(
            "\n{} wins the cup.\n",
            standings.standings[0].name
        ))?;
        if is_watched {
            output::note(format_args!(
                "Every match can be replayed at http://{address}/events/{ID}"
            ));
            std::future::pending::<()>().await;
        }
        Ok(Ending::Done)
    })?;
    Ok(ending.unwrap_or(if is_watched {
        Ending::Done
    } else {
        Ending::Interrupted
    }))
}
