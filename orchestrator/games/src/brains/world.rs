//! The state of one game of Brains, and what a step does to it.

use std::sync::Arc;

use super::actor::{Actor, Species, State};
use super::order::Order;
use super::preset::{Numbers, Preset, RANGE};
use crate::json::Append;
use crate::random::Random;
use crate::scene::{Board, Kind, Pose, Scene, Sprite};
use crate::{Action, Digest, Effect, Play, SeatResult};

/// A corpse goes once its decay is past this.
const DECAY: u64 = 500;

#[derive(Clone, Debug, Default)]
pub(super) struct Robot {
    pub energy: i64,
    survived: i64,
    /// Dealt to zombies.
    damage: i64,
    death: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) struct World {
    preset: Preset,
    numbers: Numbers,
    names: Arc<[String]>,
    /// The robots in seat order, then the zombies.
    pub actors: Vec<Actor>,
    pub robots: Vec<Robot>,
    random: Random,
    step: u64,
    zombies_made: u64,
}

impl World {
    pub fn new(preset: Preset, seed: u64, names: &[String]) -> World {
        let numbers = preset.numbers();
        let mut random = Random::new(seed, "brains");
        let actors = (1..=names.len() as u64).map(|number| {
            let place = [numbers.width, numbers.height].map(|side| {
                (side / 2.0 + side * numbers.scatter * (2.0 * random.fraction() - 1.0)).round()
            });
            Actor::new(Species::Robot, number, place, random.below(360) as f64)
        });
        let actors = actors.collect();
        let robots = vec![
            Robot {
                energy: numbers.energy,
                ..Robot::default()
            };
            names.len()
        ];
        World {
            preset,
            numbers,
            names: names.into(),
            actors,
            robots,
            random,
            step: 0,
            zombies_made: 0,
        }
    }

