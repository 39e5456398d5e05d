//! The things in the built-in games, and how each one looks. Each has an outline of its own, so
//! that colour is never all that tells two apart.

use std::sync::LazyLock;

use super::look::{Burst, Drawing, Glyph, Look, Marker};
use super::shape::{Paint, PoseLink, Shape};

/// What a sprite of a built-in game stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The bot in a seat, on a grid.
    Bot(usize),
    /// The bot in a seat, on a field.
    Robot(usize),
    /// The maze's coin.
    Coin,
    /// An exit or a goal.
    Goal,
    Dragon,
    Turret,
    /// A turret that sees another.
    ClashingTurret,
    Zombie,
    BitingZombie,
    Corpse,
}

impl Kind {
    pub(super) fn look(self) -> &'static Look {
        match self {
            Kind::Bot(_) => &BOT,
            Kind::Robot(_) => &ROBOT,
            Kind::Coin => &COIN,
            Kind::Goal => &GOAL,
            Kind::Dragon => &DRAGON,
            Kind::Turret => &TURRET,
            Kind::ClashingTurret => &CLASHING_TURRET,
            Kind::Zombie => &ZOMBIE,
            Kind::BitingZombie => &BITING_ZOMBIE,
            Kind::Corpse => &CORPSE,
        }
    }

    pub(super) fn seat(self) -> Option<usize> {
        match self {
            Kind::Bot(seat) | Kind::Robot(seat) => Some(seat),
            _ => None,
        }
    }
}

/// The layers of drawings, bottom first.
enum Layer {
    Corpse,
    Goal,
    Coin,
    Turret,
    Zombie,
    Dragon,
    Bot,
}

const DARK: Paint = Paint::Rgb(0x0d1220);
const GREY: Paint = Paint::Rgb(0x39425f);
const DARK_GREY: Paint = Paint::Rgb(0x2c3450);
const GOLD: Paint = Paint::Rgb(0xffd93d);
const DARK_GOLD: Paint = Paint::Rgb(0xb8860b);
const RED: Paint = Paint::Rgb(0xff6b4a);
const GREEN: Paint = Paint::Rgb(0x8fb36b);

const TERMINAL_YELLOW: u8 = 226;
const TERMINAL_ORANGE: u8 = 202;
const TERMINAL_GREEN: u8 = 106;
const TERMINAL_GREY: u8 = 237;

/// The diameter of most markers on a grid, in cells.
const GRID_MARKER: f32 = 0.85;
/// The diameter of most markers on a field.
const FIELD_MARKER: f32 = 10.0;

static BOT: LazyLock<Look> = LazyLock::new(|| Look {
    name: "bot",
    drawing: Drawing {
        shapes: vec![
            Shape::glow(1.1, Paint::Seat),
            Shape::disc(0.6, DARK),
            Shape::disc(0.54, Paint::Seat),
            Shape::seat_letter(0.72, DARK),
        ],
        layer: Layer::Bot as u8,
        has_trail: true,
        stands_apart: true,
        on_leaving: Some(Burst {
            radius: 3.5,
            colour: Paint::Seat,
        }),
        ..Drawing::default()
    },
    marker: Marker {
        colour: Paint::Seat,
        diameter: GRID_MARKER,
        is_labelled: true,
    },
    glyph: Glyph {
        character: None,
        colour: None,
        wide: None,
    },
});

/// A bot with a gun and a health bar.
static ROBOT: LazyLock<Look> = LazyLock::new(|| {
    let gun = [-0.1, -0.8, 0.2, 0.8];
    let health_bar = [-0.6, 0.66, 1.2, 0.16];
    let mut look = BOT.clone();
    look.drawing.shapes = vec![
        Shape::glow(1.1, Paint::Seat),
        Shape::rect(gun, Paint::Seat).following(PoseLink::Direction),
        Shape::rect(health_bar, GREY),
        Shape::rect(health_bar, Paint::Seat).following(PoseLink::Health),
        Shape::disc(0.6, DARK),
        Shape::disc(0.54, Paint::Seat),
        Shape::seat_letter(0.72, DARK),
    ];
    look.drawing.stands_apart = false;
    look.drawing.has_cones = true;
    look.marker.diameter = 18.0;
    look
});

static COIN: LazyLock<Look> = LazyLock::new(|| Look {
    name: "coin",
    drawing: Drawing {
        shapes: vec![
            Shape::glow(1.3, GOLD),
            Shape::disc(0.36, GOLD),
            Shape::path("M0-.22.15 0 0 .22-.15 0z", DARK_GOLD),
        ],
        layer: Layer::Coin as u8,
        jumps: true,
        on_score: Some(Burst {
            radius: 2.2,
            colour: GOLD,
        }),
        ..Drawing::default()
    },
    marker: Marker {
        colour: GOLD,
        diameter: 0.6,
        is_labelled: false,
    },
    glyph: Glyph {
        character: Some('o'),
        colour: Some(TERMINAL_YELLOW),
        wide: Some("()"),
    },
});

