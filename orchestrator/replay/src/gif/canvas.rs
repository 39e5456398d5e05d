//! The pixels of one picture.

use std::convert::Infallible;

use embedded_graphics::prelude::*;

use super::palette::{self, Colour};

/// A picture that `embedded_graphics` can draw on. Drawing on it can't fail.
#[derive(Clone)]
pub(super) struct Canvas {
    pub size: Size,
    /// Indices into the palette, row by row.
    pub pixels: Vec<u8>,
}

impl Canvas {
    pub fn filled(size: Size, colour: Colour) -> Canvas {
        let pixels = vec![palette::index_of(colour); (size.width * size.height) as usize];
        Canvas { size, pixels }
    }
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Canvas {
    type Color = Colour;
    type Error = Infallible;

    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Pixel<Colour>>,
    {
        let area = self.bounding_box();
        for Pixel(point, colour) in pixels {
            if area.contains(point) {
                let offset = point.y as usize * self.size.width as usize + point.x as usize;
                self.pixels[offset] = palette::index_of(colour);
            }
        }
        Ok(())
    }
}
