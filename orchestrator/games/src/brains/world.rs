//! The state of one match of Brains.

use std::sync::Arc;

use super::actor::{Actor, Species};
use super::preset::{Numbers, Preset};
use crate::random::Random;

/// What a robot has that a zombie has not.
#[derive(Clone, Debug, Default)]
pub(super) struct Robot {
    pub energy: i64,
    pub steps_survived: i64,
    pub damage_to_zombies: i64,
    /// How it died. It completes the sentence "it …".
    pub death: Option<String>,
}

/// The state of one match of Brains.
#[derive(Clone, Debug)]
pub(super) struct World {
    pub preset: Preset,
    pub numbers: Numbers,
    /// By seat.
    pub names: Arc<[String]>,
    /// The robots in seat order, then the zombies.
    pub actors: Vec<Actor>,
    /// By seat.
    pub robots: Vec<Robot>,
    pub random: Random,
    pub step: u64,
    pub zombies_spawned: u64,
}

impl World {
    pub fn new(preset: Preset, seed: u64, names: &[String]) -> World {
        let numbers = preset.numbers();
        let mut random = Random::new(seed, "brains");
        let mut actors = Vec::new();
        for number in 1..=names.len() as u64 {
            let x = near_centre(numbers.width, numbers.scatter, &mut random);
            let y = near_centre(numbers.height, numbers.scatter, &mut random);
            let dir = random.below(360) as f64;
            actors.push(Actor::new(Species::Robot, number, [x, y], dir));
        }
        let robot = Robot {
            energy: numbers.energy,
            ..Robot::default()
        };
        World {
            preset,
            numbers,
            names: names.into(),
            actors,
            robots: vec![robot; names.len()],
            random,
            step: 0,
            zombies_spawned: 0,
        }
    }

    /// Whether the actor at `index` is a robot, in which case `index` is its seat.
    pub fn is_robot(&self, index: usize) -> bool {
        index < self.robots.len()
    }

    pub fn live_seats(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.robots.len()).filter(|&seat| self.actors[seat].is_alive())
    }

    pub fn decay_corpses(&mut self) {
        for actor in &mut self.actors {
            if !actor.is_alive() {
                actor.decay += 1;
            }
        }
        // A robot stays in the list, since its index is its seat.
        self.actors
            .retain(|actor| actor.is_on_board() || actor.species == Species::Robot);
    }

    /// Returns how much health the actor at `victim` really lost.
    pub fn hurt(&mut self, victim: usize, damage: i64, cause: &str) -> i64 {
        let lost = self.actors[victim].hurt(damage);
        if self.is_robot(victim) && !self.actors[victim].is_alive() {
            self.robots[victim].death = Some(format!("was {cause} in step {}", self.step));
        }
        lost
    }
}

/// A whole number within `scatter` times `side` of the middle of `side`.
fn near_centre(side: f64, scatter: f64, random: &mut Random) -> f64 {
    let offset = side * scatter * (2.0 * random.fraction() - 1.0);
    (side / 2.0 + offset).round()
}