    fn live_seats(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.robots.len()).filter(|&seat| self.actors[seat].is_alive())
    }

    fn rot(&mut self) {
        for corpse in self.actors.iter_mut().filter(|actor| !actor.is_alive()) {
            corpse.decay += 1;
        }
        self.actors
            .retain(|actor| actor.decay <= DECAY || actor.species == Species::Robot);
    }

    fn top_up(&mut self) {
        let Numbers {
            width,
            height,
            wave,
            ..
        } = self.numbers;
        let wanted = 10 * self.live_seats().count()
            + (wave * libm::sin(((self.step % 360) as f64).to_radians()).abs()).round() as usize;
        for _ in self.actors[self.robots.len()..]
            .iter()
            .filter(|zombie| zombie.is_alive())
            .count()..wanted
        {
            let [x, y] = [width, height].map(|side| self.random.below(side as usize + 1) as f64);
            let (species, place) = match self.preset {
                Preset::Railscamp => (
                    *[Species::Witch, Species::Tank]
                        .get(self.random.below(20))
                        .unwrap_or(&Species::Zombie),
                    [x, y],
                ),
                _ => (
                    Species::Zombie,
                    [[x, -1.0], [x, height + 1.0], [-1.0, y], [width + 1.0, y]]
                        [self.random.below(4)],
                ),
            };
            self.zombies_made += 1;
            self.actors.push(Actor::new(
                species,
                self.zombies_made,
                place,
                self.random.below(360) as f64,
            ));
        }
    }

    fn hurt(&mut self, victim: usize, damage: i64, cause: &str) -> i64 {
        let lost = self.actors[victim].hurt(damage);
        if let Some(robot) = self
            .robots
            .get_mut(victim)
            .filter(|_| !self.actors[victim].is_alive())
        {
            robot.death = Some(format!("was {cause} in step {}", self.step));
        }
        lost
    }

    pub fn robot_acts(&mut self, seat: usize, order: Order) -> Effect {
        let numbers = self.numbers;
        let (cost, state) = match order {
            Order::Idle => (-numbers.idle_gain, State::Idle),
            Order::Move { .. } => (numbers.move_cost, State::Moving),
            Order::Turn { .. } => (numbers.turn_cost, State::Turning),
            Order::Attack => (numbers.attack_cost, State::Attacking),
            Order::Wait => (0, State::Idle),
        };
        self.actors[seat].state = State::Idle;
        if cost > self.robots[seat].energy {
            return Effect::Done;
        }
        match order {
            Order::Move { x, y } => {
                let x = (self.actors[seat].x + x).clamp(0.0, numbers.width);
                let y = (self.actors[seat].y + y).clamp(0.0, numbers.height);
                if self.actors.iter().enumerate().any(|(index, other)| {
                    index != seat && other.is_alive() && (other.x, other.y) == (x, y)
                }) {
                    return Effect::BlockedByRival;
                }
                self.actors[seat].x = x;
                self.actors[seat].y = y;
            }
            Order::Turn { dir } => self.actors[seat].dir = dir,
            Order::Attack => self.shoot(seat),
            Order::Idle | Order::Wait => {}
        }
        self.actors[seat].state = state;
        self.robots[seat].energy = (self.robots[seat].energy - cost).min(numbers.max_energy);
        Effect::Done
    }

    fn shoot(&mut self, seat: usize) {
        let shooter = &self.actors[seat];
        let actors = &self.actors;
        let is_hit = |&index: &usize| {
            index != seat
                && actors[index].is_alive()
                && shooter.has_in_cone(&actors[index], self.numbers.shot, RANGE)
        };
        let mut victims: Vec<usize> = (0..actors.len()).filter(is_hit).collect();
        victims.sort_by(|&a, &b| {
            shooter
                .distance(&actors[a])
                .total_cmp(&shooter.distance(&actors[b]))
        });
        victims.truncate(if self.preset == Preset::Railscamp {
            usize::MAX
        } else {
            1
        });
        for victim in victims {
            let damage = 30 + self.random.below(30) as i64;
            let lost = self.hurt(victim, damage, &format!("shot by {}", self.names[seat]));
            self.robots[seat].damage += if victim < self.robots.len() { 0 } else { lost };
        }
    }

    pub fn zombie_acts(&mut self, index: usize) {
        let is_restless = self.preset == Preset::Railscamp;
        if !is_restless && self.random.below(3) > 0 {
            self.actors[index].state = State::Idle;
            return;
        }
        let zombie = &self.actors[index];
        let actors = &self.actors;
        let numbers = self.numbers;
        let nearest = |a: &usize, b: &usize| {
            zombie
                .distance(&actors[*a])
                .total_cmp(&zombie.distance(&actors[*b]))
        };
        let kept = zombie
            .target
            .filter(|&seat| !is_restless && actors[seat].is_alive());
        let Some(target) = kept.or_else(|| self.live_seats().min_by(nearest)) else {
            return;
        };
        let bitten = self
            .live_seats()
            .filter(|&seat| {
                zombie.has_in_cone(&actors[seat], numbers.bite_angle, numbers.bite_range)
            })
            .min_by(nearest);
        // Within reach it must turn until it can bite, which in one version takes better aim than walking does.
        let off_by = zombie.off_by(&actors[target]);
        let must_turn = off_by >= 5.0
            || (off_by > numbers.bite_angle
                && zombie.distance(&actors[target]) <= numbers.bite_range);
        let bearing = zombie.bearing(&actors[target]).round() % 360.0;
        let species = zombie.species;
        let (bite, speed) = match species {
            Species::Witch => (10, 4.0),
            Species::Tank => (
                if bitten.is_some() && self.random.below(3) == 0 {
                    75
                } else {
                    15
                },
                0.6,
            ),
            _ => (numbers.bite, 1.0),
        };
        let zombie = &mut self.actors[index];
        zombie.target = Some(target);
        if let Some(seat) = bitten {
            zombie.state = State::Attacking;
            self.hurt(seat, bite, "killed by zombies");
        } else if must_turn {
            zombie.state = State::Turning;
            zombie.dir = bearing;
        } else {
            let (sine, cosine) = libm::sincos(zombie.dir.to_radians());
            zombie.state = State::Moving;
            zombie.x += speed * sine;
            zombie.y += speed * cosine;
        }
    }
}

