//! A GIF's colours: those of the site, and then those that the sprites ask for.

use embedded_graphics::pixelcolor::{Gray8, GrayColor};
use mazearena_games::scene::Paint;

use crate::colours::{self, seat_colour};

/// An index into the palette. The drawing library has no such colour, so it is a shade of grey.
pub(super) type Colour = Gray8;

pub(super) const PAGE: Colour = Colour::new(0);
pub(super) const FLOOR: Colour = Colour::new(1);
pub(super) const WALL: Colour = Colour::new(2);
pub(super) const INK: Colour = Colour::new(3);
pub(super) const SIGHT: Colour = Colour::new(4);
pub(super) const TRANSPARENT: Colour = Colour::new(5);

/// The colours above, in their order.
const FIXED: [u32; 6] = [
    0x0d1220,
    colours::FLOOR,
    0x414f7a,
    colours::INK,
    0x232d4d,
    0,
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

    /// The colour of `paint` for a sprite of `seat`.
    pub fn colour(&mut self, paint: Paint, seat: usize) -> Colour {
        self.rgb(match paint {
            Paint::Rgb(rgb) => rgb,
            Paint::Seat => seat_colour(seat),
        })
    }

    /// The colour `0xrrggbb`. It is added if it is new, and once the palette has the 256 colours
    /// that a GIF can hold, the nearest of them stands in.
    pub fn rgb(&mut self, rgb: u32) -> Colour {
        // The fixed colours are passed over, so that black is not taken to be transparent.
        let added = FIXED.len()..self.0.len();
        let index = match added.clone().find(|&index| self.0[index] == rgb) {
            Some(known) => known,
            None if self.0.len() <= u8::MAX.into() => {
                self.0.push(rgb);
                added.end
            }
            None => {
                let nearest = added.min_by_key(|&index| distance(self.0[index], rgb));
                nearest.unwrap_or_default()
            }
        };
        Colour::new(index as u8)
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

fn distance(first: u32, second: u32) -> u32 {
    let channels = first.to_be_bytes().into_iter().zip(second.to_be_bytes());
    channels.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}
