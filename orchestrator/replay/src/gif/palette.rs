//! A GIF's colours: those of the site, and then those that the sprites ask for.

use embedded_graphics::pixelcolor::{Gray8, GrayColor};
use mazearena_games::scene::Paint;

/// An index into the palette. The drawing library has no such colour, so it is a shade of grey.
pub(super) type Colour = Gray8;

pub(super) const PAGE: Colour = Colour::new(0);
pub(super) const FLOOR: Colour = Colour::new(1);
pub(super) const WALL: Colour = Colour::new(2);
pub(super) const INK: Colour = Colour::new(3);
pub(super) const SIGHT: Colour = Colour::new(4);
pub(super) const TRANSPARENT: Colour = Colour::new(5);

/// The colours above, in their order.
const FIXED: [u32; 6] = [0x0d1220, 0x151c30, 0x414f7a, 0xeef2ff, 0x232d4d, 0];
/// The same as `COLOURS` in `web/dom.js`.
const SEATS: [u32; 8] = [
    0x56b4e9, 0xff7a45, 0x2fd3a0, 0xe88fc4, 0xf0f0f0, 0x5c86ff, 0xf5a623, 0xb59cff,
];

pub(super) fn index_of(colour: Colour) -> u8 {
    colour.luma()
}

/// The colours that have been used so far, each as `0xrrggbb`.
pub(super) struct Palette(Vec<u32>);

impl Palette {
    pub fn new() -> Palette {
        Palette(FIXED.to_vec())
    }

    /// The colour of `paint` for a sprite of `seat`. It is added if it is new, unless the palette
    /// has the 256 colours that a GIF can hold.
    pub fn colour(&mut self, paint: Paint, seat: usize) -> Colour {
        let rgb = match paint {
            Paint::Rgb(rgb) => rgb,
            Paint::Seat => SEATS[seat % SEATS.len()],
        };
        // The fixed colours are passed over, so that black is not taken to be transparent.
        let known = (FIXED.len()..self.0.len()).find(|&index| self.0[index] == rgb);
        if let Some(index) = known {
            return Colour::new(index as u8);
        }
        let Ok(index) = u8::try_from(self.0.len()) else {
            return INK;
        };
        self.0.push(rgb);
        Colour::new(index)
    }

    /// The red, green and blue of each colour in turn.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for rgb in &self.0 {
            let [_, red, green, blue] = rgb.to_be_bytes();
            bytes.extend([red, green, blue]);
        }
        bytes
    }
}
