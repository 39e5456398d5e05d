//! The flags that name a NATS server.

use std::path::{Path, PathBuf};
use std::sync::Arc;

#[cfg(feature = "fleet")]
use mazearena_fleet::{Coordinator, Server};
use mazearena_league::{Arena, Result};
use mazearena_sandbox::{Cancellation, Host};

#[derive(clap::Args)]
pub struct NatsFlags {
    /// Have workers play the matches, through this NATS server
    #[arg(long, value_name = "URL")]
    nats: Option<String>,
    /// A file with user:password, a token or an NKey seed, or a .creds file
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_creds: Option<PathBuf>,
    /// Use TLS, and trust this certificate authority
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_ca: Option<PathBuf>,
    /// Use TLS, with this client certificate
    #[arg(long, value_name = "FILE", requires_all = ["nats", "nats_key"])]
    nats_cert: Option<PathBuf>,
    /// The key of --nats-cert
    #[arg(long, value_name = "FILE", requires = "nats_cert")]
    nats_key: Option<PathBuf>,
}

impl NatsFlags {
    #[cfg(feature = "fleet")]
    pub fn server(&self) -> Option<Server> {
        Some(Server {
            url: self.nats.clone()?,
            credentials: self.nats_creds.clone(),
            authority: self.nats_ca.clone(),
            identity: self.nats_cert.clone().zip(self.nats_key.clone()),
        })
    }

    /// Owns the data folder. With `--nats`, its matches go to the queue.
    pub fn arena(
        &self,
        data: &Path,
        host: &Arc<Host>,
        cancellation: &Cancellation,
    ) -> Result<Arena> {
        self.dispatching(|| Arena::own(data, host.clone(), cancellation.clone()))
    }

    /// The same for the arena that `take_folder` gives. A server that can't be used leaves no
    /// folder.
    #[cfg(feature = "fleet")]
    pub fn dispatching(&self, take_folder: impl FnOnce() -> Result<Arena>) -> Result<Arena> {
        let coordinator = self
            .server()
            .map(|server| Coordinator::connect(&server))
            .transpose()?;
        let arena = take_folder()?;
        match coordinator {
            Some(coordinator) => arena.dispatching(Box::new(coordinator)),
            None => Ok(arena),
        }
    }

    #[cfg(not(feature = "fleet"))]
    pub fn dispatching(&self, take_folder: impl FnOnce() -> Result<Arena>) -> Result<Arena> {
        if self.nats.is_some() {
            let cause = "--nats needs the feature `fleet`, which this build leaves out";
            return Err(mazearena_text::BadInput(cause.into()).into());
        }
        take_folder()
    }
}
