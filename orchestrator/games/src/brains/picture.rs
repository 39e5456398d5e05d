//! A match of Brains as a scene.

use super::actor::{Actor, Species, State};
use super::preset::{Numbers, RANGE};
use super::world::World;
use crate::scene::{Board, Kind, Pose, Scene, Sprite};

/// The corpses lie at the bottom, and the first seat's robot is on top.
pub(super) fn scene(world: &World) -> Scene {
    let mut corpses = Vec::new();
    let mut living = Vec::new();
    for (index, actor) in world.actors.iter().enumerate().rev() {
        if actor.is_alive() {
            living.push(living_sprite(index, actor, &world.numbers));
        } else if actor.is_on_board() {
            corpses.push(sprite(Kind::Corpse, actor));
        }
    }
    Scene {
        board: Board::Field {
            width: world.numbers.width as u32,
            height: world.numbers.height as u32,
        },
        sprites: [corpses, living].concat(),
    }
}

fn living_sprite(index: usize, actor: &Actor, numbers: &Numbers) -> Sprite {
    let is_attacking = actor.state == State::Attacking;
    let mut pose = Pose {
        dir: actor.dir as f32,
        health: actor.health as f32 / actor.species.health() as f32,
        sight: None,
        attack: None,
    };
    let kind = if actor.species == Species::Robot {
        pose.sight = Some([numbers.sight as f32, RANGE as f32]);
        if is_attacking {
            pose.attack = Some([numbers.shot as f32, RANGE as f32]);
        }
        Kind::Robot(index)
    } else if is_attacking {
        pose.attack = Some([numbers.bite_angle as f32, numbers.bite_range as f32]);
        Kind::BitingZombie
    } else {
        Kind::Zombie
    };
    Sprite {
        pose: Some(pose),
        ..sprite(kind, actor)
    }
}

fn sprite(kind: Kind, actor: &Actor) -> Sprite {
    // Robots and zombies are numbered apart, but their corpses are of one kind.
    let number = if actor.species == Species::Robot {
        2 * actor.number + 1
    } else {
        2 * actor.number
    };
    Sprite {
        number,
        ..Sprite::new(kind, actor.x as f32, actor.y as f32)
    }
}
