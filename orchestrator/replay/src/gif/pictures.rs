//! The frames of an outside game's match, in which shapes glide from one step to the next.

use std::sync::Arc;

use embedded_graphics::prelude::*;
use mazearena_games::picture::Picture;
use mazearena_games::scene::Board;
use mazearena_referee::log::Progress;

use super::canvas::Canvas;
use super::captions::{self, MARGIN};
use super::palette::{PAGE, Palette, index_of};
use crate::raster::{Image, Rasteriser, Words};

/// The most pixels that a picture has across and down.
const SPACE: [usize; 2] = [560, 560];

/// Paints the steps of one match of an outside game.
pub(super) struct PicturePainter {
    rasteriser: Rasteriser,
    /// Where pictures go: its width and height, and how far down it begins.
    space: [usize; 2],
    top: usize,
    pub size: Size,
    pub palette: Palette,
}

/// The picture of an outside game.
pub(super) fn picture_of(progress: &Progress) -> Option<Arc<Picture>> {
    match progress.play().scene().board {
        Board::Picture(picture) => Some(picture),
        _ => None,
    }
}

impl PicturePainter {
    /// It leaves room for each of the `samples`. Any larger picture is made smaller to fit.
    pub fn new(samples: &[Arc<Picture>], seats: usize) -> PicturePainter {
        let mut rasteriser = Rasteriser::new(Words::Painted);
        let mut space = [0, 0];
        for picture in samples {
            let image = rasteriser.paint(picture, SPACE);
            space = [space[0].max(image.width), space[1].max(image.height)];
        }
        let top = captions::height(seats);
        let width = (space[0] as u32).max(captions::WIDTH) + 2 * MARGIN;
        PicturePainter {
            rasteriser,
            space,
            top: top as usize,
            size: Size::new(width, top + space[1] as u32 + MARGIN),
            palette: Palette::new(),
        }
    }

    /// `picture`, under the step and the scores of `progress`.
    pub fn paint(&mut self, picture: &Picture, progress: &Progress) -> Canvas {
        let mut canvas = Canvas::filled(self.size, PAGE);
        let image = self.rasteriser.paint(picture, self.space);
        self.copy(&image, &mut canvas);
        captions::paint(progress, &mut self.palette, &mut canvas);
        canvas
    }

    fn copy(&mut self, image: &Image, canvas: &mut Canvas) {
        let width = self.size.width as usize;
        let left = (width - self.space[0]) / 2;
        for (y, row) in image.pixels.chunks(image.width.max(1)).enumerate() {
            let mut offset = (self.top + y) * width + left;
            for run in row.chunk_by(|first, next| first == next) {
                let [red, green, blue] = run[0];
                let colour = self.palette.rgb(u32::from_be_bytes([0, red, green, blue]));
                canvas.pixels[offset..offset + run.len()].fill(index_of(colour));
                offset += run.len();
            }
        }
    }
}