static GOAL: LazyLock<Look> = LazyLock::new(|| {
    let star = "M0-.46.13-.15.46-.13.2.08.29.41 0 .22-.29.41-.2.08-.46-.13-.13-.15z";
    Look {
        name: "goal",
        drawing: Drawing {
            shapes: vec![Shape::glow(1.0, GOLD), Shape::path(star, GOLD)],
            layer: Layer::Goal as u8,
            ..Drawing::default()
        },
        marker: Marker {
            colour: GOLD,
            diameter: GRID_MARKER,
            is_labelled: true,
        },
        glyph: Glyph {
            character: Some('@'),
            colour: Some(TERMINAL_YELLOW),
            wide: None,
        },
    }
});

static DRAGON: LazyLock<Look> = LazyLock::new(|| {
    let head = "M-.44-.48-.16-.22h.32l.28-.26-.04.5-.4.46-.4-.46z";
    let eyes = "M-.27-.06l.2.1-.15.08zM.27-.06l-.2.1.15.08z";
    Look {
        name: "dragon",
        drawing: Drawing {
            shapes: vec![
                Shape::glow(1.1, RED),
                Shape::path(head, RED),
                Shape::path(eyes, DARK),
            ],
            layer: Layer::Dragon as u8,
            ..Drawing::default()
        },
        marker: Marker {
            colour: RED,
            diameter: GRID_MARKER,
            is_labelled: true,
        },
        glyph: Glyph {
            character: Some('D'),
            colour: Some(TERMINAL_ORANGE),
            wide: None,
        },
    }
});

static TURRET: LazyLock<Look> = LazyLock::new(|| {
    let barrels = "M-.08-.46h.16v.92h-.16zM-.46-.08h.92v.16h-.92z";
    Look {
        name: "turret",
        drawing: Drawing {
            shapes: vec![
                Shape::path(barrels, Paint::Seat),
                Shape::disc(0.28, Paint::Seat),
                Shape::disc(0.12, DARK),
            ],
            layer: Layer::Turret as u8,
            ..Drawing::default()
        },
        marker: Marker {
            colour: Paint::Seat,
            diameter: GRID_MARKER,
            is_labelled: false,
        },
        glyph: Glyph {
            character: Some('p'),
            colour: None,
            wide: None,
        },
    }
});

/// A red turret, with a cross over it.
static CLASHING_TURRET: LazyLock<Look> = LazyLock::new(|| {
    let cross = "M-.5-.38-.38-.5.5.38.38.5zM.38-.5.5-.38-.38.5-.5.38z";
    let mut look = TURRET.clone();
    look.drawing.shapes = vec![
        Shape::glow(1.3, RED),
        Shape::disc(0.28, RED),
        Shape::path(cross, RED),
    ];
    look.marker.colour = RED;
    look.glyph.character = Some('!');
    look.glyph.colour = Some(TERMINAL_ORANGE);
    look
});

static ZOMBIE: LazyLock<Look> = LazyLock::new(|| zombie(GREEN));

static BITING_ZOMBIE: LazyLock<Look> = LazyLock::new(|| zombie(RED));

fn zombie(skin: Paint) -> Look {
    let body = "M-.32.2v-.7h.14v.4h.36v-.4h.14v.7q-.32.3-.64 0z";
    Look {
        name: "zombie",
        drawing: Drawing {
            shapes: vec![Shape::path(body, skin).following(PoseLink::Direction)],
            layer: Layer::Zombie as u8,
            fades_with_health: true,
            on_leaving: Some(Burst {
                radius: 1.2,
                colour: GREEN,
            }),
            ..Drawing::default()
        },
        marker: Marker {
            colour: GREEN,
            diameter: FIELD_MARKER,
            is_labelled: false,
        },
        glyph: Glyph {
            character: Some('z'),
            colour: Some(TERMINAL_GREEN),
            wide: None,
        },
    }
}

static CORPSE: LazyLock<Look> = LazyLock::new(|| {
    let cross = "M-.3-.2-.2-.3.3.2.2.3zM.3-.2.2-.3-.3.2-.2.3z";
    Look {
        name: "corpse",
        drawing: Drawing {
            shapes: vec![Shape::path(cross, GREY)],
            layer: Layer::Corpse as u8,
            ..Drawing::default()
        },
        marker: Marker {
            colour: DARK_GREY,
            diameter: FIELD_MARKER,
            is_labelled: false,
        },
        glyph: Glyph {
            character: Some('.'),
            colour: Some(TERMINAL_GREY),
            wide: None,
        },
    }
});
