//! The course's displayer: it draws the metadata whenever that changes.

use std::path::Path;

use mazearena_games::scene::seat_letter;
use mazearena_text::{BadInput, printable};

use crate::folder::SharedFolder;
use crate::metadata::Metadata;

/// The metadata as text.
#[derive(Clone, PartialEq)]
pub struct Picture {
    /// The metadata's `step`, if it has one.
    pub step: Option<u64>,
    pub text: String,
}

/// Follows one metadata file.
pub struct Displayer<'a> {
    file: &'a Path,
    folder: SharedFolder,
    shows_scores: bool,
    /// The metadata as it was last read, and its picture.
    shown: Option<(Metadata, Picture)>,
}

impl<'a> Displayer<'a> {
    pub fn new(file: &'a Path, shows_scores: bool) -> Displayer<'a> {
        Displayer {
            file,
            folder: SharedFolder::watch(&[file]),
            shows_scores,
            shown: None,
        }
    }

    /// Waits for a picture that differs from the last. Asking for it tells the updater that the
    /// last has been drawn.
    pub fn next_picture(&mut self) -> Result<Picture, BadInput> {
        loop {
            if let Some((metadata, _)) = &self.shown {
                if !metadata.screen() {
                    self.folder.edit_if_current(self.file, metadata, |latest| {
                        latest.update("screen", true)
                    })?;
                }
                self.folder.wait();
            }
            let metadata = self.folder.read(self.file)?;
            let picture = self.draw(&metadata);
            let is_new = self
                .shown
                .as_ref()
                .is_none_or(|(_, shown)| *shown != picture);
            self.shown = Some((metadata, picture.clone()));
            if is_new {
                return Ok(picture);
            }
        }
    }

    fn draw(&self, metadata: &Metadata) -> Picture {
        let mut scene = metadata.map.scene();
        for seat in 0..metadata.seats() {
            if metadata.is_eliminated(seat) {
                scene.remove_bot(seat);
            }
        }
        let mut text = scene.to_text(metadata.seats());
        if self.shows_scores {
            text += &scores(metadata);
        }
        Picture {
            step: metadata.step(),
            text,
        }
    }
}

/// A line for each bot that has a name.
fn scores(metadata: &Metadata) -> String {
    let mut text = String::new();
    for (seat, start) in metadata.map.starts.iter().enumerate() {
        if let Some(name) = &start.name {
            let letter = seat_letter(seat, metadata.seats());
            text += &format!(
                "{letter} {}: {}\n",
                printable(name, 64),
                metadata.score(seat)
            );
        }
    }
    text
}
