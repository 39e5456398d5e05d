//! Robots and zombies, and the geometry between them. 0° is +y and 90° is +x.

use std::cmp::Ordering;

use serde::Serialize;

/// A corpse leaves the board once it has lain for more steps than this.
const MAX_DECAY: u64 = 500;

/// What an actor is. All but robots are zombies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Species {
    Robot,
    Zombie,
    Witch,
    Tank,
}

impl Species {
    /// The health that it starts with.
    pub fn health(self) -> i64 {
        match self {
            Species::Robot | Species::Zombie => 100,
            Species::Witch => 45,
            Species::Tank => 500,
        }
    }
}

/// What an actor last did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum State {
    Idle,
    Moving,
    Turning,
    Attacking,
    Dead,
}

/// A robot or a zombie, alive or dead.
#[derive(Clone, Debug)]
pub(super) struct Actor {
    pub species: Species,
    /// Counts from 1, robots and zombies apart.
    pub number: u64,
    pub x: f64,
    pub y: f64,
    pub dir: f64,
    pub health: i64,
    pub state: State,
    /// Steps since it died.
    pub decay: u64,
    /// The seat of the robot that a zombie is after.
    pub target: Option<usize>,
}

impl Actor {
    pub fn new(species: Species, number: u64, [x, y]: [f64; 2], dir: f64) -> Actor {
        Actor {
            species,
            number,
            x,
            y,
            dir,
            health: species.health(),
            state: State::Idle,
            decay: 0,
            target: None,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.state != State::Dead
    }

    /// Whether it is alive, or a corpse that has not yet decayed away.
    pub fn is_on_board(&self) -> bool {
        self.decay <= MAX_DECAY
    }

    pub fn distance(&self, other: &Actor) -> f64 {
        let dx = other.x - self.x;
        let dy = other.y - self.y;
        (dx * dx + dy * dy).sqrt()
    }

    /// Puts the nearer of `a` and `b` first.
    pub fn compare_distances(&self, a: &Actor, b: &Actor) -> Ordering {
        self.distance(a).total_cmp(&self.distance(b))
    }

    /// The direction in which `other` lies, in degrees.
    pub fn bearing(&self, other: &Actor) -> f64 {
        libm::atan2(other.x - self.x, other.y - self.y)
            .to_degrees()
            .rem_euclid(360.0)
    }

    /// By how many degrees it would have to turn to face `other`.
    pub fn angle_to(&self, other: &Actor) -> f64 {
        ((self.bearing(other) - self.dir + 540.0) % 360.0 - 180.0).abs()
    }

    pub fn has_in_cone(&self, other: &Actor, angle: f64, range: f64) -> bool {
        // Rounding must not push something at the very edge out of the cone.
        self.distance(other) <= range && self.angle_to(other) <= angle + 1e-9
    }

    /// Returns how much health it really lost.
    pub fn hurt(&mut self, damage: i64) -> i64 {
        let lost = damage.min(self.health);
        self.health -= lost;
        if self.health == 0 {
            self.health = -1;
            self.state = State::Dead;
        }
        lost
    }
}
