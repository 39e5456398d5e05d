//! The shapes that pictures are made of.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};

/// One part of a sprite's picture. The sprite is at the origin and about one unit across, and y
/// goes downwards.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Shape {
    #[serde(flatten)]
    pub geometry: Geometry,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill: Option<Paint>,
    /// The colour of its outline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stroke: Option<Paint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows: Option<PoseLink>,
}

/// The form and the size of a shape.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Geometry {
    Rect {
        /// Left, top, width and height.
        rect: [f32; 4],
    },
    Circle {
        /// The centre's x and y, and the radius.
        circle: [f32; 3],
    },
    Line {
        /// The x and y of one end, and then of the other.
        line: [f32; 4],
    },
    Text {
        /// Without any, it is the letter that the viewer gives to the sprite's seat.
        text: Option<String>,
        /// The centre's x and y.
        at: [f32; 2],
        height: f32,
    },
    Path {
        /// Polygons and curves, as SVG path data.
        path: String,
    },
    Glow {
        /// The radius at which a light at the origin has faded out.
        glow: f32,
    },
}

/// How a shape changes with its sprite's pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PoseLink {
    /// It turns about the origin, to face the way that the pose does.
    Direction,
    /// A rectangle's width shrinks with the pose's health.
    Health,
}

/// A colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    /// `0xrrggbb`.
    Rgb(u32),
    /// The colour that the viewer gives to the sprite's seat, or to the first if it has none.
    Seat,
}

impl Serialize for Paint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Paint::Rgb(rgb) => serializer.collect_str(&format_args!("#{rgb:06x}")),
            Paint::Seat => serializer.serialize_str("seat"),
        }
    }
}

impl JsonSchema for Paint {
    fn schema_name() -> Cow<'static, str> {
        "Paint".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A colour. `seat` is that of the figure's seat, or else of the first.",
            "type": "string",
            "pattern": "^(#[0-9a-f]{6}|seat)$",
        })
    }
}

impl Shape {
    fn filled(geometry: Geometry, paint: Paint) -> Shape {
        Shape {
            geometry,
            fill: Some(paint),
            stroke: None,
            follows: None,
        }
    }

    /// A filled rectangle, from its left, top, width and height.
    pub(super) fn rect(rect: [f32; 4], paint: Paint) -> Shape {
        Shape::filled(Geometry::Rect { rect }, paint)
    }

    /// A filled circle at the origin.
    pub(super) fn disc(radius: f32, paint: Paint) -> Shape {
        let circle = [0.0, 0.0, radius];
        Shape::filled(Geometry::Circle { circle }, paint)
    }

    /// The inside of an SVG path.
    pub(super) fn path(data: &str, paint: Paint) -> Shape {
        Shape::filled(Geometry::Path { path: data.into() }, paint)
    }

    pub(super) fn glow(radius: f32, paint: Paint) -> Shape {
        Shape::filled(Geometry::Glow { glow: radius }, paint)
    }

    /// The letter of the sprite's seat, at the origin.
    pub(super) fn seat_letter(height: f32, paint: Paint) -> Shape {
        let geometry = Geometry::Text {
            text: None,
            at: [0.0, 0.0],
            height,
        };
        Shape::filled(geometry, paint)
    }

    pub(super) fn following(self, link: PoseLink) -> Shape {
        Shape {
            follows: Some(link),
            ..self
        }
    }
}
