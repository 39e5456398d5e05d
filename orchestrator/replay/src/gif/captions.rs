//! The step and the scores, which stand above the board.

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::iso_8859_1::FONT_9X15_BOLD;
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};
use mazearena_games::scene::{Paint, seat_letter};
use mazearena_referee::log::Progress;

use super::canvas::Canvas;
use super::palette::{Colour, INK, Palette};

// These sizes are in pixels.
/// The width that the captions need, however narrow the board is.
pub(super) const WIDTH: u32 = 300;
pub(super) const MARGIN: u32 = 10;
const LINE_HEIGHT: u32 = 18;

/// How far down the captions of this many `seats` reach.
pub(super) fn height(seats: usize) -> u32 {
    MARGIN + LINE_HEIGHT * (seats as u32 + 1)
}

pub(super) fn paint(progress: &Progress, palette: &mut Palette, canvas: &mut Canvas) {
    paint_line(0, &format!("Step {}", progress.steps()), INK, canvas);
    let bots = &progress.header().bots;
    for (seat, bot) in bots.iter().enumerate() {
        let letter = seat_letter(seat, bots.len());
        let score = progress.play().result(seat).score;
        let text = format!("{letter} {score:>4}  {}", bot.name);
        let colour = palette.colour(Paint::Seat, seat);
        paint_line(seat as u32 + 1, &text, colour, canvas);
    }
}

fn paint_line(line: u32, text: &str, colour: Colour, canvas: &mut Canvas) {
    let top_left = Point::new(MARGIN as i32, (MARGIN / 2 + line * LINE_HEIGHT) as i32);
    let style = MonoTextStyle::new(&FONT_9X15_BOLD, colour);
    let Ok(_) = Text::with_baseline(text, top_left, style, Baseline::Top).draw(canvas);
}
