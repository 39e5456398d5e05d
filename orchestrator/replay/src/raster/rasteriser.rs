//! Paints a picture's shapes or lines.

use std::sync::Arc;

use mazearena_games::picture::{CanvasShape, Colour, Form, Picture};
use unifont_bitmap::Unifont;

use super::image::{Image, Rgb};
use super::letters::{self, Letters};
use super::outline::Outline;
use crate::colours::{FLOOR, INK, seat_colour};

/// A stroke whose width is not given is this share of the canvas's longer side, as in the browser.
const STROKE_SHARE: f32 = 1.0 / 150.0;
/// The most pixels to one of the font's, on a board of text.
const LARGEST_TEXT_SCALE: f32 = 3.0;

/// Whether the text on a canvas is painted. A terminal writes it in its own characters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Words {
    Painted,
    LeftOut,
}

pub(crate) struct Rasteriser {
    font: Box<Unifont>,
    words: Words,
}

/// The red, green, blue and opacity of one of `shape`'s colours.
pub(crate) fn rgba_of(colour: Colour, shape: &CanvasShape) -> [u8; 4] {
    match colour {
        Colour::Rgba(channels) => channels,
        Colour::Seat => opaque(seat_colour(shape.seat.unwrap_or(0))),
    }
}

fn opaque(rgb: u32) -> [u8; 4] {
    (rgb << 8 | 0xff).to_be_bytes()
}

fn floor() -> Rgb {
    let [red, green, blue, _] = opaque(FLOOR);
    [red, green, blue]
}

impl Rasteriser {
    pub fn new(words: Words) -> Rasteriser {
        Rasteriser {
            font: Box::new(Unifont::open()),
            words,
        }
    }

    /// The picture, as large as fits in `space`, which is a width and a height in pixels.
    pub fn paint(&mut self, picture: &Picture, space: [usize; 2]) -> Image {
        match picture {
            Picture::Blank => Image::filled(0, 0, floor()),
            Picture::Text(lines) => self.paint_lines(lines, space),
            Picture::Canvas { size, shapes } => {
                let scale = fit(*size, space);
                let [width, height] = size.map(|side| (side * scale).round().max(1.0) as usize);
                let mut image = Image::filled(width.min(space[0]), height.min(space[1]), floor());
                let usual_stroke = size[0].max(size[1]) * STROKE_SHARE;
                for shape in shapes {
                    self.paint_shape(&mut image, shape, scale, usual_stroke);
                }
                image
            }
        }
    }

    fn paint_lines(&mut self, lines: &[Arc<String>], space: [usize; 2]) -> Image {
        let lines = lines.iter().map(|line| Letters::new(&mut self.font, line));
        let lines: Vec<Letters> = lines.collect();
        let width = lines.iter().map(Letters::width).max().unwrap_or(0);
        let size = [width, lines.len() * letters::HEIGHT].map(|side| side.max(1) as f32);
        let scale = fit(size, space).min(LARGEST_TEXT_SCALE);
        // Strokes are all of one thickness only at a whole scale.
        let scale = if scale > 1.0 { scale.floor() } else { scale };
        let [width, height] = size.map(|side| (side * scale) as usize);
        let mut image = Image::filled(width, height, floor());
        for (row, line) in lines.iter().enumerate() {
            let top = (row * letters::HEIGHT) as f32 * scale;
            line.draw(&mut image, [0.0, top], scale, opaque(INK));
        }
        image
    }

    fn paint_shape(
        &mut self,
        image: &mut Image,
        shape: &CanvasShape,
        scale: f32,
        usual_stroke: f32,
    ) {
        let fill = shape.fill.map(|colour| rgba_of(colour, shape));
        if let (Form::Text { text, at, height }, Some(fill)) = (&shape.form, fill)
            && self.words == Words::Painted
        {
            let letters = Letters::new(&mut self.font, text);
            let text_scale = height * scale / letters::HEIGHT as f32;
            let left = at[0] * scale - letters.width() as f32 * text_scale / 2.0;
            let top = (at[1] - height / 2.0) * scale;
            letters.draw(image, [left, top], text_scale, fill);
        }
        let Some(outline) = Outline::of(&shape.form, scale) else {
            return;
        };
        if let Some(fill) = fill {
            // Shapes that meet must leave no gap, whichever way their edges are rounded.
            image.paint(outline.bounds(0.0), fill, |at| outline.distance(at) < 0.001);
        }
        if let Some(stroke) = shape.stroke {
            let reach = (shape.width.unwrap_or(usual_stroke) * scale / 2.0).max(0.5);
            image.paint(outline.bounds(reach), rgba_of(stroke, shape), |at| {
                outline.distance(at).abs() <= reach
            });
        }
    }
}

/// The scale at which something of `size` just fits in `space`.
fn fit(size: [f32; 2], space: [usize; 2]) -> f32 {
    (space[0] as f32 / size[0]).min(space[1] as f32 / size[1])
}
