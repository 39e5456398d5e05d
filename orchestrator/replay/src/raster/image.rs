//! Pixels in full colour.

use std::ops::Range;

/// Red, green and blue.
pub(crate) type Rgb = [u8; 3];

pub(crate) struct Image {
    pub width: usize,
    pub height: usize,
    /// Row by row.
    pub pixels: Vec<Rgb>,
}

impl Image {
    pub fn filled(width: usize, height: usize, colour: Rgb) -> Image {
        Image {
            width,
            height,
            pixels: vec![colour; width * height],
        }
    }

    /// Lays `colour` over each pixel whose centre `covers` holds for. Only those within `bounds`,
    /// which are left, top, right and bottom, are asked about.
    pub fn paint(&mut self, bounds: [f32; 4], colour: [u8; 4], covers: impl Fn([f32; 2]) -> bool) {
        let [left, top, right, bottom] = bounds;
        for y in pixels_between(top, bottom, self.height) {
            for x in pixels_between(left, right, self.width) {
                if covers([x as f32 + 0.5, y as f32 + 0.5]) {
                    blend(&mut self.pixels[y * self.width + x], colour);
                }
            }
        }
    }
}

fn pixels_between(low: f32, high: f32, limit: usize) -> Range<usize> {
    (low.floor() as usize)..(high.ceil() as usize).min(limit)
}

fn blend(under: &mut Rgb, [red, green, blue, opacity]: [u8; 4]) {
    let opacity = u32::from(opacity);
    for (channel, over) in under.iter_mut().zip([red, green, blue]) {
        let mixed = u32::from(over) * opacity + u32::from(*channel) * (255 - opacity);
        *channel = (mixed / 255) as u8;
    }
}
