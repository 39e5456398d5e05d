//! What a viewer draws. Games describe a board and sprites, so that no viewer holds a rule.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::grid::{Grid, Position};

/// How much of a field one character stands for.
const FIELD_SCALE: u32 = 16;

/// What a viewer draws at one step.
#[derive(Clone, Debug)]
pub struct Scene {
    pub board: Board,
    /// What is on the board, bottom first.
    pub sprites: Vec<Sprite>,
}

impl Scene {
    /// The course's text drawing of a match with `seats` bots: `*` for the border and the walls,
    /// and a character for each sprite.
    pub fn to_text(&self, seats: usize) -> String {
        self.board.draw(&self.sprites, seats)
    }

    /// The grid cell of the bot in `seat`, if it is on the board.
    pub fn bot_position(&self, seat: usize) -> Option<Position> {
        let sprite = self
            .sprites
            .iter()
            .find(|sprite| sprite.kind == Kind::Bot(seat))?;
        self.board.text_position(sprite)
    }

    /// The grid cell of the first sprite that frames call `kind`, such as `coin`.
    pub fn position_of(&self, kind: &str) -> Option<Position> {
        let sprite = self
            .sprites
            .iter()
            .find(|sprite| sprite.kind.word() == kind)?;
        self.board.text_position(sprite)
    }

    /// Takes the bot in `seat` out of the picture.
    pub fn remove_bot(&mut self, seat: usize) {
        self.sprites.retain(|sprite| sprite.kind != Kind::Bot(seat));
    }
}

/// What stays the same all match.
#[derive(Clone, Debug)]
pub enum Board {
    /// Cells, some of them walls.
    Grid(Arc<Grid>),
    /// Open ground, with y upwards.
    Field { width: u32, height: u32 },
}

/// What a sprite stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The bot in a seat.
    Bot(usize),
    /// The maze's coin.
    Coin,
    /// An exit or a goal.
    Goal,
    Dragon,
    Turret,
    Zombie,
    Corpse,
}

impl Kind {
    /// Its name in a frame.
    pub fn word(self) -> &'static str {
        match self {
            Kind::Bot(_) => "bot",
            Kind::Coin => "coin",
            Kind::Goal => "goal",
            Kind::Dragon => "dragon",
            Kind::Turret => "turret",
            Kind::Zombie => "zombie",
            Kind::Corpse => "corpse",
        }
    }
}

/// One thing on the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    /// What it is.
    pub kind: Kind,
    /// The column, or on a field, the distance from the left.
    pub x: f32,
    /// The row, or on a field, the distance from the bottom.
    pub y: f32,
    /// Tells it from others of its kind, from step to step.
    pub number: u64,
    /// For something that faces a way.
    pub pose: Option<Pose>,
}

/// How an actor on a field stands. Angles are in degrees, with 0 upwards and 90 to the right.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Pose {
    /// The way that it faces.
    pub dir: f32,
    /// The share of its health that it has left.
    pub health: f32,
    /// How far to either side it sees, and to what distance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sight: Option<[f32; 2]>,
    /// The same for an attack that it has just made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attack: Option<[f32; 2]>,
}

impl Sprite {
    /// A sprite on a grid cell.
    pub fn at(kind: Kind, [row, column]: Position) -> Sprite {
        Sprite {
            kind,
            x: column as f32,
            y: row as f32,
            number: 0,
            pose: None,
        }
    }

    /// The sprite's character in a text drawing of a match with `seats` bots.
    pub fn symbol(&self, seats: usize) -> char {
        match self.kind {
            Kind::Bot(seat) => seat_letter(seat, seats),
            Kind::Coin => 'o',
            Kind::Goal => '@',
            Kind::Dragon => 'D',
            Kind::Turret => 'p',
            Kind::Zombie => 'z',
            Kind::Corpse => '.',
        }
    }
}

/// `X` for a bot alone, else `A`, `B` and so on.
pub fn seat_letter(seat: usize, seats: usize) -> char {
    if seats == 1 {
        'X'
    } else {
        (b'A' + (seat % 26) as u8) as char
    }
}

impl Board {
    /// How many steps a second an audience can follow.
    pub fn pace(&self) -> f64 {
        match self {
            Board::Grid(_) => 15.0,
            Board::Field { .. } => 60.0,
        }
    }

    /// The columns and rows of a drawing in characters.
    pub fn text_size(&self) -> (u32, u32) {
        match self {
            Board::Grid(grid) => (grid.width(), grid.height()),
            Board::Field { width, height } => (width / FIELD_SCALE + 1, height / FIELD_SCALE + 1),
        }
    }

    /// Whether a drawing in characters has a wall at `position`.
    pub fn is_wall(&self, position: Position) -> bool {
        match self {
            Board::Grid(grid) => !grid.is_free(grid.cell(position)),
            Board::Field { .. } => false,
        }
    }

    /// Where a sprite goes in a drawing in characters.
    pub fn text_position(&self, sprite: &Sprite) -> Option<Position> {
        match self {
            Board::Grid(_) => Some([sprite.y as u32, sprite.x as u32]),
            &Board::Field { width, height } => {
                let is_on = (0.0..=width as f32).contains(&sprite.x)
                    && (0.0..=height as f32).contains(&sprite.y);
                is_on.then(|| {
                    [
                        (height - sprite.y as u32) / FIELD_SCALE,
                        sprite.x as u32 / FIELD_SCALE,
                    ]
                })
            }
        }
    }

    fn draw(&self, sprites: &[Sprite], seats: usize) -> String {
        let (width, height) = self.text_size();
        let stride = width as usize + 3;
        let offset = |[row, column]: Position| (row as usize + 1) * stride + column as usize + 1;
        let mut text = format!("{}\n", "*".repeat(stride - 1))
            .repeat(height as usize + 2)
            .into_bytes();
        let positions = (0..height).flat_map(|row| (0..width).map(move |column| [row, column]));
        for position in positions.filter(|&position| !self.is_wall(position)) {
            text[offset(position)] = b' ';
        }
        for sprite in sprites {
            if let Some(position) = self.text_position(sprite) {
                text[offset(position)] = sprite.symbol(seats) as u8;
            }
        }
        text.into_iter().map(char::from).collect()
    }
}
