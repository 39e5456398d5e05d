//! Where zombies come from, and what they do.

use super::actor::{Actor, Species, State};
use super::preset::Preset;
use super::world::World;

/// The fewest zombies that are kept on the board for each live robot.
const ZOMBIES_PER_ROBOT: usize = 10;
/// A zombie walks only while it faces its target to within this many degrees.
const WALKING_AIM: f64 = 5.0;

impl World {
    /// Adds zombies until there are as many as this step calls for.
    pub fn spawn_zombies(&mut self) {
        let phase = ((self.step % 360) as f64).to_radians();
        let extra = (self.numbers.extra_zombies * libm::sin(phase).abs()).round() as usize;
        let wanted = ZOMBIES_PER_ROBOT * self.live_seats().count() + extra;
        let zombies = &self.actors[self.robots.len()..];
        let alive = zombies.iter().filter(|zombie| zombie.is_alive()).count();
        for _ in alive..wanted {
            self.spawn_zombie();
        }
    }

    fn spawn_zombie(&mut self) {
        let x = self.random.below(self.numbers.width as usize + 1) as f64;
        let y = self.random.below(self.numbers.height as usize + 1) as f64;
        let mut species = Species::Zombie;
        let mut place = [x, y];
        if self.preset == Preset::Railscamp {
            species = self.random_species();
        } else {
            place = self.beyond_random_edge(x, y);
        }
        let dir = self.random.below(360) as f64;
        self.zombies_spawned += 1;
        let zombie = Actor::new(species, self.zombies_spawned, place, dir);
        self.actors.push(zombie);
    }

    fn random_species(&mut self) -> Species {
        match self.random.below(20) {
            0 => Species::Witch,
            1 => Species::Tank,
            _ => Species::Zombie,
        }
    }

    /// A place just off the board, in line with `x` or with `y`.
    fn beyond_random_edge(&mut self, x: f64, y: f64) -> [f64; 2] {
        match self.random.below(4) {
            0 => [x, -1.0],
            1 => [x, self.numbers.height + 1.0],
            2 => [-1.0, y],
            _ => [self.numbers.width + 1.0, y],
        }
    }

    /// The zombie at `index` rests, bites, turns towards its target or walks.
    pub fn zombie_acts(&mut self, index: usize) {
        // Except in the later version, a zombie rests for two steps in three.
        if self.preset != Preset::Railscamp && self.random.below(3) > 0 {
            self.actors[index].state = State::Idle;
            return;
        }
        let Some(target) = self.choose_target(&self.actors[index]) else {
            return;
        };
        self.actors[index].target = Some(target);

        let zombie = &self.actors[index];
        if let Some(seat) = self.robot_to_bite(zombie) {
            let damage = self.bite_damage(zombie.species);
            self.actors[index].state = State::Attacking;
            self.hurt(seat, damage, "killed by zombies");
        } else if self.must_turn(zombie, &self.actors[target]) {
            let dir = zombie.bearing(&self.actors[target]).round() % 360.0;
            self.actors[index].dir = dir;
            self.actors[index].state = State::Turning;
        } else {
            walk(&mut self.actors[index]);
        }
    }

    /// The seat of the nearest robot. Except in the later version, a zombie then keeps to that
    /// robot for as long as it lives.
    fn choose_target(&self, zombie: &Actor) -> Option<usize> {
        let keeps_target = self.preset != Preset::Railscamp;
        match zombie.target {
            Some(seat) if keeps_target && self.actors[seat].is_alive() => Some(seat),
            _ => self.nearest_seat(zombie, self.live_seats()),
        }
    }

    fn robot_to_bite(&self, zombie: &Actor) -> Option<usize> {
        let angle = self.numbers.bite_angle;
        let range = self.numbers.bite_range;
        let in_reach = self
            .live_seats()
            .filter(|&seat| zombie.has_in_cone(&self.actors[seat], angle, range));
        self.nearest_seat(zombie, in_reach)
    }

    fn nearest_seat(&self, zombie: &Actor, seats: impl Iterator<Item = usize>) -> Option<usize> {
        seats.min_by(|&a, &b| zombie.compare_distances(&self.actors[a], &self.actors[b]))
    }

    fn bite_damage(&mut self, species: Species) -> i64 {
        match species {
            Species::Witch => 10,
            Species::Tank => match self.random.below(3) {
                0 => 75,
                _ => 15,
            },
            Species::Zombie | Species::Robot => self.numbers.bite,
        }
    }

    fn must_turn(&self, zombie: &Actor, target: &Actor) -> bool {
        let angle = zombie.angle_to(target);
        if angle >= WALKING_AIM {
            return true;
        }
        // Within reach it must turn until it can bite, which in one version takes better aim than
        // walking does.
        angle > self.numbers.bite_angle && zombie.distance(target) <= self.numbers.bite_range
    }
}

fn walk(zombie: &mut Actor) {
    let speed = match zombie.species {
        Species::Witch => 4.0,
        Species::Tank => 0.6,
        Species::Zombie | Species::Robot => 1.0,
    };
    let (sine, cosine) = libm::sincos(zombie.dir.to_radians());
    zombie.x += speed * sine;
    zombie.y += speed * cosine;
    zombie.state = State::Moving;
}
