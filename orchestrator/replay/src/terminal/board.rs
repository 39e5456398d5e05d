//! The board, as large as the terminal allows.

use mazearena_games::grid::Position;
use mazearena_games::scene::{Board, Kind, Sprite};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};

/// Close to Okabe and Ito's palette, which colour-blind viewers can tell apart. Letters back it up.
const SEATS: [u8; 8] = [39, 208, 36, 175, 231, 25, 166, 141];
const WALL: Color = Color::Indexed(242);
const FLOOR: Color = Color::Indexed(233);

pub fn seat_colour(seat: usize) -> Color {
    Color::Indexed(SEATS[seat % SEATS.len()])
}

fn colour(kind: Kind) -> Color {
    match kind {
        Kind::Bot(seat) => seat_colour(seat),
        Kind::Coin | Kind::Goal => Color::Indexed(226),
        Kind::Dragon => Color::Indexed(202),
        Kind::Turret => seat_colour(0),
        Kind::Zombie => Color::Indexed(106),
        Kind::Corpse => Color::Indexed(237),
    }
}

/// Draws the board and returns the width that it took. A cell is two characters where that fits, and else half of
/// one. A board that is still too large scrolls to follow the first bot.
pub fn draw(
    board: &Board,
    sprites: &[Sprite],
    seats: usize,
    area: Rect,
    buffer: &mut Buffer,
) -> u16 {
    let (width, height) = board.text_size();
    let placed: Vec<(Position, &Sprite)> = sprites
        .iter()
        .filter_map(|sprite| Some((board.text_position(sprite)?, sprite)))
        .collect();
    let sprite_at = |position: Position| {
        placed
            .iter()
            .rfind(|(at, _)| *at == position)
            .map(|&(_, sprite)| sprite)
    };
    let columns = u32::from(area.width);
    let rows = u32::from(area.height);
    let is_large = 2 * width <= columns && height <= rows;
    let room = if is_large {
        [rows, columns / 2]
    } else {
        [2 * rows, columns]
    };
    let focus = placed
        .iter()
        .rfind(|(_, sprite)| matches!(sprite.kind, Kind::Bot(_)))
        .map_or([0, 0], |&(at, _)| at);

    // The border is drawn along each axis that has room for it.
    let origin = |axis: usize, side: u32| match room[axis].checked_sub(side) {
        Some(spare) => -i64::from(spare >= 2),
        None => i64::from(
            focus[axis]
                .saturating_sub(room[axis] / 2)
                .min(side - room[axis]),
        ),
    };
    let top = origin(0, height);
    let left = origin(1, width);
    let paint = |row: u32, column: u32| -> (Color, Option<&Sprite>) {
        let row = top + i64::from(row);
        let column = left + i64::from(column);
        let position = [row as u32, column as u32];
        if row > i64::from(height) - i64::from(top == 0) {
            (Color::Reset, None)
        } else if row < 0
            || column < 0
            || position[0] >= height
            || position[1] >= width
            || board.is_wall(position)
        {
            (WALL, None)
        } else {
            sprite_at(position).map_or((FLOOR, None), |sprite| (colour(sprite.kind), Some(sprite)))
        }
    };
    let shown_columns = (width + 2 * u32::from(left < 0)).min(room[1]);
    for (y, x) in (0..rows).flat_map(|y| (0..shown_columns).map(move |x| (y, x))) {
        if is_large {
            let (text, style) = match paint(y, x) {
                (colour, Some(sprite)) if sprite.kind == Kind::Coin => {
                    ("()".into(), Style::new().fg(colour).bg(FLOOR).bold())
                }
                (colour, Some(sprite)) => (
                    format!("{} ", sprite.symbol(seats)),
                    Style::new().fg(Color::Black).bg(colour).bold(),
                ),
                (WALL, None) => ("██".into(), Style::new().fg(WALL)),
                (colour, None) => ("  ".into(), Style::new().bg(colour)),
            };
            buffer.set_string(area.x + 2 * x as u16, area.y + y as u16, text, style);
        } else {
            let upper = paint(2 * y, x).0;
            let lower = paint(2 * y + 1, x).0;
            let text = if upper == Color::Reset { " " } else { "▀" };
            buffer.set_string(
                area.x + x as u16,
                area.y + y as u16,
                text,
                Style::new().fg(upper).bg(lower),
            );
        }
    }
    (shown_columns * if is_large { 2 } else { 1 }) as u16
}
