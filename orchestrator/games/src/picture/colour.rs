//! A colour that an outside game has named.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};

/// A colour. It is written as `#rrggbb`, `#rrggbbaa` or `seat`, whatever the game called it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// Red, green, blue and opacity.
    Rgba([u8; 4]),
    /// The colour that the viewer gives to the shape's seat, or to the first if it has none.
    Seat,
}

impl Colour {
    /// Reads `seat`, or any colour of CSS.
    pub(super) fn read(name: &str) -> Option<Colour> {
        match name {
            "seat" => Some(Colour::Seat),
            "none" => Some(Colour::Rgba([0; 4])),
            _ => Some(Colour::Rgba(csscolorparser::parse(name).ok()?.to_rgba8())),
        }
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Colour::Rgba(channels) = *self else {
            return serializer.serialize_str("seat");
        };
        let rgba = u32::from_be_bytes(channels);
        match channels {
            [.., u8::MAX] => serializer.collect_str(&format_args!("#{:06x}", rgba >> 8)),
            _ => serializer.collect_str(&format_args!("#{rgba:08x}")),
        }
    }
}

impl JsonSchema for Colour {
    fn schema_name() -> Cow<'static, str> {
        "Colour".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A colour, perhaps with its opacity. `seat` is that of the shape's seat.",
            "type": "string",
            "pattern": "^(#[0-9a-f]{6}([0-9a-f]{2})?|seat)$",
        })
    }
}
