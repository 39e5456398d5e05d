//! One step's picture.

use std::sync::Arc;

use super::shape::CanvasShape;

/// What an outside game shows spectators at one step.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Picture {
    /// The game draws nothing.
    #[default]
    Blank,
    /// Lines of a monospaced board. They hold nothing that a terminal would obey.
    Text(Vec<Arc<String>>),
    /// Shapes, bottom first. The origin is at the top left, and y goes downwards.
    Canvas {
        /// The width and the height, each above zero.
        size: [f32; 2],
        shapes: Vec<Arc<CanvasShape>>,
    },
}

impl Picture {
    /// Its lines, if it is a text. Shapes have no form in plain text.
    pub fn to_text(&self) -> String {
        self.lines()
            .iter()
            .map(|line| format!("{line}\n"))
            .collect()
    }

    pub(super) fn lines(&self) -> &[Arc<String>] {
        match self {
            Picture::Text(lines) => lines,
            _ => &[],
        }
    }

    pub(super) fn shapes(&self) -> &[Arc<CanvasShape>] {
        match self {
            Picture::Canvas { shapes, .. } => shapes,
            _ => &[],
        }
    }
}
