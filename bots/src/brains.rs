//! House robots for Brains.

use mazearena_games::brains::{Numbers, Preset};
use mazearena_games::random::Random;
use mazearena_protocol::{Bot, Start, Step};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// The corners of the champion's lap, each as `[x, y]` from the middle of the field. They make a
/// diamond, because diagonal moves are the longest.
const LAP_CORNERS: [[f64; 2]; 4] = [[0.0, 1.0], [1.0, 0.0], [0.0, -1.0], [-1.0, 0.0]];
/// How far the lap keeps from the edge of the field.
const LAP_MARGIN: f64 = 10.0;
/// A zombie that is nearer than this makes the champion run.
const DANGER_DISTANCE: f64 = 120.0;
const FULL_HEALTH: i64 = 100;

/// `house:idle`: does nothing.
pub(crate) struct IdleRobot;

impl Bot for IdleRobot {
    type Setup = IgnoredAny;
    type View = IgnoredAny;
    type Action = &'static str;

    fn start(_: Start<IgnoredAny>) -> Self {
        IdleRobot
    }

    fn step(&mut self, _: Step<IgnoredAny>) -> &'static str {
        "idle"
    }
}

/// `house:random`: rests half the time, and otherwise does anything.
pub(crate) struct RandomRobot {
    random: Random,
}

impl Bot for RandomRobot {
    type Setup = IgnoredAny;
    type View = IgnoredAny;
    type Action = String;

    fn start(start: Start<IgnoredAny>) -> Self {
        RandomRobot {
            random: Random::new(start.seed, "fidget"),
        }
    }

    fn step(&mut self, _: Step<IgnoredAny>) -> String {
        match self.random.below(6) {
            0 => {
                let x = self.random.below(3) as i32 - 1;
                let y = self.random.below(3) as i32 - 1;
                format!("move {x} {y}")
            }
            1 => format!("turn {}", self.random.below(360)),
            2 => "attack".into(),
            _ => "idle".into(),
        }
    }
}

/// The part of Brains' `setup` that the champion reads.
#[derive(Deserialize)]
pub(crate) struct BrainsSetup {
    preset: Preset,
}

/// A robot's view of itself, or of something that it sees.
#[derive(Deserialize)]
pub(crate) struct ActorView {
    x: f64,
    y: f64,
    dir: f64,
    health: i64,
    #[serde(rename = "type")]
    species: String,
    #[serde(default)]
    energy: i64,
    #[serde(default)]
    visible: Vec<ActorView>,
}

impl ActorView {
    fn distance_to(&self, other: &ActorView) -> f64 {
        libm::hypot(other.x - self.x, other.y - self.y)
    }

    /// In whole degrees, with 0 upwards and 90 to the right.
    fn direction_to(&self, other: &ActorView) -> f64 {
        let radians = libm::atan2(other.x - self.x, other.y - self.y);
        radians.to_degrees().round()
    }

    fn nearest_zombie(&self) -> Option<&ActorView> {
        self.visible
            .iter()
            .filter(|other| other.species != "robot" && other.health > 0)
            .min_by(|one, other| self.distance_to(one).total_cmp(&self.distance_to(other)))
    }
}

/// An action, and the energy that it takes.
struct CostedAction {
    action: String,
    cost: i64,
}

/// `house:champion`: shoots the nearest zombie. Where shots are too dear to stop them all, it runs
/// laps once the zombies close in, since it is the faster even with its rests.
pub(crate) struct ChampionRobot {
    numbers: Numbers,
    /// Once it has begun to run, the index of the corner that it is running to.
    corner: Option<usize>,
}

impl ChampionRobot {
    fn should_run(&self, robot: &ActorView, zombie: Option<&ActorView>) -> bool {
        let is_hurt = robot.health < FULL_HEALTH;
        let is_in_danger = zombie.is_some_and(|zombie| robot.distance_to(zombie) < DANGER_DISTANCE);
        self.numbers.move_cost > 0 && (is_hurt || is_in_danger)
    }

    fn run(&mut self, robot: &ActorView, corner: usize) -> CostedAction {
        let [across, up] = LAP_CORNERS[corner];
        let reach = self.numbers.height / 2.0 - LAP_MARGIN;
        let dx = self.numbers.width / 2.0 + across * reach - robot.x;
        let dy = self.numbers.height / 2.0 + up * reach - robot.y;
        let has_arrived = dx.abs() + dy.abs() < 3.0;
        if has_arrived {
            self.corner = Some((corner + 1) % LAP_CORNERS.len());
        }
        CostedAction {
            action: format!("move {} {}", dx.clamp(-1.0, 1.0), dy.clamp(-1.0, 1.0)),
            cost: self.numbers.move_cost,
        }
    }

    fn aim_and_shoot(&self, robot: &ActorView, zombie: &ActorView) -> CostedAction {
        let direction = robot.direction_to(zombie);
        // Two and a half turns are added, so that the remainder is never negative.
        let off_target = (direction - robot.dir + 900.0) % 360.0 - 180.0;
        if off_target.abs() < self.numbers.shot {
            CostedAction {
                action: "attack".into(),
                cost: self.numbers.attack_cost,
            }
        } else {
            self.turn(direction)
        }
    }

    fn turn(&self, direction: f64) -> CostedAction {
        CostedAction {
            action: format!("turn {direction}"),
            cost: self.numbers.turn_cost,
        }
    }
}

impl Bot for ChampionRobot {
    type Setup = BrainsSetup;
    type View = ActorView;
    type Action = String;

    fn start(start: Start<BrainsSetup>) -> Self {
        ChampionRobot {
            numbers: start.setup.preset.numbers(),
            corner: None,
        }
    }

    fn step(&mut self, step: Step<ActorView>) -> String {
        let robot = &step.view;
        let zombie = robot.nearest_zombie();
        if self.corner.is_none() && self.should_run(robot, zombie) {
            self.corner = Some(0);
        }
        let chosen = if let Some(corner) = self.corner {
            self.run(robot, corner)
        } else if let Some(zombie) = zombie {
            self.aim_and_shoot(robot, zombie)
        } else {
            self.turn(robot.dir + 2.0 * self.numbers.sight)
        };
        if chosen.cost > robot.energy {
            "idle".into()
        } else {
            chosen.action
        }
    }
}
