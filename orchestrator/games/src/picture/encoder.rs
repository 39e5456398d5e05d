//! Turns the scenes that a game draws, step after step, into changes.

use std::collections::HashMap;
use std::sync::Arc;

use bytesize::ByteSize;
use mazearena_text::json_error::cause;
use mazearena_text::printable;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::change::{
    BAD_SIZE, MAX_COLUMNS, MAX_LINES, MAX_SHAPES, PictureChange, Piece, canvas_size, check_seat,
};
use super::shape::CanvasShape;

/// The most JSON in one scene.
pub const MAX_SCENE_BYTES: usize = 1 << 20;
const TAB_STOP: usize = 8;

/// A scene whose shapes are still JSON, since most are as they were and need not be read again.
#[derive(Deserialize)]
struct GivenCanvas<'a> {
    size: Value,
    /// How many of the last scene's first shapes come before these.
    #[serde(default)]
    keep: usize,
    #[serde(borrow)]
    shapes: Vec<&'a RawValue>,
}

/// What one match has drawn last.
#[derive(Clone, Default)]
pub struct PictureEncoder {
    /// The scene's JSON; empty for none.
    scene: String,
    lines: Vec<String>,
    size: Option<[f32; 2]>,
    /// The JSON of each shape.
    shapes: Vec<String>,
    /// The first mistake that did not keep a scene from being drawn.
    pub blemish: Option<String>,
}

impl PictureEncoder {
    /// Takes the next scene of a match with this many `seats`. Gives nothing if it is as it was.
    ///
    /// # Errors
    /// The scene can't be drawn.
    pub fn encode(
        &mut self,
        scene: Option<&RawValue>,
        seats: usize,
    ) -> Result<Option<PictureChange>, String> {
        let json = scene.map_or("", RawValue::get);
        if json == self.scene {
            return Ok(None);
        }
        check_length(json.len())?;
        let size_before = self.size.take();
        let count_before = self.shapes.len();
        let change = match json.chars().next() {
            None => PictureChange::Blank,
            Some('"') => self.encode_text(json)?,
            Some('{') => self.encode_canvas(json, seats)?,
            _ => return Err("it must be a string, or an object with `size` and `shapes`".into()),
        };
        if !matches!(change, PictureChange::Text(_)) {
            self.lines.clear();
        }
        if !matches!(change, PictureChange::Canvas { .. }) {
            self.shapes.clear();
        }
        json.clone_into(&mut self.scene);
        let is_same_canvas = matches!(&change, PictureChange::Canvas { size, shapes }
            if size_before == Some(*size) && *shapes == first_of(count_before));
        Ok(Some(change).filter(|_| !is_same_canvas))
    }

    fn encode_text(&mut self, json: &str) -> Result<PictureChange, String> {
        let text: String = serde_json::from_str(json).map_err(|error| cause(&error))?;
        let lines: Vec<String> = text.lines().take(MAX_LINES).map(plain_line).collect();
        let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
        let pieces = pieces(&mut self.lines, 0, &lines, |_, line| Ok(line.to_owned()))?;
        Ok(PictureChange::Text(pieces))
    }

    fn encode_canvas(&mut self, json: &str, seats: usize) -> Result<PictureChange, String> {
        let canvas: GivenCanvas = serde_json::from_str(json).map_err(|error| cause(&error))?;
        let size = canvas_size(&canvas.size).ok_or(BAD_SIZE)?;
        self.size = Some(size);
        let kept = self.shapes.get(..canvas.keep);
        let kept = kept.ok_or("`keep` is more than the shapes of the scene before")?;
        if kept.len() + canvas.shapes.len() > MAX_SHAPES {
            return Err(format!("it has over the limit of {MAX_SHAPES} shapes"));
        }
        check_length(kept.iter().map(String::len).sum::<usize>() + json.len())?;
        let given: Vec<&str> = canvas.shapes.iter().map(|shape| shape.get()).collect();
        let shapes = pieces(&mut self.shapes, canvas.keep, &given, |index, json| {
            let at_shape = |cause| format!("in shape {index}, {}, {cause}", printable(json, 100));
            let mut blemishes = Vec::new();
            let shape = read_shape(json, seats, &mut blemishes).map_err(at_shape)?;
            if self.blemish.is_none() {
                self.blemish = blemishes.into_iter().next().map(at_shape);
            }
            Ok(shape)
        })?;
        Ok(PictureChange::Canvas { size, shapes })
    }
}

fn check_length(json_bytes: usize) -> Result<(), String> {
    if json_bytes > MAX_SCENE_BYTES {
        let limit = ByteSize(MAX_SCENE_BYTES as u64);
        return Err(format!("its JSON is over the limit of {limit}"));
    }
    Ok(())
}

fn read_shape(
    json: &str,
    seats: usize,
    blemishes: &mut Vec<String>,
) -> Result<CanvasShape, String> {
    let value = serde_json::from_str(json).map_err(|error| cause(&error))?;
    let shape = CanvasShape::read(&value, blemishes)?;
    check_seat(&shape, seats)?;
    Ok(shape)
}

/// A line with its tabs spread, and with nothing that a terminal would obey.
fn plain_line(line: &str) -> String {
    let mut spread = String::new();
    for (index, part) in line.split('\t').take(MAX_COLUMNS).enumerate() {
        if index > 0 {
            spread += &" ".repeat(TAB_STOP - spread.chars().count() % TAB_STOP);
        }
        spread += part;
    }
    printable(&spread, MAX_COLUMNS)
}

/// The first `count` items of the list before.
fn first_of<T>(count: usize) -> Vec<Piece<T>> {
    Vec::from_iter((count > 0).then_some(Piece::Kept([0, count])))
}

/// Makes `before` into its first `keep` items and then `rest`. Tells that as runs of what it had,
/// and items that are made by `read`.
fn pieces<T>(
    before: &mut Vec<String>,
    keep: usize,
    rest: &[&str],
    mut read: impl FnMut(usize, &str) -> Result<T, String>,
) -> Result<Vec<Piece<T>>, String> {
    let mut places: Option<HashMap<&str, usize>> = None;
    let mut pieces = first_of(keep);
    for (index, &item) in (keep..).zip(rest) {
        if let Some(Piece::Kept([first, count])) = pieces.last_mut()
            && before.get(*first + *count).is_some_and(|next| next == item)
        {
            *count += 1;
            continue;
        }
        let place = if before.get(index).is_some_and(|same| same == item) {
            Some(index)
        } else {
            let all_places = || before.iter().map(String::as_str).zip(0..).collect();
            places.get_or_insert_with(all_places).get(item).copied()
        };
        pieces.push(match place {
            Some(first) => Piece::Kept([first, 1]),
            None => Piece::New(Arc::new(read(index, item)?)),
        });
    }
    before.resize(keep + rest.len(), String::new());
    for (kept, &item) in before[keep..].iter_mut().zip(rest) {
        item.clone_into(kept);
    }
    Ok(pieces)
}
