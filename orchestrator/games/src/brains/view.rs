//! What a bot is sent, in the original's JSON.

use super::actor::{Actor, Species};
use super::preset::{Preset, RANGE};
use super::world::World;
use crate::json::Append;

pub(super) fn write_setup(world: &World, out: &mut Vec<u8>) {
    out.raw(r#"{"width":"#).int(world.numbers.width as u32);
    out.raw(r#","height":"#).int(world.numbers.height as u32);
    out.raw(r#","preset":"#).value(&world.preset);
    out.raw("}");
}

pub(super) fn write_view(world: &World, seat: usize, out: &mut Vec<u8>) {
    let viewer = &world.actors[seat];
    let robot = &world.robots[seat];
    out.raw("{");
    write_actor_fields(viewer, Some(robot.energy), out);
    if world.preset == Preset::Railscamp {
        out.raw(r#","name":"#).value(&world.names[seat]);
        out.raw(r#","score":"#).int(robot.damage_to_zombies);
    }
    let visible = world.actors.iter().enumerate().filter(|&(index, other)| {
        index != seat
            && other.is_on_board()
            && viewer.has_in_cone(other, world.numbers.sight, RANGE)
    });
    out.raw(r#","visible":"#).list(visible, |out, (_, other)| {
        out.raw("{");
        write_actor_fields(other, None, out);
        out.raw("}");
    });
    out.raw("}");
}

fn write_actor_fields(actor: &Actor, energy: Option<i64>, out: &mut Vec<u8>) {
    out.raw(r#""x":"#).value(&actor.x);
    out.raw(r#","y":"#).value(&actor.y);
    // A whole direction is an integer, as the original sent it.
    if actor.dir.fract() == 0.0 {
        out.raw(r#","dir":"#).int(actor.dir as i64);
    } else {
        out.raw(r#","dir":"#).value(&actor.dir);
    }
    out.raw(r#","health":"#).int(actor.health);
    if let Some(energy) = energy {
        out.raw(r#","energy":"#).int(energy);
    }
    out.raw(r#","state":"#).value(&actor.state);
    out.raw(r#","type":"#).value(&actor.species);
    out.raw(r#","decay":"#).int(actor.decay);
    if actor.species == Species::Robot {
        out.raw(r#","id":"r"#);
    } else {
        out.raw(r#","id":"z"#);
    }
    out.int(actor.number).raw("\"");
}
