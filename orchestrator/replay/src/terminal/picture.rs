//! An outside game's picture: its text as it is, or its shapes in half characters.

use mazearena_games::picture::{CanvasShape, Form, Picture};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::Span;

use crate::raster::{Image, Rasteriser, Rgb, Words, rgba_of};

/// Draws as much of the picture as fits, and returns the width that it took.
pub(super) fn draw(picture: &Picture, area: Rect, buffer: &mut Buffer) -> u16 {
    match picture {
        Picture::Blank => 0,
        Picture::Text(lines) => {
            let mut right = area.x;
            for (line, y) in lines.iter().zip(area.top()..area.bottom()) {
                let (end, _) =
                    buffer.set_stringn(area.x, y, &**line, area.width.into(), Style::new());
                right = right.max(end);
            }
            right - area.x
        }
        Picture::Canvas { size, shapes } => {
            let space = [area.width.into(), 2 * usize::from(area.height)];
            let image = Rasteriser::new(Words::LeftOut).paint(picture, space);
            let taken = Rect {
                width: image.width as u16,
                height: image.height.div_ceil(2) as u16,
                ..area
            };
            draw_pixels(&image, taken, buffer);
            for shape in shapes {
                write_text(shape, image.width as f32 / size[0], taken, buffer);
            }
            taken.width
        }
    }
}

fn colour([red, green, blue]: Rgb) -> Color {
    Color::Rgb(red, green, blue)
}

/// A character is two pixels, one above the other.
fn draw_pixels(image: &Image, area: Rect, buffer: &mut Buffer) {
    for position in area.positions() {
        let x = usize::from(position.x - area.x);
        let y = 2 * usize::from(position.y - area.y);
        let pixel = |y: usize| image.pixels.get(y * image.width + x).copied();
        let [upper, lower] = [y, y + 1].map(|y| pixel(y).map_or(Color::Reset, colour));
        buffer[position].set_symbol("▀").set_fg(upper).set_bg(lower);
    }
}

/// Writes a shape that is a text over the pixels. `scale` is pixels to a unit of the canvas.
fn write_text(shape: &CanvasShape, scale: f32, area: Rect, buffer: &mut Buffer) {
    let (Form::Text { text, at, .. }, Some(fill)) = (&shape.form, shape.fill) else {
        return;
    };
    let x = (at[0] * scale - Span::raw(text).width() as f32 / 2.0).round() as u16;
    let y = (at[1] * scale / 2.0) as u16;
    if x < area.width && y < area.height {
        let [red, green, blue, _] = rgba_of(fill, shape);
        let style = Style::new().fg(colour([red, green, blue]));
        buffer.set_stringn(area.x + x, area.y + y, text, (area.width - x).into(), style);
    }
}
