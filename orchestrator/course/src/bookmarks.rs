//! What the updater keeps beside the metadata, so that a restart neither repeats a line nor loses
//! one.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use mazearena_referee::Bookmark;
use mazearena_text::save::{companion, move_json, replace};
use mazearena_text::{BadInput, MAX_CONFIG_BYTES, read_text};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Bookmarks {
    version: u32,
    pub steps: u64,
    pub coins: u64,
    /// By action file's name: how far it has been read, and how many of the lines read are still to
    /// play.
    pub files: BTreeMap<String, (Bookmark, usize)>,
}

impl Bookmarks {
    /// Reads the file that is kept beside `metadata`, and finishes a save that was cut off.
    pub fn load(metadata: &Path) -> Result<Bookmarks, BadInput> {
        let path = companion(metadata, "progress");
        if !path.exists() {
            return Ok(Bookmarks {
                version: VERSION,
                steps: 0,
                coins: 0,
                files: BTreeMap::new(),
            });
        }
        let text = read_text(&path, MAX_CONFIG_BYTES)?;
        let bookmarks = match serde_json::from_str::<Bookmarks>(&text) {
            Ok(bookmarks) if bookmarks.version <= VERSION => bookmarks,
            _ => {
                return Err(BadInput::at(
                    &path,
                    "can't be read; delete it to play the action files from their start",
                ));
            }
        };
        let draft = companion(metadata, &format!("step-{}", bookmarks.steps));
        if draft.exists() {
            move_json(&draft, metadata).map_err(|error| BadInput::at(metadata, error))?;
        }
        Ok(bookmarks)
    }

    /// Saves these and the metadata's new `text` as one. Both change at the moment when the
    /// bookmarks are replaced.
    pub fn save(&self, metadata: &Path, text: &str) -> io::Result<()> {
        let draft = companion(metadata, &format!("step-{}", self.steps));
        fs::write(&draft, text)?;
        replace(&companion(metadata, "progress"), &serde_json::to_vec(self)?)?;
        move_json(&draft, metadata)
    }
}
