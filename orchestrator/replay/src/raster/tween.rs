//! A picture on its way to the next. `web/viewer/picture-view.js` does the same for browsers.

use std::collections::HashMap;
use std::sync::Arc;

use mazearena_games::picture::{CanvasShape, Form, Picture};

/// `from`, with each shape that `to` has under the same id moved that `share` of the way there.
pub(crate) fn between(from: &Picture, to: &Picture, share: f32) -> Picture {
    let (Picture::Canvas { size, shapes }, Picture::Canvas { shapes: next, .. }) = (from, to)
    else {
        return from.clone();
    };
    let targets: HashMap<&String, &Form> = next
        .iter()
        .filter_map(|shape| Some((shape.id.as_ref()?, &shape.form)))
        .collect();
    let moved = |shape: &Arc<CanvasShape>| match shape.id.as_ref().and_then(|id| targets.get(id)) {
        Some(target) => {
            let mut shape = CanvasShape::clone(shape);
            move_towards(&mut shape.form, target, share);
            Arc::new(shape)
        }
        None => shape.clone(),
    };
    Picture::Canvas {
        size: *size,
        shapes: shapes.iter().map(moved).collect(),
    }
}

/// A shape that becomes one of another form stays as it is until then.
fn move_towards(form: &mut Form, target: &Form, share: f32) {
    let (numbers, targets): (&mut [f32], &[f32]) = match (form, target) {
        (Form::Rect { rect, .. }, Form::Rect { rect: to, .. }) => (rect, to),
        (Form::Circle { circle }, Form::Circle { circle: to }) => (circle, to),
        (Form::Line { line }, Form::Line { line: to }) => (line, to),
        (Form::Text { at, .. }, Form::Text { at: to, .. }) => (at, to),
        (Form::Polygon { polygon }, Form::Polygon { polygon: to }) if polygon.len() == to.len() => {
            (polygon.as_flattened_mut(), to.as_flattened())
        }
        _ => return,
    };
    for (number, target) in numbers.iter_mut().zip(targets) {
        *number += (target - *number) * share;
    }
}
