//! Where a shape's edge is.

use mazearena_games::picture::Form;

type Point = [f32; 2];

/// The edge of a shape that is no text.
pub(super) enum Outline {
    /// A circle is one of these too, with corners as round as they can be.
    RoundedBox {
        centre: Point,
        half_size: Point,
        radius: f32,
    },
    /// Two corners make a line.
    Corners(Vec<Point>),
}

impl Outline {
    /// That of `form`, with every length multiplied by `scale`.
    pub fn of(form: &Form, scale: f32) -> Option<Outline> {
        let scaled = |point: Point| point.map(|length| length * scale);
        Some(match *form {
            Form::Rect { rect, radius } => {
                let [left, top, width, height] = rect;
                let half_size = scaled([width.abs() / 2.0, height.abs() / 2.0]);
                let roundest = half_size[0].min(half_size[1]);
                Outline::RoundedBox {
                    centre: scaled([left + width / 2.0, top + height / 2.0]),
                    half_size,
                    radius: (radius.unwrap_or(0.0) * scale).min(roundest),
                }
            }
            Form::Circle {
                circle: [x, y, radius],
            } => Outline::RoundedBox {
                centre: scaled([x, y]),
                half_size: scaled([radius, radius]),
                radius: radius * scale,
            },
            Form::Line {
                line: [from_x, from_y, to_x, to_y],
            } => Outline::Corners(vec![scaled([from_x, from_y]), scaled([to_x, to_y])]),
            Form::Polygon { ref polygon } => {
                Outline::Corners(polygon.iter().copied().map(scaled).collect())
            }
            Form::Text { .. } => return None,
        })
    }

    /// The left, top, right and bottom of all that is within `margin` of the shape.
    pub fn bounds(&self, margin: f32) -> [f32; 4] {
        let [left, top, right, bottom] = match self {
            Outline::RoundedBox {
                centre: [x, y],
                half_size: [across, down],
                ..
            } => [x - across, y - down, x + across, y + down],
            Outline::Corners(corners) => {
                let along = |axis: usize| corners.iter().map(move |corner| corner[axis]);
                let least = |axis| along(axis).fold(f32::MAX, f32::min);
                let most = |axis| along(axis).fold(f32::MIN, f32::max);
                [least(0), least(1), most(0), most(1)]
            }
        };
        [left - margin, top - margin, right + margin, bottom + margin]
    }

    /// How far `point` is outside the edge. It is negative inside.
    pub fn distance(&self, point: Point) -> f32 {
        match self {
            Outline::RoundedBox {
                centre,
                half_size,
                radius,
            } => {
                let past =
                    |axis: usize| (point[axis] - centre[axis]).abs() - half_size[axis] + radius;
                let (across, down) = (past(0), past(1));
                let outside = length([across.max(0.0), down.max(0.0)]);
                outside + across.max(down).min(0.0) - radius
            }
            Outline::Corners(corners) => distance_to_polygon(corners, point),
        }
    }
}

fn length([x, y]: Point) -> f32 {
    (x * x + y * y).sqrt()
}

fn distance_to_polygon(corners: &[Point], point: Point) -> f32 {
    let mut nearest = f32::MAX;
    let mut is_inside = false;
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let side = [to[0] - from[0], to[1] - from[1]];
        let offset = [point[0] - from[0], point[1] - from[1]];
        let along = (offset[0] * side[0] + offset[1] * side[1]) / length(side).powi(2).max(1e-9);
        let along = along.clamp(0.0, 1.0);
        let to_side = [offset[0] - along * side[0], offset[1] - along * side[1]];
        nearest = nearest.min(length(to_side));
        // A ray from a point inside crosses an odd number of sides.
        let spans_ray = (from[1] > point[1]) != (to[1] > point[1]);
        if spans_ray && offset[0] < side[0] * offset[1] / side[1] {
            is_inside = !is_inside;
        }
    }
    if is_inside { -nearest } else { nearest }
}
