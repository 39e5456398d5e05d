//! `worker`

use std::path::PathBuf;

use anyhow::Result;
use mazearena_fleet::Worker;
use mazearena_referee::bot::SnapshotStore;
use mazearena_text::BadInput;

use super::Ending;
use super::nats_flags::NatsFlags;
use crate::diagnostics::LogFormat;
use crate::runtime;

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
    let host = runtime::host()?;
    let cancellation = runtime::cancelled_by_signals()?;
    let (cache, _passing) = match &args.cache {
        Some(cache) => (
            std::fs::create_dir_all(cache)
                .map(|()| cache.clone())
                .map_err(|error| BadInput::at(cache, error))?,
            None,
        ),
        None => {
            let passing = host.temporary_folder()?;
            (
                runtime::cache_folder("worker").unwrap_or_else(|| passing.path().into()),
                Some(passing),
            )
        }
    };
    let worker = Worker {
        name: args.name.clone().unwrap_or_else(|| {
            format!(
                "{}-{}",
                gethostname::gethostname().display(),
                std::process::id()
            )
        }),
        slots: host.room_for(args.concurrency.map_or_else(runtime::cores, usize::from)) as u32,
        snapshots: SnapshotStore::new(&cache.join("bots"), &cache.join("builds")),
        host,
        cancellation,
    };
    args.nats
        .server()
        .map_or(Ok(()), |server| worker.run(&server))?;
    Ok(Ending::Done)
}
