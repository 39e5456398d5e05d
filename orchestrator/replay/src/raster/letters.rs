//! Text as pixels, in GNU Unifont, which has nearly every character.

use unifont_bitmap::Unifont;

use super::image::Image;

/// The height of every character, in the font's own pixels.
pub(super) const HEIGHT: usize = 16;

/// One line of text, as the font draws it.
pub(super) struct Letters {
    /// For each column of pixels, a bit for each row, with the top row lowest.
    columns: Vec<u16>,
}

impl Letters {
    pub fn new(font: &mut Unifont, text: &str) -> Letters {
        let mut columns = Vec::new();
        // The font has a picture for the mark that asks for an emoji in colour.
        for symbol in text.chars().filter(|&symbol| symbol != '\u{fe0f}') {
            let bitmap = font.load_bitmap(symbol.into());
            let row_bytes = if bitmap.is_wide() { 2 } else { 1 };
            for x in 0..8 * row_bytes {
                let rows = bitmap.get_bytes().chunks(row_bytes).enumerate();
                let inked = rows.filter(|(_, row)| row[x / 8] & (0x80 >> (x % 8)) != 0);
                columns.push(inked.map(|(y, _)| 1 << y).sum());
            }
        }
        Letters { columns }
    }

    /// In the font's own pixels.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// Draws it from its `top_left`, with `scale` pixels to one of the font's.
    pub fn draw(&self, image: &mut Image, top_left: [f32; 2], scale: f32, colour: [u8; 4]) {
        let [left, top] = top_left.map(f32::round);
        let right = left + self.width() as f32 * scale;
        let bottom = top + HEIGHT as f32 * scale;
        image.paint([left, top, right, bottom], colour, |[x, y]| {
            let column = self.columns.get(((x - left) / scale) as usize);
            let row = ((y - top) / scale) as usize;
            row < HEIGHT && column.is_some_and(|bits| bits >> row & 1 == 1)
        });
    }
}
