//! The commands that play events and read their data folders.

pub mod rehearse;
pub mod report;
pub mod rule;
pub mod run;
pub mod serve;
pub mod standings_text;
pub mod teams;

use std::path::{Path, PathBuf};

use mazearena_league::store::{Store, StoredEvent};
use mazearena_text::BadInput;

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
    fn open(&self) -> mazearena_league::Result<(Store, StoredEvent)> {
        let store = Store::open(&self.data)?;
        let event = store.event(self.event.as_deref())?;
        Ok((store, event))
    }
}

/// The value of a `--data` that may come before or after a subcommand, which clap can't require.
fn required_data(data: Option<&Path>) -> Result<&Path, BadInput> {
    data.ok_or_else(|| BadInput("name the data folder with --data DIR".into()))
}
