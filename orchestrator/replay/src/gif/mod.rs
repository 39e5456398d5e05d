//! A replay as an animated GIF.

mod canvas;
mod painter;
mod palette;

use self::canvas::Canvas;
use self::painter::Painter;
use self::palette::TRANSPARENT;
use crate::recording::Recording;

/// A longer match is sampled evenly.
const MAX_FRAMES: u64 = 1500;
/// Browsers slow a GIF down if its frames are shorter than this, in hundredths of a second.
const SHORTEST_DELAY: f64 = 2.0;
/// How long the last step is shown, in hundredths of a second.
const LAST_DELAY: u16 = 300;

/// Draws the match at `speed` steps a second, or faster if it is long.
pub fn render(recording: &mut Recording, speed: f64) -> Result<Vec<u8>, gif::EncodingError> {
    let last_step = recording.steps();
    let stride_for_speed = (speed * SHORTEST_DELAY / 100.0).ceil() as u64;
    let delay = (100.0 * stride_for_speed as f64 / speed).round() as u16;
    let stride = stride_for_speed.max(last_step.div_ceil(MAX_FRAMES));

    let mut painter = Painter::new(recording.board(), recording.result().players.len());
    let mut shown = Canvas::filled(painter.size(), TRANSPARENT);
    let mut frames = Vec::new();
    for step in (0..last_step).step_by(stride as usize) {
        let canvas = painter.paint(recording.seek(step));
        frames.push(compressed_frame(&shown, &canvas, delay));
        shown = canvas;
    }
    let last_canvas = painter.paint(recording.seek(last_step));
    frames.push(compressed_frame(&shown, &last_canvas, LAST_DELAY));

    // The palette comes first in the file, but is known only once every frame has been painted.
    let size = painter.size();
    let palette = painter.palette().to_bytes();
    let mut encoder =
        gif::Encoder::new(Vec::new(), size.width as u16, size.height as u16, &palette)?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for frame in frames {
        encoder.write_lzw_pre_encoded_frame(&frame)?;
    }
    encoder.into_inner()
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
