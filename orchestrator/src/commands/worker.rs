//! `worker`

use std::path::PathBuf;

use anyhow::Result;
use mazearena_fleet::Worker;
use mazearena_referee::bot::SnapshotStore;
use mazearena_text::BadInput;

use super::nats_flags::NatsFlags;
use crate::diagnostics::LogFormat;
use crate::exit::Ending;
use crate::runtime;

/// The event loop, the connection to the server, and the fetching of one bot.
const OWN_DESCRIPTORS: usize = 12;

#[derive(clap::Args)]
#[command(after_help = "SIGTERM or Ctrl-C hands its matches back to the queue.

Example:
  mazearena worker --nats tls://arena.example.edu --nats-creds ~/.config/mazearena/nats")]
#[command(mut_arg("nats", |nats| nats.required(true).help("The NATS server whose queue to play from")))]
pub struct Args {
    #[command(flatten)]
    nats: NatsFlags,
    /// Matches at once [default: the host's cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    concurrency: Option<u16>,
    /// What it is called in results and on the site [default: the host's name and the process's id]
    #[arg(long)]
    name: Option<String>,
    /// Where to keep bots and their builds [default: ~/.cache/mazearena/worker]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// How to write the worker's own log, on stderr
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
}

pub fn run(args: &Args) -> Result<Ending> {
    let server = args.nats.server().expect("--nats is required");
    let host = runtime::host()?;
    let cancellation = runtime::cancelled_by_signals()?;
    let mut temporary = None;
    let cache = match &args.cache {
        Some(cache) => {
            std::fs::create_dir_all(cache).map_err(|error| BadInput::at(cache, error))?;
            cache.clone()
        }
        None => match runtime::cache_folder("worker") {
            Some(cache) => cache,
            None => temporary.insert(host.temporary_folder()?).path().into(),
        },
    };
    let snapshots = SnapshotStore::new(&cache.join("bots"), &cache.join("builds"));
    snapshots.remove_abandoned_drafts();
    host.descriptors().set_aside(OWN_DESCRIPTORS);
    let concurrency = args.concurrency.map_or_else(runtime::cores, usize::from);
    let worker = Worker {
        name: args.name.clone().unwrap_or_else(default_name),
        slots: host.max_concurrent_matches(concurrency) as u32,
        snapshots,
        host,
        cancellation,
    };
    worker.run(&server)?;
    Ok(Ending::Done)
}

fn default_name() -> String {
    format!(
        "{}-{}",
        gethostname::gethostname().display(),
        std::process::id()
    )
}
