//! Where uploads are kept, from their arrival until they have been checked.

use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use mazearena_games::json::tree;
use mazearena_kit::check::Report;
use mazearena_league::event::Event;
use mazearena_league::store::{Sender, Store, WaitingUpload};
use mazearena_league::{Arena, Result};
use mazearena_referee::bot::durable;
use mazearena_sandbox::HostFault;
use tempfile::TempPath;

const CANNOT: &str = "store an upload";

fn folder(arena: &Arena) -> PathBuf {
    arena.folder().join("uploads")
}

pub(crate) fn path_of(arena: &Arena, upload: &WaitingUpload) -> PathBuf {
    folder(arena).join(&upload.file)
}

/// The file of an upload that is arriving. It is removed unless it is stored.
pub struct IncomingUpload(TempPath);

impl IncomingUpload {
    pub fn new(arena: &Arena) -> Result<IncomingUpload> {
        let cannot = HostFault::cannot(CANNOT);
        fs::create_dir_all(folder(arena)).map_err(&cannot)?;
        let file = tempfile::Builder::new()
            .prefix("sent-")
            .rand_bytes(16)
            .tempfile_in(folder(arena))
            .map_err(&cannot)?;
        Ok(IncomingUpload(file.into_temp_path()))
    }

    /// Where its bytes are to be written.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Records that all of it arrived `at`. From then on it survives a restart or a power cut.
    pub fn store(
        mut self,
        store: &Store,
        event: &Event,
        team: &str,
        at: Timestamp,
        sent_name: Option<String>,
        sender: &Sender,
    ) -> Result<WaitingUpload> {
        // The file, the folder that names it, and the data folder that names that.
        for path in self.0.ancestors().take(3) {
            durable::sync(path).map_err(HostFault::cannot(CANNOT))?;
        }
        let upload = WaitingUpload {
            event: event.id.clone(),
            game: event.terms.game.clone(),
            team: team.into(),
            at,
            sent_name,
            file: self
                .0
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
        };
        store.add_upload(&upload, sender, &tree(Report::default()))?;
        self.0.disable_cleanup(true);
        Ok(upload)
    }
}

/// The uploads that an earlier process stored and did not check, earliest first. It removes the
/// files of any others, so call it before new ones can arrive.
pub fn unchecked_uploads(arena: &Arena) -> Result<Vec<WaitingUpload>> {
    let waiting = arena.store()?.waiting_uploads()?;
    for entry in fs::read_dir(folder(arena)).into_iter().flatten().flatten() {
        if !waiting
            .iter()
            .any(|upload| entry.file_name() == *upload.file)
        {
            // If it stays, the next start tries again.
            _ = fs::remove_file(entry.path());
        }
    }
    Ok(waiting)
}
