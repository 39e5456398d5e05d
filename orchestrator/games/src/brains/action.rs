//! What a robot can do: the original's JSON, or the same in words, as logs hold it.

use std::fmt;

use serde::Deserialize;

/// What a robot does in one step.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub(super) enum RobotAction {
    Idle,
    Move {
        x: f64,
        y: f64,
    },
    Turn {
        dir: f64,
    },
    Attack,
    /// A rest that gains no energy.
    #[serde(skip)]
    Wait,
}

impl RobotAction {
    /// Reads either form. A move is at most 1 along each axis, and a turn may be to any angle.
    pub fn parse(text: &str) -> Option<RobotAction> {
        let action = if text.starts_with('{') {
            serde_json::from_str(text).ok()?
        } else {
            RobotAction::from_words(text)?
        };
        match action {
            RobotAction::Move { x, y } if x.abs() > 1.0 || y.abs() > 1.0 => None,
            RobotAction::Turn { dir } => Some(RobotAction::Turn {
                dir: normalise_degrees(dir),
            }),
            action => Some(action),
        }
    }

    fn from_words(text: &str) -> Option<RobotAction> {
        // No action has four words, so any more need not be read.
        let words: Vec<&str> = text.split_whitespace().take(4).collect();
        match words[..] {
            ["idle"] => Some(RobotAction::Idle),
            ["attack"] => Some(RobotAction::Attack),
            ["wait"] => Some(RobotAction::Wait),
            ["move", x, y] => Some(RobotAction::Move {
                x: finite_number(x)?,
                y: finite_number(y)?,
            }),
            ["turn", dir] => Some(RobotAction::Turn {
                dir: finite_number(dir)?,
            }),
            _ => None,
        }
    }
}

fn finite_number(word: &str) -> Option<f64> {
    let number: f64 = word.parse().ok()?;
    number.is_finite().then_some(number)
}

/// The same angle, from 0 up to but not including 360.
fn normalise_degrees(angle: f64) -> f64 {
    // A tiny negative angle rounds up to 360, so the remainder is taken again.
    let wrapped = angle.rem_euclid(360.0) % 360.0;
    // Adding zero turns -0 into 0, which logs would spell differently.
    wrapped + 0.0
}

impl fmt::Display for RobotAction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            RobotAction::Idle => out.write_str("idle"),
            RobotAction::Move { x, y } => write!(out, "move {x} {y}"),
            RobotAction::Turn { dir } => write!(out, "turn {dir}"),
            RobotAction::Attack => out.write_str("attack"),
            RobotAction::Wait => out.write_str("wait"),
        }
    }
}
