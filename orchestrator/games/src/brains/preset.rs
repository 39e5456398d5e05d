//! The numbers that differ between the versions of Brains.

use serde::{Deserialize, Serialize};

/// A version of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// As the original's manual has it.
    Manual,
    /// As the original's code has it: wider sight, and no cap on energy.
    Original,
    /// The later version.
    Railscamp,
}

/// How far robots see and shoot.
pub const RANGE: f64 = 200.0;

/// A preset's numbers. Angles are in degrees to either side.
#[derive(Clone, Copy, Debug)]
pub struct Numbers {
    pub width: f64,
    pub height: f64,
    /// Robots start within this share of the board's size from its centre.
    pub scatter: f64,
    /// The energy that a robot starts with.
    pub energy: i64,
    pub max_energy: i64,
    /// The energy that a step of idling gives.
    pub idle_gain: i64,
    pub move_cost: i64,
    pub turn_cost: i64,
    pub attack_cost: i64,
    /// The angle within which a robot sees.
    pub sight: f64,
    /// The angle within which a shot hits.
    pub shot: f64,
    /// The number of zombies rises by this many and falls again, every 180 steps.
    pub extra_zombies: f64,
    pub bite_range: f64,
    pub bite_angle: f64,
    /// The damage of an ordinary zombie's bite.
    pub bite: i64,
}

impl Preset {
    /// The numbers of this version.
    pub fn numbers(self) -> Numbers {
        let manual = Numbers {
            width: 640.0,
            height: 480.0,
            scatter: 0.1,
            energy: 100,
            max_energy: 100,
            idle_gain: 20,
            move_cost: 20,
            turn_cost: 30,
            attack_cost: 100,
            sight: 30.0,
            shot: 10.0,
            extra_zombies: 60.0,
            bite_range: 10.0,
            bite_angle: 10.0,
            bite: 2,
        };
        match self {
            Preset::Manual => manual,
            Preset::Original => Numbers {
                sight: 60.0,
                max_energy: i64::MAX,
                ..manual
            },
            Preset::Railscamp => Numbers {
                width: 800.0,
                height: 600.0,
                scatter: 0.4,
                energy: 3,
                max_energy: 6,
                idle_gain: 1,
                move_cost: 0,
                turn_cost: 0,
                attack_cost: 1,
                sight: 60.0,
                shot: 2.0,
                extra_zombies: 10.0,
                bite_range: 20.0,
                bite_angle: 2.0,
                bite: 5,
            },
        }
    }
}
