//! What a robot can do: the original's JSON, or the same in words, as logs hold it.

use std::fmt;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub(super) enum Order {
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

impl Order {
    pub fn parse(text: &str) -> Option<Order> {
        let number = |word: &str| word.parse::<f64>().ok().filter(|number| number.is_finite());
        let order = match text.split_whitespace().take(4).collect::<Vec<_>>()[..] {
            _ if text.starts_with('{') => serde_json::from_str(text).ok()?,
            ["idle"] => Order::Idle,
            ["attack"] => Order::Attack,
            ["wait"] => Order::Wait,
            ["move", x, y] => Order::Move {
                x: number(x)?,
                y: number(y)?,
            },
            ["turn", dir] => Order::Turn { dir: number(dir)? },
            _ => return None,
        };
        match order {
            Order::Move { x, y } if x.abs() > 1.0 || y.abs() > 1.0 => None,
            // A tiny negative angle rounds up to 360.
            Order::Turn { dir } => Some(Order::Turn {
                dir: dir.rem_euclid(360.0) % 360.0 + 0.0,
            }),
            order => Some(order),
        }
    }
}

impl fmt::Display for Order {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Order::Idle => out.write_str("idle"),
            Order::Move { x, y } => write!(out, "move {x} {y}"),
            Order::Turn { dir } => write!(out, "turn {dir}"),
            Order::Attack => out.write_str("attack"),
            Order::Wait => out.write_str("wait"),
        }
    }
}
