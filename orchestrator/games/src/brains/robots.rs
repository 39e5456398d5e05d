//! What a robot's action does.

use super::action::RobotAction;
use super::actor::State;
use super::preset::{Preset, RANGE};
use super::world::World;
use crate::Effect;

impl World {
    /// Carries out `action`. One that the robot lacks the energy for is a rest.
    pub fn robot_acts(&mut self, seat: usize, action: RobotAction) -> Effect {
        self.actors[seat].state = State::Idle;
        let cost = self.energy_cost(action);
        if cost > self.robots[seat].energy {
            return Effect::Done;
        }
        match action {
            RobotAction::Move { x, y } => {
                let x = (self.actors[seat].x + x).clamp(0.0, self.numbers.width);
                let y = (self.actors[seat].y + y).clamp(0.0, self.numbers.height);
                if self.is_blocked(seat, x, y) {
                    return Effect::BlockedByRival;
                }
                self.actors[seat].x = x;
                self.actors[seat].y = y;
                self.actors[seat].state = State::Moving;
            }
            RobotAction::Turn { dir } => {
                self.actors[seat].dir = dir;
                self.actors[seat].state = State::Turning;
            }
            RobotAction::Attack => {
                self.shoot(seat);
                self.actors[seat].state = State::Attacking;
            }
            RobotAction::Idle | RobotAction::Wait => {}
        }
        let robot = &mut self.robots[seat];
        robot.energy = (robot.energy - cost).min(self.numbers.max_energy);
        Effect::Done
    }

    /// A gain is a negative cost.
    fn energy_cost(&self, action: RobotAction) -> i64 {
        match action {
            RobotAction::Idle => -self.numbers.idle_gain,
            RobotAction::Move { .. } => self.numbers.move_cost,
            RobotAction::Turn { .. } => self.numbers.turn_cost,
            RobotAction::Attack => self.numbers.attack_cost,
            RobotAction::Wait => 0,
        }
    }

    /// Whether a live actor other than the robot in `seat` stands exactly there.
    fn is_blocked(&self, seat: usize, x: f64, y: f64) -> bool {
        self.actors
            .iter()
            .enumerate()
            .any(|(index, other)| index != seat && other.is_alive() && other.x == x && other.y == y)
    }

    fn shoot(&mut self, seat: usize) {
        let mut victims = self.in_line_of_fire(seat);
        // Only in the later version does a shot go through what it hits.
        if self.preset != Preset::Railscamp {
            victims.truncate(1);
        }
        for victim in victims {
            let damage = 30 + self.random.below(30) as i64;
            let cause = format!("shot by {}", self.names[seat]);
            let lost = self.hurt(victim, damage, &cause);
            if !self.is_robot(victim) {
                self.robots[seat].damage_to_zombies += lost;
            }
        }
    }

    /// The indices of the live actors that a shot from `seat` can hit, nearest first.
    fn in_line_of_fire(&self, seat: usize) -> Vec<usize> {
        let shooter = &self.actors[seat];
        let mut indices = Vec::new();
        for (index, other) in self.actors.iter().enumerate() {
            let is_target = index != seat && other.is_alive();
            if is_target && shooter.has_in_cone(other, self.numbers.shot, RANGE) {
                indices.push(index);
            }
        }
        indices.sort_by(|&a, &b| shooter.compare_distances(&self.actors[a], &self.actors[b]));
        indices
    }
}
