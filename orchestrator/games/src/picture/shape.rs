//! One shape on an outside game's canvas, and how it is read.

use mazearena_text::{printable, unknown};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Map, Value};

use super::colour::Colour;

/// The furthest that anything may be from the origin.
const MAX_COORDINATE: f64 = 1e6;
/// A longer text or id is cut. It may quote a bot, so it is no error.
const MAX_TEXT: usize = 200;
const MAX_CORNERS: usize = 1000;
const FORMS: [&str; 5] = ["rect", "circle", "line", "polygon", "text"];
const OTHER_KEYS: [&str; 8] = [
    "at", "height", "radius", "fill", "stroke", "width", "seat", "id",
];

/// A shape, in the units of its canvas.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct CanvasShape {
    #[serde(flatten)]
    pub form: Form,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill: Option<Colour>,
    /// The colour of its outline, or of a line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stroke: Option<Colour>,
    /// How thick the stroke is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<f32>,
    /// The seat whose colour it may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<usize>,
    /// A shape with the same id in two steps moves smoothly between them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

/// The form and the place of a shape.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Form {
    Rect {
        /// Left, top, width and height.
        rect: [f32; 4],
        /// That of its corners.
        #[serde(skip_serializing_if = "Option::is_none")]
        radius: Option<f32>,
    },
    Circle {
        /// The centre's x and y, and the radius.
        circle: [f32; 3],
    },
    Line {
        /// The x and y of one end, and then of the other.
        line: [f32; 4],
    },
    Polygon {
        /// The x and y of each corner.
        polygon: Vec<[f32; 2]>,
    },
    Text {
        text: String,
        /// The centre's x and y.
        at: [f32; 2],
        height: f32,
    },
}

/// The keys of one shape, with the mistakes in them that do not keep it from being drawn.
struct ShapeReader<'a> {
    keys: &'a Map<String, Value>,
    blemishes: &'a mut Vec<String>,
}

impl CanvasShape {
    /// Reads a shape as a game gives it. An unknown key or colour is left out, and noted in
    /// `blemishes`.
    pub(super) fn read(value: &Value, blemishes: &mut Vec<String>) -> Result<CanvasShape, String> {
        let Some(keys) = value.as_object() else {
            return Err("a shape is an object, such as {\"circle\": [1, 1, 0.5]}".into());
        };
        let mut reader = ShapeReader { keys, blemishes };
        reader.note_unknown_keys();
        let mut shape = CanvasShape {
            form: reader.form()?,
            fill: reader.colour("fill"),
            stroke: reader.colour("stroke"),
            width: reader.length("width")?,
            seat: reader.seat()?,
            id: reader.get("id").map(plain_text),
        };
        shape.give_seat_its_colour();
        shape.make_visible();
        Ok(shape)
    }

    /// A seat's colour goes to the fill unless the game has chosen that, and then to the outline.
    fn give_seat_its_colour(&mut self) {
        let has_seat_colour = [self.fill, self.stroke].contains(&Some(Colour::Seat));
        let has_one_colour = matches!(self.form, Form::Line { .. } | Form::Text { .. });
        let is_chosen = has_one_colour && self.fill.or(self.stroke).is_some();
        if self.seat.is_none() || has_seat_colour || is_chosen {
            return;
        }
        if self.fill.is_none() {
            self.fill = Some(Colour::Seat);
        } else {
            self.stroke.get_or_insert(Colour::Seat);
        }
    }

    /// A line has only a stroke and a text only a fill, whichever was given. A shape with no
    /// colour is white.
    fn make_visible(&mut self) {
        let white = Colour::Rgba([u8::MAX; 4]);
        let (fill, stroke) = match self.form {
            Form::Line { .. } => (None, self.stroke.or(self.fill).or(Some(white))),
            Form::Text { .. } => (self.fill.or(self.stroke).or(Some(white)), None),
            _ if self.stroke.is_none() => (self.fill.or(Some(white)), None),
            _ => return,
        };
        self.fill = fill;
        self.stroke = stroke;
    }
}

impl<'de> Deserialize<'de> for CanvasShape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<CanvasShape, D::Error> {
        let value = Value::deserialize(deserializer)?;
        CanvasShape::read(&value, &mut Vec::new()).map_err(de::Error::custom)
    }
}

