//! One step of a built-in game: the step and the scores, above the board with each sprite's marker.

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::iso_8859_1::{FONT_6X10, FONT_9X15_BOLD};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, PrimitiveStyle, Rectangle, Sector};
use embedded_graphics::text::{Alignment, Baseline, Text, TextStyleBuilder};
use mazearena_games::scene::{Board, Sprite};
use mazearena_referee::log::Progress;

use super::canvas::Canvas;
use super::captions::{self, MARGIN};
use super::palette::{FLOOR, PAGE, Palette, SIGHT, WALL};

// These sizes are in pixels.
const LONGER_SIDE: f32 = 560.0;
const LARGEST_CELL: f32 = 48.0;
const BORDER: i32 = 3;
const SMALLEST_MARKER: u32 = 4;
const MARKER_FOR_SMALL_FONT: u32 = 12;
const MARKER_FOR_LARGE_FONT: u32 = 18;

/// Paints the steps of one match.
pub(super) struct Painter {
    board: Board,
    seats: usize,
    /// Pixels to a cell, or to a unit of open ground.
    scale: f32,
    /// Where the board is in the picture.
    area: Rectangle,
    /// The picture with no sprites and no captions.
    backdrop: Canvas,
    palette: Palette,
}

impl Painter {
    pub fn new(board: Board, seats: usize) -> Painter {
        let units = board_size(&board);
        let fit = (LONGER_SIDE / units.width.max(units.height) as f32).min(LARGEST_CELL);
        // Cells are all of one size only if that is a whole number of pixels.
        let scale = if fit > 2.0 { fit.floor() } else { fit };
        let width = (units.width as f32 * scale).ceil() as u32;
        let height = (units.height as f32 * scale).ceil() as u32;
        let top = captions::height(seats);
        let size = Size::new(
            width.max(captions::WIDTH) + 2 * MARGIN,
            top + height + MARGIN,
        );
        let left = (size.width - width) / 2;
        let mut painter = Painter {
            board,
            seats,
            scale,
            area: Rectangle::new(
                Point::new(left as i32, top as i32),
                Size::new(width, height),
            ),
            backdrop: Canvas::filled(size, PAGE),
            palette: Palette::new(),
        };
        painter.paint_backdrop();
        painter
    }

    pub fn size(&self) -> Size {
        self.backdrop.size
    }

    /// The colours of all that has been painted so far.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    pub fn paint(&mut self, progress: &Progress) -> Canvas {
        let mut canvas = self.backdrop.clone();
        let sprites = progress.play().scene().sprites;
        for sprite in &sprites {
            self.paint_cones(sprite, &mut canvas);
        }
        for sprite in &sprites {
            self.paint_marker(sprite, &mut canvas);
        }
        captions::paint(progress, &mut self.palette, &mut canvas);
        canvas
    }

    fn paint_backdrop(&mut self) {
        let units = board_size(&self.board);
        let pixels = self.area.points().map(|point| {
            let offset = point - self.area.top_left;
            let row = (offset.y as f32 / self.scale) as u32;
            let column = (offset.x as f32 / self.scale) as u32;
            let is_inside = row < units.height && column < units.width;
            if is_inside && !self.board.is_wall([row, column]) {
                Pixel(point, FLOOR)
            } else {
                Pixel(point, WALL)
            }
        });
        let Ok(()) = self.backdrop.fill_solid(&self.area.offset(BORDER), WALL);
        let Ok(()) = self.backdrop.draw_iter(pixels);
    }

    fn centre(&self, sprite: &Sprite) -> Point {
        let (x, y) = match self.board {
            Board::Grid(_) | Board::Picture(_) => (sprite.x + 0.5, sprite.y + 0.5),
            Board::Field { height, .. } => (sprite.x, height as f32 - sprite.y),
        };
        self.area.top_left + Point::new((x * self.scale) as i32, (y * self.scale) as i32)
    }

    fn paint_cones(&self, sprite: &Sprite, canvas: &mut Canvas) {
        let Some(pose) = sprite.pose else {
            return;
        };
        for (cone, colour) in [(pose.sight, SIGHT), (pose.attack, WALL)] {
            let Some([half_angle, range]) = cone else {
                continue;
            };
            let diameter = (2.0 * range * self.scale) as u32;
            // A pose's angles start upwards, and a sector's start to the right.
            let start = (pose.dir - 90.0 - half_angle).deg();
            let sweep = (2.0 * half_angle).deg();
            let Ok(()) = Sector::with_center(self.centre(sprite), diameter, start, sweep)
                .into_styled(PrimitiveStyle::with_fill(colour))
                .draw(&mut canvas.clipped(&self.area));
        }
    }

    fn paint_marker(&mut self, sprite: &Sprite, canvas: &mut Canvas) {
        let marker = sprite.look.marker;
        let centre = self.centre(sprite);
        let diameter = ((marker.diameter * self.scale) as u32).max(SMALLEST_MARKER);
        let colour = self.palette.colour(marker.colour, sprite.colour_seat());
        let mut ground = canvas.clipped(&self.area);
        let Ok(()) = Circle::with_center(centre, diameter)
            .into_styled(PrimitiveStyle::with_fill(colour))
            .draw(&mut ground);

        if !marker.is_labelled || diameter < MARKER_FOR_SMALL_FONT {
            return;
        }
        let font = if diameter < MARKER_FOR_LARGE_FONT {
            &FONT_6X10
        } else {
            &FONT_9X15_BOLD
        };
        let style = MonoTextStyle::new(font, PAGE);
        let centred = TextStyleBuilder::new()
            .alignment(Alignment::Center)
            .baseline(Baseline::Middle)
            .build();
        let label = sprite.symbol(self.seats).to_string();
        let Ok(_) = Text::with_text_style(&label, centre, style, centred).draw(&mut ground);
    }
}

/// In cells, or in units of open ground.
fn board_size(board: &Board) -> Size {
    match board {
        Board::Grid(grid) => Size::new(grid.width(), grid.height()),
        Board::Field { width, height } => Size::new(*width, *height),
        Board::Picture(_) => Size::zero(),
    }
}
