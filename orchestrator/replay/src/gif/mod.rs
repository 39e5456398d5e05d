//! A replay as an animated GIF.

mod canvas;
mod captions;
mod painter;
mod palette;
mod pictures;

use embedded_graphics::prelude::Size;
use mazearena_games::scene::Board;

use self::canvas::Canvas;
use self::painter::Painter;
use self::palette::{Palette, TRANSPARENT};
use self::pictures::{PicturePainter, picture_of};
use crate::raster::between;
use crate::recording::Recording;

/// A longer match is sampled evenly.
const MAX_FRAMES: u64 = 1500;
/// Browsers slow a GIF down if its frames are shorter than this, in hundredths of a second.
const SHORTEST_DELAY: f64 = 2.0;
/// How long the last step is shown, in hundredths of a second.
const LAST_DELAY: f64 = 300.0;
/// How many frames a second show an outside game's shapes on their way, if the GIF has room.
const GLIDING_RATE: f64 = 12.0;
/// How many of an outside game's pictures are looked at to choose the GIF's size.
const SAMPLES: u64 = 16;

/// Draws the match at `speed` steps a second, or faster if it is long.
pub fn render(recording: &mut Recording, speed: f64) -> Result<Vec<u8>, gif::EncodingError> {
    let last_step = recording.steps();
    let stride_for_speed = (speed * SHORTEST_DELAY / 100.0).ceil() as u64;
    let timing = Timing {
        delay: 100.0 * stride_for_speed as f64 / speed,
        stride: stride_for_speed.max(last_step.div_ceil(MAX_FRAMES)),
    };
    match recording.board() {
        Board::Picture(_) => render_pictures(recording, timing),
        board => render_board(recording, board, timing),
    }
}

/// Which steps are shown, and for how long.
#[derive(Clone, Copy)]
struct Timing {
    stride: u64,
    /// In hundredths of a second.
    delay: f64,
}

fn render_board(
    recording: &mut Recording,
    board: Board,
    timing: Timing,
) -> Result<Vec<u8>, gif::EncodingError> {
    let last_step = recording.steps();
    let mut painter = Painter::new(board, recording.result().players.len());
    let mut film = Film::new(painter.size());
    for step in (0..last_step).step_by(timing.stride as usize) {
        film.add(painter.paint(recording.seek(step)), timing.delay);
    }
    film.add(painter.paint(recording.seek(last_step)), LAST_DELAY);
    film.encode(painter.palette())
}

fn render_pictures(
    recording: &mut Recording,
    timing: Timing,
) -> Result<Vec<u8>, gif::EncodingError> {
    let last_step = recording.steps();
    let seats = recording.result().players.len();
    let picture_at =
        |recording: &mut Recording, step| picture_of(recording.seek(step)).unwrap_or_default();
    let samples = (0..=SAMPLES).map(|sample| picture_at(recording, last_step * sample / SAMPLES));
    let mut painter = PicturePainter::new(&samples.collect::<Vec<_>>(), seats);
    let mut film = Film::new(painter.size);
    let room = MAX_FRAMES * timing.stride / last_step.max(1);
    let wanted = (GLIDING_RATE * timing.delay / 100.0) as u64;
    for step in (0..last_step).step_by(timing.stride as usize) {
        let progress = recording.seek(step).clone();
        let picture = picture_at(recording, step);
        let next = picture_at(recording, step + timing.stride);
        let does_move = between(&picture, &next, 1.0) != *picture;
        let parts = if does_move {
            wanted.min(room).max(1)
        } else {
            1
        };
        for part in 0..parts {
            let moved = between(&picture, &next, part as f32 / parts as f32);
            film.add(
                painter.paint(&moved, &progress),
                timing.delay / parts as f64,
            );
        }
    }
    let last = picture_at(recording, last_step);
    film.add(painter.paint(&last, recording.seek(last_step)), LAST_DELAY);
    film.encode(&painter.palette)
}

/// The frames so far.
struct Film {
    shown: Canvas,
    frames: Vec<gif::Frame<'static>>,
}

impl Film {
    fn new(size: Size) -> Film {
        Film {
            shown: Canvas::filled(size, TRANSPARENT),
            frames: Vec::new(),
        }
    }

    /// `delay` is in hundredths of a second.
    fn add(&mut self, canvas: Canvas, delay: f64) {
        let frame = compressed_frame(&self.shown, &canvas, delay.round() as u16);
        self.frames.push(frame);
        self.shown = canvas;
    }

    /// The palette comes first in the file, but is known only once every frame has been painted.
    fn encode(self, palette: &Palette) -> Result<Vec<u8>, gif::EncodingError> {
        let Size { width, height } = self.shown.size;
        let palette = palette.to_bytes();
        let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &palette)?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        for frame in self.frames {
            encoder.write_lzw_pre_encoded_frame(&frame)?;
        }
        encoder.into_inner()
    }
}

/// The frame that turns `shown` into `next`. It is transparent wherever the two are the same.
fn compressed_frame(shown: &Canvas, next: &Canvas, delay: u16) -> gif::Frame<'static> {
    let transparent = palette::index_of(TRANSPARENT);
    let changes: Vec<u8> = next
        .pixels
        .iter()
        .zip(&shown.pixels)
        .map(|(&now, &before)| if now == before { transparent } else { now })
        .collect();
    let width = next.size.width as u16;
    let height = next.size.height as u16;
    let mut frame = gif::Frame::from_indexed_pixels(width, height, changes, Some(transparent));
    frame.delay = delay;
    frame.make_lzw_pre_encoded();
    // The compressor reserves far more than it uses, and every frame is kept until the end.
    frame.buffer.to_mut().shrink_to_fit();
    frame
}
