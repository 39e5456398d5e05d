//! A picture as the changes since the one before, which is how logs hold it.

use std::sync::Arc;

use mazearena_text::printable;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::model::Picture;
use super::shape::{CanvasShape, coordinates};

pub(super) const MAX_SHAPES: usize = 10_000;
/// A text with more lines, or longer ones, is cut.
pub(super) const MAX_LINES: usize = 200;
pub(super) const MAX_COLUMNS: usize = 400;
pub(super) const BAD_SIZE: &str = "`size` must be [width, height], each above zero";

/// A new picture, told in terms of the one before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PictureChange {
    Blank,
    Text(Vec<Piece<String>>),
    Canvas {
        size: [f32; 2],
        shapes: Vec<Piece<CanvasShape>>,
    },
}

/// A part of a list of lines or shapes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "{T}Piece")]
pub enum Piece<T> {
    /// Some of the list before: the index of the first, and how many.
    Kept([usize; 2]),
    New(Arc<T>),
}

impl PictureChange {
    /// All of `picture`, with nothing kept from before.
    pub fn whole(picture: &Picture) -> PictureChange {
        match picture {
            Picture::Blank => PictureChange::Blank,
            Picture::Text(lines) => {
                PictureChange::Text(lines.iter().cloned().map(Piece::New).collect())
            }
            Picture::Canvas { size, shapes } => PictureChange::Canvas {
                size: *size,
                shapes: shapes.iter().cloned().map(Piece::New).collect(),
            },
        }
    }

    /// The picture that this makes of `before`, in a match with this many `seats`.
    ///
    /// # Errors
    /// No game could have drawn it so.
    pub fn apply(&self, before: &Picture, seats: usize) -> Result<Picture, String> {
        match self {
            PictureChange::Blank => Ok(Picture::Blank),
            PictureChange::Text(pieces) => {
                let lines = join(pieces, before.lines(), MAX_LINES, check_line)?;
                Ok(Picture::Text(lines))
            }
            PictureChange::Canvas { size, shapes } => {
                let check = |shape: &CanvasShape| check_seat(shape, seats);
                Ok(Picture::Canvas {
                    size: canvas_size(&size.as_slice().into()).ok_or(BAD_SIZE)?,
                    shapes: join(shapes, before.shapes(), MAX_SHAPES, check)?,
                })
            }
        }
    }
}

fn join<T>(
    pieces: &[Piece<T>],
    before: &[Arc<T>],
    limit: usize,
    check: impl Fn(&T) -> Result<(), String>,
) -> Result<Vec<Arc<T>>, String> {
    let mut list = Vec::with_capacity(before.len());
    for piece in pieces {
        match piece {
            &Piece::Kept([first, count]) => {
                let kept = before.get(first..first.saturating_add(count));
                list.extend_from_slice(kept.ok_or("it keeps what the last one did not have")?);
            }
            Piece::New(item) => {
                check(item)?;
                list.push(item.clone());
            }
        }
        if list.len() > limit {
            return Err(format!("it has over {limit} parts"));
        }
    }
    Ok(list)
}

fn check_line(line: &String) -> Result<(), String> {
    if printable(line, MAX_COLUMNS) != *line {
        return Err("a line is too long, or is not plain text".into());
    }
    Ok(())
}

pub(super) fn check_seat(shape: &CanvasShape, seats: usize) -> Result<(), String> {
    match shape.seat {
        Some(seat) if seat >= seats => Err(format!("this match has no seat {seat}")),
        _ => Ok(()),
    }
}

pub(super) fn canvas_size(value: &serde_json::Value) -> Option<[f32; 2]> {
    coordinates(value).filter(|size| size.iter().all(|&side| side > 0.0))
}
