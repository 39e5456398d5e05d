//! A replay as an animated GIF.

use std::convert::Infallible;

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::iso_8859_1::{FONT_6X10, FONT_9X15_BOLD};
use embedded_graphics::pixelcolor::Gray8;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, PrimitiveStyle, Rectangle, Sector};
use embedded_graphics::text::{Alignment, Baseline, Text, TextStyleBuilder};
use mazearena_games::scene::{Board, Kind, Sprite, seat_letter};
use mazearena_referee::log::Progress;

use crate::recording::Recording;

/// A longer match is sampled evenly.
const MAX_FRAMES: u64 = 1500;
/// The longer side of the board, in pixels.
const SIDE: f32 = 560.0;
const MARGIN: u32 = 10;
const LINE: u32 = 18;
/// Browsers slow a GIF down if its frames are shorter than this, in hundredths of a second.
const SHORTEST_DELAY: f64 = 2.0;

/// The site's colours. A pixel is an index into this, which is carried as a shade of grey.
const PALETTE: [u32; 18] = [
    0x0d1220, 0x151c30, 0x414f7a, 0xeef2ff, 0xffd93d, 0xff6b4a, 0x8fb36b, 0x2c3450, 0x232d4d,
    0x56b4e9, 0xff7a45, 0x2fd3a0, 0xe88fc4, 0xf0f0f0, 0x5c86ff, 0xf5a623, 0xb59cff, 0,
];
const PAGE: Gray8 = Gray8::new(0);
const FLOOR: Gray8 = Gray8::new(1);
const WALL: Gray8 = Gray8::new(2);
const INK: Gray8 = Gray8::new(3);
const SIGHT: Gray8 = Gray8::new(8);
const UNCHANGED: u8 = 17;

fn colour(kind: Kind) -> Gray8 {
    Gray8::new(match kind {
        Kind::Bot(seat) => 9 + (seat % 8) as u8,
        Kind::Turret => 9,
        Kind::Coin | Kind::Goal => 4,
        Kind::Dragon => 5,
        Kind::Zombie => 6,
        Kind::Corpse => 7,
    })
}

#[derive(Clone)]
struct Canvas {
    size: Size,
    pixels: Vec<u8>,
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Canvas {
    type Color = Gray8;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Gray8>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let area = self.bounding_box();
        for Pixel(point, colour) in pixels.into_iter().filter(|pixel| area.contains(pixel.0)) {
            self.pixels[point.y as usize * self.size.width as usize + point.x as usize] =
                colour.luma();
        }
        Ok(())
    }
}

struct Painter {
    board: Board,
    /// Pixels to a cell, or to a unit of open ground.
    scale: f32,
    area: Rectangle,
    backdrop: Canvas,
}

impl Painter {
    fn new(board: Board, seats: usize) -> Painter {
        let (width, height) = match &board {
            Board::Grid(grid) => (grid.width() as f32, grid.height() as f32),
            &Board::Field { width, height } => (width as f32, height as f32),
        };
        let fit = (SIDE / width.max(height)).min(48.0);
        let scale = if fit > 2.0 { fit.floor() } else { fit };
        let inner = Size::new(
            (width * scale).ceil() as u32,
            (height * scale).ceil() as u32,
        );
        let top = MARGIN + LINE * (seats as u32 + 1);
        let size = Size::new(
            inner.width.max(300) + 2 * MARGIN,
            inner.height + top + MARGIN,
        );
        let area = Rectangle::new(
            Point::new((size.width - inner.width) as i32 / 2, top as i32),
            inner,
        );
        let mut backdrop = Canvas {
            size,
            pixels: vec![PAGE.luma(); (size.width * size.height) as usize],
        };
        let ground = |point: Point| {
            let position = [point.y - area.top_left.y, point.x - area.top_left.x]
                .map(|at| (at as f32 / scale) as u32);
            let is_inside = (position[0] as f32) < height && (position[1] as f32) < width;
            Pixel(
                point,
                if is_inside && !board.is_wall(position) {
                    FLOOR
                } else {
                    WALL
                },
            )
        };
        let Ok(()) = backdrop.fill_solid(&area.offset(3), WALL);
        let Ok(()) = backdrop.draw_iter(area.points().map(ground));
        Painter {
            board,
            scale,
            area,
            backdrop,
        }
    }

