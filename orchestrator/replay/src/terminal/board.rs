//! The board, as large as the terminal allows.

use mazearena_games::grid::Position;
use mazearena_games::scene::{Board, Scene, Sprite};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::Span;

/// Close to Okabe and Ito's palette, which colour-blind viewers can tell apart. Letters back it up.
const SEATS: [u8; 8] = [39, 208, 36, 175, 231, 25, 166, 141];
const WALL: Color = Color::Indexed(242);
const FLOOR: Color = Color::Indexed(233);

pub(super) fn seat_colour(seat: usize) -> Color {
    Color::Indexed(SEATS[seat % SEATS.len()])
}

/// Draws the board and returns the width that it took. A cell is two characters where that fits,
/// and else half of one. A board that is still too large scrolls to follow the first bot.
pub(super) fn draw(scene: &Scene, seats: usize, area: Rect, buffer: &mut Buffer) -> u16 {
    let (width, height) = scene.board.text_size();
    let columns = u32::from(area.width);
    let rows = u32::from(area.height);
    if 2 * width <= columns && height <= rows {
        draw_large(
            &Viewport::new(scene, rows, columns / 2),
            seats,
            area,
            buffer,
        )
    } else {
        draw_small(&Viewport::new(scene, 2 * rows, columns), area, buffer)
    }
}

/// Draws each cell as two characters side by side.
fn draw_large(viewport: &Viewport<'_>, seats: usize, area: Rect, buffer: &mut Buffer) -> u16 {
    for y in 0..area.height {
        for x in 0..viewport.columns {
            let span = viewport.tile(y.into(), x.into()).to_span(seats);
            buffer.set_string(area.x + 2 * x, area.y + y, span.content, span.style);
        }
    }
    2 * viewport.columns
}

/// Draws each cell as the upper or the lower half of a character.
fn draw_small(viewport: &Viewport<'_>, area: Rect, buffer: &mut Buffer) -> u16 {
    for y in 0..area.height {
        let upper_row = 2 * u32::from(y);
        for x in 0..viewport.columns {
            let upper = viewport.tile(upper_row, x.into());
            let lower = viewport.tile(upper_row + 1, x.into());
            let text = match upper {
                Tile::Outside => " ",
                _ => "▀",
            };
            let style = Style::new().fg(upper.colour()).bg(lower.colour());
            buffer.set_string(area.x + x, area.y + y, text, style);
        }
    }
    viewport.columns
}

/// What is seen in one cell.
#[derive(Clone, Copy)]
enum Tile<'a> {
    /// Below the board and its border.
    Outside,
    Wall,
    Floor,
    Sprite(&'a Sprite),
}

impl Tile<'_> {
    fn colour(self) -> Color {
        match self {
            Tile::Outside => Color::Reset,
            Tile::Wall => WALL,
            Tile::Floor => FLOOR,
            Tile::Sprite(sprite) => match sprite.look.glyph.colour {
                Some(index) => Color::Indexed(index),
                None => seat_colour(sprite.colour_seat()),
            },
        }
    }

    /// The tile as two characters.
    fn to_span(self, seats: usize) -> Span<'static> {
        let colour = self.colour();
        match self {
            Tile::Outside | Tile::Floor => Span::styled("  ", Style::new().bg(colour)),
            Tile::Wall => Span::styled("██", Style::new().fg(colour)),
            Tile::Sprite(sprite) => match sprite.look.glyph.wide {
                Some(text) => Span::styled(text, Style::new().fg(colour).bg(FLOOR).bold()),
                None => {
                    let text = format!("{} ", sprite.symbol(seats));
                    Span::styled(text, Style::new().fg(Color::Black).bg(colour).bold())
                }
            },
        }
    }
}

/// The part of a scene that fits on the screen, in cells.
struct Viewport<'a> {
    board: &'a Board,
    /// The sprites that are on the board, bottom first.
    sprites: Vec<(Position, &'a Sprite)>,
    /// The board's row at the top of the screen. The border is row -1.
    top: i64,
    /// The board's column at the left of the screen. The border is column -1.
    left: i64,
    /// How many columns are shown.
    columns: u16,
}

impl<'a> Viewport<'a> {
    fn new(scene: &'a Scene, max_rows: u32, max_columns: u32) -> Viewport<'a> {
        let board = &scene.board;
        let mut sprites = Vec::new();
        for sprite in &scene.sprites {
            if let Some(position) = board.text_position(sprite) {
                sprites.push((position, sprite));
            }
        }
        let topmost_bot = sprites.iter().rfind(|(_, sprite)| sprite.seat.is_some());
        let [focus_row, focus_column] = topmost_bot.map_or([0, 0], |&(position, _)| position);

        let (width, height) = board.text_size();
        let top = first_shown(height, max_rows, focus_row);
        let left = first_shown(width, max_columns, focus_column);
        let full_width = if left < 0 { width + 2 } else { width };
        Viewport {
            board,
            sprites,
            top,
            left,
            columns: full_width.min(max_columns) as u16,
        }
    }

    /// What is `down` cells from the top of the screen and `across` cells from its left.
    fn tile(&self, down: u32, across: u32) -> Tile<'a> {
        let (width, height) = self.board.text_size();
        let row = self.top + i64::from(down);
        let column = self.left + i64::from(across);
        let has_border = self.top < 0;
        let rows_end = if has_border { height + 1 } else { height };
        if row >= i64::from(rows_end) {
            return Tile::Outside;
        }
        let is_inside =
            (0..i64::from(height)).contains(&row) && (0..i64::from(width)).contains(&column);
        let position = [row as u32, column as u32];
        if !is_inside || self.board.is_wall(position) {
            return Tile::Wall;
        }
        match self.sprites.iter().rfind(|(at, _)| *at == position) {
            Some((_, sprite)) => Tile::Sprite(sprite),
            None => Tile::Floor,
        }
    }
}

/// The first cell that is shown along an axis that is `length` cells long and has `space` on the
/// screen. It is the border if both borders fit, and otherwise keeps `focus` near the middle.
fn first_shown(length: u32, space: u32, focus: u32) -> i64 {
    if space >= length + 2 {
        return -1;
    }
    let furthest = length.saturating_sub(space);
    i64::from(focus.saturating_sub(space / 2).min(furthest))
}
