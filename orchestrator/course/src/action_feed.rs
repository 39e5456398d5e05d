//! One bot's action file, as the updater follows it.

use std::path::Path;
use std::time::Instant;

use cap_std::fs::Dir;
use mazearena_referee::{ActionFile, Bookmark, SharedFolderBot};
use mazearena_text::{BadInput, count};

use crate::bookmarks::Bookmarks;
use crate::folder;

/// Brings the lines of one action file to the judge.
pub struct ActionFeed<'a> {
    pub path: &'a Path,
    pub seat: usize,
    pub bot: SharedFolderBot,
    /// Its key in the [`Bookmarks`].
    key: String,
    folder: Dir,
    file: ActionFile,
    bookmark: Bookmark,
}

impl<'a> ActionFeed<'a> {
    /// Goes on from where an earlier run left the file.
    pub fn open(
        path: &'a Path,
        seat: usize,
        bookmarks: &Bookmarks,
    ) -> Result<ActionFeed<'a>, BadInput> {
        if path.is_dir() {
            return Err(BadInput::at(path, "this is a folder, not an action file"));
        }
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder = Dir::open_ambient_dir(folder::parent(&real), cap_std::ambient_authority())
            .map_err(|error| BadInput::at(path, error))?;
        let name = real.file_name().unwrap_or_default();
        let key = format!("{seat}:{}", name.to_string_lossy());
        let (bookmark, unplayed) = bookmarks.files.get(&key).cloned().unwrap_or_default();
        let mut file = ActionFile::new(name.into());
        let known_lines = file.resume(&folder, &bookmark);
        let played = known_lines.len().saturating_sub(unplayed);
        if played > 0 {
            tracing::info!(
                "{}: going on after {} already played",
                path.display(),
                count(played, "line")
            );
        } else if !path.exists() {
            tracing::info!("waiting for {}", path.display());
        }
        let mut bot = SharedFolderBot::default();
        bot.on_lines(known_lines.into_iter().skip(played), Instant::now());
        Ok(ActionFeed {
            path,
            seat,
            bot,
            key,
            folder,
            bookmark: file.bookmark(),
            file,
        })
    }

    /// Takes whatever is new in the file.
    pub fn read(&mut self) -> Result<(), BadInput> {
        let lines = self
            .file
            .new_lines(&self.folder, false)
            .map_err(|error| BadInput::at(self.path, error))?;
        if !lines.is_empty() {
            self.bookmark = self.file.bookmark();
        }
        self.bot.on_lines(lines, Instant::now());
        Ok(())
    }

    /// Notes how far the file has been read and played.
    pub fn note_in(&self, bookmarks: &mut Bookmarks) {
        let place = (self.bookmark.clone(), self.bot.unplayed_lines());
        bookmarks.files.insert(self.key.clone(), place);
    }
}
