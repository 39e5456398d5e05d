//! `demo`

use anyhow::Result;
use mazearena_league::event::Event;
use mazearena_league::store::{Filter, Store};
use mazearena_referee::log::Replay;

use super::Ending;
use super::events::run;
use super::rule_flags::seed_parser;
use crate::{output, runtime, terminal};

const CUP: &str = include_str!("demo.toml");

#[derive(clap::Args)]
pub struct Args {
    /// The source of the mazes and the coins [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = seed_parser())]
    seed: Option<u64>,
}

pub fn run(args: &Args) -> Result<Ending> {
    let host = runtime::interruptible_host()?;
    let folder = host.temporary_folder()?;
    let text = format!("seed = {}\n{CUP}", args.seed.unwrap_or_else(runtime::fresh_seed));
    let event = Event::parse(&folder.path().join("demo.toml"), &text)?;
    let Some(standings) = run::play(&host, &event, folder.path(), false)? else { return Ok(Ending::Interrupted) };

    let (store, mut last) = (Store::open(folder.path())?, String::new());
    store.each_match(&event.id, &Filter::default(), |listed| {
        last = listed.id;
        Ok::<_, anyhow::Error>(true)
    })?;
    if terminal::is_available() {
        terminal::replay(&host, &mut Replay::read(store.stored(&last.parse()?)?.reader()?)?, terminal::SPEED, true)?;
    }
    run::print(&standings)?;
    output::print(format_args!("\n{} wins the cup.\n", standings.standings[0].name))?;
    Ok(Ending::Done)
}
