//! What `update` remembers beside the metadata, so that a restart neither repeats a line nor loses one.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use mazearena_referee::Bookmark;
use mazearena_text::save::{companion, replace};
use mazearena_text::{BadInput, MAX_CONFIG_BYTES, read_text};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Memory {
    version: u32,
    pub steps: u64,
    pub coins: u64,
    /// By action file's name: how far it has been read, and how many of the lines read are still to play.
    pub files: BTreeMap<String, (Bookmark, usize)>,
}

impl Memory {
    /// Reads the memory kept beside `metadata`, and finishes a save that was cut off.
    pub fn load(metadata: &Path) -> Result<Memory, BadInput> {
        let path = companion(metadata, "progress");
        if !path.exists() {
            return Ok(Memory {
                version: VERSION,
                steps: 0,
                coins: 0,
                files: BTreeMap::new(),
            });
        }
        let memory = serde_json::from_str::<Memory>(&read_text(&path, MAX_CONFIG_BYTES)?)
            .ok()
            .filter(|memory| memory.version <= VERSION);
        let memory = memory.ok_or_else(|| {
            BadInput::at(
                &path,
                "can't be read; delete it to play the action files from their start",
            )
        })?;
        let draft = companion(metadata, &format!("step-{}", memory.steps));
        if draft.exists() {
            fs::rename(&draft, metadata).map_err(|error| BadInput::at(metadata, error))?;
        }
        Ok(memory)
    }

    /// Saves the memory and the metadata's new `text` as one: replacing the memory is the moment that both change.
    pub fn save(&self, metadata: &Path, text: &str) -> io::Result<()> {
        let draft = companion(metadata, &format!("step-{}", self.steps));
        fs::write(&draft, text)?;
        replace(&companion(metadata, "progress"), &serde_json::to_vec(self)?)?;
        fs::rename(draft, metadata)
    }
}
