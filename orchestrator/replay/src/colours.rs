//! The site's colours, as `0xrrggbb`, for the pictures that are not drawn by a browser.

/// Behind a board.
pub(crate) const FLOOR: u32 = 0x151c30;
/// Of text.
pub(crate) const INK: u32 = 0xeef2ff;

/// The same as `COLOURS` in `web/dom.js`.
const SEATS: [u32; 8] = [
    0x56b4e9, 0xff7a45, 0x2fd3a0, 0xe88fc4, 0xf0f0f0, 0x5c86ff, 0xf5a623, 0xb59cff,
];

pub(crate) fn seat_colour(seat: usize) -> u32 {
    SEATS[seat % SEATS.len()]
}
