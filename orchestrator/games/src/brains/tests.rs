use serde_json::{Value, json};

use super::action::RobotAction;
use super::actor::{Actor, Species};
use super::preset::Preset;
use super::world::World;
use crate::{Effect, Play};

/// A robot at (300, 200) facing 0°, with a zombie facing 180° at each offset from it.
fn world(preset: Preset, offsets: &[[f64; 2]]) -> World {
    let mut world = World::new(preset, 1, &["ada".into()]);
    world.actors[0] = Actor::new(Species::Robot, 1, [300.0, 200.0], 0.0);
    for (number, [x, y]) in (1..).zip(offsets) {
        let zombie = Actor::new(Species::Zombie, number, [300.0 + x, 200.0 + y], 180.0);
        world.actors.push(zombie);
    }
    world
}

fn view(world: &World) -> Value {
    let mut out = Vec::new();
    world.view(0, &mut out);
    serde_json::from_slice(&out).unwrap()
}

fn seen(world: &World) -> Vec<Value> {
    view(world)["visible"]
        .as_array()
        .unwrap()
        .iter()
        .map(|other| other["id"].clone())
        .collect()
}

#[test]
fn the_request_has_the_originals_shape() {
    let zombie = json!({
        "x": 300.0, "y": 290.0, "dir": 180, "health": 100, "state": "idle", "type": "zombie",
        "decay": 0, "id": "z1",
    });
    let robot = json!({
        "x": 300.0, "y": 200.0, "dir": 0, "health": 100, "energy": 100, "state": "idle",
        "type": "robot", "decay": 0, "id": "r1", "visible": [zombie],
    });
    assert_eq!(view(&world(Preset::Manual, &[[0.0, 90.0]])), robot);
    let later = view(&world(Preset::Railscamp, &[]));
    assert_eq!(
        [&later["name"], &later["score"], &later["energy"]],
        [&json!("ada"), &json!(0), &json!(3)]
    );
}

#[test]
fn cones_wrap_through_north_and_have_their_width_and_range() {
    let offsets = [
        [-50.0, 100.0],
        [50.0, 100.0],
        [100.0, 100.0],
        [0.0, 201.0],
        [0.0, -10.0],
    ];
    assert_eq!(seen(&world(Preset::Manual, &offsets)), ["z1", "z2"]);
    assert_eq!(seen(&world(Preset::Original, &offsets)), ["z1", "z2", "z3"]);
}

#[test]
fn energy_is_spent_and_gained_and_what_cannot_be_afforded_is_a_rest() {
    let spend = |preset, actions: &[&str]| {
        let mut world = world(preset, &[]);
        let mut energies = Vec::new();
        for action in actions {
            world.robot_acts(0, RobotAction::parse(action).unwrap());
            energies.push(world.robots[0].energy);
        }
        energies
    };
    let actions = ["idle", "move 1 -0.5", "turn 90", "attack", "wait", "idle"];
    assert_eq!(spend(Preset::Manual, &actions), [100, 80, 50, 50, 50, 70]);
    assert_eq!(
        spend(Preset::Original, &actions),
        [120, 100, 70, 70, 70, 90]
    );
    assert_eq!(spend(Preset::Railscamp, &actions), [4, 4, 4, 3, 3, 4]);
}

#[test]
fn replies_are_read_strictly() {
    let read = |text: &str| RobotAction::parse(text).map(|action| action.to_string());
    assert_eq!(
        read(r#"{"action": "turn", "dir": -90}"#).as_deref(),
        Some("turn 270")
    );
    assert_eq!(
        read(r#"{"action": "move", "x": 1, "y": -0.25}"#).as_deref(),
        Some("move 1 -0.25")
    );
    for wrong in [
        r#"{"action": "move", "x": 2, "y": 0}"#,
        r#"{"action": "turn"}"#,
        r#"{"action": "dance"}"#,
        "turn NaN",
        "",
    ] {
        assert_eq!(read(wrong), None, "{wrong}");
    }
}

#[test]
fn a_shot_hits_the_nearest_or_in_the_later_version_all() {
    for (preset, expected) in [
        (Preset::Manual, [false, true, false]),
        (Preset::Railscamp, [true, true, false]),
    ] {
        let mut world = world(preset, &[[0.0, 150.0], [1.0, 50.0], [10.0, 20.0]]);
        world.robot_acts(0, RobotAction::Attack);
        assert_eq!(
            [1, 2, 3].map(|index| (41..=70).contains(&world.actors[index].health)),
            expected
        );
        assert_eq!(
            world.result(0).tie_break,
            Some(
                world.actors[1..]
                    .iter()
                    .map(|zombie| 100 - zombie.health)
                    .sum()
            )
        );
    }
}

#[test]
fn a_move_onto_a_live_actor_is_refused() {
    let mut world = world(Preset::Manual, &[[1.0, 0.0]]);
    let step_right = RobotAction::Move { x: 1.0, y: 0.0 };
    assert_eq!(world.robot_acts(0, step_right), Effect::BlockedByRival);
    assert_eq!(world.actors[0].x, 300.0);

    world.actors[1].hurt(100);
    assert_eq!(world.robot_acts(0, step_right), Effect::Done);
    assert_eq!(world.actors[0].x, 301.0);
}

#[test]
fn a_zombie_turns_then_walks_then_bites() {
    let mut world = world(Preset::Railscamp, &[[21.5, 0.0]]);
    let expected = [
        (270.0, 321.5, 100),
        (270.0, 320.5, 100),
        (270.0, 319.5, 100),
        (270.0, 319.5, 95),
    ];
    for (zombie_dir, zombie_x, robot_health) in expected {
        world.zombie_acts(1);
        assert_eq!(world.actors[1].dir, zombie_dir);
        assert_eq!(world.actors[1].x, zombie_x);
        assert_eq!(world.actors[0].health, robot_health);
    }
}

#[test]
fn zombies_multiply_and_a_corpse_goes_after_500_steps() {
    let mut world = world(Preset::Manual, &[[0.0, 50.0]]);
    world.actors[1].hurt(100);
    for step in 1..=501 {
        world.step(&[0], &[None], &mut [Effect::Done]);
        let zombies = world.actors[1..]
            .iter()
            .filter(|zombie| zombie.is_alive())
            .count();
        match step {
            1 => assert_eq!(zombies, 11),
            30 => assert_eq!(zombies, 40),
            90 => assert_eq!(zombies, 70),
            _ => {}
        }
        assert_eq!(seen(&world).contains(&json!("z1")), step <= 500);
    }
}