impl Play for World {
    fn setup(&self, out: &mut Vec<u8>) {
        out.raw(r#"{"width":"#)
            .int(self.numbers.width as u32)
            .raw(r#","height":"#)
            .int(self.numbers.height as u32);
        out.raw(r#","preset":"#).value(&self.preset).raw("}");
    }

    fn view(&self, seat: usize, out: &mut Vec<u8>) {
        let robot = &self.actors[seat];
        robot.write(Some(self.robots[seat].energy), out);
        if self.preset == Preset::Railscamp {
            out.raw(r#","name":"#)
                .value(&self.names[seat])
                .raw(r#","score":"#)
                .int(self.robots[seat].damage);
        }
        let others = self
            .actors
            .iter()
            .enumerate()
            .filter(|&(index, other)| index != seat && other.decay <= DECAY);
        let visible =
            others.filter(|(_, other)| robot.has_in_cone(other, self.numbers.sight, RANGE));
        out.raw(r#","visible":"#).list(visible, |out, (_, other)| {
            other.write(None, out);
            out.raw("}");
        });
        out.raw("}");
    }

    fn action(&self, reply: &str) -> Option<Action> {
        Order::parse(reply).map(|order| order.to_string().into())
    }

    /// Actors act in a seeded order of the game's own, and not in the referee's.
    fn step(&mut self, _order: &[usize], actions: &[Option<Action>], effects: &mut [Effect]) {
        self.step += 1;
        self.rot();
        self.top_up();
        let mut turns: Vec<usize> = (0..self.actors.len())
            .filter(|&index| self.actors[index].is_alive())
            .collect();
        self.random.shuffle(&mut turns);
        for index in turns {
            match actions.get(index) {
                _ if !self.actors[index].is_alive() => {}
                Some(action) => {
                    effects[index] = self.robot_acts(
                        index,
                        action
                            .as_deref()
                            .and_then(Order::parse)
                            .unwrap_or(Order::Wait),
                    )
                }
                None => self.zombie_acts(index),
            }
        }
        for (robot, actor) in self.robots.iter_mut().zip(&self.actors) {
            robot.survived += i64::from(actor.is_alive());
        }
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
            score: robot.survived,
            tie_break: Some(robot.damage),
            merit: [robot.survived, robot.damage],
            elimination: robot.death.clone(),
        }
    }

    fn ending(&self) -> Option<&'static str> {
        None
    }

    fn digest(&self, digest: &mut Digest) {
        let of_actors = self.actors.iter().flat_map(|actor| {
            [
                actor.x.to_bits(),
                actor.y.to_bits(),
                actor.dir.to_bits(),
                actor.health as u64,
            ]
        });
        for value in of_actors.chain(self.robots.iter().map(|robot| robot.energy as u64)) {
            digest.add(value);
        }
    }

    fn scene(&self) -> Scene {
        let sprite = |(index, actor): (usize, &Actor)| {
            let is_robot = index < self.robots.len();
            let numbers = self.numbers;
            let (kind, reach) = match is_robot {
                true => (Kind::Bot(index), [numbers.shot, RANGE]),
                false => (Kind::Zombie, [numbers.bite_angle, numbers.bite_range]),
            };
            let pose = Pose {
                dir: actor.dir as f32,
                health: actor.health as f32 / actor.species.health() as f32,
                sight: is_robot.then_some([numbers.sight as f32, RANGE as f32]),
                attack: (actor.state == State::Attacking).then(|| reach.map(|part| part as f32)),
            };
            Sprite {
                kind: if actor.is_alive() { kind } else { Kind::Corpse },
                x: actor.x as f32,
                y: actor.y as f32,
                // Robots and zombies are numbered apart, but their corpses are of one kind.
                number: 2 * actor.number + u64::from(is_robot),
                pose: actor.is_alive().then_some(pose),
            }
        };
        let mut sprites: Vec<Sprite> = self
            .actors
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, actor)| actor.decay <= DECAY)
            .map(sprite)
            .collect();
        sprites.sort_by_key(|sprite| sprite.kind != Kind::Corpse);
        let board = Board::Field {
            width: self.numbers.width as u32,
            height: self.numbers.height as u32,
        };
        Scene { board, sprites }
    }

    fn duplicate(&self) -> Box<dyn Play> {
        Box::new(self.clone())
    }
}