    /// A sprite's centre and diameter.
    fn place(&self, sprite: &Sprite) -> (Point, u32) {
        let (x, y, size) = match self.board {
            Board::Grid(_) => (
                sprite.x + 0.5,
                sprite.y + 0.5,
                if sprite.kind == Kind::Coin { 0.6 } else { 0.85 },
            ),
            Board::Field { height, .. } => (
                sprite.x,
                height as f32 - sprite.y,
                if matches!(sprite.kind, Kind::Bot(_)) {
                    18.0
                } else {
                    10.0
                },
            ),
        };
        (
            self.area.top_left + Point::new((x * self.scale) as i32, (y * self.scale) as i32),
            ((size * self.scale) as u32).max(4),
        )
    }

    fn paint(&self, progress: &Progress) -> Result<Canvas, Infallible> {
        let mut canvas = self.backdrop.clone();
        let sprites = progress.play().scene().sprites;
        let bots = &progress.header().bots;
        let mut ground = canvas.clipped(&self.area);
        for (sprite, pose) in sprites
            .iter()
            .filter_map(|sprite| Some((sprite, sprite.pose?)))
        {
            for ([angle, range], shade) in pose
                .sight
                .map(|cone| (cone, SIGHT))
                .into_iter()
                .chain(pose.attack.map(|cone| (cone, WALL)))
            {
                let centre = self.place(sprite).0;
                let diameter = (2.0 * range * self.scale) as u32;
                let cone = Sector::with_center(
                    centre,
                    diameter,
                    (pose.dir - 90.0 - angle).deg(),
                    (2.0 * angle).deg(),
                );
                cone.into_styled(PrimitiveStyle::with_fill(shade))
                    .draw(&mut ground)?;
            }
        }
        for sprite in &sprites {
            let (centre, diameter) = self.place(sprite);
            Circle::with_center(centre, diameter)
                .into_styled(PrimitiveStyle::with_fill(colour(sprite.kind)))
                .draw(&mut ground)?;
            if diameter >= 12 && matches!(sprite.kind, Kind::Bot(_) | Kind::Dragon | Kind::Goal) {
                let font = if diameter >= 18 {
                    &FONT_9X15_BOLD
                } else {
                    &FONT_6X10
                };
                let centred = TextStyleBuilder::new()
                    .alignment(Alignment::Center)
                    .baseline(Baseline::Middle)
                    .build();
                let letter = sprite.symbol(bots.len()).to_string();
                Text::with_text_style(&letter, centre, MonoTextStyle::new(font, PAGE), centred)
                    .draw(&mut ground)?;
            }
        }
        let scores = bots.iter().enumerate().map(|(seat, bot)| {
            let letter = seat_letter(seat, bots.len());
            let score = progress.play().result(seat).score;
            (
                format!("{letter} {score:>4}  {}", bot.name),
                colour(Kind::Bot(seat)),
            )
        });
        for (row, (line, shade)) in (0..).zip(
            [(format!("Step {}", progress.steps()), INK)]
                .into_iter()
                .chain(scores),
        ) {
            let at = Point::new(MARGIN as i32, (MARGIN / 2 + row * LINE) as i32);
            Text::with_baseline(
                &line,
                at,
                MonoTextStyle::new(&FONT_9X15_BOLD, shade),
                Baseline::Top,
            )
            .draw(&mut canvas)?;
        }
        Ok(canvas)
    }
}

/// Draws the match at `speed` steps a second, or faster if it is long.
pub fn render(recording: &mut Recording, speed: f64) -> Result<Vec<u8>, gif::EncodingError> {
    let steps = recording.steps();
    let painter = Painter::new(recording.board(), recording.result().players.len());
    let natural = (speed * SHORTEST_DELAY / 100.0).ceil() as u64;
    let stride = natural.max(steps.div_ceil(MAX_FRAMES));
    let delay = (100.0 * natural as f64 / speed).round() as u16;
    let [width, height] =
        [painter.backdrop.size.width, painter.backdrop.size.height].map(|side| side as u16);
    let palette: Vec<u8> = PALETTE
        .iter()
        .flat_map(|colour| colour.to_be_bytes().into_iter().skip(1))
        .collect();
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette)?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut shown = vec![UNCHANGED; painter.backdrop.pixels.len()];
    for step in (0..steps).step_by(stride as usize).chain([steps]) {
        let Ok(Canvas { pixels, .. }) = painter.paint(recording.seek(step));
        let changes: Vec<u8> = pixels
            .iter()
            .zip(&shown)
            .map(|(&now, &before)| if now == before { UNCHANGED } else { now })
            .collect();
        let frame = gif::Frame::from_indexed_pixels(width, height, changes, Some(UNCHANGED));
        encoder.write_frame(&gif::Frame {
            delay: if step == steps { 300 } else { delay },
            ..frame
        })?;
        shown = pixels;
    }
    encoder.into_inner()
}
