//! House robots for Brains.

use mazearena_games::brains::{Numbers, Preset};
use mazearena_games::random::Random;
use mazearena_protocol::{Bot, Start, Step};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// `house:idle`: does nothing.
pub(crate) struct Idler;

impl Bot for Idler {
    type Setup = IgnoredAny;
    type View = IgnoredAny;
    type Action = &'static str;

    fn start(_: Start<IgnoredAny>) -> Self {
        Idler
    }

    fn step(&mut self, _: Step<IgnoredAny>) -> &'static str {
        "idle"
    }
}

/// `house:random`: rests half the time, and otherwise does anything.
pub(crate) struct Fidget(Random);

impl Bot for Fidget {
    type Setup = IgnoredAny;
    type View = IgnoredAny;
    type Action = String;

    fn start(start: Start<IgnoredAny>) -> Self {
        Fidget(Random::new(start.seed, "fidget"))
    }

    fn step(&mut self, _: Step<IgnoredAny>) -> String {
        match self.0.below(6) {
            0 => format!(
                "move {} {}",
                self.0.below(3) as i32 - 1,
                self.0.below(3) as i32 - 1
            ),
            1 => format!("turn {}", self.0.below(360)),
            2 => "attack".into(),
            _ => "idle".into(),
        }
    }
}

#[derive(Deserialize)]
pub(crate) struct Setup {
    preset: Preset,
}

#[derive(Deserialize)]
pub(crate) struct Actor {
    x: f64,
    y: f64,
    dir: f64,
    health: i64,
    #[serde(rename = "type")]
    species: String,
    #[serde(default)]
    energy: i64,
    #[serde(default)]
    visible: Vec<Actor>,
}

/// `house:champion`: shoots the nearest zombie. Where shots are too dear to stop the wave, it runs laps once the
/// zombies close in, since it is the faster even with its rests.
pub(crate) struct Survivor {
    numbers: Numbers,
    /// The corner of its lap that it is running to.
    corner: Option<usize>,
}

impl Survivor {
    /// A diamond, because diagonal moves are the longest.
    fn run(&mut self, robot: &Actor, corner: usize) -> (i64, String) {
        let [across, up] = [[0.0, 1.0], [1.0, 0.0], [0.0, -1.0], [-1.0, 0.0]][corner % 4];
        let reach = self.numbers.height / 2.0 - 10.0;
        let dx = self.numbers.width / 2.0 + across * reach - robot.x;
        let dy = self.numbers.height / 2.0 + up * reach - robot.y;
        self.corner = Some(corner + usize::from(dx.abs() + dy.abs() < 3.0));
        (
            self.numbers.move_cost,
            format!("move {} {}", dx.clamp(-1.0, 1.0), dy.clamp(-1.0, 1.0)),
        )
    }
}

impl Bot for Survivor {
    type Setup = Setup;
    type View = Actor;
    type Action = String;

    fn start(start: Start<Setup>) -> Self {
        Survivor {
            numbers: start.setup.preset.numbers(),
            corner: None,
        }
    }

    fn step(&mut self, Step { view: robot, .. }: Step<Actor>) -> String {
        let numbers = self.numbers;
        let distance = |other: &Actor| libm::hypot(other.x - robot.x, other.y - robot.y);
        let bearing = |other: &Actor| {
            libm::atan2(other.x - robot.x, other.y - robot.y)
                .to_degrees()
                .round()
        };
        let zombies = robot
            .visible
            .iter()
            .filter(|other| other.species != "robot" && other.health > 0);
        let nearest = zombies.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        if numbers.move_cost > 0
            && (robot.health < 100 || nearest.is_some_and(|zombie| distance(zombie) < 120.0))
        {
            self.corner.get_or_insert(0);
        }
        let (cost, order) = match (self.corner, nearest) {
            (Some(corner), _) => self.run(&robot, corner),
            (None, Some(zombie))
                if ((bearing(zombie) - robot.dir + 900.0) % 360.0 - 180.0).abs() < numbers.shot =>
            {
                (numbers.attack_cost, "attack".into())
            }
            (None, Some(zombie)) => (numbers.turn_cost, format!("turn {}", bearing(zombie))),
            (None, None) => (
                numbers.turn_cost,
                format!("turn {}", robot.dir + 2.0 * numbers.sight),
            ),
        };
        if cost > robot.energy {
            "idle".into()
        } else {
            order
        }
    }
}
