//! How a sprite appears, at each level of detail that a renderer can manage.

use std::ops::Not;

use schemars::JsonSchema;
use serde::Serialize;

use super::shape::{Paint, Shape};

/// All that a renderer knows of a sprite, besides where it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// What the game calls it. Frames give this as `kind`, and no renderer reads it.
    pub name: &'static str,
    /// In a browser.
    pub drawing: Drawing,
    /// In a GIF.
    pub marker: Marker,
    /// In text and in a terminal.
    pub glyph: Glyph,
}

/// A sprite's full picture: its shapes, and how they are animated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Drawing {
    /// Bottom first.
    pub shapes: Vec<Shape>,
    /// A higher layer covers a lower one.
    pub layer: u8,
    /// Whether it jumps to its next place. Otherwise it glides there between two steps.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub jumps: bool,
    /// Whether it leaves a trail in its seat's colour.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub has_trail: bool,
    /// Whether it stands a little apart from others that do so, to share a cell with them.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub stands_apart: bool,
    /// Whether its pose's `sight` and `attack` are drawn, as cones.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub has_cones: bool,
    /// Whether it grows fainter as its pose's `health` falls.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub fades_with_health: bool,
    /// What is shown where it stood when it leaves the board, or its seat goes out of play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_leaving: Option<Burst>,
    /// What is shown where it stood when any seat scores, under a `+1` in that seat's colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_score: Option<Burst>,
}

/// A ring of sparks that grows and fades.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Burst {
    /// How far it grows, in the units of shapes.
    pub radius: f32,
    pub colour: Paint,
}

/// A sprite as one disc, for a picture with too few pixels for its shapes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    pub colour: Paint,
    /// In the units of the board.
    pub diameter: f32,
    /// Whether the sprite's character is written on it, where that fits.
    pub is_labelled: bool,
}

/// A sprite as a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph {
    /// Without one, it is the letter of the sprite's seat.
    pub character: Option<char>,
    /// One of a terminal's 256 colours. Without one, it is the colour of the sprite's seat.
    pub colour: Option<u8>,
    /// Two characters that picture it on the floor, where a cell is that wide. Without them, the
    /// cell is filled with the colour and holds the character.
    pub wide: Option<&'static str>,
}
