//! The commands that play events and read their data folders.

pub mod rehearse;
pub mod report;
pub mod rule;
pub mod run;
pub mod serve;
pub mod standings_text;
pub mod teams;

use std::path::{Path, PathBuf};

use mazearena_league::event::Event;
use mazearena_league::store::{Store, StoredEvent};
use mazearena_referee::Failure;
use mazearena_text::BadInput;

use crate::runtime;

/// The flags that pick an event in a data folder.
#[derive(clap::Args)]
pub struct EventFlags {
    /// The data folder
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The event's id, which is its file's stem; needed only if the folder has several
    #[arg(long, value_name = "ID")]
    event: Option<String>,
}

impl EventFlags {
    pub fn open(&self) -> mazearena_league::Result<(Store, StoredEvent)> {
        let store = Store::open(&self.data)?;
        let event = store.event(self.event.as_deref())?;
        Ok((store, event))
    }
}

/// Reads an event file, and warns of a secret that is none and of starts that are not used.
pub fn load_event(path: &Path) -> Result<Event, Failure> {
    let event = Event::load(path, &runtime::find_game)?;
    if event.terms.is_hidden() && event.terms.secret.is_none() {
        tracing::warn!(
            "{}: the game has hidden information, but with no `secret` a team can work out the seeds \
             and so all that is hidden; `openssl rand -hex 16` makes one",
            path.display()
        );
    }
    if event.has_placeholder_secret() {
        tracing::warn!(
            "{}: `secret` is the manual's placeholder, so anyone can work out the seeds; replace it \
             with the output of `openssl rand -hex 16`",
            path.display()
        );
    }
    if let Some(warning) = &event.unused_starts {
        tracing::warn!("{warning}");
    }
    Ok(event)
}

/// The value of a `--data` that may come before or after a subcommand, which clap can't require.
pub fn required_data(data: Option<&Path>) -> Result<&Path, BadInput> {
    data.ok_or_else(|| BadInput("name the data folder with --data DIR".into()))
}
