//! Brains as a [`Play`]: the stages of a step, and the results.

use super::action::RobotAction;
use super::world::World;
use super::{picture, view};
use crate::scene::Scene;
use crate::{Action, Digest, Effect, Play, SeatResult};

impl World {
    /// The indices of the live actors, in the order that they act in this step.
    fn draw_turn_order(&mut self) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..self.actors.len())
            .filter(|&index| self.actors[index].is_alive())
            .collect();
        self.random.shuffle(&mut indices);
        indices
    }

    fn score_survivors(&mut self) {
        for (robot, actor) in self.robots.iter_mut().zip(&self.actors) {
            if actor.is_alive() {
                robot.steps_survived += 1;
            }
        }
    }
}

impl Play for World {
    fn setup(&self, out: &mut Vec<u8>) {
        view::write_setup(self, out);
    }

    fn view(&self, seat: usize, out: &mut Vec<u8>) {
        view::write_view(self, seat, out);
    }

    fn action(&self, reply: &str) -> Option<Action> {
        let action = RobotAction::parse(reply)?;
        Some(action.to_string().into())
    }

    /// Actors act in a seeded order of the game's own, and not in the referee's.
    fn step(&mut self, _order: &[usize], actions: &[Option<Action>], effects: &mut [Effect]) {
        self.step += 1;
        self.decay_corpses();
        self.spawn_zombies();
        for index in self.draw_turn_order() {
            // It may have been killed earlier in this step.
            if !self.actors[index].is_alive() {
                continue;
            }
            if self.is_robot(index) {
                let action = actions[index].as_deref().and_then(RobotAction::parse);
                effects[index] = self.robot_acts(index, action.unwrap_or(RobotAction::Wait));
            } else {
                self.zombie_acts(index);
            }
        }
        self.score_survivors();
    }

    fn remove(&mut self, seat: usize) {
        self.actors[seat].hurt(i64::MAX);
    }

    fn is_live(&self, seat: usize) -> bool {
        self.actors[seat].is_alive()
    }

    fn result(&self, seat: usize) -> SeatResult {
        let robot = &self.robots[seat];
        SeatResult {
            score: robot.steps_survived.into(),
            tie_break: Some(robot.damage_to_zombies),
            merit: [robot.steps_survived, robot.damage_to_zombies],
            elimination: robot.death.clone(),
        }
    }

    fn ending(&self) -> Option<&'static str> {
        None
    }

    fn digest(&self, digest: &mut Digest) {
        for actor in &self.actors {
            digest.add(actor.x.to_bits());
            digest.add(actor.y.to_bits());
            digest.add(actor.dir.to_bits());
            digest.add(actor.health as u64);
        }
        for robot in &self.robots {
            digest.add(robot.energy as u64);
        }
    }

    fn scene(&self) -> Scene {
        picture::scene(self)
    }

    fn duplicate(&self) -> Box<dyn Play> {
        Box::new(self.clone())
    }
}