impl<'a> ShapeReader<'a> {
    /// The value of `key`. A null is as good as none.
    fn get(&self, key: &str) -> Option<&'a Value> {
        self.keys.get(key).filter(|value| !value.is_null())
    }

    fn note_unknown_keys(&mut self) {
        let known = || FORMS.into_iter().chain(OTHER_KEYS);
        for key in self.keys.keys() {
            if !known().any(|name| name == key) {
                self.blemishes.push(unknown("key", key, known()));
            }
        }
    }

    fn form(&self) -> Result<Form, String> {
        let mut given = FORMS.into_iter().filter(|form| self.get(form).is_some());
        let (Some(form), None) = (given.next(), given.next()) else {
            return Err(format!("a shape has just one of: {}", FORMS.join(", ")));
        };
        Ok(match form {
            "rect" => Form::Rect {
                rect: self.numbers("rect", "[left, top, width, height]")?,
                radius: self.length("radius")?,
            },
            "circle" => self.circle()?,
            "line" => Form::Line {
                line: self.numbers("line", "[x, y, x, y]")?,
            },
            "polygon" => self.polygon()?,
            _ => Form::Text {
                text: plain_text(&self.keys["text"]),
                at: self.numbers("at", "the text's centre, [x, y]")?,
                height: self.length("height")?.unwrap_or(1.0),
            },
        })
    }

    fn circle(&self) -> Result<Form, String> {
        let circle = self.numbers("circle", "[x, y, radius]")?;
        match circle {
            [_, _, radius] if radius < 0.0 => Err("a circle's radius can't be negative".into()),
            _ => Ok(Form::Circle { circle }),
        }
    }

    fn polygon(&self) -> Result<Form, String> {
        let corners = self.keys["polygon"]
            .as_array()
            .filter(|corners| (3..=MAX_CORNERS).contains(&corners.len()))
            .and_then(|corners| corners.iter().map(coordinates).collect());
        match corners {
            Some(polygon) => Ok(Form::Polygon { polygon }),
            None => Err(format!(
                "`polygon` must be a list of 3 to {MAX_CORNERS} corners, each [x, y]"
            )),
        }
    }

    fn numbers<const N: usize>(&self, key: &str, meaning: &str) -> Result<[f32; N], String> {
        self.get(key).and_then(coordinates).ok_or_else(|| {
            format!("`{key}` must be {meaning}: {N} numbers within {MAX_COORDINATE} of zero")
        })
    }

    fn length(&self, key: &str) -> Result<Option<f32>, String> {
        let Some(value) = self.get(key) else {
            return Ok(None);
        };
        match coordinate(value) {
            Some(length) if length >= 0.0 => Ok(Some(length)),
            _ => Err(format!(
                "`{key}` must be a number from 0 to {MAX_COORDINATE}"
            )),
        }
    }

    fn seat(&self) -> Result<Option<usize>, String> {
        match self.get("seat").map(Value::as_u64) {
            None => Ok(None),
            Some(Some(seat)) => Ok(Some(seat as usize)),
            Some(None) => Err("`seat` must be the number of a seat, from 0".into()),
        }
    }

    fn colour(&mut self, key: &str) -> Option<Colour> {
        let value = self.get(key)?;
        let colour = value.as_str().and_then(Colour::read);
        if colour.is_none() {
            self.blemishes.push(format!(
                "`{key}` must be a colour, such as \"gold\" or \"#1e3a8a\""
            ));
        }
        colour
    }
}

/// A number, rounded so that it is short in a log and reads back as itself.
fn coordinate(value: &Value) -> Option<f32> {
    let number = value.as_f64().filter(|n| n.abs() <= MAX_COORDINATE)?;
    Some(((number * 1e4).round() / 1e4) as f32)
}

pub(super) fn coordinates<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let numbers: Option<Vec<f32>> = value.as_array()?.iter().map(coordinate).collect();
    numbers?.try_into().ok()
}

fn plain_text(value: &Value) -> String {
    match value {
        Value::String(text) => printable(text, MAX_TEXT),
        other => printable(&other.to_string(), MAX_TEXT),
    }
}
